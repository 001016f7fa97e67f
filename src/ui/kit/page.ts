import type { Size } from "../../layout/rect.ts";
import { type Color, DEFAULT_COLOR } from "../../vt/color.ts";
import { clip, type Line, lineWidth, type Span, span, toSgr } from "./line.ts";

/** They leave any page, or answer its question with no. */
export const CANCEL_KEYS: readonly string[] = ["Esc", "Ctrl c"];

/** Text on the terminal's own background, as in a pane. */
export function plainText(text: string, foreground: Color = DEFAULT_COLOR): Span {
  return span(text, { foreground, background: DEFAULT_COLOR });
}

export function pageSize(lines: readonly Line[]): Size {
  return { columns: Math.max(0, ...lines.map(lineWidth)), rows: lines.length };
}

/** Empty lines are the first to go when rows are short. */
export function renderPage(lines: readonly Line[], { columns, rows }: Size): string {
  const kept = lines.length > rows ? lines.filter((line) => line.length > 0) : lines;
  return kept.map((line) => toSgr(clip(line, columns))).join("\n");
}
