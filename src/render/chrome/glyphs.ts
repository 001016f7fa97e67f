export const HORIZONTAL = 0x2500;
export const VERTICAL = 0x2502;

/** The arms of a line's cell. */
export const UP = 1;
export const DOWN = 2;
export const LEFT = 4;
export const RIGHT = 8;

/** Indexed by arms. A line that ends in a cell crosses all of it. */
const SQUARE = " │││─┘┐┤─└┌├─┴┬┼";
const ROUNDED = " │││─╯╮┤─╰╭├─┴┬┼";

export function lineGlyph(arms: number, rounded: boolean): number {
  return (rounded ? ROUNDED : SQUARE).charCodeAt(arms);
}
