import { Grid } from "../grid.ts";
import { clamp } from "../limits.ts";
import type { Position } from "../position.ts";
import { staleRowsOf } from "./prompt-redraw.ts";
import { defaultTabStops, type Screen, type TerminalState } from "./state.ts";

/** The cursor, or a saved one. */
interface Caret extends Position {
  pendingWrap: boolean;
}

export function resize(state: TerminalState, columns: number, rows: number): void {
  if (columns === state.columns && rows === state.rows) return;
  const oldTop = state.history.endRow;
  if (columns !== state.columns) state.staleRows = staleRowsOf(state);
  reflowMain(state, columns, rows);
  const dropped = state.alternate ? cropAlternate(state, state.alternate, columns, rows) : 0;
  for (const anchor of state.anchors) {
    if (anchor.onAlternate) anchor.row += state.history.endRow - oldTop - dropped;
  }

  const tabStops = defaultTabStops(columns);
  tabStops.set(state.tabStops.subarray(0, columns));
  state.tabStops = tabStops;
  state.columns = columns;
  state.rows = rows;
  state.unpacked = undefined;
  state.resetMargins();
  state.epoch++;
  state.images?.catchUpWithText();
}

export function trimBelowCursor(state: TerminalState): void {
  const { main, history, cursor, rows } = state;
  const count = Math.min(rows - 1 - cursor.row, history.endRow - history.firstRow);
  if (state.onAlternate || count === 0) return;
  const top = history.endRow - count;
  main.grid.row(rows - 1 - count).wrapped = false;
  for (let row = 0; row < rows - count; row++) history.append(main.grid.row(row));
  main.grid = new Grid(state.columns, rows, state.styles);
  for (let row = 0; row < rows; row++) history.unpack(top + row, main.grid.row(row));
  history.truncate(top);
  cursor.row += count;
  state.unpacked = undefined;
  state.epoch++;
  state.images?.catchUpWithText();
}

/** The cursors of a screen. The first is where its program will write next. */
function caretsOf(state: TerminalState, screen: Screen): Caret[] {
  const carets: Caret[] = screen === state.screen ? [state.cursor] : [];
  return screen.savedCursor ? [...carets, screen.savedCursor] : carets;
}

/** Moves the screen's text into history, which knows how to wrap it again, and takes the last rows back. */
function reflowMain(state: TerminalState, columns: number, rows: number): void {
  const { main, history } = state;
  const carets = caretsOf(state, main);
  const oldTop = { row: history.endRow, column: 0 };
  const rewraps = columns !== state.columns;
  const lastKept = rewraps && state.callbacks.rules?.()?.keepsBlankRows ? rows - 1 : 0;
  let lastRow = state.rows - 1;
  while (lastRow > Math.max(carets[0]?.row ?? 0, lastKept) && main.grid.row(lastRow).textEnd() === 0) lastRow--;
  main.grid.row(lastRow).wrapped = false;
  for (let row = 0; row <= lastRow; row++) history.append(main.grid.row(row));
  for (const caret of carets) caret.row += oldTop.row;

  if (rewraps) {
    for (const caret of carets) caret.column += caret.pendingWrap ? 1 : 0;
    const anchors = [...state.anchors].filter((anchor) => !anchor.onAlternate);
    history.reflow(columns, [oldTop, ...carets, ...anchors, ...(state.staleRows?.starts ?? [])]);
  }

  // A full screen stays full, from history if need be. One with room at the bottom keeps its first line.
  const highestTop = lastRow === state.rows - 1 ? history.firstRow : oldTop.row;
  const top = Math.max(highestTop, history.endRow - rows);
  main.grid = new Grid(columns, rows, state.styles);
  for (let row = top; row < history.endRow; row++) history.unpack(row, main.grid.row(row - top));
  history.truncate(top);
  history.trim();

  for (const caret of carets) {
    caret.row = clamp(caret.row - top, 0, rows - 1);
    if (!rewraps) continue;
    caret.pendingWrap = caret.column >= columns && main.grid.row(caret.row).textEnd() === columns;
    caret.column = Math.min(caret.column, columns - 1);
  }
}

/**
 * The alternate screen's program draws it again, so it is only cut or padded, with the cursor kept in view.
 * Returns how many rows were cut from its top.
 */
function cropAlternate(state: TerminalState, screen: Screen, columns: number, rows: number): number {
  const old = screen.grid;
  const dropped = screen === state.screen ? Math.max(0, state.cursor.row - rows + 1) : 0;
  screen.grid = new Grid(columns, rows, state.styles);
  for (let index = 0; index < Math.min(rows, state.rows - dropped); index++) {
    const source = old.row(index + dropped);
    const target = screen.grid.row(index);
    target.copyFrom(source, 0, Math.min(columns, state.columns), 0);
    target.changedAt = source.changedAt;
    target.wrapped = source.wrapped && columns === state.columns;
    target.wrappedEarly = source.wrappedEarly;
  }
  for (const caret of caretsOf(state, screen)) {
    caret.row = clamp(caret.row - dropped, 0, rows - 1);
    caret.column = Math.min(caret.column, columns - 1);
    caret.pendingWrap &&= columns === state.columns;
  }
  return dropped;
}
