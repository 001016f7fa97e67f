// Answers a program's queries about the terminal: DA, DSR, DECRQSS, XTGETTCAP and their like.

import type { Parameters } from "../parser/parameters.ts";
import { addressOfCursor } from "../screen/cursor.ts";
import type { TerminalState } from "../screen/state.ts";
import { sgrParameters } from "../sgr-text.ts";
import type { Sequences } from "./handler.ts";

/** A VT400 with selective erasing, horizontal scrolling, colour, rectangles and clipboard access. */
const FEATURES = "6;21;22;28;52";
const SECONDARY_ATTRIBUTES = "\x1b[>41;10;0c";

/** Answers about hardware that a pane does not have: printer, user keys, keyboard, locator, macros, sessions. */
const FIXED_STATUS: Record<number, string> = {
  15: "?13n",
  25: "?20n",
  26: "?27;1;0;0n",
  53: "?53n",
  55: "?53n",
  56: "?57;0n",
  62: "0*{",
  75: "?70n",
  85: "?83n",
};
const MACRO_CHECKSUM = 63;

/** What DECRQSS can ask for, by the sequence that sets it. */
const SETTINGS = new Map<string, (state: TerminalState) => string | number>([
  ["m", ({ pen }) => sgrParameters(pen.foreground, pen.background, pen.underlineColor, pen.attributes)],
  ["r", ({ margins }) => `${margins.top + 1};${margins.bottom + 1}`],
  ["s", ({ margins }) => `${margins.left + 1};${margins.right + 1}`],
  [" q", ({ cursor }) => cursor.shape],
  ['"q', ({ protection }) => (protection === 0 ? 0 : 1)],
  ['"p', ({ conformance }) => `${conformance};1`],
  ["*x", ({ attributeExtent }) => attributeExtent],
]);

const THEME_QUERY = 996;

/** The terminfo capabilities that XTGETTCAP gives, for programs that look beyond TERM. An empty one is a flag. */
const CAPABILITIES = new Map([
  ["TN", "xterm-256color"],
  ["name", "xterm-256color"],
  ["Co", "256"],
  ["colors", "256"],
  ["RGB", "8/8/8"],
  ["Tc", ""],
  ["Su", ""],
  ["Ms", "\x1b]52;%p1%s;%p2%s\x07"],
  ["Smulx", "\x1b[4:%p1%dm"],
  ["Setulc", "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm"],
  ["Ss", "\x1b[%p1%d q"],
  ["Se", "\x1b[0 q"],
  ["Sync", "\x1b[?2026%?%p1%{1}%-%tl%eh%;"],
]);
const MAX_CAPABILITIES_ASKED = 64;

function primaryAttributes({ callbacks }: TerminalState): string {
  return `\x1b[?64;${callbacks.drawsSixel?.() ? "4;" : ""}${FEATURES}c`;
}

/** An answer repeats the name, so only hexadecimal digits are taken: output must not be able to type. */
function reportCapabilities({ callbacks }: TerminalState, text: string): void {
  for (const name of text.split(";", MAX_CAPABILITIES_ASKED)) {
    const isName = /^(?:[\da-f]{2}){1,32}$/i.test(name);
    const value = isName ? CAPABILITIES.get(Buffer.from(name, "hex").toString()) : undefined;
    const hex = value ? `=${Buffer.from(value).toString("hex").toUpperCase()}` : "";
    callbacks.reply(`\x1bP${value === undefined ? 0 : 1}+r${isName ? name : ""}${hex}\x1b\\`);
  }
}

export function reportTheme({ callbacks }: TerminalState): void {
  callbacks.reply(`\x1b[?997;${callbacks.isDark?.() === false ? 2 : 1}n`);
}

function cursorAddress(state: TerminalState): string {
  const { row, column } = addressOfCursor(state);
  return `${row + 1};${column + 1}`;
}

function reportStatus(state: TerminalState, parameters: Parameters): void {
  if (parameters.at(0) === 5) state.callbacks.reply("\x1b[0n");
  else if (parameters.at(0) === 6) state.callbacks.reply(`\x1b[${cursorAddress(state)}R`);
}

function reportDecStatus(state: TerminalState, parameters: Parameters): void {
  const request = parameters.at(0);
  if (request === 6) state.callbacks.reply(`\x1b[?${cursorAddress(state)};1R`);
  else if (request === THEME_QUERY) reportTheme(state);
  else if (request === MACRO_CHECKSUM) state.callbacks.reply(`\x1bP${parameters.at(1)}!~0000\x1b\\`);
  else if (request in FIXED_STATUS) state.callbacks.reply(`\x1b[${FIXED_STATUS[request]}`);
}

function reportSetting(state: TerminalState, name: string): void {
  const read = SETTINGS.get(name);
  state.callbacks.reply(read ? `\x1bP1$r${read(state)}${name}\x1b\\` : "\x1bP0$r\x1b\\");
}

/** A query whose parameter must be 0, so that an echo of its answer is not answered again. */
function answer({ callbacks }: TerminalState, parameters: Parameters, text: string): void {
  if (parameters.count === 1 && parameters.at(0) === 0) callbacks.reply(text);
}

export const reportSequences: Sequences = {
  csi: {
    c: (state, parameters) => answer(state, parameters, primaryAttributes(state)), // DA1
    ">c": (state, parameters) => answer(state, parameters, SECONDARY_ATTRIBUTES), // DA2
    ">q": (state, parameters) => answer(state, parameters, `\x1bP>|girih ${state.callbacks.version}\x1b\\`), // XTVERSION
    n: reportStatus, // DSR
    "?n": reportDecStatus,
  },
  escape: { Z: (state) => state.callbacks.reply(primaryAttributes(state)) }, // DECID
  dcs: { $q: reportSetting, "+q": reportCapabilities }, // DECRQSS, XTGETTCAP
};
