// Works out which rows the records of history fall on at a given width, without unpacking them.

import type { Position } from "../position.ts";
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
  STAMP_BYTES,
  STYLE_CHANGE,
  styleChangeBytes,
  WIDE_POINT,
} from "./record.ts";

const SPACE = 0x20;

/**
 * Moves `position` past the records in `bytes[from, to)`, as they fall at a width. A resize takes all of history
 * through this loop, so it reads headers by hand and keeps its state in locals.
 */
export function passRecords(bytes: Uint8Array, from: number, to: number, columns: number, position: Position): void {
  let { row, column } = position;
  for (let at = from; at < to; at += bytes[at + 3]! | (bytes[at + 4]! << 8) | (bytes[at + 5]! << 16)) {
    const flags = bytes[at]!;
    const width = bytes[at + 1]! | (bytes[at + 2]! << 8);
    let end = column + width;
    if (end > columns) {
      if (flags & HAS_WIDE) {
        end = endOfWideText(bytes, at + HEADER_BYTES + (flags & HAS_STAMP ? STAMP_BYTES : 0), width, column, columns);
      }
      const fullRows = ((end - 1) / columns) | 0;
      row += fullRows;
      end -= fullRows * columns;
    }
    if (flags & CONTINUES && end < (flags & BEFORE_WIDE && end > 0 ? columns - 1 : columns)) {
      column = end;
    } else {
      row++;
      column = 0;
    }
  }
  position.row = row;
  position.column = column;
}

/** Where text ends, in cells from the start of its first row. Wide characters wrap whole, so it must be read. */
function endOfWideText(bytes: Uint8Array, from: number, width: number, column: number, columns: number): number {
  let end = column + width;
  let edge = columns;
  // Only the cells up to the last edge of a row can move the end.
  for (let at = from, next = column; next < end && edge < end && at < bytes.length; ) {
    const lead = bytes[at]!;
    if (lead >= CODE_POINT) {
      at += CODE_POINT_BYTES;
      if (lead & JOINED_POINT) continue;
      if (lead & WIDE_POINT) {
        // One column holds a wide character squeezed; otherwise it leaves a last cell empty.
        if (columns === 1) end--;
        else if (++next === edge) {
          next++;
          end++;
        }
      }
    } else if (lead >= STYLE_CHANGE && lead < SPACE) {
      at += styleChangeBytes(lead);
      continue;
    } else {
      at++;
      if (lead === PROTECT_NEXT) continue;
    }
    if (++next >= edge) edge += columns;
  }
  return end;
}

/** Numbers the rows of chunks at a width, from `firstRow` on. Returns the row after the last. */
export function layOut(chunks: readonly Chunk[], firstRow: number, columns: number): number {
  const end = { row: firstRow, column: 0 };
  for (const chunk of chunks) {
    chunk.row = end.row;
    chunk.column = end.column;
    passRecords(chunk.bytes, 0, chunk.length, columns, end);
  }
  return end.row;
}
