import { asciiKey, decodeCsiKey, decodeSs3Key, unknownKey } from "./decode-key.ts";
import { ALT, characterKey, isControlCode, type Key } from "./key.ts";
import { decodeMouse, type MouseEvent, PRINTABLE_OFFSET } from "./mouse.ts";
import { PasteReader } from "./paste.ts";
import { isCsiReply, parseReply, type TtyReply } from "./reply.ts";

export type { TtyReply } from "./reply.ts";

export type InputEvent =
  | { type: "key"; key: Key }
  | { type: "mouse"; mouse: MouseEvent }
  | { type: "focus"; focused: boolean }
  | { type: "paste-start" }
  /** One piece of the pasted text. The receiver may keep the bytes. */
  | { type: "paste"; bytes: Uint8Array }
  | { type: "paste-end" }
  | { type: "reply"; reply: TtyReply };

/** A terminal writes ESC and a key together for Alt. After a longer gap they are two keys, as in leaving vim's insert mode. */
export const ALT_TIMEOUT_MS = 10;
/** How long to wait after bytes that are a whole key but may also begin a sequence. */
export const KEY_TIMEOUT_MS = 50;
/** How long to wait for the rest of what can only be a sequence or a character. */
export const SEQUENCE_TIMEOUT_MS = 1000;
/** The longest CSI or SS3 sequence, and the longest broken-off reply that could still have been typed. */
const MAX_SEQUENCE_BYTES = 1024;
/** A longer OSC, DCS or APC reply is read to its end and dropped. */
export const MAX_TTY_REPLY_BYTES = 16 * 1024 * 1024;

const BEL = 0x07;
const ESC = 0x1b;
const X10_REPORT_BYTES = 6;

type State = "ground" | "escape" | "utf8" | "csi" | "ss3" | "x10" | "string-start" | "string" | "string-end" | "paste";

const STATE_AFTER_ESCAPE: Readonly<Record<string, State>> = {
  "[": "csi",
  O: "ss3",
  "]": "string-start",
  P: "string-start",
  _: "string-start",
};
/** How terminals' OSC, DCS and APC replies begin. Anything else was Alt with `]`, `P` or `_`, and more typing. */
const REPLY_START = /^\x1b(?:\][\dLl]|P[\d>!=]|_G)/;
/** A sequence with the start of its body, which nobody types within one read: a report, or a key that is not one letter. */
const SEQUENCE_START = /^\x1b(?:\[(?:[<?>]\d|\d+(?:[;:]\d|[~u])|[A-DFHIOZ]$)|O[A-DFHP-S]$|\]\d+;|P>\||_Gi=)/;
const SEQUENCE_START_BYTES = 12;

/** Turns the bytes that a terminal sends into events, which depend on pauses but not on where reads cut the bytes. */
export class InputDecoder {
  /** If set, ESC is the Escape key after just this long, and Alt before that. */
  escapeMs: number | undefined;
  private state: State = "ground";
  /** The unfinished sequence or character, one byte to a code unit. */
  private pending = "";
  /** An ESC came just before `pending`: it is Alt if that turns out to be a key, and Escape if not. */
  private escapeBefore = false;
  /** A pause followed the ESC that starts `pending`, so it is not Alt. */
  private isEscapeApart = false;
  /** The start of a sequence that was last taken for a key, in case a slow link is still bringing the rest. */
  private abandoned = "";
  /** `pending` carries on from an abandoned ESC. */
  private isLate = false;
  private readonly paste = new PasteReader();

  constructor(private readonly emit: (event: InputEvent) => void) {}

  /** After how much silence the caller should call `timeOut`; undefined if nothing is waiting. */
  get timeoutMs(): number | undefined {
    if (this.state === "ground" || this.state === "paste") return this.abandoned ? SEQUENCE_TIMEOUT_MS : undefined;
    if (this.state === "escape" && this.escapeMs !== undefined) return this.escapeMs;
    if (this.state === "escape") return this.isEscapeApart ? KEY_TIMEOUT_MS - ALT_TIMEOUT_MS : ALT_TIMEOUT_MS;
    return this.state !== "utf8" && this.pending.length <= 2 ? KEY_TIMEOUT_MS : SEQUENCE_TIMEOUT_MS;
  }

  /** The bytes that bring a new decoder into the paste, character or sequence that this one is in, one to a code unit. */
  get unfinished(): string {
    if (this.state === "paste") return this.paste.unfinished;
    return this.state === "ground" ? "" : this.pending.slice(0, MAX_SEQUENCE_BYTES);
  }

  /** An ESC that has just come is known to be the Escape key. */
  endEscape(): void {
    while (this.state === "escape") this.timeOut();
  }

  feed(bytes: Uint8Array): void {
    if (this.abandoned) this.takeUpAbandoned(bytes);
    let at = 0;
    while (at < bytes.length) {
      if (this.state === "paste") at = this.readPaste(bytes, at);
      else if (this.state === "string") at = this.readString(bytes, at);
      else this.step(bytes[at++]!);
    }
  }

