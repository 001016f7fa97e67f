import { WORK_PER_CHECK } from "../work.ts";
import { endLineAbove } from "./scroll.ts";
import type { TerminalState } from "./state.ts";

/** Empties the columns `[from, to)` of a row. Selective erasing always spares protected cells. */
export function eraseCells(state: TerminalState, index: number, from: number, to: number, selective: boolean): void {
  const row = state.editRow(index);
  if (selective || state.guarded) row.eraseUnprotected(from, to, state.eraseStyle());
  else row.fill(from, to, 0, state.eraseStyle());
  if (to === state.columns) row.wrapped = false;
  state.images?.erased(index, from, to);
}

/** Empties the rows `[from, to)`. */
export function eraseRows(state: TerminalState, from: number, to: number, selective: boolean): void {
  if (from < to) endLineAbove(state, from);
  for (let row = from; row < to; row++) eraseCells(state, row, 0, state.columns, selective);
}

/** Scrolls the main screen's text into history, so that clearing the screen loses nothing. */
export function scrollScreenAway(state: TerminalState): void {
  const { grid } = state.main;
  let count = state.rows;
  while (count > 0 && grid.row(count - 1).textEnd() === 0) count--;
  if (count === 0) return;
  grid.row(count - 1).wrapped = false;
  for (let left = count; left > 0; left--) {
    state.history.append(grid.peek(0));
    grid.renew(0, 0, state.stamp);
    grid.rotateUp(0, state.rows - 1);
  }
  state.history.trim();
}

/** Empties the screen, protected cells included. */
export function clearScreen(state: TerminalState): void {
  const style = state.eraseStyle();
  endLineAbove(state, 0);
  for (let row = 0; row < state.rows; row++) state.editRow(row).reset(style);
  state.images?.clearScreen();
  state.work.spend(WORK_PER_CHECK);
}

export function clearHistory(state: TerminalState): void {
  state.history.clear();
  state.images?.clearHistory();
  state.epoch++;
}

/** Drops history and everything on the screen but the cursor's line, which moves to the top. */
export function clearAllButCursorLine(state: TerminalState): void {
  clearHistory(state);
  // A full-screen program would not know to draw its screen again.
  if (state.onAlternate) return;
  state.images?.clearScreen();
  const { cursor, rows } = state;
  const { grid } = state.screen;
  let first = cursor.row;
  let last = cursor.row;
  while (first > 0 && grid.row(first - 1).wrapped) first--;
  while (last < rows - 1 && grid.row(last).wrapped) last++;
  for (let moved = 0; moved < first; moved++) grid.rotateUp(0, rows - 1);
  for (let row = last - first + 1; row < rows; row++) state.editRow(row).reset(0);
  cursor.row -= first;
}
