/**
 * A colour packed into one number: its kind in bits 24-25, its value below.
 * ANSI and indexed colours stay apart because terminals brighten only the first kind when bold.
 */
export type Color = number;

export const DEFAULT_COLOR: Color = 0;
export const COLOR_KIND_MASK = 3 << 24;
export const COLOR_VALUE_MASK = 0xffffff;
/** One of the 16 colours of SGR 30-37 and 90-97. */
export const ANSI_COLOR = 1 << 24;
/** One of the 256 colours of SGR 38;5. */
export const INDEXED_COLOR = 2 << 24;
export const RGB_COLOR = 3 << 24;

export function ansiColor(index: number): Color {
  return ANSI_COLOR | index;
}

export function indexedColor(index: number): Color {
  return INDEXED_COLOR | index;
}

export function rgbColor(red: number, green: number, blue: number): Color {
  return RGB_COLOR | (red << 16) | (green << 8) | blue;
}
