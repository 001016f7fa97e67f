import { type Color, indexedColor } from "../../vt/color.ts";

export interface ComponentColors {
  base: Color;
  background: Color;
  emphasis: readonly [Color, Color, Color, Color];
}

export const THEME_COMPONENTS = [
  "text_unselected",
  "text_selected",
  "ribbon_unselected",
  "ribbon_selected",
  "table_title",
  "table_cell_unselected",
  "table_cell_selected",
  "list_unselected",
  "list_selected",
  "frame_unselected",
  "frame_selected",
  "frame_highlight",
  "exit_code_success",
  "exit_code_error",
] as const;

export type ThemeComponent = (typeof THEME_COMPONENTS)[number];

export type Theme = Record<Exclude<ThemeComponent, "frame_unselected">, ComponentColors> & {
  /** Without it, unfocused frames have the terminal's own foreground. */
  frame_unselected?: ComponentColors;
  /** Ten colours, one for each attached client. */
  players: readonly Color[];
  /** Only girih's own theme has them. Read them through `rolesOf`. */
  roles?: Roles;
  /** If the theme uses the terminal's own colours, the same with real ones in their place, which plugins need. */
  opaque?: Theme;
};

export interface ColorPair {
  foreground: Color;
  background: Color;
}

/** What girih draws that Zellij's components have no name for. */
export interface Roles {
  /** Lesser text. */
  faint: Color;
  line: Color;
  accent: Color;
  good: Color;
  bad: Color;
  warning: Color;
  /** The badge of an error or a question. */
  alarm: ColorPair;
  match: ColorPair;
  currentMatch: ColorPair;
  /** Coloured text can be read on a selected row, and so keeps its colour there. */
  selectsInColor: boolean;
  /** All text is bold, and not only what is selected. */
  isBold: boolean;
}

const DEFAULT_PALETTE = {
  fg: 245,
  bg: 238,
  black: 16,
  white: 255,
  red: 124,
  green: 154,
  yellow: 226,
  blue: 45,
  magenta: 201,
  cyan: 51,
  orange: 166,
  gray: 238,
  purple: 99,
  gold: 136,
  silver: 245,
  pink: 207,
  brown: 215,
} as const;

type PaletteName = keyof typeof DEFAULT_PALETTE;

const PLAYERS: readonly PaletteName[] = [
  "magenta",
  "blue",
  "purple",
  "yellow",
  "cyan",
  "gold",
  "red",
  "silver",
  "pink",
  "brown",
];

type Accents = readonly [PaletteName, PaletteName, PaletteName, PaletteName];
type Palette = (name: PaletteName) => Color;

const ACCENTS: Accents = ["orange", "cyan", "green", "magenta"];

function componentMaker(
  color: Palette,
): (base: PaletteName, background: PaletteName | undefined, accents: Accents) => ComponentColors {
  return (base, background, [first, second, third, fourth]) => ({
    base: color(base),
    background: background ? color(background) : indexedColor(0),
    emphasis: [color(first), color(second), color(third), color(fourth)],
  });
}

/** Spreads a palette of named colours over the components, as Zellij does. */
export function themeFromPalette(color: Palette): Theme {
  const component = componentMaker(color);
  const unselected = component("white", "black", ACCENTS);
  const selected = component("white", "bg", ACCENTS);
  return {
    text_unselected: unselected,
    text_selected: selected,
    table_cell_unselected: unselected,
    table_cell_selected: selected,
    list_unselected: unselected,
    list_selected: selected,
    ribbon_unselected: component("black", "fg", ["red", "white", "blue", "magenta"]),
    ribbon_selected: component("black", "green", ["red", "orange", "magenta", "blue"]),
    table_title: component("green", "gray", ACCENTS),
    frame_selected: component("green", undefined, ["orange", "cyan", "magenta", "brown"]),
    frame_highlight: component("orange", undefined, ["magenta", "purple", "orange", "orange"]),
    exit_code_success: component("green", undefined, ["cyan", "black", "magenta", "blue"]),
    exit_code_error: component("red", undefined, ["yellow", "gold", "silver", "purple"]),
    players: PLAYERS.map(color),
  };
}

const defaultColor: Palette = (name) => indexedColor(DEFAULT_PALETTE[name]);

export const ZELLIJ_THEME: Theme = themeFromPalette(defaultColor);

/** What a theme gets for the components that it leaves out. In Zellij these are greyer than the default theme's. */
export function fallbackTheme(): Theme {
  const component = componentMaker(defaultColor);
  const onGray = (colors: ComponentColors): ComponentColors => ({ ...colors, background: defaultColor("gray") });
  const text = component("fg", "gray", ACCENTS);
  const selected = component("green", "gray", ["orange", "cyan", "red", "magenta"]);
  return {
    ...ZELLIJ_THEME,
    text_unselected: text,
    text_selected: text,
    table_cell_unselected: text,
    table_cell_selected: selected,
    list_unselected: text,
    list_selected: selected,
    ribbon_unselected: onGray(ZELLIJ_THEME.ribbon_unselected),
    frame_selected: onGray(ZELLIJ_THEME.frame_selected),
    frame_highlight: component("orange", "green", ["magenta", "purple", "green", "green"]),
    exit_code_success: onGray(ZELLIJ_THEME.exit_code_success),
    exit_code_error: onGray(ZELLIJ_THEME.exit_code_error),
  };
}