  /** Nothing has come for `timeoutMs`. In the end, what has arrived of an unfinished sequence was typed. */
  timeOut(): void {
    if (this.state === "escape" && !this.isEscapeApart && this.escapeMs === undefined) {
      this.isEscapeApart = true;
      return;
    }
    const { pending } = this;
    while (this.state !== "ground" && this.state !== "paste") this.giveUp();
    this.abandoned = pending.length <= 2 && pending.startsWith("\x1b") ? pending : "";
  }

  /** Resumes a sequence that timed out, so that its late remainder is not typed as text. */
  private takeUpAbandoned(bytes: Uint8Array): void {
    const start = this.abandoned;
    this.abandoned = "";
    const rest = String.fromCharCode(...bytes.subarray(0, SEQUENCE_START_BYTES)).split("\x1b")[0]!;
    if (rest.length < 2 || !SEQUENCE_START.test(start + rest)) return;
    this.feed(toBytes(start));
    this.isLate = start === "\x1b";
  }

  private step(byte: number): void {
    if (this.state === "ground") {
      this.begin(byte);
    } else if (!this.extend(byte, String.fromCharCode(byte))) {
      this.giveUp();
      this.feed(Uint8Array.of(byte));
    }
  }

  private begin(byte: number): void {
    if (byte === ESC) this.hold("escape", "\x1b");
    else if (byte < 0x80) this.emitTyped(asciiKey(byte));
    else if (utf8Length(byte) > 0) this.hold("utf8", String.fromCharCode(byte));
    else this.emitTyped(unknownKey(Uint8Array.of(byte)));
  }

  /** Returns false if the byte cannot be the next of what is pending. */
  private extend(byte: number, character: string): boolean {
    switch (this.state) {
      case "escape":
        return this.extendEscape(byte, character);
      case "utf8":
        return this.extendUtf8(byte, character);
      case "csi":
        return this.extendCsi(byte, character);
      case "ss3":
        return this.extendSs3(character);
      case "x10":
        return this.extendX10(byte, character);
      case "string-start":
        return REPLY_START.test(this.pending + character) && this.hold("string", character);
      default:
        return character === "\\" && this.finishString(character);
    }
  }

  private extendEscape(byte: number, character: string): boolean {
    const next = STATE_AFTER_ESCAPE[character];
    if (next) return this.hold(next, character);
    if (this.isEscapeApart) return false;
    if (this.escapeBefore) this.emitEscapeBefore();
    this.take();
    this.escapeBefore = true;
    this.begin(byte);
    return true;
  }

  private extendUtf8(byte: number, character: string): boolean {
    if ((byte & 0xc0) !== 0x80) return false;
    this.pending += character;
    if (this.pending.length < utf8Length(this.pending.charCodeAt(0))) return true;
    const bytes = toBytes(this.take());
    const text = bytes.toString();
    const valid = bytes.equals(Buffer.from(text)) && !isControlCode(text.codePointAt(0)!);
    this.emitTyped(valid ? characterKey(text) : unknownKey(bytes));
    return true;
  }

