import { CODE_POINT_MASK, PROTECTED } from "../cell.ts";
import { WORDS_PER_STYLE } from "../style.ts";
import {
  BEFORE_WIDE,
  type Chunk,
  CODE_POINT,
  CODE_POINT_BYTES,
  CONTINUES,
  HAS_STAMP,
  HAS_WIDE,
  HEADER_BYTES,
  JOINED_POINT,
  PROTECT_NEXT,
  recordLength,
  recordWidth,
  STAMP_BYTES,
  STYLE_CHANGE,
  WIDE_POINT,
} from "./record.ts";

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

  /** Starts on the first record of a chunk. */
  constructor(chunks: readonly Chunk[], chunkIndex: number, columns: number) {
    this.chunks = chunks;
    this.columns = columns;
    this.chunkIndex = chunkIndex;
    this.chunk = chunks[chunkIndex]!;
    this.endRow = this.chunk.row;
    this.endColumn = this.chunk.column;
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
    this.findEnd();
    return true;
  }

  private findEnd(): void {
    const { columns, flags } = this;
    let row = this.row;
    let column = this.column + this.width;
    if (column > columns && flags & HAS_WIDE) {
      // Wide characters wrap whole, so only here must the text itself be read.
      const cell = new CellReader(this);
      while (cell.nextText());
      row = cell.row;
      column = cell.column;
    } else if (column > columns) {
      const fullRows = Math.floor((column - 1) / columns);
      row += fullRows;
      column -= fullRows * columns;
    }
    const room = flags & BEFORE_WIDE && column > 0 ? columns - 1 : columns;
    const staysOnRow = (flags & CONTINUES) !== 0 && column < room;
    this.endRow = staysOnRow ? row : row + 1;
    this.endColumn = staysOnRow ? column : 0;
  }
}

/** Steps through the cells of one record. After the last, the position is that of the record's end. */
export class CellReader {
  row: number;
  column: number;
  /** The width of the cells before this one. */
  offset = 0;
  width = 0;
  /** The first code point, with PROTECTED if it applies. */
  content = 0;
  /** Byte offsets in the chunk: of the cell, of the code points joined to it, and of its end. */
  at = 0;
  joinedAt = 0;
  endAt: number;
  readonly style = [0, 0, 0, 0];
  /** Rises whenever `style` changes. */
  styleChanges = 0;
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
    if (bytes[at]! >= STYLE_CHANGE && bytes[at]! < SPACE) at = this.readStyleChange(at);
    const protection = bytes[at] === PROTECT_NEXT ? PROTECTED : 0;
    if (protection !== 0) at++;
    const lead = bytes[at]!;
    this.content = (lead < CODE_POINT ? lead : this.codePointAt(at)) | protection;
    this.width = lead >= (CODE_POINT | WIDE_POINT) ? 2 : 1;
    at += lead < CODE_POINT ? 1 : CODE_POINT_BYTES;
    this.joinedAt = at;
    while (at < record.endAt && (bytes[at]! & JOINED) === JOINED) at += CODE_POINT_BYTES;
    this.endAt = at;

    if (this.column + this.width > record.columns && this.column > 0 && this.offset < record.width) {
      this.row++;
      this.column = 0;
    }
    return true;
  }

  codePointAt(at: number): number {
    return (this.record.chunk.view.getInt32(at) >> 8) & CODE_POINT_MASK;
  }

  private readStyleChange(start: number): number {
    const { bytes, view } = this.record.chunk;
    let at = start + 1;
    for (let index = 0; index < WORDS_PER_STYLE; index++) {
      if (!(bytes[start]! & (1 << index))) continue;
      this.style[index] = view.getInt32(at, true);
      at += 4;
    }
    this.styleChanges++;
    return at;
  }
}
