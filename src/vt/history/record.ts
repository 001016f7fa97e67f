import { CLUSTER, CODE_POINT_MASK, PROTECTED, SPACER, SQUEEZED, WIDE, WORDS_PER_CELL } from "../cell.ts";
import { MAX_CODE_POINTS_PER_CELL } from "../limits.ts";
import type { Row } from "../row.ts";
import { WORDS_PER_STYLE } from "../style.ts";
import type { Bytes, PackedCells } from "./packed-cells.ts";
import type { Block } from "./store.ts";

/**
 * A record is a row as it left the screen. Resizing never rewrites records: it only changes the rows they fall on.
 *
 *   header   flags (1 byte), width of the text in cells (2), length of the whole record (3)
 *   stamp    the row's `changedAt` (8), only if it differs from the record before
 *   cells    00000000                    an empty cell
 *            00000001                    the next cell is protected
 *            0001mmmm                    the style changes: 4 bytes follow for each word that the mask names
 *            0ccccccc                    printable ASCII
 *            1wjccccc cccccccc cccccccc  a code point; w: two cells wide, j: joins the cell before
 *
 * A record starts in the default style. Empty cells that only carry a background may follow the text.
 */
export const HEADER_BYTES = 6;
export const STAMP_BYTES = 8;

/** The line goes on in the next record. */
export const CONTINUES = 1 << 0;
/** A wide character comes next, so one free cell does not keep the row open. */
export const BEFORE_WIDE = 1 << 1;
export const HAS_WIDE = 1 << 2;
export const HAS_STAMP = 1 << 3;

export const PROTECT_NEXT = 0x01;
export const STYLE_CHANGE = 0x10;
export const CODE_POINT = 0x80;
/** Where a cell's WIDE flag falls when its content is stored in three bytes. */
export const WIDE_POINT = WIDE >> 16;
export const JOINED_POINT = 0x20;
export const CODE_POINT_BYTES = 3;

export const MAX_STYLE_CHANGE_BYTES = 1 + 4 * WORDS_PER_STYLE;
const MAX_SIMPLE_CELL_BYTES = MAX_STYLE_CHANGE_BYTES + 1 + CODE_POINT_BYTES;
const MAX_CELL_BYTES = MAX_SIMPLE_CELL_BYTES + CODE_POINT_BYTES * MAX_CODE_POINTS_PER_CELL;

/** A run of whole records. */
export class Chunk implements Bytes {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  length = 0;
  /** Where the first record starts at the present width. */
  row: number;
  column = 0;
  /** The stamp of the last record, or -1 if the next record must state its own. */
  lastStamp = -1;
  /** A copy of the history reads these bytes too, so the records in them must not be rewritten. */
  isShared = false;

  constructor(
    readonly block: Block,
    row: number,
  ) {
    this.bytes = block.bytes;
    this.view = block.view;
    this.row = row;
  }

  /** The same records, in the same block or copied to another. */
  clone(block: Block): Chunk {
    const clone = new Chunk(block, this.row);
    clone.length = this.length;
    clone.column = this.column;
    clone.lastStamp = this.lastStamp;
    clone.isShared = block === this.block;
    if (clone.isShared) return clone;
    block.bytes.set(this.bytes.subarray(0, this.length));
    block.length = this.length;
    return clone;
  }
}

export function writeHeader(chunk: Chunk, at: number, flags: number, width: number, end: number): void {
  const length = end - at;
  chunk.view.setInt32(at, flags | (width << 8) | (length << 24), true);
  chunk.view.setUint16(at + 4, length >> 8, true);
}

export function recordWidth(chunk: Chunk, at: number): number {
  return chunk.view.getUint16(at + 1, true);
}

export function recordLength(view: DataView, at: number): number {
  return view.getInt32(at + 2, true) >>> 8;
}

/** The offset of the first or the last record in `[from, to)` that ends its line, or -1. It reads only headers. */
export function findLineEnd({ view }: Chunk, from: number, to: number, which: "first" | "last"): number {
  let found = -1;
  for (let at = from; at < to; at += recordLength(view, at)) {
    if (view.getUint8(at) & CONTINUES) continue;
    found = at;
    if (which === "first") break;
  }
  return found;
}

/** The length of a style change that starts with this byte: 1, and 4 for each bit of its mask. */
export const styleChangeBytes = (lead: number): number => {
  return 1 + 4 * ((lead & 1) + ((lead >> 1) & 1) + ((lead >> 2) & 1) + ((lead >> 3) & 1));
};

/** Whether bytes from outside are one record after another, so that stepping through them comes to an end. */
export function holdsWholeRecords(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let at = 0;
  while (at + HEADER_BYTES <= bytes.length) {
    const length = recordLength(view, at);
    if (length < HEADER_BYTES + (bytes[at]! & HAS_STAMP ? STAMP_BYTES : 0)) return false;
    at += length;
  }
  return at > 0 && at === bytes.length;
}

