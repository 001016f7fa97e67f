import {
  ANSI_COLOR,
  ansiColor,
  COLOR_KIND_MASK,
  COLOR_VALUE_MASK,
  type Color,
  DEFAULT_COLOR,
  INDEXED_COLOR,
  indexedColor,
  RGB_COLOR,
} from "../../vt/color.ts";
import { rgbOfName } from "../../vt/color-names.ts";

/** `terminal`: the tty's own colour. `default`, which is DEFAULT_COLOR, may stand for that of an outer style. */
export const TERMINAL_COLOUR: Color = 1;

const BASIC = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const ANSI_NAMES = [...BASIC, ...BASIC.map((name) => `bright${name}`)];

export function parseColour(text: string): Color | undefined {
  const name = text.toLowerCase();
  if (name === "default") return DEFAULT_COLOR;
  if (name === "terminal") return TERMINAL_COLOUR;
  if (ANSI_NAMES.includes(name)) return ansiColor(ANSI_NAMES.indexOf(name));
  if (/^9?[0-7]$/.test(name)) return ansiColor(name.length === 1 ? Number(name) : Number(name) - 82);
  if (/^#[\da-f]{6}$/.test(name)) return RGB_COLOR | Number.parseInt(name.slice(1), 16);
  const index = /^colou?r\+?(\d+)$/.exec(name)?.[1];
  if (index !== undefined) return Number(index) < 256 ? indexedColor(Number(index)) : undefined;
  const rgb = rgbOfName(name);
  return rgb === undefined ? undefined : RGB_COLOR | rgb;
}

/** A colour as `show-options` prints it. */
export function colourName(colour: Color): string {
  const [kind, value] = [colour & COLOR_KIND_MASK, colour & COLOR_VALUE_MASK];
  if (kind === ANSI_COLOR) return ANSI_NAMES[value]!;
  if (kind === INDEXED_COLOR) return `colour${value}`;
  if (kind === RGB_COLOR) return `#${value.toString(16).padStart(6, "0")}`;
  return colour === TERMINAL_COLOUR ? "terminal" : "default";
}

/** What the tty is sent: tmux writes `colour0` to `colour15` as the ANSI colours. */
export function ttyColour(colour: Color): Color {
  if (colour === TERMINAL_COLOUR) return DEFAULT_COLOR;
  const value = colour & COLOR_VALUE_MASK;
  return (colour & COLOR_KIND_MASK) === INDEXED_COLOR && value < 16 ? ansiColor(value) : colour;
}
