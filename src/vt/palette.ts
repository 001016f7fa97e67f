import { COLOR_KIND_MASK, COLOR_VALUE_MASK, type Color, RGB_COLOR, rgbColor } from "./color.ts";
import { rgbOfName } from "./color-names.ts";

/** The colours that a program can set and ask for: 0 to 255 are the palette, and these three follow it. */
export const FOREGROUND_SLOT = 256;
export const BACKGROUND_SLOT = 257;
export const CURSOR_SLOT = 258;

/** By slot, and always RGB. */
export type ColorOverrides = Readonly<Record<number, Color>>;

const FIRST_OF_CUBE = 16;
const FIRST_GREY = 232;
/** xterm's. */
const ANSI = [
  0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5, 0x7f7f7f, 0xff0000, 0x00ff00,
  0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
];

/** What a slot is taken to be when no terminal has said. */
export function usualColor(slot: number): Color {
  if (slot >= FOREGROUND_SLOT) return slot === BACKGROUND_SLOT ? rgbColor(0, 0, 0) : rgbColor(0xff, 0xff, 0xff);
  if (slot < FIRST_OF_CUBE) return rgbColor(0, 0, 0) | ANSI[slot]!;
  const grey = 8 + 10 * (slot - FIRST_GREY);
  if (slot >= FIRST_GREY) return rgbColor(grey, grey, grey);
  const level = (size: number): number => {
    const step = Math.floor((slot - FIRST_OF_CUBE) / size) % 6;
    return step === 0 ? 0 : 55 + 40 * step;
  };
  return rgbColor(level(36), level(6), level(1));
}

/** A colour of the palette is taken to look as it usually does. */
export function usualRgb(color: Color): Color {
  return (color & COLOR_KIND_MASK) === RGB_COLOR ? color : usualColor(color & COLOR_VALUE_MASK);
}

/** Reads `R,G,B` in decimal, and inks from 0 to 1 as `cmy:C/M/Y` or `cmyk:C/M/Y/K`. */
function parseAmounts(text: string): Color | undefined {
  const inks = /^cmy(?:k:([\d.]+)\/([\d.]+)\/([\d.]+)\/([\d.]+)|:([\d.]+)\/([\d.]+)\/([\d.]+))$/.exec(text);
  const [cyan, magenta, yellow, black = 0] = inks?.slice(1).filter(Boolean).map(Number) ?? [];
  const levels = inks
    ? [cyan!, magenta!, yellow!].map((ink) => Math.floor(255 * (1 - ink) * (1 - black)))
    : /^(\d+),(\d+),(\d+)$/.exec(text)?.slice(1).map(Number);
  return levels?.every((level) => level >= 0 && level <= 255)
    ? rgbColor(levels[0]!, levels[1]!, levels[2]!)
    : undefined;
}

function parseName(text: string): Color | undefined {
  const rgb = rgbOfName(text.toLowerCase());
  return rgb === undefined ? undefined : RGB_COLOR | rgb;
}

/** Also reads X11's `rgb:h/h/h`, whose digits are scaled, and `#` with 3 to 12 digits, which are the high bits. */
export function parseColor(text: string): Color | undefined {
  const scaled = /^rgb:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})$/i.exec(text)?.slice(1);
  const high = /^#((?:[\da-f]{3}){1,4})$/i.exec(text)?.[1];
  const size = (high?.length ?? 0) / 3;
  const [red, green, blue] = scaled
    ? scaled.map((digits) => Math.floor((Number.parseInt(digits, 16) * 0xffff) / (16 ** digits.length - 1)) >> 8)
    : [0, 1, 2].map((at) => Number.parseInt(`${high?.slice(at * size, (at + 1) * size)}0`.slice(0, 2), 16));
  return scaled || high ? rgbColor(red!, green!, blue!) : (parseAmounts(text) ?? parseName(text));
}

export function colorText(color: Color): string {
  const channels = [16, 8, 0].map((shift) => ((color >> shift) & 0xff).toString(16).padStart(2, "0").repeat(2));
  return `rgb:${channels.join("/")}`;
}
