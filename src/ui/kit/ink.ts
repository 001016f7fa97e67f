import { graphemes } from "../../base/graphemes.ts";
import { printable } from "../../base/printable.ts";
import type { Theme } from "../../config/themes/theme.ts";
import { type Color, DEFAULT_COLOR } from "../../vt/color.ts";
import { BOLD } from "../../vt/style.ts";
import { truncateToWidth } from "../../vt/width.ts";
import { clip, type Line, lineWidth, type Span, span } from "./line.ts";
import { plainText } from "./page.ts";
import { Painter } from "./painter.ts";

/** What a piece of text is for. The theme says how that looks. */
export type Tone = "plain" | "faint" | "title" | "name" | "accent" | "key" | "good" | "bad";

/** Makes the text of a page, in a client's theme and on the terminal's own background. */
export class Ink {
  private readonly colors: Readonly<Record<Tone, Color>>;
  private readonly painter: Painter;

  constructor(
    readonly theme: Theme,
    arrowFonts: boolean,
  ) {
    const [name, accent, title, key] = theme.text_unselected.emphasis;
    this.painter = new Painter(theme, arrowFonts);
    const { faint, good, bad } = this.painter.roles;
    this.colors = theme.roles
      ? { plain: DEFAULT_COLOR, faint, title: accent, name: DEFAULT_COLOR, accent: title, key: accent, good, bad }
      : { plain: DEFAULT_COLOR, faint, title, name, accent, key, good, bad };
  }

  text(text: string, tone: Tone = "plain"): Span {
    const attributes = tone === "title" || tone === "name" ? BOLD : this.painter.weight;
    return span(text, { foreground: this.colors[tone], background: DEFAULT_COLOR, attributes });
  }

  /** Text in which the characters that start at `marks` stand out. */
  marked(text: string, marks: readonly number[], tone: Tone = "plain"): Line {
    if (marks.length === 0) return [this.text(text, tone)];
    const runs: { text: string; isMarked: boolean }[] = [];
    for (const { segment, index } of graphemes(text)) {
      const isMarked = marks.includes(index);
      const last = runs.at(-1);
      if (last?.isMarked === isMarked) last.text += segment;
      else runs.push({ text: segment, isMarked });
    }
    const standsOut = tone === "key" ? "title" : "key";
    return runs.map((run) => this.text(run.text, run.isMarked ? standsOut : tone));
  }

  /** A paragraph, broken at spaces where it can be. */
  wrap(text: string, columns: number, tone: Tone = "plain"): Line[] {
    const lines: Line[] = [];
    let rest = printable(text.replace(/\s+/g, " "));
    while (rest !== "") {
      const head = truncateToWidth(rest, columns);
      if (head === "") break;
      const space = head === rest ? -1 : rest.lastIndexOf(" ", head.length);
      const end = space > 0 ? space : head.length;
      lines.push([this.text(rest.slice(0, end), tone)]);
      rest = rest.slice(end).trimStart();
    }
    return lines;
  }

  /** A line as the selected row of a list, filled to `columns`. */
  selected(line: Line, columns: number): Line {
    const { base, background } = this.theme.list_selected;
    const { selectsInColor } = this.painter.roles;
    return padded(line, columns).map(({ text, look }) =>
      span(text, { ...look, foreground: (selectsInColor && look.foreground) || base, background }),
    );
  }

  /** A row of ribbons, of which one is selected. */
  tabs(labels: readonly string[], selected: number): Line {
    return labels.flatMap((label, place) => this.painter.ribbon(label, { selected: place === selected, place }));
  }
}

/** A line that is exactly `columns` wide. It ends in an ellipsis if it was cut. */
export function padded(line: Line, columns: number): Line {
  const kept = shortened(line, columns);
  return [...kept, plainText(" ".repeat(Math.max(0, columns - lineWidth(kept))))];
}

export function shortened(line: Line, columns: number): Line {
  if (lineWidth(line) <= columns || columns < 2) return clip(line, columns);
  const kept = clip(line, columns - 1);
  return [...kept, span("…", kept.at(-1)!.look)];
}
