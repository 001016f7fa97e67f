import { WORDS_PER_CELL } from "./cell.ts";
import { Draft } from "./history/draft.ts";
import { unpackDraft } from "./history/unpack.ts";
import { Row } from "./row.ts";
import type { StyleId } from "./style.ts";
import type { StyleTable } from "./style-table.ts";

/** Enough for a row of any letters and a few styles. A row that needs more is unpacked. */
const DRAFT_BYTES_PER_COLUMN = 4;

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
  /** One for each of `rows`, made when the screen first scrolls. */
  private drafts: Draft[] | undefined;

  constructor(
    columns: number,
    rows: number,
    private readonly styles: StyleTable,
  ) {
    // One large allocation, whose pages the system supplies only when a row is written.
    const words = columns * WORDS_PER_CELL;
    const cells = new Uint32Array(rows * words);
    this.rows = Array.from({ length: rows }, (_, at) => new Row(columns, cells.subarray(at * words, (at + 1) * words)));
    this.order = new Uint16Array(2 * rows).map((_, index) => index);
  }

  row(index: number): Row {
    const row = this.peek(index);
    if (row.draft !== undefined) unpackDraft(row.draft, row, this.styles);
    return row;
  }

  /** A row whose text may still be a draft. */
  peek(index: number): Row {
    return this.rows[this.order[this.start + index]!]!;
  }

  /** Blanks a row that is about to scroll onto the screen. */
  renew(index: number, style: StyleId, stamp: number): void {
    const at = this.order[this.start + index]!;
    const row = this.rows[at]!;
    if (row.draft === undefined || style !== 0) row.reset(style);
    this.drafts ??= makeDrafts(row.columns, this.rows.length);
    row.draft = style === 0 ? this.drafts[at] : undefined;
    row.draft?.clear();
    row.wrapped = false;
    row.changedAt = stamp;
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

function makeDrafts(columns: number, rows: number): Draft[] {
  const size = columns * DRAFT_BYTES_PER_COLUMN;
  const bytes = new Uint8Array(rows * size);
  const chunk = { bytes, view: new DataView(bytes.buffer) };
  return Array.from({ length: rows }, (_, at) => new Draft(chunk, at * size, (at + 1) * size, columns));
}
