import type { InputModes } from "../../input/modes.ts";
import type { Parameters } from "../parser/parameters.ts";
import { moveTo, restoreCursor, saveCursor } from "../screen/cursor.ts";
import { clearScreen } from "../screen/erase.ts";
import { fullReset, showScreen, softReset } from "../screen/reset.ts";
import type { Modes, TerminalState } from "../screen/state.ts";
import type { Sequences } from "./handler.ts";
import { reportSize } from "./window.ts";

/** A mode is declared once, and setting, saving, restoring and reporting all go through it. */
interface Mode {
  get(state: TerminalState): boolean;
  set(state: TerminalState, isOn: boolean): void;
}
type ModeTable = Record<number, Mode>;
type InputFlag = { [Name in keyof InputModes]: InputModes[Name] extends boolean ? Name : never }[keyof InputModes];

function outputFlag(name: keyof Modes, afterSet?: Mode["set"]): Mode {
  return {
    get: (state) => state.modes[name],
    set(state, isOn): void {
      state.modes[name] = isOn;
      afterSet?.(state, isOn);
    },
  };
}

function inputFlag(name: InputFlag): Mode {
  return {
    get: (state) => state.input[name],
    set(state, isOn): void {
      state.input[name] = isOn;
    },
  };
}

/** Resetting any kind of tracking turns the mouse off. */
function mouseTracking(kind: InputModes["mouseTracking"]): Mode {
  return {
    get: (state) => state.input.mouseTracking === kind,
    set(state, isOn): void {
      state.input.mouseTracking = isOn ? kind : 0;
    },
  };
}

/** Resetting an encoding that is not in use changes nothing. */
function mouseEncoding(kind: InputModes["mouseEncoding"]): Mode {
  return {
    get: (state) => state.input.mouseEncoding === kind,
    set(state, isOn): void {
      if (isOn || state.input.mouseEncoding === kind) state.input.mouseEncoding = isOn ? kind : 0;
    },
  };
}

function alternateScreen(set: Mode["set"]): Mode {
  return {
    get: (state) => state.onAlternate,
    set(state, isOn): void {
      // A program that is on it already can still leave it.
      if ((state.onAlternate && !isOn) || !state.callbacks.rules?.()?.ignoresAlternateScreen) set(state, isOn);
    },
  };
}

const ANSI_MODES: ModeTable = { 4: outputFlag("insert"), 20: inputFlag("newline") };
const PERMANENTLY_RESET_ANSI_MODES = [1, 5, 7, 10, 11, 13, 14, 15, 16, 17, 18, 19];

const DEC_MODES: ModeTable = {
  1: inputFlag("applicationCursor"),
  // A pane cannot resize itself, so switching between 80 and 132 columns has only its side effects.
  3: {
    get: (state) => state.modes.wideColumns,
    set(state, isOn): void {
      if (!state.modes.allowColumnSwitch) return;
      state.modes.wideColumns = isOn;
      state.resetMargins();
      clearScreen(state);
      moveTo(state, 0, 0);
    },
  },
  5: outputFlag("reverseVideo", (state) => state.epoch++),
  6: outputFlag("origin", (state) => moveTo(state, 0, 0)),
  7: outputFlag("autowrap"),
  9: mouseTracking(9),
  12: outputFlag("cursorBlink"),
  25: {
    get: (state) => state.cursor.visible,
    set(state, isOn): void {
      state.cursor.visible = isOn;
    },
  },
  40: outputFlag("allowColumnSwitch"),
  41: outputFlag("tabWraps"),
  45: outputFlag("reverseWrap"),
  47: alternateScreen(showScreen),
  66: inputFlag("applicationKeypad"),
  67: inputFlag("backspaceIsControlH"),
  69: outputFlag("sideMargins", (state, isOn) => {
    if (!isOn) Object.assign(state.margins, { left: 0, right: state.columns - 1 });
  }),
  80: outputFlag("sixelAtHome"),
  1000: mouseTracking(1000),
  1002: mouseTracking(1002),
  1003: mouseTracking(1003),
  1004: inputFlag("focusEvents"),
  1005: mouseEncoding(1005),
  1006: mouseEncoding(1006),
  1007: inputFlag("alternateScroll"),
  1015: mouseEncoding(1015),
  1016: mouseEncoding(1016),
  1045: outputFlag("reverseWrapAnywhere"),
  1047: alternateScreen((state, isOn) => {
    if (!isOn && state.onAlternate) clearScreen(state);
    showScreen(state, isOn);
  }),
  1048: {
    get: (state) => state.screen.savedCursor !== undefined,
    set: (state, isOn) => (isOn ? saveCursor(state) : restoreCursor(state)),
  },
  1049: alternateScreen((state, isOn) => {
    if (isOn) saveCursor(state);
    showScreen(state, isOn);
    if (isOn) clearScreen(state);
    else restoreCursor(state);
  }),
  2004: inputFlag("bracketedPaste"),
  2026: outputFlag("synchronized"),
  2027: outputFlag("graphemeClusters"),
  2031: outputFlag("themeReports"),
  2048: outputFlag("sizeReports", (state, isOn) => isOn && reportSize(state)),
};

