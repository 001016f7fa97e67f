import { printable } from "../../../base/printable.ts";
import type { ComponentColors, Theme } from "../../../config/themes/theme.ts";
import { type Color, DEFAULT_COLOR } from "../../../vt/color.ts";
import { sgrParameters } from "../../../vt/sgr-text.ts";
import { BOLD, DIM } from "../../../vt/style.ts";
import { codePointWidth } from "../../../vt/width.ts";

/** One piece of text in a component. */
export interface Item {
  text: string;
  /** In a nested list. */
  depth: number;
  selected: boolean;
  opaque: boolean;
  disabled: boolean;
  /** For each character that has any, its style levels as bits. */
  levels: ReadonlyMap<number, number>;
}

export interface Pen {
  foreground: Color;
  background: Color;
  attributes: number;
}

/** Levels 0 to 3 are the emphasis colours. */
const EMPHASIS_LEVELS = 0b1111;
const DIM_LEVEL = 1 << 4;
const NOT_BOLD_LEVEL = 1 << 5;
const ERROR_LEVEL = 1 << 6;
const SUCCESS_LEVEL = 1 << 7;
const LEVEL_COUNT = 8;

const DEPTH_AND_FLAGS = /^(\|*)([xzd]*)/;
const DIGITS = /^\d+$/;

function parseLevels(source: string): Map<number, number> {
  const levels = new Map<number, number>();
  for (const [level, positions] of source.split("$", LEVEL_COUNT).entries()) {
    for (const position of positions.split(",")) {
      if (DIGITS.test(position)) levels.set(Number(position), (levels.get(Number(position)) ?? 0) | (1 << level));
    }
  }
  return levels;
}

/** Reads `||xz0,1$$2$72,105,33`: depth, flags, the positions at each style level, and the text's bytes. */
export function parseItem(source: string): Item | undefined {
  const [head, bars = "", flags = ""] = DEPTH_AND_FLAGS.exec(source)!;
  const textStart = Math.max(head.length, source.lastIndexOf("$") + 1);
  const bytes = source.slice(textStart).split(",");
  if (!bytes.every((byte) => DIGITS.test(byte) && Number(byte) <= 0xff)) return undefined;
  return {
    text: Buffer.from(bytes.map(Number)).toString(),
    depth: bars.length,
    selected: flags.includes("x"),
    opaque: flags.includes("z"),
    disabled: flags.includes("d"),
    levels: parseLevels(source.slice(head.length, textStart)),
  };
}

export function sgr({ foreground, background, attributes }: Pen): string {
  return `\x1b[${sgrParameters(foreground, background, DEFAULT_COLOR, attributes)}m`;
}

export function penFor({ selected, opaque }: Item, { base, background }: ComponentColors): Pen {
  return { foreground: base, background: selected || opaque ? background : DEFAULT_COLOR, attributes: BOLD };
}

function penAt(levels: number, pen: Pen, colors: ComponentColors, theme: Theme): Pen {
  let { foreground } = pen;
  if (levels & ERROR_LEVEL) foreground = theme.exit_code_error.base;
  else if (levels & SUCCESS_LEVEL) foreground = theme.exit_code_success.base;
  else if (levels & EMPHASIS_LEVELS) foreground = colors.emphasis[31 - Math.clz32(levels & EMPHASIS_LEVELS)]!;
  if (levels & NOT_BOLD_LEVEL) return { ...pen, foreground, attributes: 0 };
  // Some terminals dim only their own colours.
  if (levels & DIM_LEVEL) return { ...pen, foreground: DEFAULT_COLOR, attributes: BOLD | DIM };
  return { ...pen, foreground };
}

/** An item's text, cut and padded to `width` if there is one. It begins and ends in `pen`. */
export function paintItem(item: Item, pen: Pen, colors: ComponentColors, theme: Theme, width?: number): string {
  let painted = sgr(pen);
  let used = 0;
  let position = 0;
  let current = 0;
  for (const character of item.text) {
    const levels = item.levels.get(position++) ?? 0;
    const cells = codePointWidth(character.codePointAt(0)!);
    if (width !== undefined && used + cells > width) break;
    if (levels !== current) painted += sgr(penAt(levels, pen, colors, theme));
    current = levels;
    painted += cells > 0 || printable(character) === character ? character : "";
    used += cells;
  }
  return painted + (current === 0 ? "" : sgr(pen)) + " ".repeat(Math.max(0, (width ?? 0) - used));
}
