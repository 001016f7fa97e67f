// The scrollbar of a pane that is scrolled. It colours the pane's last column, so it takes no room and hides no text.

import type { ComponentColors } from "../../config/themes/theme.ts";
import type { Size } from "../../layout/rect.ts";
import { clamp } from "../../vt/limits.ts";
import type { Client } from "../state.ts";
import type { PaneScreen } from "../text/pane-screen.ts";
import type { Highlight } from "./scene.ts";

/** In a smaller pane there is none. */
export const LEAST_CELLS = 3;
/** One cell would pass for the cursor. */
const LEAST_THUMB_ROWS = 2;

/** Rows scrolled up, of the rows of history. */
interface Scroll {
  position: number;
  total: number;
}

/** The rows of a pane that the thumb is on. */
export interface Thumb {
  top: number;
  rows: number;
}

function thumbRows(total: number, rows: number): number {
  return clamp(Math.round((rows * rows) / (total + rows)), LEAST_THUMB_ROWS, rows - 1);
}

export function thumbAt({ position, total }: Scroll, rows: number): Thumb {
  const length = thumbRows(total, rows);
  return { top: Math.round((rows - length) * (1 - position / total)), rows: length };
}

/** How far a pane is scrolled up when the top of its thumb is on a row. */
export function positionFor(top: number, total: number, rows: number): number {
  return Math.round(total * (1 - clamp(top / (rows - thumbRows(total, rows)), 0, 1)));
}

/** Undefined while the client sees no scrollbar in the pane. */
export function thumbOf(client: Client, screen: PaneScreen | undefined, { columns, rows }: Size): Thumb | undefined {
  const scroll = client.config.options.scrollbar ? screen?.scroll : undefined;
  return scroll && scroll.total > 0 && Math.min(columns, rows) >= LEAST_CELLS ? thumbAt(scroll, rows) : undefined;
}

export function scrollbarCells(client: Client, screen: PaneScreen, inner: Size): Highlight[] {
  const thumb = thumbOf(client, screen, inner);
  if (!thumb) return [];
  const { ribbon_selected: thumbColors, list_selected: trackColors } = client.config.theme;
  const cells = (top: number, rows: number, { base, background }: ComponentColors): Highlight[] =>
    Array.from({ length: rows }, (_, y) => ({
      kind: "marked",
      row: screen.viewTop + top + y,
      start: inner.columns - 1,
      end: inner.columns,
      look: { foreground: base, background, attributes: 0 },
    }));
  // With few colours the two are the same, and a track would hide the thumb.
  const track = trackColors.background === thumbColors.background ? [] : cells(0, inner.rows, trackColors);
  return [...track, ...cells(thumb.top, thumb.rows, thumbColors)];
}
