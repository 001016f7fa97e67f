import type { Position } from "../position.ts";
import type { Row } from "../row.ts";
import type { StyleTable } from "../style-table.ts";
import { CellReader, RecordReader } from "./readers.ts";
import { BEFORE_WIDE, Chunk, CONTINUES, findLineEnd, packDraft, packRow, repeatRecord, writeHeader } from "./record.ts";
import { chunksInStore, type LoadedHistory, type SavedChunk, type SavedHistory } from "./saved.ts";
import { type ChunkStore, HeapStore } from "./store.ts";
import { unpackRecord } from "./unpack.ts";
import { layOut } from "./wrap.ts";

/** Finding a row reads through its chunk, and a terminal may waste three: both favour small chunks. */
const CHUNK_BYTES = 16 << 10;

/** A place in the text that does not depend on the width. */
interface Place {
  chunkIndex: number;
  recordAt: number;
  /** In cells from the start of the record. It may lie beyond the text. */
  offset: number;
}

/** The rows `[firstRow, endRow)` that have scrolled off the main screen, packed as record.ts describes. */
export class History {
  firstRow = 0;
  endRow = 0;
  limit: number;
  /** It may be replaced only while there are no chunks. */
  store: ChunkStore = new HeapStore();
  private columns: number;
  /** None is empty. The first may begin with rows that have been trimmed. */
  private chunks: Chunk[] = [];
  private nextSerial = 1;
  /** Cache: where the last lookup ended, since rows are mostly read in order. */
  private reader: RecordReader | undefined;
  /** False only if the last row is known to end its line. */
  private mayContinue = false;
  /** The newest stamp among the chunks that the limit has dropped. */
  private droppedStamp = -1;
  private styles: StyleTable;

  constructor(columns: number, limit: number, styles: StyleTable) {
    this.columns = columns;
    this.limit = limit;
    this.styles = styles;
  }

  /** The memory that its rows take. */
  get bytes(): number {
    return this.chunks.reduce((sum, { length }) => sum + length, 0);
  }

  /** Adds a row without applying the limit. */
  append(row: Row): void {
    const chunks = this.chunks;
    if (chunks.length === 0 || !this.pack(chunks[chunks.length - 1]!, row)) this.appendToNewChunk(row);
    this.mayContinue = row.wrapped;
    this.endRow++;
  }

  /** Adds a row many times over, and applies the limit. */
  appendCopies(row: Row, count: number): void {
    const end = this.endRow + count;
    while (this.endRow < end) {
      const chunk = this.chunks.at(-1);
      const at = chunk?.length ?? 0;
      this.append(row);
      if (chunk && chunk.length > at) this.endRow += repeatRecord(chunk, at, end - this.endRow);
      this.trim();
    }
  }

  /** Drops the rows beyond the limit. */
  trim(): void {
    if (this.endRow - this.firstRow > this.limit) this.firstRow = this.endRow - this.limit;
    while (this.chunks.length > 1 && startsBy(this.chunks[1]!, this.firstRow)) {
      const dropped = this.chunks.shift()!;
      this.release(dropped);
      this.noteDropped(dropped.lastStamp);
      this.reader = undefined;
    }
  }

  /** Records that a row with this stamp is gone for good. */
  private noteDropped(stamp: number): void {
    if (stamp > this.droppedStamp) this.droppedStamp = stamp;
  }

  /** Whether a row that was written after a stamp has been dropped by the limit. A program that clears rows means to. */
  hasDroppedSince(stamp: number): boolean {
    if (this.droppedStamp > stamp) return true;
    if (this.chunks.length === 0) return false;
    const record = new RecordReader(this.chunks, 0, this.columns);
    while (record.row < this.firstRow) {
      if (record.stamp > stamp) return true;
      if (!record.next()) break;
    }
    return false;
  }

  /**
   * A copy that later changes leave alone, with `rows` after it. It shares the bytes of this history, so it takes
   * little time or memory. Its rows are unpacked into the style table `styles`.
   */
  share(rows: readonly Row[], styles: StyleTable): History {
    const copy = new History(this.columns, Number.POSITIVE_INFINITY, this.styles);
    copy.firstRow = this.firstRow;
    copy.endRow = this.endRow;
    copy.droppedStamp = this.droppedStamp;
    copy.mayContinue = this.mayContinue;
    for (const chunk of this.chunks) chunk.isShared = true;
    copy.chunks = this.chunks.map((chunk) => chunk.clone(chunk.block));
    if (copy.chunks.length > 0) copy.unshare(copy.chunks.length - 1);
    for (const row of rows) copy.append(row);
    copy.styles = styles;
    return copy;
  }

