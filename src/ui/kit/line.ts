import { printable } from "../../base/printable.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import { ANSI_COLOR, COLOR_KIND_MASK, COLOR_VALUE_MASK, type Color, INDEXED_COLOR, RGB_COLOR } from "../../vt/color.ts";
import { BOLD, INVERSE } from "../../vt/style.ts";
import { textWidth, truncateToWidth } from "../../vt/width.ts";

/** What a click runs. Spans that share one array are one button. */
export type Click = readonly ActionCall[];

interface Colors {
  foreground: Color;
  background: Color;
}

export interface Look extends Colors {
  click?: Click | undefined;
  /** Those of vt/style.ts. `toSgr` draws only bold and inverse, and takes none to mean bold. */
  attributes?: number;
  /** The colours that change while the pointer is on the span's button. */
  hover?: Partial<Colors> | undefined;
}

export interface Span {
  readonly text: string;
  readonly width: number;
  readonly look: Look;
}

export type Line = readonly Span[];

/** All but ASCII and the bars' own arrows. Measuring loads Unicode data, which start-up can do without. */
const NEEDS_MEASURING = /[^ -~←↓↑→\ue0b0]/;
const ELLIPSIS = "…";

/** The only way that text gets into a line, so none of it can act on a terminal. */
export function span(text: string, look: Look): Span {
  if (!NEEDS_MEASURING.test(text)) return { text, width: text.length, look };
  const clean = printable(text);
  return { text: clean, width: textWidth(clean), look };
}

export function lineWidth(line: Line): number {
  let width = 0;
  for (const part of line) width += part.width;
  return width;
}

/** The start of a line that fits in `columns`. */
export function clip(line: Line, columns: number): Line {
  const kept: Span[] = [];
  let room = Math.max(0, columns);
  for (const part of line) {
    if (part.width > room) return [...kept, span(truncateToWidth(part.text, room), part.look)];
    kept.push(part);
    room -= part.width;
  }
  return line;
}

/** A span cut to `columns`, with an ellipsis if anything is lost and there is room for one. */
export function ellipsize(whole: Span, columns: number): Span {
  if (whole.width <= columns) return whole;
  const text = columns > 1 ? truncateToWidth(whole.text, columns - 1) + ELLIPSIS : truncateToWidth(whole.text, columns);
  return span(text, whole.look);
}

/** The first of several forms that fits. The later ones are never built. */
export function firstThatFits<Form>(
  columns: number,
  forms: readonly Form[],
  draw: (form: Form) => Line,
): Line | undefined {
  for (const form of forms) {
    const line = draw(form);
    if (lineWidth(line) <= columns) return line;
  }
  return undefined;
}

/** As many whole items as fit, followed by `more` if some do not. */
export function itemsThatFit(columns: number, items: readonly Line[], more: Span): Line {
  const all = items.flat();
  if (lineWidth(all) <= columns) return all;
  let room = columns - more.width;
  const fitting = items.filter((item) => {
    room -= lineWidth(item);
    return room >= 0;
  });
  return more.width <= columns ? [...fitting.flat(), more] : [];
}

export function clickAt(line: Line, x: number): Click | undefined {
  let start = 0;
  for (const { width, look } of line) {
    if (x >= start && x < start + width) return look.click;
    start += width;
  }
  return undefined;
}

/** A line as text with SGR sequences, which may be all faint. */
export function toSgr(line: Line, hovered?: Click, dimmed = false): string {
  let text = dimmed ? "\x1b[2m" : "\x1b[1m";
  let previous: Colors | undefined;
  let worn = BOLD;
  for (const { text: content, look } of line) {
    const colors = hovered && look.click === hovered ? { ...look, ...look.hover } : look;
    if (colors.foreground !== previous?.foreground) text += colorSgr(colors.foreground, 30);
    if (colors.background !== previous?.background) text += colorSgr(colors.background, 40);
    const { attributes = BOLD } = look;
    if (!dimmed && (attributes ^ worn) & BOLD) text += attributes & BOLD ? "\x1b[1m" : "\x1b[22m";
    if ((attributes ^ worn) & INVERSE) text += attributes & INVERSE ? "\x1b[7m" : "\x1b[27m";
    worn = attributes;
    text += content;
    previous = colors;
  }
  return `${text}\x1b[m`;
}

export function colorSgr(color: Color, base: 30 | 40): string {
  const value = color & COLOR_VALUE_MASK;
  switch (color & COLOR_KIND_MASK) {
    case ANSI_COLOR:
      return `\x1b[${value < 8 ? base + value : base + 60 + (value - 8)}m`;
    case INDEXED_COLOR:
      return `\x1b[${base + 8};5;${value}m`;
    case RGB_COLOR:
      return `\x1b[${base + 8};2;${value >> 16};${(value >> 8) & 0xff};${value & 0xff}m`;
    default:
      return `\x1b[${base + 9}m`;
  }
}
