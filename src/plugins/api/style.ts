import type { Config } from "../../config/config.ts";
import { THEME_COMPONENTS, type Theme, type ThemeComponent } from "../../config/themes/theme.ts";
import {
  bool,
  choice,
  converted,
  type Field,
  list,
  message,
  optional,
  type Shape,
  uint,
} from "../../protocol/shape.ts";
import { COLOR_KIND_MASK, COLOR_VALUE_MASK, type Color, RGB_COLOR } from "../../vt/color.ts";

/** One of the terminal's 256 colours, or `#rrggbb`. */
type PluginColor = number | string;

/** For each component its base, its background and four emphases; and a colour for each of ten clients. */
export type Colors = Readonly<Record<ThemeComponent | "players", readonly PluginColor[]>>;

export interface Style {
  colors: Colors;
  roundedCorners: boolean;
  hideSessionName: boolean;
}

function hex(value: number): string {
  return `#${value.toString(16).padStart(6, "0")}`;
}

const color: Shape<PluginColor> = converted(
  message({
    kind: [1, choice(["rgb", "indexed"])],
    rgb: [2, optional(message({ red: [1, uint], green: [2, uint], blue: [3, uint] }))],
    index: [3, optional(uint)],
  }),
  ({ rgb, index }): PluginColor => (rgb ? hex((rgb.red << 16) | (rgb.green << 8) | rgb.blue) : (index ?? 0)),
  (value) => {
    if (typeof value === "number") return { kind: "indexed", index: value } as const;
    const packed = Number.parseInt(value.slice(1), 16);
    return { kind: "rgb", rgb: { red: packed >> 16, green: (packed >> 8) & 0xff, blue: packed & 0xff } } as const;
  },
);

/** Where each of the named colours that plugins had before 0.42 is taken from, in the order of their fields. */
const PALETTE: Readonly<Record<string, readonly [keyof Colors, number]>> = {
  fg: ["ribbon_unselected", 1],
  bg: ["text_unselected", 1],
  black: ["ribbon_unselected", 0],
  red: ["exit_code_error", 0],
  green: ["text_unselected", 4],
  yellow: ["exit_code_error", 2],
  blue: ["ribbon_unselected", 4],
  magenta: ["text_unselected", 5],
  cyan: ["text_unselected", 3],
  white: ["ribbon_unselected", 3],
  orange: ["text_unselected", 2],
  gray: ["list_unselected", 1],
  purple: ["players", 2],
  gold: ["players", 5],
  silver: ["players", 7],
  pink: ["players", 8],
  brown: ["players", 9],
};

function numbered<Value>(names: readonly string[], first: number, shape: Shape<Value>): Shape<Record<string, Value>> {
  const fields = names.map((name, index): [string, Field] => [name, [first + index, shape]]);
  return { kind: "message", fields: Object.fromEntries(fields) };
}

export const style: Shape<Style> = converted(
  message({
    palette: [1, numbered(Object.keys(PALETTE), 2, color)],
    roundedCorners: [2, bool],
    hideSessionName: [3, bool],
    colors: [4, numbered([...THEME_COMPONENTS, "players"], 1, list(color)) as Shape<Colors>],
  }),
  ({ colors, roundedCorners, hideSessionName }) => ({ colors, roundedCorners, hideSessionName }),
  (value) => {
    const named = Object.entries(PALETTE).map(([name, [component, index]]) => [name, value.colors[component][index]]);
    return { ...value, palette: Object.fromEntries(named) };
  },
);

function pluginColor(packed: Color): PluginColor {
  const value = packed & COLOR_VALUE_MASK;
  return (packed & COLOR_KIND_MASK) === RGB_COLOR ? hex(value) : value;
}

export function colorsOf(shown: Theme): Colors {
  const theme = shown.opaque ?? shown;
  const components = THEME_COMPONENTS.map((name) => {
    const colors = theme[name];
    return [name, colors ? [colors.base, colors.background, ...colors.emphasis].map(pluginColor) : []];
  });
  return { ...Object.fromEntries(components), players: theme.players.map(pluginColor) };
}

const styles = new WeakMap<Config, Style>();

/** Cached, so that one config always gives the same object. */
export function styleOf(config: Config): Style {
  return styles.getOrInsertComputed(config, ({ theme, ui }) => ({
    colors: colorsOf(theme),
    roundedCorners: ui.roundedCorners,
    hideSessionName: ui.hideSessionName,
  }));
}
