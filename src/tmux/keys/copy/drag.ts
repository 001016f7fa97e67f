// Selecting and scrolling with the mouse, in copy mode.

import type { Point } from "../../../layout/rect.ts";
import { markChanged } from "../../../session/changes.ts";
import { clamp } from "../../../vt/limits.ts";
import type { Position } from "../../../vt/position.ts";
import { comparePositions } from "../../../vt/text.ts";
import type { MouseState, TmuxPane, TmuxServer } from "../../model.ts";
import { option } from "../../options/read.ts";
import { paneCell } from "../pointed.ts";
import { type Mode, modeOf } from "./mode.ts";
import { goToRow } from "./motions.ts";
import { endsOf, followCursor, type Habits, select, showSelection } from "./selection.ts";

/** How often the view moves by a row while a drag is held at its edge. */
const SCROLL_MS = 50;

export function habitsOf(server: TmuxServer, { window }: TmuxPane): Habits {
  const separators = option(server, "word-separators", window.links[0]?.session);
  return { isVi: option(server, "mode-keys", window) === "vi", separators };
}

export function cellUnder({ screen }: Mode, mouse: MouseState, at: Point = mouse.at): Position {
  const { columns, rows } = screen.terminal;
  const { x, y } = paneCell(mouse, at);
  return { row: screen.viewTop + clamp(y, 0, rows - 1), column: clamp(x, 0, columns - 1) };
}

function redraw(server: TmuxServer, pane: TmuxPane, mode: Mode): void {
  const habits = habitsOf(server, pane);
  const { home } = pane.window;
  function* work(): Generator<void | Promise<void>> {
    yield* followCursor(mode, habits);
    showSelection(mode, habits.isVi);
    markChanged(home);
  }
  void home.scheduler.slicer.run(work());
}

/** A drag that starts within a selected word or line goes on by words or lines. */
export function startDrag(server: TmuxServer, pane: TmuxPane, mode: Mode, mouse: MouseState): void {
  const from = cellUnder(mode, mouse, mouse.from);
  const ends = endsOf(mode);
  const isInUnit = ends && comparePositions(ends.start, from) <= 0 && comparePositions(from, ends.end) <= 0;
  if (mode.unit === "character" || !isInUnit) {
    mode.unit = "character";
    select(mode, from, from);
  }
  let { at } = mouse;
  const moveCursor = (scrolls: boolean): void => {
    if (modeOf(pane) !== mode || !server.panes.has(pane.id)) return;
    const { screen, cursor } = mode;
    const { y } = paneCell(mouse, at);
    const way = y <= 0 ? -1 : y >= screen.terminal.rows - 1 ? 1 : 0;
    const top = screen.viewTop;
    if (scrolls) goToRow(mode, cursor.cell.row + way, top + way);
    cursor.place(cellUnder(mode, mouse, at));
    redraw(server, pane, mode);
    // Dragging along the first or the last row scrolls nothing.
    const isLeaving = way !== 0 && cursor.cell.row !== from.row;
    if (isLeaving && !timer.isSet && !(scrolls && screen.viewTop === top)) timer.setIn(SCROLL_MS);
    if (!isLeaving) timer.cancel();
  };
  const timer = server.host.loop.timer(() => moveCursor(true));
  moveCursor(false);
  timer.cancel();
  mouse.follow({
    move(next): void {
      ({ at } = next);
      moveCursor(false);
    },
    end: () => timer.cancel(),
  });
}

/** The view goes as far through the history as the pointer goes through the pane's height. */
export function dragSlider(server: TmuxServer, pane: TmuxPane, mode: Mode, mouse: MouseState): void {
  const start = { y: mouse.from.y, top: mode.screen.viewTop };
  const move = ({ at }: MouseState): void => {
    if (modeOf(pane) !== mode) return;
    const { terminal, viewTop } = mode.screen;
    const { firstRow, screenTop, rows } = terminal;
    const top = clamp(
      start.top + Math.round(((at.y - start.y) * (screenTop - firstRow + rows)) / rows),
      firstRow,
      screenTop,
    );
    goToRow(mode, mode.cursor.cell.row + top - viewTop, top);
    redraw(server, pane, mode);
  };
  move(mouse);
  mouse.follow({ move });
}
