// The escape sequences of `capture-pane -e`. Each says only what differs from the cell before, even across lines.

import { ANSI_COLOR, COLOR_KIND_MASK, COLOR_VALUE_MASK, type Color, DEFAULT_COLOR, RGB_COLOR } from "../../vt/color.ts";
import {
  ATTRIBUTES,
  BACKGROUND,
  BLINK,
  BOLD,
  DIM,
  FLAGS_MASK,
  FOREGROUND,
  HIDDEN,
  INVERSE,
  ITALIC,
  LINK_SHIFT,
  OVERLINE,
  STRIKE,
  type StyleId,
  UNDERLINE_COLOR,
  UNDERLINE_MASK,
  UNDERLINE_SHIFT,
  WORDS_PER_STYLE,
  ZONE_MASK,
} from "../../vt/style.ts";

export type LinkLookup = (id: number) => { name: string; target: string } | undefined;

const LINK_END = "\x1b]8;;\x1b\\";
const underline = (kind: number, code: string): [number, number, string] => [
  UNDERLINE_MASK,
  kind << UNDERLINE_SHIFT,
  code,
];
const flag = (bit: number, code: string): [number, number, string] => [bit, bit, code];

/** Mask, value and code, in tmux's order. It writes an overline as 5:3, not 53, and its readers expect that. */
const ATTRIBUTE_CODES = [
  flag(BOLD, "1"),
  flag(DIM, "2"),
  flag(ITALIC, "3"),
  underline(1, "4"),
  flag(BLINK, "5"),
  flag(INVERSE, "7"),
  flag(HIDDEN, "8"),
  flag(STRIKE, "9"),
  ...[2, 3, 4, 5].map((kind) => underline(kind, `4:${kind}`)),
  flag(OVERLINE, "5:3"),
];

/** `base` is 30 for the foreground, 40 for the background and 50 for the underline. */
function colorChange(before: Color, color: Color, base: number, isReset: boolean): string {
  if (color === (isReset ? DEFAULT_COLOR : before)) return "";
  if (color === DEFAULT_COLOR) return `\x1b[${base + 9}m`;
  const kind = color & COLOR_KIND_MASK;
  const value = color & COLOR_VALUE_MASK;
  if (kind === ANSI_COLOR) return `\x1b[${value < 8 ? base + value : base + 60 + value - 8}m`;
  if (kind === RGB_COLOR) return `\x1b[${base + 8};2;${value >> 16};${(value >> 8) & 0xff};${value & 0xff}m`;
  return `\x1b[${base + 8};5;${value}m`;
}

export class Rendition {
  private flags = 0;
  private foreground = DEFAULT_COLOR;
  private background = DEFAULT_COLOR;
  private underlineColor = DEFAULT_COLOR;
  private link = 0;
  private isLinkOpen = false;

  constructor(private readonly linkOf: LinkLookup) {}

  changeTo(words: Uint32Array, style: StyleId): string {
    const at = style * WORDS_PER_STYLE;
    const flags = words[at + ATTRIBUTES]! & FLAGS_MASK;
    const [foreground, background] = [words[at + FOREGROUND]!, words[at + BACKGROUND]!];
    const underlineColor = words[at + UNDERLINE_COLOR]! & ~ZONE_MASK;
    const isReset =
      (underlineColor === DEFAULT_COLOR && this.underlineColor !== DEFAULT_COLOR) ||
      ATTRIBUTE_CODES.some(([mask, value]) => (this.flags & mask) === value && (flags & mask) !== value);
    const codes = isReset ? ["0"] : [];
    for (const [mask, value, code] of ATTRIBUTE_CODES)
      if ((flags & mask) === value && (isReset || (this.flags & mask) !== value)) codes.push(code);
    const change =
      (codes.length > 0 ? `\x1b[${codes.join(";")}m` : "") +
      colorChange(this.foreground, foreground, 30, isReset) +
      colorChange(this.background, background, 40, isReset) +
      colorChange(this.underlineColor, underlineColor, 50, isReset);
    this.flags = flags;
    this.foreground = foreground;
    this.background = background;
    this.underlineColor = underlineColor;
    return change + this.changeLink(words[at + ATTRIBUTES]! >>> LINK_SHIFT);
  }

  /** A link ends with its row. It is opened again in the next, which tmux forgets to do. */
  endRow(): string {
    return this.changeLink(0);
  }

  private changeLink(id: number): string {
    if (id === this.link) return "";
    const [link, wasOpen] = [this.linkOf(id), this.isLinkOpen];
    this.link = id;
    this.isLinkOpen = link !== undefined;
    if (link) return `\x1b]8;${link.name === "" ? "" : `id=${link.name}`};${link.target}\x1b\\`;
    return wasOpen ? LINK_END : "";
  }
}
