import { SPACER, WIDE } from "../vt/cell.ts";
import type { Color } from "../vt/color.ts";

/**
 * A frame's cell is five words: its content as in vt/cell.ts, then the four words of its style. Styles are held by
 * value because every pane numbers its own. Clusters and links are ids in the client's `TextTable`.
 * A blank cell is all zeros.
 */
export const CELL_WORDS = 5;
export const CELL_FOREGROUND = 1;
export const CELL_BACKGROUND = 2;
export const CELL_UNDERLINE_COLOR = 3;
export const CELL_ATTRIBUTES = 4;

/** The style of what girih draws itself. */
export interface Ink {
  foreground: Color;
  background: Color;
  attributes: number;
}

/** Most of what was in rows `[top, bottom)` has moved up by `distance` rows, or down if that is negative. */
export interface Scroll {
  top: number;
  bottom: number;
  distance: number;
}

/** A grid of cells that knows which of them were written since `clearDamage()`. It never holds half a wide character. */
export class Frame {
  readonly cells: Int32Array;
  /** For each row, a column from which all is blank. */
  readonly used: Int32Array;
  /** For each row, the columns `[damageStart, damageEnd)` that may have changed. */
  readonly damageStart: Int32Array;
  readonly damageEnd: Int32Array;
  /** No row outside `[damageTop, damageBottom)` has changed. */
  damageTop: number;
  damageBottom = 0;
  /** Only a hint at a cheaper way to draw: the damage is complete without it. */
  scroll: Scroll | undefined;

  constructor(
    readonly columns: number,
    readonly rows: number,
  ) {
    this.cells = new Int32Array(columns * rows * CELL_WORDS);
    this.used = new Int32Array(rows);
    this.damageStart = new Int32Array(rows).fill(columns);
    this.damageEnd = new Int32Array(rows);
    this.damageTop = rows;
  }

  /** Where a cell starts in `cells`. */
  offset(x: number, y: number): number {
    return (y * this.columns + x) * CELL_WORDS;
  }

  damage(y: number, from: number, to: number): void {
    if (from >= to) return;
    if (from < this.damageStart[y]!) this.damageStart[y] = from;
    if (to > this.damageEnd[y]!) this.damageEnd[y] = to;
    if (y < this.damageTop) this.damageTop = y;
    if (y >= this.damageBottom) this.damageBottom = y + 1;
  }

  /** Forgets the damage, once it has been passed on. */
  clearDamage(): void {
    for (let y = this.damageTop; y < this.damageBottom; y++) {
      this.damageStart[y] = this.columns;
      this.damageEnd[y] = 0;
    }
    this.damageTop = this.rows;
    this.damageBottom = 0;
    this.scroll = undefined;
  }

  /** Blanks columns `[from, to)` of a row. Whatever lies outside the frame is ignored. */
  erase(y: number, from: number, to: number): void {
    if (y < 0 || y >= this.rows) return;
    const start = Math.max(from, 0);
    const end = Math.min(to, this.used[y]!);
    if (start >= end) return;
    this.prepare(y, start, end);
    this.cells.fill(0, this.offset(start, y), this.offset(end, y));
    if (end === this.used[y]) this.used[y] = start;
  }

  /** Sets columns `[from, to)` of a row to one narrow character. Whatever lies outside the frame is ignored. */
  fill(y: number, from: number, to: number, content: number, ink: Ink): void {
    const start = Math.max(from, 0);
    const end = Math.min(to, this.columns);
    if (y < 0 || y >= this.rows || start >= end) return;
    this.prepare(y, start, end);
    const cells = this.cells;
    const at = this.offset(start, y);
    cells[at] = content;
    cells[at + CELL_FOREGROUND] = ink.foreground;
    cells[at + CELL_BACKGROUND] = ink.background;
    cells[at + CELL_UNDERLINE_COLOR] = 0;
    cells[at + CELL_ATTRIBUTES] = ink.attributes;
    // Doubling the filled part takes a few native copies in place of a loop over the cells.
    const words = (end - start) * CELL_WORDS;
    for (let done = CELL_WORDS; done < words; done *= 2) {
      cells.copyWithin(at + done, at, at + Math.min(done, words - done));
    }
    if (end > this.used[y]!) this.used[y] = end;
  }

  /** Sets two cells to a wide character, or blanks the one that is left if an edge of the frame cuts it. */
  putWide(y: number, x: number, content: number, ink: Ink): void {
    this.fill(y, x, x + 2, 0, ink);
    if (y < 0 || y >= this.rows || x < 0 || x + 2 > this.columns) return;
    this.cells[this.offset(x, y)] = content | WIDE;
    this.cells[this.offset(x + 1, y)] = SPACER;
  }

  /** Sets columns `[from, to)` of a row from a frame whose top left is at `left`, `top`. Both must have them. */
  copy(y: number, from: number, to: number, source: Frame, left: number, top: number): void {
    if (from >= to) return;
    this.prepare(y, from, to);
    const first = this.offset(from, y);
    const start = source.offset(from - left, y - top);
    this.cells.set(source.cells.subarray(start, start + (to - from) * CELL_WORDS), first);
    const last = this.offset(to - 1, y);
    if (this.cells[first]! & SPACER) this.cells[first] = 0;
    if (this.cells[last]! & WIDE) this.cells[last] = 0;
    if (to < this.used[y]!) return;
    const end = Math.min(to, left + source.used[y - top]!);
    this.used[y] = end > from ? end : Math.min(from, this.used[y]!);
  }

  /** Notes that a span is about to be written, and blanks the wide characters that its ends would cut. */
  private prepare(y: number, from: number, to: number): void {
    this.damage(y, from, to);
    if (this.cells[this.offset(from, y)]! & SPACER) this.blankWide(y, from - 1);
    if (this.cells[this.offset(to - 1, y)]! & WIDE) this.blankWide(y, to - 1);
  }

  private blankWide(y: number, x: number): void {
    this.cells[this.offset(x, y)] = 0;
    this.cells[this.offset(x + 1, y)] = 0;
    this.damage(y, x, x + 2);
  }
}

/** All that a terminal is asked to show. */
export interface Picture {
  frame: Frame;
  cursor: { x: number; y: number; visible: boolean; shape: number; color: Color };
  title: string | undefined;
}
