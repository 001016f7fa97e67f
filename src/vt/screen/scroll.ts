import { WORK_PER_CHECK } from "../work.ts";
import type { TerminalState } from "./state.ts";

function hasSideMargins({ margins, columns }: TerminalState): boolean {
  return margins.left > 0 || margins.right < columns - 1;
}

export function cursorIsBetweenSides({ cursor, margins }: TerminalState): boolean {
  return cursor.column >= margins.left && cursor.column <= margins.right;
}

export function cursorIsInRegion(state: TerminalState): boolean {
  const { cursor, margins } = state;
  return cursor.row >= margins.top && cursor.row <= margins.bottom && cursorIsBetweenSides(state);
}

/** Ends the line above a row whose text is about to be replaced, so that the two are never joined. */
export function endLineAbove(state: TerminalState, row: number): void {
  if (row > 0) state.screen.grid.peek(row - 1).wrapped = false;
  else if (!state.onAlternate) state.history.endLine();
}

export function scrollsIntoHistory(state: TerminalState): boolean {
  return state.margins.top === 0 && !state.onAlternate && !hasSideMargins(state);
}

/** Scrolls the region up. Rows that leave the top of the main screen enter history. */
export function scrollUp(state: TerminalState, count: number): void {
  const { top, bottom } = state.margins;
  if (!scrollsIntoHistory(state)) {
    deleteRows(state, top, count);
    return;
  }
  state.images?.enteringHistory(Math.min(count, bottom + 1));
  const { grid } = state.screen;
  const style = state.eraseStyle();
  if (style !== 0) state.work.spend(state.columns);
  for (let left = Math.min(count, bottom + 1); left > 0; left--) {
    state.history.append(grid.peek(0));
    grid.renew(0, style, state.stamp);
    grid.rotateUp(0, bottom);
  }
  state.history.trim();
}

/** Removes rows from `top` on. The rest of the region moves up. */
export function deleteRows(state: TerminalState, top: number, count: number): void {
  const { bottom } = state.margins;
  state.images?.moved({ ...state.margins, top }, -count);
  state.work.spend(hasSideMargins(state) ? WORK_PER_CHECK : state.columns);
  if (hasSideMargins(state)) {
    for (let row = top; row <= bottom; row++) copyBetweenSides(state, row + count, row, top);
    return;
  }
  const style = state.eraseStyle();
  endLineAbove(state, top);
  for (let left = Math.min(count, bottom - top + 1); left > 0; left--) {
    state.screen.grid.renew(top, style, state.stamp);
    state.screen.grid.rotateUp(top, bottom);
  }
}

/** Opens blank rows at `top`. The rest of the region moves down. */
export function insertRows(state: TerminalState, top: number, count: number): void {
  const { bottom } = state.margins;
  state.images?.moved({ ...state.margins, top }, count);
  if (hasSideMargins(state)) {
    for (let row = bottom; row >= top; row--) copyBetweenSides(state, row - count, row, top);
    return;
  }
  const style = state.eraseStyle();
  endLineAbove(state, top);
  for (let left = Math.min(count, bottom - top + 1); left > 0; left--) {
    state.screen.grid.renew(bottom, style, state.stamp);
    state.screen.grid.rotateDown(top, bottom);
  }
  endLineAbove(state, bottom + 1);
}

/** A source row that is above `top` or below the region counts as blank. */
function copyBetweenSides(state: TerminalState, source: number, target: number, top: number): void {
  const { left, right, bottom } = state.margins;
  if (source < top || source > bottom) state.editRow(target).fill(left, right + 1, 0, state.eraseStyle());
  else state.editRow(target).copyFrom(state.screen.grid.row(source), left, right + 1, left);
}

/** Moves the region's cells from `column` on to the right, or to the left if `distance` is negative. */
export function shiftColumns(state: TerminalState, column: number, distance: number): void {
  const { top, bottom, right } = state.margins;
  const style = state.eraseStyle();
  for (let row = top; row <= bottom; row++) state.editRow(row).shift(column, right + 1, distance, style);
}

/** Moves the cursor down a row, or scrolls if it is on the bottom margin. */
export function index(state: TerminalState): void {
  const { cursor } = state;
  cursor.pendingWrap = false;
  // To pass over an empty row is to print a blank line, which counts as writing it.
  const row = state.screen.grid.peek(cursor.row);
  if (row.changedAt !== state.stamp && row.used === 0 && !row.draft?.width) row.changedAt = state.stamp;
  if (cursor.row === state.margins.bottom) {
    if (cursorIsBetweenSides(state)) scrollUp(state, 1);
  } else if (cursor.row < state.rows - 1) {
    cursor.row++;
  }
}

export function reverseIndex(state: TerminalState): void {
  const { cursor } = state;
  cursor.pendingWrap = false;
  if (cursor.row === state.margins.top) {
    if (cursorIsBetweenSides(state)) insertRows(state, cursor.row, 1);
  } else if (cursor.row > 0) {
    cursor.row--;
  }
}
