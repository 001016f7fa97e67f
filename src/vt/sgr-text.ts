import { ANSI_COLOR, COLOR_KIND_MASK, COLOR_VALUE_MASK, type Color, DEFAULT_COLOR, RGB_COLOR } from "./color.ts";
import {
  BLINK,
  BOLD,
  DIM,
  HIDDEN,
  INVERSE,
  ITALIC,
  OVERLINE,
  STRIKE,
  UNDERLINE_MASK,
  UNDERLINE_SHIFT,
  ZONE_MASK,
} from "./style.ts";

/** The SGR codes that turn each attribute on and off. */
export const FLAG_CODES: readonly { flag: number; on: number; off: number }[] = [
  { flag: BOLD, on: 1, off: 22 },
  { flag: DIM, on: 2, off: 22 },
  { flag: ITALIC, on: 3, off: 23 },
  { flag: BLINK, on: 5, off: 25 },
  { flag: INVERSE, on: 7, off: 27 },
  { flag: HIDDEN, on: 8, off: 28 },
  { flag: STRIKE, on: 9, off: 29 },
  { flag: OVERLINE, on: 53, off: 55 },
];

/** `base` is 30 for the foreground, 40 for the background and 50 for the underline. */
function colorCodes(color: Color, base: number): string {
  if (color === DEFAULT_COLOR) return "";
  const kind = color & COLOR_KIND_MASK;
  const value = color & COLOR_VALUE_MASK;
  if (kind === ANSI_COLOR) return `;${value < 8 ? base + value : base + 60 + value - 8}`;
  if (kind === RGB_COLOR) return `;${base + 8};2;${value >> 16};${(value >> 8) & 0xff};${value & 0xff}`;
  return `;${base + 8};5;${value}`;
}

/** The SGR parameters that select a style whatever came before. They start with 0. */
export function sgrParameters(foreground: Color, background: Color, underlineColor: Color, attributes: number): string {
  let codes = "0";
  for (const { flag, on } of FLAG_CODES) {
    if (attributes & flag) codes += `;${on}`;
  }
  const underline = (attributes & UNDERLINE_MASK) >> UNDERLINE_SHIFT;
  if (underline > 0) codes += underline === 1 ? ";4" : `;4:${underline}`;
  return codes + colorCodes(foreground, 30) + colorCodes(background, 40) + colorCodes(underlineColor & ~ZONE_MASK, 50);
}
