import { MAX_REPLY_BYTES } from "./limits.ts";
import type { Changes } from "./messages.ts";

const PULSE = 0;
const TICKET = 1;
const REPLY_LENGTH = 2;
const CHANGES_LENGTH = 3;
const HEADER_WORDS = 4;
const HEADER_BYTES = HEADER_WORDS * Int32Array.BYTES_PER_ELEMENT;
const NO_REPLY = -1;

export interface Answer {
  reply: Uint8Array | undefined;
  changes: Changes | undefined;
}

/** Memory that the server shares with one thread, which cannot read messages while a plugin waits for a reply. */
export class Mailbox {
  private readonly header: Int32Array;

  constructor(
    readonly buffer = new SharedArrayBuffer(HEADER_BYTES, { maxByteLength: HEADER_BYTES + MAX_REPLY_BYTES }),
  ) {
    this.header = new Int32Array(buffer, 0, HEADER_WORDS);
  }

  /** A heartbeat counter, which the thread advances while it is not stuck. */
  get pulse(): number {
    return Atomics.load(this.header, PULSE);
  }

  beat(): void {
    Atomics.add(this.header, PULSE, 1);
  }

  /** Gives false, and sends nothing, if the answer is too large. */
  put(ticket: number, { reply, changes }: Answer): boolean {
    const changed = new TextEncoder().encode(changes ? JSON.stringify(changes) : "");
    const end = HEADER_BYTES + changed.length + (reply?.length ?? 0);
    if (end > this.buffer.maxByteLength) return false;
    if (end > this.buffer.byteLength) this.buffer.grow(end);
    const body = new Uint8Array(this.buffer, HEADER_BYTES, end - HEADER_BYTES);
    body.set(changed);
    if (reply) body.set(reply, changed.length);
    this.header[CHANGES_LENGTH] = changed.length;
    this.header[REPLY_LENGTH] = reply?.length ?? NO_REPLY;
    Atomics.store(this.header, TICKET, ticket);
    Atomics.notify(this.header, TICKET);
    return true;
  }

  /** Blocks until the ticket is answered, or until `due` on the clock of `performance.now()`. */
  take(ticket: number, due: number): Answer | undefined {
    for (let seen = Atomics.load(this.header, TICKET); seen !== ticket; seen = Atomics.load(this.header, TICKET)) {
      const left = due - performance.now();
      if (left <= 0) return undefined;
      Atomics.wait(this.header, TICKET, seen, left);
    }
    const changesLength = Atomics.load(this.header, CHANGES_LENGTH);
    const replyLength = Atomics.load(this.header, REPLY_LENGTH);
    return {
      changes: changesLength > 0 ? JSON.parse(new TextDecoder().decode(this.copy(0, changesLength))) : undefined,
      reply: replyLength === NO_REPLY ? undefined : this.copy(changesLength, replyLength),
    };
  }

  private copy(offset: number, length: number): Uint8Array {
    return new Uint8Array(this.buffer, HEADER_BYTES + offset, length).slice();
  }
}
