export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
  data: 11,
  dataCount: 12,
  tag: 13,
} as const;

export const KIND = { function: 0, table: 1, memory: 2, global: 3, tag: 4 } as const;

export const TYPE = {
  i32: 0x7f,
  v128: 0x7b,
  funcref: 0x70,
  reference: 0x64,
  nullableReference: 0x63,
  function: 0x60,
  empty: 0x40,
} as const;

export function cutShort(): Error {
  return new Error("The plugin's file is cut short. Download or build it again.");
}

export function unsupported(feature: string): Error {
  return new Error(`The plugin uses ${feature}, which girih does not run.`);
}

export class Reader {
  at = 0;

  constructor(readonly bytes: Uint8Array) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw cutShort();
    return byte;
  }

  unsigned(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  /** Passes a number of any width and either sign. */
  skipNumber(): void {
    while (this.byte() >= 0x80);
  }

  /** Passes the type of a value or of a block, and gives its first byte. */
  type(): number {
    const first = this.byte();
    if (first >= 0x80 || first === TYPE.reference || first === TYPE.nullableReference) this.skipNumber();
    return first;
  }

  take(length: number): Uint8Array {
    if (!(this.at + length <= this.bytes.length)) throw cutShort();
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  sized(): Uint8Array {
    return this.take(this.unsigned());
  }

  rest(): Uint8Array {
    return this.bytes.subarray(this.at);
  }

  name(): string {
    return new TextDecoder().decode(this.sized());
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.unsigned(); left > 0; left--) items.push(read());
    return items;
  }
}

export function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

/** A number that is not negative, where a signed one is expected. */
export function signed(value: number): number[] {
  return value < 0x40 ? [value] : [(value & 0x7f) | 0x80, ...signed(value >>> 7)];
}

export function sized(bytes: ArrayLike<number>): number[] {
  return [...unsigned(bytes.length), ...Array.from(bytes)];
}

const PADDED_SIZE_BYTES = 5;

export class Writer {
  private bytes: Uint8Array;
  private length = 0;

  constructor(capacity: number) {
    this.bytes = new Uint8Array(capacity);
  }

  write(bytes: ArrayLike<number>): void {
    const end = this.length + bytes.length;
    if (end > this.bytes.length) {
      const larger = new Uint8Array(end * 2);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bytes.set(bytes, this.length);
    this.length = end;
  }

  /** Puts the size of what `fill` writes before it, padded so that nothing has to move. */
  sized(fill: () => void): void {
    const at = this.length;
    this.write(new Uint8Array(PADDED_SIZE_BYTES));
    fill();
    const size = this.length - at - PADDED_SIZE_BYTES;
    for (let index = 0; index < PADDED_SIZE_BYTES; index++)
      this.bytes[at + index] = ((size >>> (7 * index)) & 0x7f) | (index < PADDED_SIZE_BYTES - 1 ? 0x80 : 0);
  }

  finish(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}
