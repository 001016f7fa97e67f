import { MAX_LOG_CHARACTERS, MAX_OUTPUT_BYTES, MEBIBYTE } from "../limits.ts";

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const SPACE = 0x20;
const COMMA = 0x2c;
const ZERO = 0x30;
const OPEN = 0x5b;
const CLOSE = 0x5d;
const NOTHING = new Uint8Array(0);
const USUAL_OUTPUT_BYTES = 64 * 1024;

/** A message as plugins read it: a line that holds a JSON array of its bytes. It runs per byte, so makes no strings. */
function frame(message: Uint8Array): Uint8Array {
  const line = new Uint8Array(message.length * "255,".length + "[]\r\n".length);
  let at = 0;
  line[at++] = OPEN;
  for (let index = 0; index < message.length; index++) {
    const byte = message[index] as number;
    if (index > 0) line[at++] = COMMA;
    if (byte >= 100) line[at++] = ZERO + Math.floor(byte / 100);
    if (byte >= 10) line[at++] = ZERO + (Math.floor(byte / 10) % 10);
    line[at++] = ZERO + (byte % 10);
  }
  line.set([CLOSE, CARRIAGE_RETURN, LINE_FEED], at);
  return line.subarray(0, at + 3);
}

/** Reads what stands between the brackets of such a line. */
function unframe(list: Uint8Array): Uint8Array | undefined {
  const message = new Uint8Array(Math.ceil(list.length / 2));
  let length = 0;
  let value = -1;
  for (const character of list) {
    if (character === COMMA && value >= 0) {
      message[length++] = value;
      value = -1;
    } else if (character >= ZERO && character <= ZERO + 9) {
      value = Math.max(value, 0) * 10 + character - ZERO;
      if (value > 0xff) return undefined;
    } else if (character !== SPACE) return undefined;
  }
  if (value >= 0) message[length++] = value;
  return message.slice(0, length);
}

/** A module's standard streams, through which its messages travel and its pane is drawn. */
export class Streams {
  private input: Uint8Array = NOTHING;
  private output: Uint8Array = NOTHING;
  private printed = 0;
  private unlogged = "";
  private readonly logDecoder = new TextDecoder();

  constructor(private readonly log: (text: string) => void) {}

  /** Replaces the input: old plugins leave replies unread, and would take one for their next event. */
  offer(message: Uint8Array | undefined): void {
    this.input = message ? frame(message) : NOTHING;
  }

  read(max: number): Uint8Array {
    const taken = this.input.subarray(0, max);
    this.input = this.input.subarray(taken.length);
    return taken;
  }

  write(fd: 1 | 2, bytes: Uint8Array): void {
    if (fd === 1) this.print(bytes);
    else {
      this.unlogged += this.logDecoder.decode(bytes.subarray(0, MAX_LOG_CHARACTERS), { stream: true });
      if (bytes.at(-1) === LINE_FEED || this.unlogged.length >= MAX_LOG_CHARACTERS) this.flushLog();
    }
  }

  /** Takes a command from the end of the output. What was printed before it stays. */
  takeCommand(): Uint8Array | undefined {
    let end = this.printed - 1;
    while (end >= 0 && (this.output[end] as number) <= SPACE) end--;
    const start = this.output[end] === CLOSE ? this.output.lastIndexOf(OPEN, end) : -1;
    const message = start < 0 ? undefined : unframe(this.output.subarray(start + 1, end));
    if (message) this.printed = start;
    return message;
  }

  text(): string {
    return new TextDecoder().decode(this.output.subarray(0, this.printed));
  }

  /** Ends a call. */
  reset(): void {
    this.input = NOTHING;
    this.printed = 0;
    if (this.output.length > USUAL_OUTPUT_BYTES) this.output = NOTHING;
    this.flushLog();
  }

  private print(bytes: Uint8Array): void {
    const end = this.printed + bytes.length;
    if (end > MAX_OUTPUT_BYTES)
      throw new Error(`The plugin printed more than ${MAX_OUTPUT_BYTES / MEBIBYTE} MiB at once, and was stopped.`);
    if (end > this.output.length) {
      const larger = new Uint8Array(Math.min(end * 2, MAX_OUTPUT_BYTES));
      larger.set(this.output.subarray(0, this.printed));
      this.output = larger;
    }
    this.output.set(bytes, this.printed);
    this.printed = end;
  }

  private flushLog(): void {
    const text = this.unlogged.trimEnd();
    this.unlogged = "";
    if (text) this.log(text);
  }
}
