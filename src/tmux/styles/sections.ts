// Sorts styled text into the sections that `align=` and `list=` name, for draw-format.ts to place.

import { type Charsets, translate } from "../../vt/charsets.ts";
import type { Color } from "../../vt/color.ts";
import { appendCharacter, type StyledCell } from "./cells.ts";
import { ACS, type Align, type Look, lookOf, parseStyle, type RangeTarget, type Style } from "./style.ts";
import { piecesOf } from "./text.ts";

/** `after` is what follows the list in the list's own alignment. */
export type SectionName = Align | "list" | "after" | "left-marker" | "right-marker";

/** Columns `[start, end)`. */
export interface Span {
  start: number;
  end: number;
}

export type Range = RangeTarget & Span;

export interface Sections {
  cells: Record<SectionName, StyledCell[]>;
  ranges: { section: SectionName; range: Range }[];
  listAlign?: Align | undefined;
  focus?: Span;
  fill?: Color;
}

const LINE_DRAWING: Charsets = { slots: ["0"], active: 0, singleShift: 0 };

class SectionReader {
  readonly sections: Sections = {
    cells: {
      left: [],
      centre: [],
      right: [],
      "absolute-centre": [],
      list: [],
      after: [],
      "left-marker": [],
      "right-marker": [],
    },
    ranges: [],
  };
  style: Style;
  private current: SectionName = "left";
  private defaultLook: Look;
  private list: "before" | "inside" | "after" = "before";
  private focusStart: number | undefined;
  private open: { section: SectionName; target: RangeTarget; start: number } | undefined;

  constructor(private base: Look) {
    this.style = this.defaultLook = lookOf(base);
  }

  print(text: string, width: number): void {
    const drawn =
      this.style.attributes & ACS ? String.fromCodePoint(translate(LINE_DRAWING, text.codePointAt(0)!)) : text;
    appendCharacter(this.sections.cells[this.current], drawn, width, this.style);
  }

  /** A style with a wrong word is skipped. */
  apply(text: string): void {
    const before = this.style;
    const style = parseStyle(text, this.defaultLook, before);
    if (!style) return;
    if (style.changesDefault === "set") this.base = lookOf(before);
    if (style.changesDefault) this.defaultLook = style.changesDefault === "push" ? lookOf(before) : this.base;
    if (style.fill) this.sections.fill = style.fill;
    this.style = { ...style, changesDefault: undefined };
    this.current = this.nextSection();
    this.followRange();
  }

  private nextSection(): SectionName {
    const { sections, style } = this;
    const column = sections.cells[this.current].length;
    if (style.list === "focus") {
      if (this.list === "inside") this.focusStart ??= column;
      return this.current;
    }
    if (style.list === "left-marker" || style.list === "right-marker") {
      if (this.list !== "inside" || sections.cells[style.list].length > 0) return this.current;
      this.open = undefined;
      if (!sections.focus) this.focusStart = undefined;
      return style.list;
    }
    if (this.focusStart !== undefined) sections.focus ??= { start: this.focusStart, end: sections.cells.list.length };
    // A range does not reach across an end of the list.
    if ((style.list === "on") !== (this.list === "inside")) this.open = undefined;
    if (style.list === "on") {
      if (this.list !== "inside") sections.listAlign = style.align;
      this.list = "inside";
      return "list";
    }
    if (this.list === "inside") this.list = "after";
    const isAfter =
      this.list === "after" && (style.align === sections.listAlign || (!style.align && sections.listAlign === "left"));
    return isAfter ? "after" : (style.align ?? "left");
  }

  private followRange(): void {
    const { open, sections, style } = this;
    if (open && !Bun.deepEquals(open.target, style.range)) {
      const [start, end] = [open.start, sections.cells[open.section].length];
      if (end > start) sections.ranges.push({ section: open.section, range: { ...open.target, start, end } });
      this.open = undefined;
    }
    if (style.range)
      this.open ??= { section: this.current, target: style.range, start: sections.cells[this.current].length };
  }
}

/** Undefined if a style is not closed. */
export function readSections(text: string, base: Look): Sections | undefined {
  const reader = new SectionReader(base);
  for (const piece of piecesOf(text, () => reader.style.ignore === true)) {
    if (piece.kind === "unclosed") return undefined;
    if (piece.kind === "style") reader.apply(piece.text);
    else reader.print(piece.text, piece.width);
  }
  return reader.sections;
}
