import { cellPixelsOf } from "../callbacks.ts";
import { kittyGraphics } from "../graphics/kitty.ts";
import { SixelString } from "../graphics/sixel.ts";
import { MAX_IMAGE_BYTES, MAX_IMAGE_SIDE, SIXEL_REGISTERS } from "../limits.ts";
import type { Parameters } from "../parser/parameters.ts";
import type { TerminalState } from "../screen/state.ts";
import { editingSequences } from "./editing.ts";
import type { Sequences } from "./handler.ts";

const TRANSPARENT = 1;
const WHOLE_DISPLAY = 2;
// XTSMGRAPHICS: what is asked about, the last of its four actions, and its statuses.
const REGISTERS = 1;
const GEOMETRY = 2;
const READ_MAXIMUM = 4;
const SUCCESS = 0;
const UNKNOWN_ITEM = 1;
const UNKNOWN_ACTION = 2;

export function startSixel(state: TerminalState, head: Parameters): SixelString | undefined {
  if (state.callbacks.isOutOfTime?.()) return undefined;
  return new SixelString(state, head.at(1) === TRANSPARENT);
}

export function applicationCommand(state: TerminalState, text: string): void {
  if (!text.startsWith("G") || state.callbacks.allowsKittyGraphics?.() === false || state.callbacks.isOutOfTime?.())
    return;
  state.work.run(kittyGraphics(state, text.slice(1)));
}

/** The limits are fixed, so an attempt to set one is answered with what it is. */
function reportGraphics({ callbacks, columns, rows }: TerminalState, parameters: Parameters): void {
  const [item, action] = [parameters.at(0), parameters.at(1)];
  const answer = (...numbers: number[]): void => callbacks.reply(`\x1b[?${item};${numbers.join(";")}S`);
  const cell = cellPixelsOf(callbacks);
  const side = Math.min(MAX_IMAGE_SIDE, Math.floor(Math.sqrt(MAX_IMAGE_BYTES / 4)));
  if (item !== REGISTERS && item !== GEOMETRY) answer(UNKNOWN_ITEM, 0);
  else if (action === 0 || action > READ_MAXIMUM) answer(UNKNOWN_ACTION, 0);
  else if (item === REGISTERS) answer(SUCCESS, SIXEL_REGISTERS);
  else if (action === READ_MAXIMUM) answer(SUCCESS, side, side);
  else answer(SUCCESS, Math.min(columns * cell.width, side), Math.min(rows * cell.height, side));
}

/** Of all the ways to erase text, only ED 2 takes kitty's images with it. */
function eraseInDisplay(state: TerminalState, parameters: Parameters): void {
  editingSequences.csi?.J?.(state, parameters);
  if (parameters.at(0) === WHOLE_DISPLAY) state.images?.clearScreen();
}

export const imageSequences: Sequences = { csi: { J: eraseInDisplay, "?S": reportGraphics } }; // ED, XTSMGRAPHICS
