// girih's own theme: lapis, turquoise and ochre on the terminal's own background. Only what is selected is filled.

import { ansiColor, type Color, DEFAULT_COLOR, RGB_COLOR } from "../../vt/color.ts";
import type { ComponentColors, Theme } from "./theme.ts";

/** Whether the terminal's background is dark or light. */
export type Shade = "dark" | "light" | "unknown";

type Tones = Record<"faint" | "line" | "blue" | "teal" | "green" | "amber" | "red" | "violet", Color>;
/** `selection` is behind a selected row, and `marked` behind selected text. */
type Fills = Record<"fill" | "selection" | "marked" | "match" | "currentMatch", Color>;
type Swatches = Tones & Fills & Record<"onFill" | "onSelection" | "onMatch", Color>;

function rgb(values: Swatches): Swatches {
  const entries = Object.entries(values).map(([name, value]) => [name, value && RGB_COLOR | value]);
  return Object.fromEntries(entries) as Swatches;
}

/** Stands for the terminal's own foreground. */
const OWN = DEFAULT_COLOR;

// biome-ignore format: a table
const FULL: Readonly<Record<Shade, Swatches>> = {
  dark: rgb({
    faint: 0x9aa1ad, line: 0x565c66, blue: 0x82aee8, teal: 0x6cbfb5, green: 0x8fbf86, amber: 0xdcb071, red: 0xeb8a86,
    violet: 0xb3a3e6, fill: 0x82aee8, onFill: 0x14171c, selection: 0x323845, onSelection: OWN,
    marked: 0x2c5082, match: 0x6cbfb5, currentMatch: 0xdcb071, onMatch: 0x14171c,
  }),
  light: rgb({
    faint: 0x5e646f, line: 0xb0b5bd, blue: 0x2660ab, teal: 0x0f6e6e, green: 0x14701a, amber: 0x8f5a08, red: 0xb32b2b,
    violet: 0x6b4bb0, fill: 0x2660ab, onFill: 0xffffff, selection: 0xe0e5ee, onSelection: OWN,
    marked: 0xb4cff5, match: 0xafdfd8, currentMatch: 0xf5cb7e, onMatch: 0x14171c,
  }),
  // Halfway in luminance, so that they can be read on black and on white.
  unknown: rgb({
    faint: 0x7b8089, line: 0x7b8089, blue: 0x4c84cc, teal: 0x248c8a, green: 0x3f8f3f, amber: 0xad7420, red: 0xd15a58,
    violet: 0x8a6fd0, fill: 0x2f66b0, onFill: 0xffffff, selection: 0x2f66b0, onSelection: 0xffffff,
    marked: 0x2f66b0, match: 0x8ccfc6, currentMatch: 0xe8bd78, onMatch: 0x14171c,
  }),
};

const BLACK = ansiColor(0);
const RED = ansiColor(1);
const GREEN = ansiColor(2);
const YELLOW = ansiColor(3);
const BLUE = ansiColor(4);
const MAGENTA = ansiColor(5);
const CYAN = ansiColor(6);
const GREY = ansiColor(8);
const PALE_RED = ansiColor(9);
const PALE_BLUE = ansiColor(12);
const WHITE = ansiColor(15);

/** Text on a fill is bold, which many terminals draw brighter, and black would turn grey. */
// biome-ignore format: a table
const BASIC_FILLS = {
  faint: OWN, line: GREY, fill: BLUE, onFill: WHITE, marked: BLUE, selection: BLUE, onSelection: WHITE,
  match: CYAN, currentMatch: YELLOW, onMatch: BLACK,
};

/** Of the usual 16, green, yellow and cyan cannot be read on white, nor blue on black. Some palettes hide grey. */
// biome-ignore format: a table
const BASIC: Readonly<Record<Shade, Swatches>> = {
  dark: { ...BASIC_FILLS, blue: CYAN, teal: CYAN, green: GREEN, amber: YELLOW, red: PALE_RED, violet: YELLOW },
  light: { ...BASIC_FILLS, blue: BLUE, teal: BLUE, green: OWN, amber: MAGENTA, red: RED, violet: MAGENTA },
  unknown: { ...BASIC_FILLS, blue: PALE_BLUE, teal: PALE_BLUE, green: OWN, amber: MAGENTA, red: PALE_RED, violet: MAGENTA },
};

function spread(swatches: Swatches, text: Color, ground: Color): Theme {
  const { faint, line, blue, teal, green, amber, red, violet, fill, onFill, selection, onSelection } = swatches;
  const accents = [amber, blue, teal, violet] as const;
  const tinted = (base: Color): ComponentColors => ({ base: base || text, background: ground, emphasis: accents });
  const filled = (base: Color, background: Color): ComponentColors => ({
    base,
    background,
    emphasis: [base, base, base, base],
  });
  const plain = tinted(text);
  const selected = onSelection === OWN ? { ...plain, background: selection } : filled(onSelection, selection);
  return {
    text_unselected: plain,
    text_selected: { ...selected, background: swatches.marked },
    table_cell_unselected: plain,
    table_cell_selected: selected,
    list_unselected: plain,
    list_selected: selected,
    // The second emphasis is the background of every other ribbon, and of the one under the pointer.
    ribbon_unselected: { ...tinted(faint), emphasis: [blue, ground, teal, amber] },
    ribbon_selected: filled(onFill, fill),
    table_title: tinted(teal),
    frame_unselected: tinted(line),
    frame_selected: tinted(blue),
    frame_highlight: tinted(amber),
    exit_code_success: tinted(green),
    exit_code_error: { ...tinted(red), emphasis: [amber, amber, faint || text, violet] },
    players: [blue, violet, teal, amber, red, blue, violet, teal, amber, red],
  };
}

function build(shade: Shade, isBasic: boolean): Theme {
  const swatches = (isBasic ? BASIC : FULL)[shade];
  const { faint, line, blue, green, amber, red, onFill, onSelection, match, currentMatch, onMatch } = swatches;
  const [text, ground] = shade === "light" ? ([0x1f2328, 0xffffff] as const) : ([0xd8dee9, 0x16181d] as const);
  const alarm = isBasic ? RED : shade === "unknown" ? FULL.light.red : red;
  return {
    ...spread(swatches, OWN, OWN),
    roles: {
      faint,
      line,
      accent: blue,
      good: green,
      bad: red,
      warning: amber,
      alarm: { foreground: onFill, background: alarm },
      match: { foreground: onMatch, background: match },
      currentMatch: { foreground: onMatch, background: currentMatch },
      selectsInColor: onSelection === OWN,
      isBold: false,
    },
    opaque: spread(swatches, RGB_COLOR | text, RGB_COLOR | ground),
  };
}

const built = new Map<string, Theme>();

/** The same object for the same terminal. `isBasic` is for one that has only 16 colours. */
export function girihTheme(shade: Shade, isBasic: boolean = false): Theme {
  return built.getOrInsertComputed(`${shade} ${isBasic}`, () => build(shade, isBasic));
}

/** The names of girih's theme, and the shade that each is fixed to. */
export const GIRIH_THEMES: ReadonlyMap<string, Shade> = new Map([
  ["girih", "unknown"],
  ["girih-dark", "dark"],
  ["girih-light", "light"],
]);

/** Fits girih's theme to a terminal. Any other theme stays as it is. */
export function fittedTheme(theme: Theme, dark: boolean | undefined, isBasic: boolean): Theme {
  const named = [...GIRIH_THEMES.values()].find((shade) => theme === girihTheme(shade));
  if (!named) return theme;
  return girihTheme(named !== "unknown" || dark === undefined ? named : dark ? "dark" : "light", isBasic);
}