  /** The row on which the line of a row in history starts, but no higher than `limit`. */
  lineStart(row: number, limit: number): number {
    const { chunks } = this;
    const record = this.seek(row);
    for (let index = record.chunkIndex; index >= 0; index--) {
      const chunk = chunks[index]!;
      const at = findLineEnd(chunk, 0, index === record.chunkIndex ? record.at : chunk.length, "last");
      if (at >= 0) return Math.max(limit, new RecordReader(chunks, index, this.columns, at).endRow);
      if (chunk.row < limit) break;
    }
    return limit;
  }

  /** The last row of the line of a row in history, or `endRow` if the line goes on after it. */
  lineEnd(row: number): number {
    const { chunks } = this;
    const record = this.seek(row);
    for (let index = record.chunkIndex; index < chunks.length; index++) {
      const chunk = chunks[index]!;
      const at = findLineEnd(chunk, index === record.chunkIndex ? record.at : 0, chunk.length, "first");
      if (at >= 0) return new RecordReader(chunks, index, this.columns, at).endRow - 1;
    }
    return this.endRow;
  }

  clear(): void {
    this.droppedStamp = -1;
    for (const chunk of this.chunks.splice(0)) this.release(chunk);
    this.reader = undefined;
    this.firstRow = this.endRow;
  }

  /** Parts the last row from the screen's first, which no longer holds the rest of its line. */
  endLine(): void {
    if (!this.mayContinue || this.chunks.length === 0) return;
    this.unshare(this.chunks.length - 1);
    const record = new RecordReader(this.chunks, this.chunks.length - 1, this.columns);
    while (record.next());
    record.chunk.bytes[record.at]! &= ~CONTINUES;
    this.mayContinue = false;
    this.reader = undefined;
  }

  /** Unpacks a row. `target` must be one whose styles survive a sweep of the style table. */
  unpack(row: number, target: Row): void {
    target.reset(0);
    target.changedAt = 0;
    const record = this.seek(row);
    do {
      target.changedAt = Math.max(target.changedAt, record.stamp);
      unpackRecord(record, row, target, this.styles);
    } while (record.endRow === row && record.next());
    target.wrappedEarly = target.used < this.columns;
  }

  /** Drops the rows from `row` on. */
  truncate(row: number): void {
    if (row >= this.endRow) return;
    this.unshare(this.seek(row).chunkIndex);
    const record = this.seek(row);
    const chunk = record.chunk;
    chunk.length = record.at;
    chunk.lastStamp = -1;
    if (record.row < row) {
      const cell = new CellReader(record);
      while (cell.next() && cell.row < row);
      const flags = (record.flags & ~BEFORE_WIDE) | CONTINUES | (cell.width === 2 ? BEFORE_WIDE : 0);
      writeHeader(chunk, record.at, flags, cell.offset, cell.at);
      chunk.length = cell.at;
    }
    for (const dropped of this.chunks.splice(record.chunkIndex + (chunk.length > 0 ? 1 : 0))) this.release(dropped);
    this.sync();
    this.endRow = row;
    this.mayContinue = true;
    this.reader = undefined;
  }

  /**
   * Renumbers the rows for a new width, and moves `positions` along with their text. A position beyond the end of
   * its line stays as far beyond it, even if that is outside the new width, and one outside history stays outside.
   * The last row must end its line.
   */
  reflow(columns: number, positions: readonly Position[]): void {
    const first = { row: this.firstRow, column: 0 };
    const moving = [first, ...positions];
    const places = moving.map((position) => (this.holds(position.row) ? this.placeOf(position) : undefined));

    this.columns = columns;
    this.reader = undefined;
    const endRow = layOut(this.chunks, this.chunks[0]!.row, columns);

    for (const [index, position] of moving.entries()) {
      const place = places[index];
      if (place) Object.assign(position, this.positionOf(place));
      else if (position.row < this.firstRow) position.row = first.row - 1;
      else position.row += endRow - this.endRow;
    }
    this.firstRow = first.row;
    this.endRow = endRow;
  }

  /** Tells the store how far the last chunk is filled. That is too costly to do for each row. */
  sync(): void {
    const last = this.chunks[this.chunks.length - 1];
    if (last) last.block.length = last.length;
  }

  /** No bytes are copied. Chunks in a lasting store are left out, so that the cost does not grow with the history. */
  save(): SavedHistory {
    const { firstRow, endRow, mayContinue, droppedStamp } = this;
    if (this.store.isLasting) {
      const last = this.chunks.at(-1);
      const stored = { serial: last?.block.serial ?? this.nextSerial - 1, length: last?.length ?? 0 };
      return { firstRow, endRow, mayContinue, droppedStamp, chunks: [], stored };
    }
    const chunks = this.chunks.map(({ bytes, length, row, column, lastStamp }) => {
      return { bytes: bytes.subarray(0, length), capacity: bytes.length, row, column, lastStamp };
    });
    return { firstRow, endRow, mayContinue, droppedStamp, chunks, stored: undefined };
  }

