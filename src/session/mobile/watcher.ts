// The part of a tab that a watcher sees through a window that is smaller than the tab.

import type { Point, Rect, Size } from "../../layout/rect.ts";
import type { Client, Tab } from "../state.ts";

/** Programs draw their choices and their status under the cursor, so this share of the window is left for them. */
const SHARE_BELOW_CURSOR = 1 / 3;

export function isCramped({ watching, mobile, size }: Client, tab: Tab): boolean {
  return watching && !mobile && (size.columns < tab.size.columns || size.rows < tab.size.rows);
}

/** Where a window goes to show a point of a pane. It depends on no earlier view, so watchers can share frames. */
export function panToShow(point: Point, pane: Rect, { columns, rows }: Size): Point {
  const left = Math.min(pane.x, Math.max(0, pane.x + pane.columns - columns));
  const step = Math.ceil(columns / 2);
  const steps = Math.max(0, Math.ceil((point.x + 1 - left - columns) / step));
  return { x: left + steps * step, y: Math.max(0, point.y + 1 + Math.floor(rows * SHARE_BELOW_CURSOR) - rows) };
}
