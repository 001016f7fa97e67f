import { COLOR_KIND_MASK, type Color, RGB_COLOR, rgbColor } from "../color.ts";
import type { Parameters } from "../parser/parameters.ts";
import type { Terminator } from "../parser/parser.ts";
import { addressOfCursor } from "../screen/cursor.ts";
import type { TerminalState } from "../screen/state.ts";
import { sgrParameters } from "../sgr-text.ts";
import type { Sequences } from "./handler.ts";

/** A VT400 with selective erasing, horizontal scrolling, colour, rectangles and clipboard access. */
const PRIMARY_ATTRIBUTES = "\x1b[?64;6;21;22;28;52c";
const SECONDARY_ATTRIBUTES = "\x1b[>1;10;0c";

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

const FIRST_COLOR_QUERY = 10;
const QUERIED_COLORS = [
  { which: "foreground", builtIn: rgbColor(0xff, 0xff, 0xff) },
  { which: "background", builtIn: rgbColor(0, 0, 0) },
] as const;

function cursorAddress(state: TerminalState): string {
  const { row, column } = addressOfCursor(state);
  return `${row + 1};${column + 1}`;
}

function reportStatus(state: TerminalState, parameters: Parameters): void {
  if (parameters.at(0) === 5) state.host.reply("\x1b[0n");
  else if (parameters.at(0) === 6) state.host.reply(`\x1b[${cursorAddress(state)}R`);
}

function reportDecStatus(state: TerminalState, parameters: Parameters): void {
  const request = parameters.at(0);
  if (request === 6) state.host.reply(`\x1b[?${cursorAddress(state)};1R`);
  else if (request === MACRO_CHECKSUM) state.host.reply(`\x1bP${parameters.at(1)}!~0000\x1b\\`);
  else if (request in FIXED_STATUS) state.host.reply(`\x1b[${FIXED_STATUS[request]}`);
}

function reportSetting(state: TerminalState, name: string): void {
  const read = SETTINGS.get(name);
  state.host.reply(read ? `\x1bP1$r${read(state)}${name}\x1b\\` : "\x1bP0$r\x1b\\");
}

/** `OSC 10 ; ? ; ?` asks for colour 10 and then for colour 11. */
function reportColors({ host }: TerminalState, first: number, text: string, terminator: Terminator): void {
  for (const [offset, request] of text.split(";", QUERIED_COLORS.length).entries()) {
    const queried = QUERIED_COLORS[first + offset - FIRST_COLOR_QUERY];
    if (request !== "?" || !queried) continue;
    const known = host.defaultColor(queried.which);
    const color = known !== undefined && (known & COLOR_KIND_MASK) === RGB_COLOR ? known : queried.builtIn;
    host.reply(`\x1b]${first + offset};${colorText(color)}${terminator}`);
  }
}

function colorText(color: Color): string {
  const channels = [16, 8, 0].map((shift) => ((color >> shift) & 0xff).toString(16).padStart(2, "0").repeat(2));
  return `rgb:${channels.join("/")}`;
}

/** A query whose parameter must be 0, so that an echo of its answer is not answered again. */
function answer({ host }: TerminalState, parameters: Parameters, text: string): void {
  if (parameters.count === 1 && parameters.at(0) === 0) host.reply(text);
}

export const reportSequences: Sequences = {
  csi: {
    c: (state, parameters) => answer(state, parameters, PRIMARY_ATTRIBUTES), // DA1
    ">c": (state, parameters) => answer(state, parameters, SECONDARY_ATTRIBUTES), // DA2
    ">q": (state, parameters) => answer(state, parameters, `\x1bP>|girih ${state.host.version}\x1b\\`), // XTVERSION
    n: reportStatus, // DSR
    "?n": reportDecStatus,
  },
  escape: { Z: (state) => state.host.reply(PRIMARY_ATTRIBUTES) }, // DECID
  dcs: { $q: reportSetting }, // DECRQSS
  osc: {
    10: (state, text, terminator) => reportColors(state, 10, text, terminator),
    11: (state, text, terminator) => reportColors(state, 11, text, terminator),
  },
};
