import { SPACER } from "./cell.ts";
import type { Position } from "./position.ts";
import type { Row } from "./row.ts";
import { sgrParameters } from "./sgr-text.ts";
import { ATTRIBUTES, BACKGROUND, FOREGROUND, type StyleId, UNDERLINE_COLOR, WORDS_PER_STYLE } from "./style.ts";
import type { Terminal } from "./terminal.ts";

export interface ReadOptions {
  /** Gives a soft-wrapped line as one string, not one for each row. */
  join?: boolean;
  /** Adds SGR codes. Each line starts and ends in the default style. */
  ansi?: boolean;
}

const DEFAULT_SGR = "\x1b[0m";

function sgrOf(words: Uint32Array, style: StyleId): string {
  const at = style * WORDS_PER_STYLE;
  const foreground = words[at + FOREGROUND]!;
  const background = words[at + BACKGROUND]!;
  return `\x1b[${sgrParameters(foreground, background, words[at + UNDERLINE_COLOR]!, words[at + ATTRIBUTES]!)}m`;
}

/** Builds one line from pieces of rows. */
class LineBuilder {
  private text = "";
  private sgr = DEFAULT_SGR;
  /** The length and the style up to the last character that is no blank. */
  private keptLength = 0;
  private keptSgr = DEFAULT_SGR;

  /** Styles are written only if `styleWords` is given. */
  add(row: Row, from: number, to: number, styleWords: Uint32Array | undefined): void {
    let style = -1;
    for (let column = from; column < to; column++) {
      const content = row.contentAt(column);
      if (content & SPACER) continue;
      if (styleWords && row.styleAt(column) !== style) {
        style = row.styleAt(column);
        const sgr = sgrOf(styleWords, style);
        if (sgr !== this.sgr) this.text += sgr;
        this.sgr = sgr;
      }
      const text = row.textOf(content);
      this.text += text;
      if (text === " ") continue;
      this.keptLength = this.text.length;
      this.keptSgr = this.sgr;
    }
  }

  finish(): string {
    return this.text.slice(0, this.keptLength) + (this.keptSgr === DEFAULT_SGR ? "" : DEFAULT_SGR);
  }
}

function read(terminal: Terminal, start: Position, end: Position, { join, ansi }: ReadOptions): string[] {
  const lines: string[] = [];
  const lastRow = Math.min(end.row, terminal.screenTop + terminal.rows - 1);
  let line = new LineBuilder();
  for (let index = Math.max(start.row, terminal.firstRow); index <= lastRow; index++) {
    const row = terminal.rowAt(index);
    const to = index === end.row ? Math.min(end.column, row.textEnd()) : row.textEnd();
    let from = index === start.row ? Math.max(0, start.column) : 0;
    if (from < to && row.contentAt(from) & SPACER) from--;
    line.add(row, from, to, ansi ? terminal.styleWords : undefined);
    if (join && row.wrapped && index < lastRow) continue;
    lines.push(line.finish());
    line = new LineBuilder();
  }
  return lines;
}

/** The text of the absolute rows `[fromRow, toRow)`, as far as they exist, without blanks at the ends of lines. */
export function readLines(terminal: Terminal, fromRow: number, toRow: number, options: ReadOptions = {}): string[] {
  return read(terminal, { row: fromRow, column: 0 }, { row: toRow - 1, column: terminal.columns }, options);
}

/**
 * The text between two positions, given in either order. The cell at the later one is left out, and a wide
 * character counts if either half does. Soft-wrapped rows are joined, and lines are parted by newlines.
 */
export function readRange(terminal: Terminal, start: Readonly<Position>, end: Readonly<Position>): string {
  const isBackwards = comparePositions(start, end) > 0;
  return read(terminal, isBackwards ? end : start, isBackwards ? start : end, { join: true }).join("\n");
}

/** Negative if `a` comes first in reading order, and 0 if they are the same cell. */
export function comparePositions(a: Readonly<Position>, b: Readonly<Position>): number {
  return a.row - b.row || a.column - b.column;
}

/** The row on which a row's line starts, looking back no more than `reach` rows. */
export function firstRowOfLine(terminal: Terminal, row: number, reach: number = Number.POSITIVE_INFINITY): number {
  const limit = Math.max(terminal.firstRow, row - reach);
  let first = row;
  while (first > limit && terminal.rowAt(first - 1).wrapped) first--;
  return first;
}

export function lastRowOfLine(terminal: Terminal, row: number): number {
  const limit = terminal.screenTop + terminal.rows - 1;
  let last = row;
  while (last < limit && terminal.rowAt(last).wrapped) last++;
  return last;
}
