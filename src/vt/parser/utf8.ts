/** Below this and above ASCII lie the C1 controls, which are dropped. */
const FIRST_PRINTABLE = 0xa0;
const REPLACEMENT = 0xfffd;

export const MAX_CHARACTER_BYTES = 4;
/** `decodeWhole` gives a character's length in bytes from this bit up, and its code point below. */
export const LENGTH_SHIFT = 24;

/**
 * Decodes a printable character beyond ASCII, or returns 0 if there is none at `at`. It needs no state, but
 * `MAX_CHARACTER_BYTES` must be there to read.
 */
export const decodeWhole = (bytes: Uint8Array, at: number): number => {
  const lead = bytes[at]!;
  // A continuation byte gives its six bits, and any other byte gives more.
  const second = bytes[at + 1]! ^ 0x80;
  if (lead < 0xe0) {
    const codePoint = ((lead & 0x1f) << 6) | second;
    return lead < 0xc2 || second > 0x3f || codePoint < FIRST_PRINTABLE ? 0 : codePoint | (2 << LENGTH_SHIFT);
  }
  const third = bytes[at + 2]! ^ 0x80;
  const start = ((lead & 0x0f) << 12) | (second << 6) | third;
  if ((second | third) > 0x3f) return 0;
  if (lead < 0xf0) return start < 0x800 || (start & 0xf800) === 0xd800 ? 0 : start | (3 << LENGTH_SHIFT);
  const fourth = bytes[at + 3]! ^ 0x80;
  return fourth > 0x3f || start < 0x400 || start >= 0x4400 ? 0 : (start << 6) | fourth | (4 << LENGTH_SHIFT);
};

export interface SavedDecoder {
  missing: number;
  partial: number;
  lowest: number;
  highest: number;
}

/** Decodes UTF-8 a byte at a time. Bad bytes give U+FFFD just as they do in `TextDecoder`. */
export class Utf8Decoder {
  /** How many bytes the character in progress lacks. */
  missing = 0;
  private partial = 0;
  /** The range of its next byte, which rules out overlong forms and surrogates. */
  private lowest = 0;
  private highest = 0;

  /** A byte that cannot continue the character in progress ends it, and must then be read afresh. */
  accepts(byte: number): boolean {
    return this.missing === 0 || (byte >= this.lowest && byte <= this.highest);
  }

  /** Returns the code point to print, or 0 if there is none yet. */
  push(byte: number): number {
    if (this.missing === 0) return this.start(byte);
    if (!this.accepts(byte)) {
      this.missing = 0;
      return REPLACEMENT;
    }
    this.partial = (this.partial << 6) | (byte & 0x3f);
    this.lowest = 0x80;
    this.highest = 0xbf;
    return --this.missing === 0 && this.partial >= FIRST_PRINTABLE ? this.partial : 0;
  }

  save(): SavedDecoder {
    return { missing: this.missing, partial: this.partial, lowest: this.lowest, highest: this.highest };
  }

  load(saved: SavedDecoder): void {
    Object.assign(this, saved);
  }

  private start(lead: number): number {
    if (lead < 0xc2 || lead > 0xf4) return REPLACEMENT;
    this.missing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    this.partial = lead & (0x3f >> this.missing);
    this.lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
    this.highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
    return 0;
  }
}
