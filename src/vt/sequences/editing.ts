import { PROTECTED } from "../cell.ts";
import type { Parameters } from "../parser/parameters.ts";
import { carriageReturn, moveLeft, moveRight, moveTo } from "../screen/cursor.ts";
import { clearHistory, eraseCells, eraseRows, scrollScreenAway } from "../screen/erase.ts";
import { repeatLast } from "../screen/repeat.ts";
import {
  cursorIsBetweenSides,
  cursorIsInRegion,
  deleteRows,
  insertRows,
  scrollUp,
  shiftColumns,
} from "../screen/scroll.ts";
import type { TerminalState } from "../screen/state.ts";
import type { Sequences } from "./handler.ts";

const TO_END = 0;
const FROM_START = 1;
const ALL = 2;
const HISTORY = 3;
const CAPITAL_E = 0x45;

function eraseInLine(state: TerminalState, part: number, selective: boolean): void {
  if (part > ALL) return;
  const { cursor } = state;
  const from = part === TO_END ? cursor.column : 0;
  const to = part === FROM_START ? cursor.column + 1 : state.columns;
  eraseCells(state, cursor.row, from, to, selective);
  cursor.pendingWrap = false;
}

function eraseInDisplay(state: TerminalState, part: number, selective: boolean): void {
  if (part === HISTORY) clearHistory(state);
  if (part > ALL) return;
  const { row, column } = state.cursor;
  // A shell that draws its prompt again may erase from the corner too, but it gets there by relative moves.
  const clears = part === ALL || (part === TO_END && state.wasSentHome && row === 0 && column === 0);
  state.wasSentHome = false;
  const hasHistory = !state.onAlternate && state.history.limit > 0;
  const keepsText = clears && hasHistory && !state.callbacks.rules?.()?.clearsInPlace;
  if (keepsText && !selective && !state.guarded) scrollScreenAway(state);
  eraseInLine(state, part, selective);
  if (part !== TO_END) eraseRows(state, 0, part === ALL ? row + 1 : row, selective);
  if (part !== FROM_START) eraseRows(state, column === 0 ? row : row + 1, state.rows, selective);
}

function eraseCharacters(state: TerminalState, parameters: Parameters): void {
  const { cursor } = state;
  eraseCells(state, cursor.row, cursor.column, Math.min(cursor.column + parameters.or(0, 1), state.columns), false);
  cursor.pendingWrap = false;
}

function shiftCharacters(state: TerminalState, distance: number): void {
  if (!cursorIsBetweenSides(state)) return;
  const { cursor } = state;
  const row = state.editRow(cursor.row);
  row.shift(cursor.column, state.margins.right + 1, distance, state.eraseStyle());
  cursor.pendingWrap = false;
}

function editRows(state: TerminalState, edit: typeof insertRows, count: number): void {
  if (!cursorIsInRegion(state)) return;
  edit(state, state.cursor.row, count);
  carriageReturn(state);
}

function shiftColumnsInRegion(state: TerminalState, column: number, distance: number): void {
  if (cursorIsInRegion(state)) shiftColumns(state, column, distance);
}

function fillWithAlignmentPattern(state: TerminalState): void {
  state.modes.origin = false;
  state.resetMargins();
  moveTo(state, 0, 0);
  for (let index = 0; index < state.rows; index++) {
    const row = state.editRow(index);
    row.reset(0);
    row.fill(0, state.columns, CAPITAL_E, 0);
  }
}

function protect(state: TerminalState, isOn: boolean, guarded: boolean): void {
  state.protection = isOn ? PROTECTED : 0;
  state.guarded = guarded;
}

/** Erasing, inserting, deleting and scrolling. */
export const editingSequences: Sequences = {
  csi: {
    J: (state, parameters) => eraseInDisplay(state, parameters.at(0), false), // ED
    "?J": (state, parameters) => eraseInDisplay(state, parameters.at(0), true), // DECSED
    K: (state, parameters) => eraseInLine(state, parameters.at(0), false), // EL
    "?K": (state, parameters) => eraseInLine(state, parameters.at(0), true), // DECSEL
    X: eraseCharacters, // ECH
    "@": (state, parameters) => shiftCharacters(state, parameters.or(0, 1)), // ICH
    P: (state, parameters) => shiftCharacters(state, -parameters.or(0, 1)), // DCH
    L: (state, parameters) => editRows(state, insertRows, parameters.or(0, 1)), // IL
    M: (state, parameters) => editRows(state, deleteRows, parameters.or(0, 1)), // DL
    S: (state, parameters) => scrollUp(state, parameters.or(0, 1)), // SU
    // SD. With more parameters it is a request for highlight tracking of the mouse.
    T(state, parameters): void {
      if (parameters.count === 1) insertRows(state, state.margins.top, parameters.or(0, 1));
    },
    b: (state, parameters) => repeatLast(state, parameters.or(0, 1)), // REP
    "'}": (state, parameters) => shiftColumnsInRegion(state, state.cursor.column, parameters.or(0, 1)), // DECIC
    "'~": (state, parameters) => shiftColumnsInRegion(state, state.cursor.column, -parameters.or(0, 1)), // DECDC
    " @": (state, parameters) => shiftColumnsInRegion(state, state.margins.left, -parameters.or(0, 1)), // SL
    " A": (state, parameters) => shiftColumnsInRegion(state, state.margins.left, parameters.or(0, 1)), // SR
    '"q': (state, parameters) => protect(state, parameters.at(0) === 1, false), // DECSCA
  },
  escape: {
    V: (state) => protect(state, true, true), // SPA
    W: (state) => protect(state, false, state.guarded), // EPA
    "#8": fillWithAlignmentPattern, // DECALN
    // DECBI
    6(state): void {
      if (state.cursor.column === state.margins.left) shiftColumnsInRegion(state, state.margins.left, 1);
      else if (state.cursor.column > 0) moveLeft(state, 1);
    },
    // DECFI
    9(state): void {
      if (state.cursor.column === state.margins.right) shiftColumnsInRegion(state, state.margins.left, -1);
      else moveRight(state, 1);
    },
  },
};
