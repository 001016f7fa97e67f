import { CODE_POINT_MASK, MAX_CODE_POINT, PROTECTED, SPACER, WIDE, WORDS_PER_CELL } from "../cell.ts";
import type { Row } from "../row.ts";
import { WORDS_PER_STYLE } from "../style.ts";
import type { StyleTable } from "../style-table.ts";
import type { Draft } from "./draft.ts";
import type { PackedCells } from "./packed-cells.ts";
import { CODE_POINT, CONTINUES, JOINED_POINT, PROTECT_NEXT, STYLE_CHANGE, WIDE_POINT } from "./record.ts";

const SPACE = 0x20;
/** The style has changed since it was last interned. */
const UNKNOWN_STYLE = -1;
const styleWords = new Int32Array(WORDS_PER_STYLE);

/**
 * Writes a record's share of a row into the empty cells of `target`. It walks as `CellReader` does, but in locals,
 * since a resize or a search runs it for thousands of cells.
 */
export function unpackRecord(record: PackedCells, wanted: number, target: Row, styles: StyleTable): void {
  const { columns, endAt } = record;
  const { bytes, view } = record.chunk;
  const cells = target.cells;
  let { row, column, cellsAt: at, width: textLeft } = record;
  let style = 0;
  styleWords.fill(0);
  while (at < endAt) {
    let lead = bytes[at]!;
    if (lead >= SPACE && lead < CODE_POINT && column < columns && (row < wanted || style !== UNKNOWN_STYLE)) {
      const end = Math.min(endAt, at + columns - column);
      const taken = row < wanted ? skipAscii(bytes, at, end) : copyAscii(bytes, at, end, cells, column, style);
      at += taken;
      column += taken;
      textLeft -= taken;
      if (row === wanted) target.used = column;
      continue;
    }
    if (lead >= STYLE_CHANGE && lead < SPACE) {
      at++;
      for (let index = 0; index < WORDS_PER_STYLE; index++) {
        if (!(lead & (1 << index))) continue;
        styleWords[index] = view.getInt32(at, true);
        at += 4;
      }
      style = UNKNOWN_STYLE;
      lead = bytes[at]!;
    }
    const protection = lead === PROTECT_NEXT ? PROTECTED : 0;
    if (protection !== 0) lead = bytes[++at]!;
    let codePoint = lead;
    if (lead >= CODE_POINT) {
      codePoint = ((lead << 16) | (bytes[++at]! << 8) | bytes[++at]!) & CODE_POINT_MASK;
      // A snapshot's records are not read until now.
      if (codePoint > MAX_CODE_POINT) codePoint = SPACE;
    }
    at++;
    if (lead >= CODE_POINT && lead & JOINED_POINT) {
      if (row === wanted && column > 0 && !target.joinFirst(column - 1, codePoint)) target.join(column - 1, codePoint);
      continue;
    }

    const width = lead >= (CODE_POINT | WIDE_POINT) ? 2 : 1;
    if (column + width > columns && column > 0) {
      if (textLeft <= 0 || ++row > wanted) break;
      column = 0;
    }
    textLeft -= width;
    if (row === wanted) {
      if (style === UNKNOWN_STYLE)
        style = styles.intern(styleWords[0]!, styleWords[1]!, styleWords[2]!, styleWords[3]!);
      const word = column * WORDS_PER_CELL;
      if (width > columns) {
        target.put(column, codePoint | protection, width, style);
      } else {
        cells[word] = codePoint | protection | (width === 2 ? WIDE : 0);
        cells[word + 1] = style;
        if (width === 2) {
          cells[word + 2] = SPACER | protection;
          cells[word + 3] = style;
        }
        target.used = column + width;
      }
    }
    column += Math.min(width, columns);
  }
  target.wrapped = row > wanted || (record.flags & CONTINUES) !== 0;
}

/** `skipAscii` and the function after it return how many cells they took. */
function skipAscii(bytes: Uint8Array, from: number, to: number): number {
  let at = from;
  while (at < to && bytes[at]! >= SPACE && bytes[at]! < CODE_POINT) at++;
  return at - from;
}

function copyAscii(
  bytes: Uint8Array,
  from: number,
  to: number,
  cells: Uint32Array,
  column: number,
  style: number,
): number {
  let at = from;
  for (let word = column * WORDS_PER_CELL; at < to; at++, word += WORDS_PER_CELL) {
    const byte = bytes[at]!;
    if (byte < SPACE || byte >= CODE_POINT) break;
    cells[word] = byte;
    cells[word + 1] = style;
  }
  return at - from;
}

/** Turns a row's draft into its cells. */
export function unpackDraft(draft: Draft, row: Row, styles: StyleTable): void {
  row.draft = undefined;
  if (draft.width === 0) return;
  const { wrapped } = row;
  unpackRecord(draft, 0, row, styles);
  row.wrapped = wrapped;
}
