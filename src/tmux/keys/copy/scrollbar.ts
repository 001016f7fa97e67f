// The scrollbar of a pane in a mode. Like girih's own, it colours columns of the pane and takes no room.

import type { Point } from "../../../layout/rect.ts";
import { LEAST_CELLS, type Thumb, thumbAt } from "../../../session/view/scrollbar.ts";
import type { TmuxPane, TmuxServer } from "../../model.ts";
import { option } from "../../options/read.ts";
import { parseStyle } from "../../styles/style.ts";
import type { MousePlace } from "../names.ts";
import { modeOf } from "./mode.ts";

export interface Scrollbar {
  start: number;
  end: number;
  slider: Thumb;
}

export function scrollbarOf(server: TmuxServer, pane: TmuxPane): Scrollbar | undefined {
  const screen = modeOf(pane)?.screen;
  if (!screen || option(server, "pane-scrollbars", pane.window) === "off") return undefined;
  const { columns, rows, firstRow, screenTop } = screen.terminal;
  const width = Math.max(1, parseStyle(option(server, "pane-scrollbars-style", pane))?.width ?? 1);
  if (Math.min(columns - width + 1, rows) < LEAST_CELLS) return undefined;
  const start = option(server, "pane-scrollbars-position", pane.window) === "left" ? 0 : columns - width;
  const total = screenTop - firstRow;
  const slider = total === 0 ? { top: 0, rows } : thumbAt({ position: screenTop - screen.viewTop, total }, rows);
  return { start, end: start + width, slider };
}

/** What is at a cell of a pane. */
export function placeIn(server: TmuxServer, pane: TmuxPane, { x, y }: Point): MousePlace {
  const bar = scrollbarOf(server, pane);
  if (!bar || x < bar.start || x >= bar.end) return "Pane";
  const { top, rows } = bar.slider;
  return y < top ? "ScrollbarUp" : y < top + rows ? "ScrollbarSlider" : "ScrollbarDown";
}
