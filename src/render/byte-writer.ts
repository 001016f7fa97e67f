/** Room before the first byte, for a sequence that turns out to be needed once the rest is written. */
const HEADROOM = 8;
const INITIAL_CAPACITY = 16 * 1024;
/** A buffer that pictures have made larger than this is given back. */
const MAX_KEPT_CAPACITY = 2 * 1024 * 1024;
/** The most bytes that one UTF-16 unit takes in UTF-8. */
const MAX_BYTES_PER_UNIT = 3;
const ZERO = 0x30;

/** A growing buffer of output. Only `text` and `append` check for room: other writes draw on what was reserved. */
export class ByteWriter {
  bytes = new Uint8Array(INITIAL_CAPACITY);
  end = HEADROOM;
  private start = HEADROOM;
  private reserved = 0;

  get length(): number {
    return this.end - this.start;
  }

  clear(): void {
    if (this.bytes.length > MAX_KEPT_CAPACITY) this.bytes = new Uint8Array(INITIAL_CAPACITY);
    this.start = HEADROOM;
    this.end = HEADROOM;
  }

  /** Makes room for `count` more bytes, besides any that `text` writes. */
  reserve(count: number): void {
    this.reserved = count;
    this.grow(count);
  }

  byte(value: number): void {
    this.bytes[this.end++] = value;
  }

  ascii(text: string): void {
    for (let index = 0; index < text.length; index++) this.bytes[this.end++] = text.charCodeAt(index);
  }

  /** Puts a sequence of at most `HEADROOM` bytes before all the rest. */
  prepend(text: string): void {
    this.start = HEADROOM - text.length;
    for (let index = 0; index < text.length; index++) this.bytes[this.start + index] = text.charCodeAt(index);
  }

  decimal(value: number): void {
    if (value >= 1000) {
      this.ascii(String(value));
      return;
    }
    const { bytes } = this;
    let { end } = this;
    if (value >= 100) bytes[end++] = ZERO + ((value / 100) | 0);
    if (value >= 10) bytes[end++] = ZERO + (((value / 10) | 0) % 10);
    bytes[end++] = ZERO + (value % 10);
    this.end = end;
  }

  /** A control sequence with one parameter, which is left out when it is the default of 1. */
  control(parameter: number, final: string): void {
    this.ascii("\x1b[");
    if (parameter !== 1) this.decimal(parameter);
    this.ascii(final);
  }

  codePoint(value: number): void {
    if (value < 0x80) {
      this.byte(value);
      return;
    }
    if (value < 0x800) this.byte(0xc0 | (value >> 6));
    else {
      if (value < 0x10000) this.byte(0xe0 | (value >> 12));
      else {
        this.byte(0xf0 | (value >> 18));
        this.byte(0x80 | ((value >> 12) & 0x3f));
      }
      this.byte(0x80 | ((value >> 6) & 0x3f));
    }
    this.byte(0x80 | (value & 0x3f));
  }

  text(text: string): void {
    this.grow(text.length * MAX_BYTES_PER_UNIT + this.reserved);
    for (let index = 0; index < text.length; index++) {
      const value = text.codePointAt(index)!;
      if (value > 0xffff) index++;
      this.codePoint(value);
    }
  }

  append(bytes: Uint8Array): void {
    this.grow(bytes.length + this.reserved);
    this.bytes.set(bytes, this.end);
    this.end += bytes.length;
  }

  /** What was written, valid until the next write. */
  view(): Uint8Array {
    return this.bytes.subarray(this.start, this.end);
  }

  private grow(count: number): void {
    if (this.end + count <= this.bytes.length) return;
    const larger = new Uint8Array(2 * (this.end + count));
    larger.set(this.bytes.subarray(0, this.end));
    this.bytes = larger;
  }
}
