import { consult } from "../callbacks.ts";
import { COLOR_KIND_MASK, type Color, RGB_COLOR } from "../color.ts";
import { BACKGROUND_SLOT, CURSOR_SLOT, colorText, FOREGROUND_SLOT, parseColor, usualColor } from "../palette.ts";
import type { Terminator } from "../parser/parser.ts";
import type { TerminalState } from "../screen/state.ts";
import type { Sequences, StringHandler } from "./handler.ts";

/** OSC 10 names the foreground, and the next two the slots after it. */
const FIRST_DYNAMIC = 10;
const MAX_COLORS_PER_SEQUENCE = 512;

/** How a query and its answer name a slot. */
function nameOf(slot: number): string {
  return slot < FOREGROUND_SLOT ? `4;${slot}` : `${slot - FOREGROUND_SLOT + FIRST_DYNAMIC}`;
}

/** The table is replaced, never changed, so that a reader can tell by its identity that it is the same. */
function override(state: TerminalState, slot: number, color: Color | undefined): void {
  if (state.colors[slot] === color) return;
  const { [slot]: _, ...others } = state.colors;
  state.colors = color === undefined ? others : { ...others, [slot]: color };
  state.epoch++;
}

function knownColor({ callbacks, colors }: TerminalState, slot: number): Color {
  const shown = slot === CURSOR_SLOT ? FOREGROUND_SLOT : slot;
  const known = colors[shown] ?? callbacks.knownColor(shown);
  return known !== undefined && (known & COLOR_KIND_MASK) === RGB_COLOR ? known : usualColor(slot);
}

/** Sets and asks in the order given. What the pane has not set itself is asked of the user's terminal. */
function setOrAsk(
  state: TerminalState,
  requests: readonly (readonly [number, string])[],
  terminator: Terminator,
): void {
  const asked: { slot: number; own: Color | undefined }[] = [];
  for (const [slot, request] of requests) {
    const color = parseColor(request);
    if (request === "?") asked.push({ slot, own: state.colors[slot] });
    else if (color !== undefined) override(state, slot, color);
  }
  if (asked.length === 0) return;
  const foreign = asked.filter(({ slot, own }) => own === undefined && slot !== CURSOR_SLOT);
  consult(state.callbacks, foreign.map(({ slot }) => `\x1b]${nameOf(slot)};?\x1b\\`).join(""), () => {
    for (const { slot, own = knownColor(state, slot) } of asked)
      state.callbacks.reply(`\x1b]${nameOf(slot)};${colorText(own)}${terminator}`);
  });
}

function paletteSlot(word: string | undefined): number | undefined {
  return /^\d{1,3}$/.test(word ?? "") && Number(word) < FOREGROUND_SLOT ? Number(word) : undefined;
}

function changePalette(state: TerminalState, text: string, terminator: Terminator): void {
  const words = text.split(";", 2 * MAX_COLORS_PER_SEQUENCE);
  const requests = words.flatMap((word, at) => {
    const slot = at % 2 === 1 ? paletteSlot(words[at - 1]) : undefined;
    return slot === undefined ? [] : [[slot, word] as const];
  });
  setOrAsk(state, requests, terminator);
}

function resetPalette(state: TerminalState, text: string): void {
  for (const word of text === "" ? Object.keys(state.colors) : text.split(";", MAX_COLORS_PER_SEQUENCE)) {
    const slot = paletteSlot(word);
    if (slot !== undefined) override(state, slot, undefined);
  }
}

/** `OSC 10 ; ? ; ?` asks for colour 10 and then for colour 11. */
function changeFrom(first: number): StringHandler {
  return (state, text, terminator) =>
    setOrAsk(
      state,
      text.split(";", CURSOR_SLOT + 1 - first).map((request, offset) => [first + offset, request]),
      terminator,
    );
}

function reset(slot: number): StringHandler {
  return (state) => override(state, slot, undefined);
}

export const colorSequences: Sequences = {
  osc: {
    4: changePalette,
    10: changeFrom(FOREGROUND_SLOT),
    11: changeFrom(BACKGROUND_SLOT),
    12: changeFrom(CURSOR_SLOT),
    104: resetPalette,
    110: reset(FOREGROUND_SLOT),
    111: reset(BACKGROUND_SLOT),
    112: reset(CURSOR_SLOT),
  },
};