function setModes(state: TerminalState, table: ModeTable, parameters: Parameters, isOn: boolean): void {
  for (let index = 0; index < parameters.count; index++) table[parameters.at(index)]?.set(state, isOn);
}

function saveModes(state: TerminalState, parameters: Parameters): void {
  for (const number of parameters.list()) {
    const mode = DEC_MODES[number];
    if (mode) state.savedModes[number] = mode.get(state);
  }
}

function restoreModes(state: TerminalState, parameters: Parameters): void {
  for (const number of parameters.list()) {
    const saved = state.savedModes[number];
    const mode = DEC_MODES[number];
    if (saved !== undefined && mode && mode.get(state) !== saved) mode.set(state, saved);
  }
}

/** DECRPM's answer: 0 unknown, 1 set, 2 reset. */
function modeStatus(state: TerminalState, mode: Mode | undefined): number {
  if (!mode) return 0;
  return mode.get(state) ? 1 : 2;
}

function reportAnsiMode(state: TerminalState, parameters: Parameters): void {
  const number = parameters.at(0);
  const status = PERMANENTLY_RESET_ANSI_MODES.includes(number) ? 4 : modeStatus(state, ANSI_MODES[number]);
  state.callbacks.reply(`\x1b[${number};${status}$y`);
}

function reportDecMode(state: TerminalState, parameters: Parameters): void {
  const number = parameters.at(0);
  state.callbacks.reply(`\x1b[?${number};${modeStatus(state, DEC_MODES[number])}$y`);
}

function setConformance(state: TerminalState, parameters: Parameters): void {
  const level = parameters.at(0);
  if (level < 61 || level > 65) return;
  softReset(state);
  state.conformance = level;
}

export const modeSequences: Sequences = {
  csi: {
    h: (state, parameters) => setModes(state, ANSI_MODES, parameters, true), // SM
    l: (state, parameters) => setModes(state, ANSI_MODES, parameters, false), // RM
    "?h": (state, parameters) => setModes(state, DEC_MODES, parameters, true), // DECSET
    "?l": (state, parameters) => setModes(state, DEC_MODES, parameters, false), // DECRST
    "?s": saveModes, // XTSAVE
    "?r": restoreModes, // XTRESTORE
    $p: reportAnsiMode, // DECRQM
    "?$p": reportDecMode,
    "!p": softReset, // DECSTR
    '"p': setConformance, // DECSCL
  },
  escape: {
    c: fullReset, // RIS
    "=": (state) => DEC_MODES[66]!.set(state, true), // DECKPAM
    ">": (state) => DEC_MODES[66]!.set(state, false), // DECKPNM
  },
};
