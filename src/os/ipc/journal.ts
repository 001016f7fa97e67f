import { fstatSync, ftruncateSync, readSync, writeSync } from "node:fs";

/**
 * A file starts with its generation (8 bytes), and then has records: the length and the CRC of the rest (4 each),
 * the length of the key (1), the key, the value. A record with no key is a group, whose value is other records.
 */
const GENERATION_BYTES = 8;
const HEADER_BYTES = 8;
const GROUP_HEADER_BYTES = HEADER_BYTES + 1;
/** The journal is compacted once it is this much larger than twice its live records. */
const SLACK_BYTES = 1024 * 1024;

interface Extent {
  at: number;
  length: number;
}

function readAt(fd: number, { at, length }: Extent): Buffer {
  const bytes = Buffer.alloc(length);
  for (let done = 0, count = 1; done < length && count > 0; done += count)
    count = readSync(fd, bytes, done, length - done, at + done);
  return bytes;
}

function writeAt(fd: number, at: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, bytes.length - done, at + done);
}

function encode(key: string, value: readonly Uint8Array[]): Buffer {
  const name = Buffer.from(key);
  const record = Buffer.concat([new Uint8Array(HEADER_BYTES), Uint8Array.of(name.length), name, ...value]);
  record.writeUInt32LE(record.length - HEADER_BYTES, 0);
  record.writeUInt32LE(Bun.hash.crc32(record.subarray(HEADER_BYTES)), 4);
  return record;
}

function generationOf(fd: number): number {
  return readAt(fd, { at: 0, length: GENERATION_BYTES }).readDoubleLE();
}

/**
 * Values by key, in a pair of files, such that the writer can be killed at any moment and every `put` that
 * returned is still there. Records are appended, and the last for a key counts. Compacting copies the live ones to
 * the other file, which takes over only when it is given the higher generation.
 */
export class Journal {
  private current: number;
  private other: number;
  private end = GENERATION_BYTES;
  private liveBytes = 0;
  private readonly records = new Map<string, Extent>();

  /** Takes two empty files, or those of an earlier journal. */
  constructor(readonly files: readonly [number, number]) {
    const [first, second] = files;
    [this.current, this.other] = generationOf(second) > generationOf(first) ? [second, first] : [first, second];
    const all = readAt(this.current, { at: 0, length: fstatSync(this.current).size });
    while (this.end + HEADER_BYTES < all.length) {
      const body = all.subarray(this.end + HEADER_BYTES, this.end + HEADER_BYTES + all.readUInt32LE(this.end));
      if (body.length === 0 || Bun.hash.crc32(body) !== all.readUInt32LE(this.end + 4)) break;
      if (body[0] === 0) this.end += GROUP_HEADER_BYTES;
      else this.note(body.toString("utf8", 1, 1 + body[0]!), HEADER_BYTES + body.length);
    }
  }

  keys(): string[] {
    return [...this.records.keys()];
  }

  has(key: string): boolean {
    return this.records.has(key);
  }

  get(key: string): Buffer | undefined {
    const extent = this.records.get(key);
    return extent && readAt(this.current, extent).subarray(HEADER_BYTES + 1 + Buffer.byteLength(key));
  }

  put(key: string, value: Uint8Array): void {
    this.putAll([[key, value]]);
  }

  /** A writer that is killed meanwhile leaves all of them or none. */
  putAll(entries: readonly (readonly [key: string, value: Uint8Array])[]): void {
    const records = entries.map(([key, value]) => encode(key, [value]));
    const isGroup = records.length !== 1;
    writeAt(this.current, this.end, isGroup ? encode("", records) : records[0]!);
    if (isGroup) this.end += GROUP_HEADER_BYTES;
    for (const [index, [key]] of entries.entries()) this.note(key, records[index]!.length);
    this.compactIfWasteful();
  }

  /** Another process may still find it, until the journal is next compacted. */
  delete(key: string): void {
    this.liveBytes -= this.records.get(key)?.length ?? 0;
    this.records.delete(key);
  }

  /** Whether another process would find all the records. Nothing but damage from outside makes this false. */
  isIntact(): boolean {
    const reread = new Journal(this.files);
    return reread.current === this.current && reread.end === this.end;
  }

  clear(): void {
    for (const file of this.files) ftruncateSync(file, 0);
    this.records.clear();
    [this.current, this.other] = this.files;
    this.end = GENERATION_BYTES;
    this.liveBytes = 0;
  }

  /** Deletes all other keys, and frees their room if there is enough of it. */
  keepOnly(isWanted: (key: string) => boolean): void {
    for (const key of this.records.keys()) if (!isWanted(key)) this.delete(key);
    this.compactIfWasteful();
  }

  private compactIfWasteful(): void {
    if (this.end > 2 * this.liveBytes + SLACK_BYTES) this.compact();
  }

  private note(key: string, length: number): void {
    this.liveBytes += length - (this.records.get(key)?.length ?? 0);
    this.records.set(key, { at: this.end, length });
    this.end += length;
  }

  private compact(): void {
    const { current, other } = this;
    ftruncateSync(other, 0);
    let end = GENERATION_BYTES;
    const moved = [...this.records].map(([key, extent]) => {
      writeAt(other, end, readAt(current, extent));
      end += extent.length;
      return [key, { at: end - extent.length, length: extent.length }] as const;
    });
    writeAt(other, 0, new Uint8Array(Float64Array.of(generationOf(current) + 1).buffer));
    for (const [key, extent] of moved) this.records.set(key, extent);
    [this.current, this.other, this.end] = [other, current, end];
    ftruncateSync(current, 0);
  }
}
