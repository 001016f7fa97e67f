import type { Parameters } from "../parser/parameters.ts";
import {
  addressedColumn,
  addressedRow,
  addressOfCursor,
  carriageReturn,
  moveDown,
  moveLeft,
  moveRight,
  moveTo,
  moveUp,
  nextLine,
  restoreCursor,
  saveCursor,
  tabBackward,
  tabForward,
} from "../screen/cursor.ts";
import { index, reverseIndex } from "../screen/scroll.ts";
import type { TerminalState } from "../screen/state.ts";
import type { Sequences } from "./handler.ts";

const LAST_CURSOR_SHAPE = 6;

function setPosition(state: TerminalState, parameters: Parameters): void {
  moveTo(state, parameters.or(0, 1) - 1, parameters.or(1, 1) - 1);
  state.wasSentHome = (state.cursor.row | state.cursor.column) === 0;
}

function setColumn(state: TerminalState, parameters: Parameters): void {
  state.cursor.column = addressedColumn(state, parameters.or(0, 1) - 1);
  state.cursor.pendingWrap = false;
}

function setRow(state: TerminalState, parameters: Parameters): void {
  state.cursor.row = addressedRow(state, parameters.or(0, 1) - 1);
  state.cursor.pendingWrap = false;
}

/** Unlike CUD and CUF, this crosses margins unless origin mode is on. */
function advanceAddress(state: TerminalState, rows: number, columns: number): void {
  const { row, column } = addressOfCursor(state);
  moveTo(state, row + rows, column + columns);
}

function setTopAndBottom(state: TerminalState, parameters: Parameters): void {
  const top = parameters.or(0, 1) - 1;
  const bottom = Math.min(parameters.or(1, state.rows), state.rows) - 1;
  if (top >= bottom) return;
  state.margins.top = top;
  state.margins.bottom = bottom;
  moveTo(state, 0, 0);
}

function setLeftAndRight(state: TerminalState, parameters: Parameters): void {
  const left = parameters.or(0, 1) - 1;
  const right = Math.min(parameters.or(1, state.columns), state.columns) - 1;
  if (left >= right) return;
  state.margins.left = left;
  state.margins.right = right;
  moveTo(state, 0, 0);
}

function clearTabStops(state: TerminalState, parameters: Parameters): void {
  if (parameters.at(0) === 0) state.tabStops[state.cursor.column] = 0;
  else if (parameters.at(0) === 3) state.tabStops.fill(0);
}

/** Moving the cursor, and the margins and tab stops that guide it. */
export const cursorSequences: Sequences = {
  csi: {
    A: (state, parameters) => moveUp(state, parameters.or(0, 1)), // CUU
    B: (state, parameters) => moveDown(state, parameters.or(0, 1)), // CUD
    C: (state, parameters) => moveRight(state, parameters.or(0, 1)), // CUF
    D: (state, parameters) => moveLeft(state, parameters.or(0, 1)), // CUB
    // CNL
    E(state, parameters): void {
      moveDown(state, parameters.or(0, 1));
      carriageReturn(state);
    },
    // CPL
    F(state, parameters): void {
      moveUp(state, parameters.or(0, 1));
      carriageReturn(state);
    },
    G: setColumn, // CHA
    "`": setColumn, // HPA
    d: setRow, // VPA
    H: setPosition, // CUP
    f: setPosition, // HVP
    a: (state, parameters) => advanceAddress(state, 0, parameters.or(0, 1)), // HPR
    e: (state, parameters) => advanceAddress(state, parameters.or(0, 1), 0), // VPR
    I: (state, parameters) => tabForward(state, parameters.or(0, 1)), // CHT
    Z: (state, parameters) => tabBackward(state, parameters.or(0, 1)), // CBT
    g: clearTabStops, // TBC
    r: setTopAndBottom, // DECSTBM
    s: (state, parameters) => (state.modes.sideMargins ? setLeftAndRight(state, parameters) : saveCursor(state)),
    u: restoreCursor,
    // DECSCUSR
    " q"(state, parameters): void {
      if (parameters.at(0) <= LAST_CURSOR_SHAPE) state.cursor.shape = parameters.at(0);
    },
  },
  escape: {
    D: index, // IND
    E: nextLine, // NEL
    M: reverseIndex, // RI
    7: saveCursor, // DECSC
    8: restoreCursor, // DECRC
    // HTS
    H(state): void {
      state.tabStops[state.cursor.column] = 1;
    },
  },
};