  private extendCsi(byte: number, character: string): boolean {
    if (byte < 0x20 || byte > 0x7e || this.pending.length >= MAX_SEQUENCE_BYTES) return false;
    if (character === "M" && this.pending.length === 2) return this.hold("x10", character);
    // The Linux console has a second "[" in F1 to F5.
    if (character === "[" && this.pending.length === 2) return this.hold("csi", character);
    // rxvt ends its shifted editing keys with "$", which elsewhere comes before the final byte.
    const isFinal = byte >= 0x40 || (character === "$" && /^\x1b\[\d+$/.test(this.pending));
    if (!isFinal) return this.hold("csi", character);

    const { isLate } = this;
    const sequence = this.take() + character;
    const parameters = sequence.slice(2, -1);
    const key = decodeCsiKey(parameters, character);
    const report = key ? undefined : decodeReport(sequence, parameters, character);
    if (report) this.emitReport(report);
    else this.emitSequenceKey(key && isLate ? { ...key, isLate } : key, sequence);
    if (report?.type === "paste-start") this.state = "paste";
    return true;
  }

  private extendSs3(character: string): boolean {
    if (this.pending.length >= MAX_SEQUENCE_BYTES) return false;
    if (/[\d;]/.test(character)) return this.hold("ss3", character);
    const key = decodeSs3Key(this.pending.slice(2), character);
    if (key) this.emitSequenceKey(this.isLate ? { ...key, isLate: true } : key, this.take() + character);
    return key !== undefined;
  }

  private extendX10(byte: number, character: string): boolean {
    // xterm sends NUL for a position that is out of the encoding's reach.
    if (byte < PRINTABLE_OFFSET && byte !== 0) return false;
    this.pending += character;
    if (this.pending.length < X10_REPORT_BYTES) return true;
    const sequence = this.take();
    const number = (index: number): number => (sequence.charCodeAt(index) || 0x100) - PRINTABLE_OFFSET;
    this.emitReport(mouseReport(decodeMouse(number(3), number(4), number(5), false), sequence));
    return true;
  }

  /** A clipboard reply can be megabytes long, so strings are taken a run at a time. */
  private readString(bytes: Uint8Array, from: number): number {
    let at = from;
    while (at < bytes.length && bytes[at]! >= 0x20) at++;
    const kept = Math.min(at - from, MAX_TTY_REPLY_BYTES + 1 - this.pending.length);
    this.pending += Buffer.from(bytes.buffer, bytes.byteOffset + from, kept).toString("latin1");
    if (at === bytes.length) return at;
    if (bytes[at] === ESC) {
      this.hold("string-end", "\x1b");
    } else if (bytes[at] === BEL) {
      this.finishString("\x07");
    } else {
      this.giveUp();
      return at;
    }
    return at + 1;
  }

  private finishString(terminator: string): true {
    const sequence = this.take() + terminator;
    if (sequence.length <= MAX_TTY_REPLY_BYTES) this.emitReport(replyEvent(toBytes(sequence).toString()));
    else if (this.escapeBefore) this.emitEscapeBefore();
    return true;
  }

  private readPaste(bytes: Uint8Array, from: number): number {
    const { text, next } = this.paste.read(bytes, from);
    if (text.length > 0) this.emit({ type: "paste", bytes: text });
    if (next === undefined) return bytes.length;
    this.state = "ground";
    this.emit({ type: "paste-end" });
    return next;
  }

  /** What is pending will not be finished: its start is one key, and the rest is read again. */
  private giveUp(): void {
    const { state, isEscapeApart } = this;
    const sequence = this.take();
    if (state === "utf8") {
      this.emitTyped(unknownKey(toBytes(sequence)));
    } else if (state === "escape") {
      this.emitTyped(asciiKey(ESC));
    } else {
      if (this.escapeBefore) this.emitEscapeBefore();
      if (sequence.length > MAX_SEQUENCE_BYTES) {
        // It is too long to have been typed. It may be half a clipboard, which must not reach a shell as keys.
        if (state === "string-end") this.begin(ESC);
        return;
      }
      if (isEscapeApart) this.emitTyped(asciiKey(ESC));
      else this.escapeBefore = true;
      this.begin(sequence.charCodeAt(1));
      this.feed(toBytes(sequence.slice(2)));
    }
  }

  private hold(state: State, character: string): true {
    this.state = state;
    this.pending += character;
    return true;
  }

  private take(): string {
    const { pending } = this;
    this.pending = "";
    this.state = "ground";
    this.isEscapeApart = false;
    this.isLate = false;
    return pending;
  }

  private emitTyped(key: Key): void {
    const withAlt = this.escapeBefore;
    this.escapeBefore = false;
    this.emit({ type: "key", key: withAlt ? addAlt(key) : key });
  }

  private emitSequenceKey(key: Key | undefined, sequence: string): void {
    // Terminals that put ESC before a sequence to mean Alt have neither the kitty protocol nor modifyOtherKeys.
    if (this.escapeBefore && (key?.action || /u$|\[27;/.test(sequence))) this.emitEscapeBefore();
    if (!key) this.emitTyped(unknownKey(toBytes(sequence)));
    else this.emitTyped(this.escapeBefore ? { ...key, bytes: toBytes(sequence) } : key);
  }

  private emitReport(event: InputEvent): void {
    if (this.escapeBefore) this.emitEscapeBefore();
    this.emit(event);
  }

  private emitEscapeBefore(): void {
    this.escapeBefore = false;
    this.emitTyped(asciiKey(ESC));
  }
}

/** The event for a CSI sequence that comes from the terminal itself and not from a key. */
function decodeReport(sequence: string, parameters: string, final: string): InputEvent | undefined {
  if (parameters === "" && (final === "I" || final === "O")) return { type: "focus", focused: final === "I" };
  if (final === "~" && parameters === "200") return { type: "paste-start" };
  // An end marker with no start must not close a bracket that a pane has open.
  if (final === "~" && parameters === "201") return replyEvent(sequence);
  const mouse = final === "M" || final === "m" ? /^<(\d{1,3});(-?\d{1,5});(-?\d{1,5})$/.exec(parameters) : null;
  if (!mouse) return isCsiReply(parameters, final) ? replyEvent(sequence) : undefined;
  return mouseReport(decodeMouse(Number(mouse[1]), Number(mouse[2]), Number(mouse[3]), final === "m"), sequence);
}

function mouseReport(mouse: MouseEvent | undefined, sequence: string): InputEvent {
  return mouse ? { type: "mouse", mouse } : replyEvent(sequence);
}

function replyEvent(text: string): InputEvent {
  return { type: "reply", reply: parseReply(text) };
}

function addAlt(key: Key): Key {
  const modifiers = key.modifiers | ALT;
  return key.bytes ? { ...key, modifiers, bytes: Uint8Array.of(ESC, ...key.bytes) } : { ...key, modifiers };
}

/** The length of the UTF-8 character that begins with a byte above ASCII; 0 if none does. */
function utf8Length(first: number): number {
  if (first < 0xc2 || first > 0xf4) return 0;
  return first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

function toBytes(sequence: string): Buffer {
  return Buffer.from(sequence, "latin1");
}
