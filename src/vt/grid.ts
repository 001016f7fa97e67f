import { Row } from "./row.ts";

/** The rows of one screen. Scrolling reorders them and copies no cell. */
export class Grid {
  /** In no particular order. */
  readonly rows: Row[];
  /** For each row of the screen, its index in `rows`. Numbers move much faster than references. */
  private readonly order: Uint16Array;

  constructor(columns: number, rows: number) {
    this.rows = Array.from({ length: rows }, () => new Row(columns));
    this.order = new Uint16Array(rows).map((_, index) => index);
  }

  row(index: number): Row {
    return this.rows[this.order[index]!]!;
  }

  /** Moves the row at `top` to `bottom`, and those between up by one. */
  rotateUp(top: number, bottom: number): void {
    const leaving = this.order[top]!;
    this.order.copyWithin(top, top + 1, bottom + 1);
    this.order[bottom] = leaving;
  }

  /** Moves the row at `bottom` to `top`, and those between down by one. */
  rotateDown(top: number, bottom: number): void {
    const leaving = this.order[bottom]!;
    this.order.copyWithin(top + 1, top, bottom);
    this.order[top] = leaving;
  }
}
