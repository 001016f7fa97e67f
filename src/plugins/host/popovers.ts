import type { Rect, Size } from "../../layout/rect.ts";
import { clamp } from "../../vt/limits.ts";
import type { Popover } from "../api/fleet.ts";

/** With less room than this beside its pane, a popover lies across the bottom of the window. */
const LEAST_COLUMNS = 40;

export interface PlacedPopover {
  rect: Rect;
  rows: readonly string[];
  popover: Popover;
}

/** Puts a popover on the wider side of its pane, level with its row where it fits. */
export function placePopover(popover: Popover, pane: Rect, window: Size): PlacedPopover {
  const [left, right] = [pane.x, window.columns - pane.x - pane.columns];
  const isBeside = Math.max(left, right) >= LEAST_COLUMNS;
  const { columns, rows } = popover.draw({ ...window, columns: isBeside ? Math.max(left, right) : window.columns });
  const lowest = Math.max(0, window.rows - rows.length);
  const corner = isBeside
    ? { x: right >= left ? pane.x + pane.columns : pane.x - columns, y: clamp(pane.y + popover.y, 0, lowest) }
    : { x: 0, y: lowest };
  return { rect: { ...corner, columns, rows: rows.length }, rows, popover };
}
