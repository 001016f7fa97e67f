import { invalid, type UserError } from "../../base/errors.ts";

/**
 * A snapshot is a JSON document, followed by the arrays that it refers to. Numbers are little-endian.
 *
 *   header    "GRVT", then 4 bytes each: the version, the CRC-32 of all that follows it, the document's length
 *   document  a `SavedTerminal`; see saved.ts
 *   arrays    cells, styles and history, just as they lie in memory
 *
 * Fields may be added freely. The version rises only when the meaning of one changes, and that includes the
 * layouts in cell.ts, style.ts, color.ts and history/record.ts.
 */
export const SNAPSHOT_VERSION = 1;

const MAGIC = 0x54565247;
const VERSION_AT = 4;
const CHECKSUM_AT = 8;
const LENGTH_AT = 12;
const HEADER_BYTES = 16;

/** Where an array lies, in bytes from the end of the document. */
export interface Span {
  at: number;
  length: number;
}

export function damaged(reason: string): UserError {
  return invalid(`The saved terminal is damaged: ${reason}.`);
}

/** Collects arrays without copying them, so nothing may change them before `finish`. */
export class SnapshotWriter {
  private readonly arrays: Uint8Array[] = [];
  private length = 0;

  /** Adds the first `count` elements of an array. */
  add(array: Uint8Array | Uint32Array, count: number): Span {
    const span = { at: this.length, length: count * array.BYTES_PER_ELEMENT };
    if (count > 0) this.arrays.push(new Uint8Array(array.buffer, array.byteOffset, span.length));
    this.length += span.length;
    return span;
  }

  finish(document: object): Uint8Array {
    const text = Buffer.from(JSON.stringify(document));
    const bytes = Buffer.concat([new Uint8Array(HEADER_BYTES), text, ...this.arrays]);
    const header = new DataView(bytes.buffer, bytes.byteOffset);
    header.setUint32(0, MAGIC, true);
    header.setUint32(VERSION_AT, SNAPSHOT_VERSION, true);
    header.setUint32(LENGTH_AT, text.length, true);
    header.setUint32(CHECKSUM_AT, Bun.hash.crc32(bytes.subarray(LENGTH_AT)), true);
    return bytes;
  }
}

export class SnapshotReader {
  readonly document: unknown;
  readonly arrays: Uint8Array;

  constructor(bytes: Uint8Array) {
    const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (bytes.length < HEADER_BYTES || header.getUint32(0, true) !== MAGIC) throw damaged("it has no header");
    const version = header.getUint32(VERSION_AT, true);
    if (version > SNAPSHOT_VERSION) {
      throw invalid(
        `The terminal was saved in format ${version}, and this girih reads formats up to ${SNAPSHOT_VERSION}.`,
        "Use the newer girih that saved it.",
      );
    }
    if (version === 0 || header.getUint32(CHECKSUM_AT, true) !== Bun.hash.crc32(bytes.subarray(LENGTH_AT))) {
      throw damaged("it was cut short or changed");
    }
    const end = HEADER_BYTES + header.getUint32(LENGTH_AT, true);
    this.arrays = bytes.subarray(end);
    try {
      this.document = JSON.parse(new TextDecoder().decode(bytes.subarray(HEADER_BYTES, end)));
    } catch {
      throw damaged("its description is not JSON");
    }
  }

  bytes({ at, length }: Span): Uint8Array {
    if (at < 0 || length < 0 || at + length > this.arrays.length) throw damaged("an array lies outside it");
    return this.arrays.subarray(at, at + length);
  }

  /** A copy, since words must be aligned. */
  words(span: Span): Uint32Array {
    if (span.length % Uint32Array.BYTES_PER_ELEMENT !== 0) throw damaged("an array ends within a word");
    return new Uint32Array(new Uint8Array(this.bytes(span)).buffer);
  }
}
