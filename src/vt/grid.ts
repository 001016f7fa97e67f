import { WORDS_PER_CELL } from "./cell.ts";
import { Row } from "./row.ts";

/** The rows of one screen. Scrolling reorders them and copies no cell. */
export class Grid {
  /** In no particular order. */
  readonly rows: Row[];
  /**
   * From `start` on: for each row of the screen, its index in `rows`. Numbers move much faster than references,
   * and with room for two screens, scrolling the whole screen only slides `start`.
   */
  private readonly order: Uint16Array;
  private start = 0;

  constructor(columns: number, rows: number) {
    // One large allocation, whose pages the system supplies only when a row is written.
    const words = columns * WORDS_PER_CELL;
    const cells = new Uint32Array(rows * words);
    this.rows = Array.from({ length: rows }, (_, at) => new Row(columns, cells.subarray(at * words, (at + 1) * words)));
    this.order = new Uint16Array(2 * rows).map((_, index) => index);
  }

  row(index: number): Row {
    return this.rows[this.order[this.start + index]!]!;
  }

  /** Moves the row at `top` to `bottom`, and those between up by one. */
  rotateUp(top: number, bottom: number): void {
    const { order, start } = this;
    const height = this.rows.length;
    const leaving = order[start + top]!;
    if (bottom - top + 1 < height) {
      order.copyWithin(start + top, start + top + 1, start + bottom + 1);
    } else if (++this.start > height) {
      order.copyWithin(0, start + 1);
      this.start = 0;
    }
    order[this.start + bottom] = leaving;
  }

  /** Moves the row at `bottom` to `top`, and those between down by one. */
  rotateDown(top: number, bottom: number): void {
    const { order, start } = this;
    const leaving = order[start + bottom]!;
    order.copyWithin(start + top + 1, start + top, start + bottom);
    order[start + top] = leaving;
  }
}