  /** The store may hold rows that are newer than `saved`. They are dropped, unless `keepsNewer`. */
  load(saved: SavedHistory, keepsNewer: boolean): LoadedHistory {
    const { chunks, isNewer, isDamaged, nextSerial } = chunksInStore(this.store, saved, keepsNewer, this.columns);
    this.nextSerial = nextSerial;
    this.chunks = chunks.concat(saved.chunks.map((chunk) => this.copyIn(chunk)));
    this.endRow = isNewer ? layOut(chunks, saved.firstRow, this.columns) : saved.endRow;
    this.firstRow = Math.max(saved.firstRow, this.chunks[0]?.row ?? this.endRow);
    this.mayContinue = isNewer || saved.mayContinue;
    this.droppedStamp = saved.droppedStamp ?? -1;
    this.trim();
    if (saved.droppedStamp !== undefined && !isNewer) return { isNewer, isDamaged };
    // What was dropped unrecorded is taken to be as new as the first row that is left.
    if (this.chunks[0]?.row === this.firstRow && this.firstRow > 0 && this.endRow - this.firstRow >= this.limit)
      this.noteDropped(new RecordReader(this.chunks, 0, this.columns).stamp);
    return { isNewer, isDamaged };
  }

  private copyIn({ bytes, capacity, row, column, lastStamp }: SavedChunk): Chunk {
    const chunk = new Chunk(this.store.allocate(capacity, this.nextSerial++), row);
    chunk.bytes.set(bytes);
    chunk.block.length = bytes.length;
    return Object.assign(chunk, { length: bytes.length, column, lastStamp });
  }

  private release({ block, isShared }: Chunk): void {
    this.store.release(block, isShared);
  }

  /** Copy on write: call this before rewriting a chunk's records. */
  private unshare(index: number): void {
    const chunk = this.chunks[index]!;
    if (!chunk.isShared) return;
    this.chunks[index] = chunk.clone(this.store.allocate(chunk.bytes.length, chunk.block.serial));
    this.release(chunk);
    this.reader = undefined;
  }

  private holds(row: number): boolean {
    return row >= this.firstRow && row < this.endRow;
  }

  private pack(chunk: Chunk, row: Row): boolean {
    return row.draft === undefined ? packRow(chunk, row, this.styles.words) : packDraft(chunk, row, row.draft);
  }

  private appendToNewChunk(row: Row): void {
    this.sync();
    for (let capacity = CHUNK_BYTES; ; capacity *= 2) {
      const chunk = new Chunk(this.store.allocate(capacity, this.nextSerial), this.endRow);
      if (this.pack(chunk, row)) {
        this.chunks.push(chunk);
        this.nextSerial++;
        return;
      }
      this.release(chunk);
    }
  }

  /** The chunk in which a row starts. */
  private chunkIndexOf(row: number): number {
    let low = 0;
    let high = this.chunks.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (startsBy(this.chunks[middle]!, row)) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Finds the first record that has a share in a row. */
  private seek(row: number): RecordReader {
    const index = this.chunkIndexOf(row);
    let record = this.reader;
    if (record?.chunkIndex !== index || !startsBy(record, row))
      record = new RecordReader(this.chunks, index, this.columns);
    while ((record.endRow < row || (record.endRow === row && record.endColumn === 0)) && record.next());
    this.reader = record;
    return record;
  }

  private placeOf({ row, column }: Position): Place {
    const record = this.seek(row);
    for (;;) {
      const { chunkIndex, at: recordAt } = record;
      const cell = new CellReader(record);
      while (cell.nextText()) {
        if (cell.row > row) return { chunkIndex, recordAt, offset: cell.offset };
        if (cell.row === row && cell.column + Math.min(cell.width, this.columns) > column) break;
      }
      if (cell.offset < record.width || !(record.flags & CONTINUES)) {
        return { chunkIndex, recordAt, offset: cell.offset + Math.max(0, column - cell.column) };
      }
      record.next();
      if (record.row > row) return { chunkIndex: record.chunkIndex, recordAt: record.at, offset: 0 };
    }
  }

  private positionOf({ chunkIndex, recordAt, offset }: Place): Position {
    const cell = new CellReader(new RecordReader(this.chunks, chunkIndex, this.columns, recordAt));
    while (cell.nextText() && cell.offset + cell.width <= offset);
    const isSqueezed = cell.width > this.columns;
    return { row: cell.row, column: isSqueezed ? 0 : cell.column + offset - cell.offset };
  }
}

/** Whether a position is at or before the start of a row. */
function startsBy(start: Position, row: number): boolean {
  return start.row < row || (start.row === row && start.column === 0);
}
