import { pushBounded } from "../limits.ts";
import type { Parameters } from "../parser/parameters.ts";
import type { TerminalState } from "../screen/state.ts";
import type { Sequences } from "./handler.ts";

const ALL_KITTY_FLAGS = 0b11111;
/** The number by which XTMODKEYS names modifyOtherKeys. */
const OTHER_KEYS = 4;

function pushFlags({ screen, input }: TerminalState, parameters: Parameters): void {
  pushBounded(screen.keyboardStack, input.kittyKeyboard);
  input.kittyKeyboard = parameters.at(0) & ALL_KITTY_FLAGS;
}

function popFlags({ screen, input }: TerminalState, parameters: Parameters): void {
  const remaining = screen.keyboardStack.length - parameters.or(0, 1);
  input.kittyKeyboard = screen.keyboardStack[remaining] ?? 0;
  screen.keyboardStack.length = Math.max(0, remaining);
}

function changeFlags({ input }: TerminalState, parameters: Parameters): void {
  const flags = parameters.at(0) & ALL_KITTY_FLAGS;
  const how = parameters.or(1, 1);
  if (how === 1) input.kittyKeyboard = flags;
  else if (how === 2) input.kittyKeyboard |= flags;
  else if (how === 3) input.kittyKeyboard &= ~flags;
}

function setModifyOtherKeys({ input }: TerminalState, parameters: Parameters): void {
  const resetsAll = parameters.count === 1 && parameters.at(0) === 0;
  if (!resetsAll && parameters.at(0) !== OTHER_KEYS) return;
  const level = parameters.at(1);
  input.modifyOtherKeys = level === 0 || level === 1 ? level : 2;
}

/** The kitty keyboard protocol and xterm's modifyOtherKeys. */
export const keyboardSequences: Sequences = {
  csi: {
    ">u": pushFlags,
    "<u": popFlags,
    "=u": changeFlags,
    "?u": ({ callbacks, input }) => callbacks.reply(`\x1b[?${input.kittyKeyboard}u`),
    ">m": setModifyOtherKeys, // XTMODKEYS
    ">n"({ input }, parameters): void {
      if (parameters.at(0) === OTHER_KEYS) input.modifyOtherKeys = 0;
    },
    // XTQMODKEYS
    "?m"({ callbacks, input }, parameters): void {
      if (parameters.at(0) === OTHER_KEYS) callbacks.reply(`\x1b[>${OTHER_KEYS};${input.modifyOtherKeys}m`);
    },
  },
};
