import { copyCharsets, defaultCharsets } from "../charsets.ts";
import { clamp } from "../limits.ts";
import type { Position } from "../position.ts";
import { index } from "./scroll.ts";
import { defaultPen, type TerminalState } from "./state.ts";

/** The last column that the cursor can reach: a margin holds it only from the inside. */
export function rightStop({ cursor, margins, columns }: TerminalState): number {
  return cursor.column <= margins.right ? margins.right : columns - 1;
}

function leftStop({ cursor, margins }: TerminalState): number {
  return cursor.column >= margins.left ? margins.left : 0;
}

/** The cursor's position as a program addresses it: in origin mode, from the corner of the region. */
export function addressOfCursor({ cursor, margins, modes }: TerminalState): Position {
  if (!modes.origin) return { row: cursor.row, column: cursor.column };
  return { row: Math.max(0, cursor.row - margins.top), column: Math.max(0, cursor.column - margins.left) };
}

/** The row of the screen that a program means. In origin mode it cannot leave the region. */
export function addressedRow({ margins, modes, rows }: TerminalState, row: number): number {
  return modes.origin ? Math.min(margins.top + row, margins.bottom) : Math.min(row, rows - 1);
}

export function addressedColumn({ margins, modes, columns }: TerminalState, column: number): number {
  return modes.origin ? Math.min(margins.left + column, margins.right) : Math.min(column, columns - 1);
}

export function moveTo(state: TerminalState, row: number, column: number): void {
  const { cursor } = state;
  cursor.row = addressedRow(state, row);
  cursor.column = addressedColumn(state, column);
  cursor.pendingWrap = false;
}

export function moveUp({ cursor, margins }: TerminalState, count: number): void {
  cursor.row = Math.max(cursor.row - count, cursor.row >= margins.top ? margins.top : 0);
  cursor.pendingWrap = false;
}

export function moveDown({ cursor, margins, rows }: TerminalState, count: number): void {
  cursor.row = Math.min(cursor.row + count, cursor.row <= margins.bottom ? margins.bottom : rows - 1);
  cursor.pendingWrap = false;
}

export function moveRight(state: TerminalState, count: number): void {
  state.cursor.column = Math.min(state.cursor.column + count, rightStop(state));
  state.cursor.pendingWrap = false;
}

export function moveLeft(state: TerminalState, count: number): void {
  const { cursor, modes } = state;
  if (modes.autowrap && (modes.reverseWrap || modes.reverseWrapAnywhere)) {
    moveLeftAcrossRows(state, cursor.pendingWrap ? count - 1 : count);
  } else {
    cursor.column = Math.max(cursor.column - count, leftStop(state));
  }
  cursor.pendingWrap = false;
}

function moveLeftAcrossRows(state: TerminalState, count: number): void {
  const { cursor, margins } = state;
  const left = leftStop(state);
  const width = margins.right - left + 1;
  const rowsUp = Math.max(0, Math.ceil((count - (cursor.column - left)) / width));
  let climbed = 0;
  if (state.modes.reverseWrapAnywhere && cursor.row >= margins.top) {
    // Above the top of the region comes its bottom.
    const height = margins.bottom - margins.top + 1;
    const beyondTop = rowsUp - (cursor.row - margins.top);
    cursor.row = beyondTop > 0 ? margins.bottom - ((beyondTop - 1) % height) : cursor.row - rowsUp;
    climbed = rowsUp;
  }
  for (; climbed < rowsUp && cursor.row > 0; climbed++) {
    if (!state.modes.reverseWrapAnywhere && !state.screen.grid.row(cursor.row - 1).wrapped) break;
    cursor.row--;
  }
  cursor.column = Math.max(left, cursor.column - count + climbed * width);
}

export function carriageReturn(state: TerminalState): void {
  state.cursor.column = state.modes.origin ? state.margins.left : leftStop(state);
  state.cursor.pendingWrap = false;
}

export function nextLine(state: TerminalState): void {
  index(state);
  carriageReturn(state);
}

/** Returns the column that it set out from. A tab in the last column leaves a pending wrap as it is. */
export function tabForward(state: TerminalState, count: number): number {
  const { cursor, modes, tabStops } = state;
  if (cursor.pendingWrap && modes.tabWraps && modes.autowrap) nextLine(state);
  const stop = rightStop(state);
  const from = cursor.column;
  let column = from;
  for (let left = count; left > 0 && column < stop; left -= tabStops[column]!) column++;
  cursor.column = column;
  if (column > from) cursor.pendingWrap = false;
  return from;
}

export function tabBackward({ cursor, margins, modes, tabStops }: TerminalState, count: number): void {
  const stop = modes.origin ? margins.left : 0;
  for (let left = count; left > 0 && cursor.column > stop; left -= tabStops[cursor.column]!) cursor.column--;
  cursor.pendingWrap = false;
}

export function saveCursor(state: TerminalState): void {
  const { row, column, pendingWrap } = state.cursor;
  state.screen.savedCursor = {
    row,
    column,
    pendingWrap,
    pen: { ...state.pen },
    protection: state.protection,
    origin: state.modes.origin,
    charsets: copyCharsets(state.charsets),
  };
}

/** With nothing saved, the cursor goes home with the default style. */
export function restoreCursor(state: TerminalState): void {
  const { cursor } = state;
  const saved = state.screen.savedCursor;
  cursor.row = clamp(saved?.row ?? 0, 0, state.rows - 1);
  cursor.column = clamp(saved?.column ?? 0, 0, state.columns - 1);
  cursor.pendingWrap = saved?.pendingWrap ?? false;
  state.protection = saved?.protection ?? 0;
  state.modes.origin = saved?.origin ?? false;
  state.charsets = saved ? copyCharsets(saved.charsets) : defaultCharsets();
  Object.assign(state.pen, saved?.pen ?? defaultPen());
  state.penChanged();
}
