import { defaultCharsets } from "../charsets.ts";
import { noteGarbage } from "../garbage.ts";
import { moveTo, restoreCursor } from "./cursor.ts";
import { clearHistory, clearScreen } from "./erase.ts";
import {
  blankScreen,
  DEFAULT_CONFORMANCE,
  defaultInputModes,
  defaultModes,
  defaultPen,
  defaultTabStops,
  type TerminalState,
} from "./state.ts";

/** With the row objects and drafts. A reset drops the alternate screen, so each new one may replace another. */
const GRID_BYTES_PER_CELL = 16;

export function showScreen(state: TerminalState, alternate: boolean): void {
  if (alternate === state.onAlternate) return;
  state.screen.keyboardFlags = state.input.kittyKeyboard;
  if (!state.alternate) noteGarbage(state.columns * state.rows * GRID_BYTES_PER_CELL);
  state.alternate ??= blankScreen(state.columns, state.rows, state.styles);
  state.screen = alternate ? state.alternate : state.main;
  state.input.kittyKeyboard = state.screen.keyboardFlags;
  state.epoch++;
}

/** DECSTR. The text and the cursor's position stay. */
export function softReset(state: TerminalState): void {
  const { modes, input } = state;
  modes.insert = modes.origin = modes.sideMargins = modes.reverseWrap = modes.reverseWrapAnywhere = false;
  modes.autowrap = true;
  input.applicationCursor = input.applicationKeypad = false;
  state.cursor.visible = true;
  state.screen.savedCursor = undefined;
  state.charsets = defaultCharsets();
  state.protection = 0;
  state.guarded = false;
  state.resetMargins();
  Object.assign(state.pen, defaultPen());
  state.penChanged();
}

/** Undoes all that a program may have set. The text of the main screen and its history stay. */
export function resetModes(state: TerminalState): void {
  if (state.onAlternate) {
    showScreen(state, false);
    if (state.main.savedCursor) restoreCursor(state);
  }
  softReset(state);
  Object.assign(state.modes, defaultModes());
  Object.assign(state.input, defaultInputModes());
  state.alternate = undefined;
  state.images?.programEnded();
  state.main.keyboardStack = [];
  state.cursor.shape = 0;
  state.tabStops = defaultTabStops(state.columns);
  state.savedModes = {};
  state.conformance = DEFAULT_CONFORMANCE;
  state.attributeExtent = 0;
  state.titleStack = [];
  state.colors = {};
  state.lastPrinted = 0;
  state.epoch++;
}

/** RIS. */
export function fullReset(state: TerminalState): void {
  resetModes(state);
  state.images?.reset();
  clearHistory(state);
  clearScreen(state);
  moveTo(state, 0, 0);
}
