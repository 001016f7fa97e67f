import { noteGarbage } from "../garbage.ts";
import { MAX_CLIPBOARD_STRING_BYTES, MAX_STRING_BYTES } from "../limits.ts";

const EMPTY = Buffer.alloc(0);
const INITIAL_BYTES = 256;
/** A buffer that has grown beyond this is not kept for the next string. */
const MAX_KEPT_BYTES = 4096;
const CLIPBOARD_PREFIX = "52;";

export interface SavedBuffer {
  bytes: Uint8Array;
  isTooLong: boolean;
}

/** Collects the pieces of an OSC, DCS or APC string, up to its limit. */
export class StringBuffer {
  private bytes = EMPTY;
  private length = 0;
  private isTooLong = false;

  constructor(private readonly copyTooLarge: () => void) {}

  append(source: Uint8Array, from: number, to: number): void {
    if (this.isTooLong) return;
    const length = this.length + to - from;
    if (length > MAX_CLIPBOARD_STRING_BYTES) {
      this.copyTooLarge();
      this.overflow();
      return;
    }
    if (length > this.bytes.length) {
      // A large copy gets all its room at once, which costs nothing until it is written, and is never moved again.
      const isLargeCopy = length > MAX_STRING_BYTES && this.isClipboard;
      const grown = Buffer.allocUnsafeSlow(
        isLargeCopy ? MAX_CLIPBOARD_STRING_BYTES : Math.max(INITIAL_BYTES, length * 2),
      );
      noteGarbage(this.bytes.length);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.bytes.set(source.subarray(from, to), this.length);
    this.length = length;
    if (length > MAX_STRING_BYTES && !this.isClipboard) this.overflow();
  }

  /** If the string is an OSC 52, empties the buffer and hands over the bytes after the number, without a copy. */
  takeClipboard(): Buffer | undefined {
    if (!this.isClipboard) return undefined;
    const bytes = this.bytes.subarray(CLIPBOARD_PREFIX.length, this.length);
    noteGarbage(this.length);
    this.bytes = EMPTY;
    this.length = 0;
    return bytes;
  }

  /** Empties the buffer and returns its text, or nothing if it was too long. */
  take(): string | undefined {
    const text = this.isTooLong ? undefined : this.bytes.toString("utf8", 0, this.length);
    if (this.bytes.length > MAX_KEPT_BYTES) this.bytes = EMPTY;
    this.length = 0;
    this.isTooLong = false;
    return text;
  }

  /** The bytes are not copied. */
  save(): SavedBuffer {
    return { bytes: this.bytes.subarray(0, this.length), isTooLong: this.isTooLong };
  }

  load({ bytes, isTooLong }: SavedBuffer): void {
    this.isTooLong = isTooLong;
    this.append(bytes, 0, bytes.length);
  }

  private get isClipboard(): boolean {
    return this.bytes.toString("latin1", 0, Math.min(this.length, CLIPBOARD_PREFIX.length)) === CLIPBOARD_PREFIX;
  }

  private overflow(): void {
    this.isTooLong = true;
    this.bytes = EMPTY;
    this.length = 0;
  }
}
