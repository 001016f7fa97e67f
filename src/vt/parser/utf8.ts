const SPACE = 0x20;
const DELETE = 0x7f;
/** Below this and above ASCII lie the C1 controls, which are dropped. */
const FIRST_PRINTABLE = 0xa0;
const REPLACEMENT = 0xfffd;
const MAX_RUN = 1024;

/** Shared by all decoders: a run is printed before the next is decoded. */
export const decodedRun = new Int32Array(MAX_RUN);

/** Decodes UTF-8 that may be cut at any byte. Bad bytes give U+FFFD just as they do in `TextDecoder`. */
export class Utf8Decoder {
  /** How many code points the last call left in `decodedRun`. */
  count = 0;
  /** How many bytes the character in progress lacks. */
  missing = 0;
  private partial = 0;
  /** The range of its next byte, which rules out overlong forms and surrogates. */
  private lowest = 0;
  private highest = 0;

  /** Decodes text up to the next control character, and returns where it stopped. */
  decode(bytes: Uint8Array, from: number, to: number): number {
    const end = Math.min(to, from + MAX_RUN - 1);
    this.count = 0;
    let at = from;
    while (at < end) {
      if (this.missing > 0) {
        if (this.continueCharacter(bytes[at]!)) at++;
        continue;
      }
      at = this.decodeWhole(bytes, at, end);
      if (at === end || bytes[at]! <= DELETE) break;
      this.startCharacter(bytes[at++]!);
    }
    return at;
  }

  /** Decodes characters that are printable, valid and all there, which needs no state between bytes. */
  private decodeWhole(bytes: Uint8Array, from: number, to: number): number {
    let count = this.count;
    let at = from;
    while (at < to) {
      const lead = bytes[at]!;
      let codePoint = lead;
      if (lead < DELETE) {
        if (lead < SPACE) break;
        at++;
      } else {
        if (at + 3 >= to || lead < 0xc2) break;
        // A continuation byte gives its six bits, and any other byte gives more.
        const second = bytes[at + 1]! ^ 0x80;
        const third = bytes[at + 2]! ^ 0x80;
        if (lead < 0xe0) {
          codePoint = ((lead & 0x1f) << 6) | second;
          if (second > 0x3f || codePoint < FIRST_PRINTABLE) break;
          at += 2;
        } else if (lead < 0xf0) {
          codePoint = ((lead & 0x0f) << 12) | (second << 6) | third;
          if ((second | third) > 0x3f || codePoint < 0x800 || (codePoint & 0xf800) === 0xd800) break;
          at += 3;
        } else {
          const fourth = bytes[at + 3]! ^ 0x80;
          codePoint = ((lead & 0x0f) << 18) | (second << 12) | (third << 6) | fourth;
          if ((second | third | fourth) > 0x3f || codePoint < 0x10000 || codePoint > 0x10ffff) break;
          at += 4;
        }
      }
      decodedRun[count++] = codePoint;
    }
    this.count = count;
    return at;
  }

  private startCharacter(lead: number): void {
    if (lead < 0xc2 || lead > 0xf4) {
      decodedRun[this.count++] = REPLACEMENT;
      return;
    }
    this.missing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    this.partial = lead & (0x3f >> this.missing);
    this.lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
    this.highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  }

  /** Returns false if the byte does not belong to the character, which is then given up. */
  private continueCharacter(byte: number): boolean {
    if (byte < this.lowest || byte > this.highest) {
      this.missing = 0;
      decodedRun[this.count++] = REPLACEMENT;
      return false;
    }
    this.partial = (this.partial << 6) | (byte & 0x3f);
    this.lowest = 0x80;
    this.highest = 0xbf;
    if (--this.missing === 0 && this.partial >= FIRST_PRINTABLE) decodedRun[this.count++] = this.partial;
    return true;
  }
}
