// Cuts a control client's standard input into lines, and keeps them until they can be run.

import type { Eventual } from "../../base/eventual.ts";
import { decodeOs } from "../../base/os-string.ts";

const NEWLINE = 0x0a;
/** Beyond this the input is not read, and a line is refused. */
export const MAX_INPUT_MIB = 4;
const MAX_INPUT_BYTES = MAX_INPUT_MIB << 20;

export const TOO_LONG = Symbol();
export type Line = string | typeof TOO_LONG;

export class InputLines {
  /** An empty line or the end of the input has come. The lines before it are still to be taken. */
  hasEnded = false;
  /** How many bytes the whole lines so far have had. */
  length = 0;
  private lines: Line[] = [];
  private next = 0;
  private waitingBytes = 0;
  private start: Uint8Array[] = [];
  private startBytes = 0;
  private room: PromiseWithResolvers<void> | undefined;

  /** Returns a promise if the next bytes have to wait. */
  add(bytes: Uint8Array): Eventual<void> {
    for (let from = 0; from < bytes.length && !this.hasEnded; ) {
      const end = bytes.indexOf(NEWLINE, from);
      const piece = bytes.subarray(from, end < 0 ? undefined : end);
      this.startBytes += piece.length;
      if (this.startBytes <= MAX_INPUT_BYTES) this.start.push(Uint8Array.from(piece));
      if (end < 0) break;
      this.endLine();
      from = end + 1;
    }
    if (this.waitingBytes <= MAX_INPUT_BYTES) return undefined;
    this.room ??= Promise.withResolvers();
    return this.room.promise;
  }

  take(): Line | undefined {
    if (this.next < this.lines.length) return this.lines[this.next++];
    [this.lines, this.next, this.waitingBytes] = [[], 0, 0];
    this.room?.resolve();
    this.room = undefined;
    return undefined;
  }

  private endLine(): void {
    if (this.startBytes === 0) this.hasEnded = true;
    else this.lines.push(this.startBytes > MAX_INPUT_BYTES ? TOO_LONG : decodeOs(Buffer.concat(this.start)));
    this.waitingBytes += this.startBytes;
    this.length += this.startBytes + 1;
    [this.start, this.startBytes] = [[], 0];
  }
}
