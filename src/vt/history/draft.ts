import { MAX_CODE_POINTS_PER_CELL } from "../limits.ts";
import type { StyleId } from "../style.ts";
import type { Bytes, PackedCells } from "./packed-cells.ts";

/**
 * The text of a row that has just scrolled onto the screen, kept as the cells of a record (see record.ts).
 *
 * In a flood nearly every row scrolls off again before anything has looked at it, and then its draft is copied to
 * history, or dropped, without ever having been cells. Anything but more text at its end unpacks it.
 */
export class Draft implements PackedCells {
  readonly row = 0;
  readonly column = 0;
  endAt: number;
  width = 0;
  flags = 0;
  /** The number of code points in its last cell. With no cell it is the maximum, so that nothing joins. */
  codePoints = MAX_CODE_POINTS_PER_CELL;
  /** The style at its end. */
  style: StyleId = 0;
  /** Every style in it. The table keeps these, so that unpacking cannot start a sweep under its caller. */
  readonly styles: StyleId[] = [];

  /** It has the bytes `[cellsAt, limit)` of `chunk` to itself. */
  constructor(
    readonly chunk: Bytes,
    readonly cellsAt: number,
    readonly limit: number,
    readonly columns: number,
  ) {
    this.endAt = cellsAt;
  }

  clear(): void {
    this.endAt = this.cellsAt;
    this.width = 0;
    this.flags = 0;
    this.codePoints = MAX_CODE_POINTS_PER_CELL;
    this.style = 0;
    if (this.styles.length > 0) this.styles.length = 0;
  }
}