/** Adds a row to a chunk. Returns false, with the chunk's records unchanged, if it does not fit. */
export function packRow(chunk: Chunk, row: Row, styleWords: Uint32Array): boolean {
  const { bytes, view } = chunk;
  const cells = row.cells;
  let width = row.textEnd();
  const end = row.wrapped ? width : row.used;
  // Room is kept for one byte a cell, so that plain cells need no check of their own.
  const limit = bytes.length - end - MAX_CELL_BYTES;
  if (chunk.length + HEADER_BYTES > limit) return false;

  let at = startRecord(chunk, row);
  let flags = 0;
  if (row.wrapped) flags = width < row.columns ? CONTINUES | BEFORE_WIDE : CONTINUES;
  const plain = packPlainCells(view, at, cells, end);
  at += plain;
  let style = 0;
  let seen = 0;
  for (let column = plain; column < end; column++) {
    const content = cells[column * WORDS_PER_CELL]!;
    const cellStyle = cells[column * WORDS_PER_CELL + 1]!;
    if (at - column > limit) return false;
    seen |= content;
    if (cellStyle !== style) at = packStyleChange(view, at, styleWords, style, cellStyle);
    style = cellStyle;
    at = content & (CLUSTER | PROTECTED) ? packRareCell(view, at, row, content) : packCell(view, at, content);
  }
  if (seen & (WIDE | SQUEEZED)) flags |= HAS_WIDE;
  if (seen & SQUEEZED) width++;
  endRecord(chunk, row, flags, width, at);
  return true;
}

/** As `packRow`, for a row whose cells are packed already. */
export function packDraft(chunk: Chunk, row: Row, draft: PackedCells): boolean {
  const { cellsAt, endAt } = draft;
  if (chunk.length + HEADER_BYTES + endAt - cellsAt > chunk.bytes.length - MAX_CELL_BYTES) return false;
  const source = draft.chunk.view;
  const target = chunk.view;
  const distance = startRecord(chunk, row) - cellsAt;
  // For so few bytes, a loop is faster than making a subarray to copy. What follows overwrites the excess.
  for (let at = cellsAt; at < endAt; at += 4) target.setInt32(at + distance, source.getInt32(at, true), true);
  endRecord(chunk, row, row.wrapped ? draft.flags | CONTINUES : draft.flags, draft.width, endAt + distance);
  return true;
}

/** Returns where the record's cells go. */
const startRecord = (chunk: Chunk, { changedAt }: Row): number => {
  const at = chunk.length + HEADER_BYTES;
  if (changedAt === chunk.lastStamp) return at;
  chunk.view.setFloat64(at, changedAt, true);
  return at + STAMP_BYTES;
};

const endRecord = (chunk: Chunk, { changedAt }: Row, flags: number, width: number, end: number): void => {
  writeHeader(chunk, chunk.length, changedAt === chunk.lastStamp ? flags : flags | HAS_STAMP, width, end);
  chunk.length = end;
  chunk.lastStamp = changedAt;
};

/** Repeats a chunk's last record, which starts at `at`, up to `count` times. Returns how many copies fitted. */
export function repeatRecord(chunk: Chunk, at: number, count: number): number {
  const size = chunk.length - at;
  const copies = Math.max(0, Math.min(count, Math.floor((chunk.bytes.length - MAX_CELL_BYTES - chunk.length) / size)));
  const end = chunk.length + copies * size;
  for (let to = chunk.length; to < end; to += to - at) chunk.bytes.copyWithin(to, at, Math.min(to, at + end - to));
  chunk.length = end;
  return copies;
}

/** Packs the unstyled ASCII that most rows consist of, four cells at a time. Returns how many it took. */
function packPlainCells(view: DataView, at: number, cells: Uint32Array, end: number): number {
  let column = 0;
  for (; column + 3 < end; column += 4) {
    const word = column * WORDS_PER_CELL;
    const first = cells[word]!;
    const second = cells[word + 2]!;
    const third = cells[word + 4]!;
    const fourth = cells[word + 6]!;
    const styles = cells[word + 1]! | cells[word + 3]! | cells[word + 5]! | cells[word + 7]!;
    if ((((first | second | third | fourth) & -CODE_POINT) | styles) !== 0) break;
    view.setInt32(at + column, first | (second << 8) | (third << 16) | (fourth << 24), true);
  }
  return column;
}

export function packStyleChange(view: DataView, start: number, words: Uint32Array, from: number, to: number): number {
  let change = STYLE_CHANGE;
  let at = start + 1;
  for (let index = 0; index < WORDS_PER_STYLE; index++) {
    const word = words[to * WORDS_PER_STYLE + index]!;
    if (word === words[from * WORDS_PER_STYLE + index]) continue;
    change |= 1 << index;
    view.setUint32(at, word, true);
    at += 4;
  }
  view.setUint8(start, change);
  return at;
}

/**
 * Packs ASCII into one byte, any other character into three, and the right half of a wide one into none. It does
 * so by arithmetic, because in mixed text a branch would be mispredicted at every word. Four bytes are stored,
 * and what follows overwrites the excess.
 */
const packCell = (view: DataView, at: number, content: number): number => {
  const unlessAscii = (CODE_POINT - 1 - content) >> 31;
  const unlessSpacer = (content - SPACER) >> 31;
  const long = (CODE_POINT << 24) | (content << 8);
  view.setInt32(at, (long & unlessAscii) | ((content << 24) & ~unlessAscii));
  return at + ((1 | (CODE_POINT_BYTES & unlessAscii)) & unlessSpacer);
};

const packRareCell = (view: DataView, start: number, { clusters }: Row, content: number): number => {
  if (content & SPACER) return start;
  let at = start;
  if (content & PROTECTED) view.setUint8(at++, PROTECT_NEXT);
  const wide = content & (WIDE | SQUEEZED) ? WIDE : 0;
  const value = content & CODE_POINT_MASK;
  if (!(content & CLUSTER)) return packCell(view, at, value | wide);
  at = packCell(view, at, clusters[value + 1]! | wide);
  for (let index = value + 2; index <= value + clusters[value]!; index++, at += CODE_POINT_BYTES) {
    view.setInt32(at, ((CODE_POINT | JOINED_POINT) << 24) | (clusters[index]! << 8));
  }
  return at;
};
