import {
  type Chunk,
  CODE_POINT,
  CODE_POINT_BYTES,
  HAS_STAMP,
  HEADER_BYTES,
  JOINED_POINT,
  PROTECT_NEXT,
  recordLength,
  recordWidth,
  STAMP_BYTES,
  STYLE_CHANGE,
  styleChangeBytes,
  WIDE_POINT,
} from "./record.ts";
import { passRecords } from "./wrap.ts";

const SPACE = 0x20;
const JOINED = CODE_POINT | JOINED_POINT;

/** Steps through the records of a history, working out which rows each falls on at a given width. */
export class RecordReader {
  readonly columns: number;
  chunkIndex: number;
  chunk: Chunk;
  /** Byte offsets in the chunk: of the record, of its cells, and of its end. */
  at = 0;
  cellsAt = 0;
  endAt = 0;
  flags = 0;
  width = 0;
  stamp = 0;
  /** Where the record starts, and where the next one does. */
  row = 0;
  column = 0;
  endRow: number;
  endColumn: number;
  private readonly chunks: readonly Chunk[];

  /** Starts on the record at a byte offset of a chunk. `stamp` is right only from the chunk's first record on. */
  constructor(chunks: readonly Chunk[], chunkIndex: number, columns: number, at: number = 0) {
    this.chunks = chunks;
    this.columns = columns;
    this.chunkIndex = chunkIndex;
    this.chunk = chunks[chunkIndex]!;
    const start = { row: this.chunk.row, column: this.chunk.column };
    passRecords(this.chunk.bytes, 0, at, columns, start);
    this.endAt = at;
    this.endRow = start.row;
    this.endColumn = start.column;
    this.next();
  }

  /** Returns false, and stays, at the last record. */
  next(): boolean {
    if (this.endAt === this.chunk.length) {
      if (this.chunkIndex + 1 === this.chunks.length) return false;
      this.chunk = this.chunks[++this.chunkIndex]!;
      this.endAt = 0;
    }
    const { chunk, endAt: at } = this;
    this.at = at;
    this.flags = chunk.bytes[at]!;
    this.width = recordWidth(chunk, at);
    this.endAt = at + recordLength(chunk.view, at);
    this.cellsAt = at + HEADER_BYTES;
    if (this.flags & HAS_STAMP) {
      this.stamp = chunk.view.getFloat64(this.cellsAt, true);
      this.cellsAt += STAMP_BYTES;
    }
    this.row = this.endRow;
    this.column = this.endColumn;
    const end = { row: this.row, column: this.column };
    passRecords(chunk.bytes, at, this.endAt, this.columns, end);
    this.endRow = end.row;
    this.endColumn = end.column;
    return true;
  }
}

/** Steps through the cells of one record. After the last, the position is that of the record's end. */
export class CellReader {
  row: number;
  column: number;
  /** The width of the cells before this one. */
  offset = 0;
  width = 0;
  /** Byte offsets in the chunk: of the cell and of its end. */
  at = 0;
  endAt: number;
  private readonly record: RecordReader;

  constructor(record: RecordReader) {
    this.record = record;
    this.row = record.row;
    this.column = record.column;
    this.endAt = record.cellsAt;
  }

  /** As `next`, but stops before the empty cells that may follow the text. */
  nextText(): boolean {
    return this.next() && this.offset < this.record.width;
  }

  next(): boolean {
    const record = this.record;
    const bytes = record.chunk.bytes;
    this.column += Math.min(this.width, record.columns);
    this.offset += this.width;
    this.width = 0;
    this.at = this.endAt;
    if (this.at >= record.endAt) return false;

    let at = this.at;
    if (bytes[at]! >= STYLE_CHANGE && bytes[at]! < SPACE) at += styleChangeBytes(bytes[at]!);
    if (bytes[at] === PROTECT_NEXT) at++;
    const lead = bytes[at]!;
    this.width = lead >= (CODE_POINT | WIDE_POINT) ? 2 : 1;
    at += lead < CODE_POINT ? 1 : CODE_POINT_BYTES;
    while (at < record.endAt && (bytes[at]! & JOINED) === JOINED) at += CODE_POINT_BYTES;
    this.endAt = at;

    if (this.column + this.width > record.columns && this.column > 0 && this.offset < record.width) {
      this.row++;
      this.column = 0;
    }
    return true;
  }
}
