import { printable } from "../../base/printable.ts";
import { ANSI_COLOR, COLOR_KIND_MASK, COLOR_VALUE_MASK, type Color, indexedColor } from "../../vt/color.ts";
import { sgrParameters } from "../../vt/sgr-text.ts";
import { codePointWidth } from "../../vt/width.ts";
import { ttyColour } from "./colour.ts";
import type { Look } from "./style.ts";

/** A wide character is followed by a cell of no width and no text. */
export interface StyledCell {
  readonly text: string;
  readonly width: number;
  readonly look: Look;
}

/** In UTF-16 units. Marks piled on one letter beyond this are left out. */
const LONGEST_CLUSTER = 32;

export function blankCells(count: number, look: Look, text: string = " "): StyledCell[] {
  return new Array<StyledCell>(Math.max(0, count)).fill({ text, width: 1, look });
}

export function appendCharacter(cells: StyledCell[], text: string, width: number, look: Look): void {
  if (width > 0) cells.push({ text, width, look });
  if (width === 2) cells.push({ text: "", width: 0, look });
  if (width > 0) return;
  const at = cells.length - (cells.at(-1)?.width === 0 ? 2 : 1);
  const last = cells[at];
  if (last && last.text.length < LONGEST_CLUSTER) cells[at] = { ...last, text: last.text + text };
}

/** Plain text, in which `#` means nothing. */
export function cellsOf(text: string, look: Look): StyledCell[] {
  const cells: StyledCell[] = [];
  for (const character of printable(text))
    appendCharacter(cells, character, codePointWidth(character.codePointAt(0)!), look);
  return cells;
}

/** Writes cells into a row from column `x`. What lies outside the row is left out. */
export function putCells(row: StyledCell[], x: number, cells: readonly StyledCell[]): void {
  for (let at = Math.max(0, -x); at < cells.length && x + at < row.length; at++) row[x + at] = cells[at]!;
}

/** A row as text with SGR sequences. Half a wide character is a blank. */
export function toSgrText(row: readonly StyledCell[]): string {
  let written = "";
  let last: Look | undefined;
  for (let x = 0; x < row.length; x++) {
    const { text, width, look } = row[x]!;
    if (look !== last) {
      const [foreground, background] = [ttyColour(look.foreground), ttyColour(look.background)];
      written += `\x1b[${sgrParameters(foreground, background, underlineColourOf(look), look.attributes)}m`;
    }
    last = look;
    const isWhole = width === 1 || (width === 2 && row[x + 1]?.width === 0);
    written += isWhole ? text : " ";
    if (isWhole) x += width - 1;
  }
  return written;
}

/** SGR has no short codes for the colour of an underline. */
function underlineColourOf({ underlineColor }: Look): Color {
  const colour = ttyColour(underlineColor);
  return (colour & COLOR_KIND_MASK) === ANSI_COLOR ? indexedColor(colour & COLOR_VALUE_MASK) : colour;
}
