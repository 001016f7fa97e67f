// Reads a terminal's cells as text, for dumps, searches and selections.

import { CLUSTER, CODE_POINT_MASK, SPACER, TAB_END, TAB_START, WORDS_PER_CELL } from "./cell.ts";
import { MAX_CODE_POINTS_PER_CELL } from "./limits.ts";
import type { Position } from "./position.ts";
import type { Row } from "./row.ts";
import { sgrParameters } from "./sgr-text.ts";
import { ATTRIBUTES, BACKGROUND, FOREGROUND, type StyleId, UNDERLINE_COLOR, WORDS_PER_STYLE } from "./style.ts";
import type { TextSource } from "./text-source.ts";

export interface ReadOptions {
  /** Gives a soft-wrapped line as one string, not one for each row. */
  join?: boolean;
  /** Adds SGR codes. Each line starts and ends in the default style. */
  ansi?: boolean;
  /** Gives a tab as a tab, not as the spaces that it looks like. */
  tabs?: boolean;
  /** Keeps the blanks at the very end. */
  keepsEnd?: boolean;
}

/** Reading this many cells takes a fraction of a millisecond. */
const STEP_CELLS = 16_384;
const DEFAULT_SGR = "\x1b[0m";
const SPACE = 0x20;
const [START, END] = [TAB_START, TAB_END].map((code) => String.fromCharCode(code));
const WHOLE_TAB = new RegExp(`${START} *${END}`, "g");
const BROKEN_TAB = new RegExp(`[${START}${END}]`, "g");
const FIRST_PAIRED = 0x10000;
const HIGH_SURROGATE = 0xd800;
const LOW_SURROGATE = 0xdc00;
/** Text is gathered here as UTF-16 and made a string in one piece, since a string for each cell costs far more. */
const units = new Uint16Array(512);
const unitBytes = Buffer.from(units.buffer);
const FULL_UNITS = units.length - 2 * MAX_CODE_POINTS_PER_CELL;

const addCodePoint = (length: number, codePoint: number): number => {
  if (codePoint < FIRST_PAIRED) {
    units[length] = codePoint;
    return length + 1;
  }
  units[length] = HIGH_SURROGATE + ((codePoint - FIRST_PAIRED) >> 10);
  units[length + 1] = LOW_SURROGATE + (codePoint & 0x3ff);
  return length + 2;
};

/** With `tabs`, the cells at the ends of a tab read as their codes. */
export function textBetween({ cells, clusters }: Row, from: number, to: number, tabs: boolean): string {
  const lowest = tabs ? 1 : SPACE;
  let text = "";
  for (let column = from; column < to; ) {
    let length = 0;
    for (; column < to && length < FULL_UNITS; column++) {
      const content = cells[column * WORDS_PER_CELL]!;
      const value = content & CODE_POINT_MASK;
      if (content < FIRST_PAIRED) units[length++] = content < lowest ? SPACE : content;
      else if (content & CLUSTER) {
        for (let at = value + 1; at <= value + clusters[value]!; at++) length = addCodePoint(length, clusters[at]!);
      } else if (!(content & SPACER)) length = addCodePoint(length, value || SPACE);
    }
    text += unitBytes.toString("utf16le", 0, 2 * length);
  }
  return text;
}

function sgrOf(words: Uint32Array, style: StyleId): string {
  const at = style * WORDS_PER_STYLE;
  const foreground = words[at + FOREGROUND]!;
  const background = words[at + BACKGROUND]!;
  return `\x1b[${sgrParameters(foreground, background, words[at + UNDERLINE_COLOR]!, words[at + ATTRIBUTES]!)}m`;
}

export function withoutEndSpaces(text: string): string {
  let end = text.length;
  while (end > 0 && text[end - 1] === " ") end--;
  return text.slice(0, end);
}

/** For text that was read with `tabs`. */
export function restoreTabs(text: string): string {
  // Few rows have a tab, and looking for one costs much less than replacing none.
  if (!text.includes(START!) && !text.includes(END!)) return text;
  return text.replace(WHOLE_TAB, "\t").replace(BROKEN_TAB, " ");
}

/** Builds one line from pieces of rows. */
class LineBuilder {
  private text = "";
  private sgr = DEFAULT_SGR;
  /** The length and the style up to the last character that is no blank. */
  private keptLength = 0;
  private keptSgr = DEFAULT_SGR;

  constructor(private readonly tabs: boolean = false) {}

  /** Styles are written only if `styleWords` is given. */
  add(row: Row, from: number, to: number, styleWords: Uint32Array | undefined): void {
    for (let start = from; start < to; ) {
      let end = to;
      if (styleWords) {
        const style = row.styleAt(start);
        for (end = start + 1; end < to && (row.styleAt(end) === style || row.contentAt(end) & SPACER); ) end++;
        const sgr = sgrOf(styleWords, style);
        if (sgr !== this.sgr) this.text += sgr;
        this.sgr = sgr;
      }
      this.addText(textBetween(row, start, end, this.tabs));
      start = end;
    }
  }

  private addText(text: string): void {
    const kept = withoutEndSpaces(text).length;
    if (kept > 0) {
      this.keptLength = this.text.length + kept;
      this.keptSgr = this.sgr;
    }
    this.text += text;
  }

  /** Takes what no more text can change, of a line that is too long to hold whole. */
  takeStart(): string {
    const start = this.text.slice(0, this.keptLength);
    if (start.endsWith(START!) || start.endsWith(END!)) return "";
    this.text = this.text.slice(this.keptLength);
    this.keptLength = 0;
    return this.withTabs(start);
  }

  finish(): string {
    return this.withTabs(this.text.slice(0, this.keptLength)) + (this.keptSgr === DEFAULT_SGR ? "" : DEFAULT_SGR);
  }

  finishWithBlanks(): string {
    return restoreTabs(this.text);
  }

  private withTabs(text: string): string {
    return this.tabs ? withoutEndSpaces(restoreTabs(text)) : text;
  }
}

export function rowsPerStep({ columns }: TextSource): number {
  return Math.ceil(STEP_CELLS / columns);
}

export function isBlank(row: Row): boolean {
  for (let column = 0; column < row.used; column++)
    if ((row.contentAt(column) & (CODE_POINT_MASK | CLUSTER)) > SPACE) return false;
  return true;
}

/**
 * The text from one position up to another, as far as it exists, with newlines between its lines. Each piece is of at
 * most `rowsPerStep` rows, and may end in the middle of a line.
 */
export function* readPieces(
  terminal: TextSource,
  start: Readonly<Position>,
  end: Readonly<Position>,
  { join, ansi, tabs, keepsEnd }: ReadOptions,
): Generator<string> {
  const lastRow = Math.min(end.row, terminal.screenTop + terminal.rows - 1);
  let line = new LineBuilder(tabs);
  // Joined, not added up: a rope of small strings takes several times the memory.
  const piece: string[] = [];
  let rowsLeft = rowsPerStep(terminal);
  for (let index = Math.max(start.row, terminal.firstRow); index <= lastRow; index++) {
    const row = terminal.rowAt(index);
    const to = index === end.row ? Math.min(end.column, row.textEnd()) : row.textEnd();
    let from = index === start.row ? Math.max(0, start.column) : 0;
    if (from < to && row.contentAt(from) & SPACER) from--;
    line.add(row, from, to, ansi ? terminal.styleWords : undefined);
    if (index === lastRow) {
      yield [...piece, keepsEnd ? line.finishWithBlanks() : line.finish()].join("\n");
      return;
    }
    if (!join || !row.wrapped) {
      piece.push(line.finish());
      line = new LineBuilder(tabs);
    }
    if (--rowsLeft > 0) continue;
    yield [...piece.splice(0), line.takeStart()].join("\n");
    rowsLeft = rowsPerStep(terminal);
  }
}

/** The text of the absolute rows `[fromRow, toRow)`, as far as they exist, without blanks at the ends of lines. */
export function readLines(terminal: TextSource, fromRow: number, toRow: number, options: ReadOptions = {}): string[] {
  const end = { row: toRow - 1, column: terminal.columns };
  const pieces = [...readPieces(terminal, { row: fromRow, column: 0 }, end, options)];
  return pieces.length === 0 ? [] : pieces.join("").split("\n");
}

/**
 * The text between two positions, given in either order. The cell at the later one is left out, and a wide
 * character counts if either half does. Soft-wrapped rows are joined, tabs are kept, and lines are parted by newlines.
 */
export function readRangePieces(
  terminal: TextSource,
  start: Readonly<Position>,
  end: Readonly<Position>,
): Generator<string> {
  const isBackwards = comparePositions(start, end) > 0;
  return readPieces(terminal, isBackwards ? end : start, isBackwards ? start : end, { join: true, tabs: true });
}

/** The same, whole. */
export function readRange(terminal: TextSource, start: Readonly<Position>, end: Readonly<Position>): string {
  return [...readRangePieces(terminal, start, end)].join("");
}

/** Negative if `a` comes first in reading order, and 0 if they are the same cell. */
export function comparePositions(a: Readonly<Position>, b: Readonly<Position>): number {
  return a.row - b.row || a.column - b.column;
}

/** The row on which a row's line starts, looking back no more than `reach` rows. */
export function firstRowOfLine(terminal: TextSource, row: number, reach: number = Number.POSITIVE_INFINITY): number {
  const limit = Math.max(terminal.firstRow, row - reach);
  let first = row;
  while (first > limit && terminal.rowAt(first - 1).wrapped) {
    if (--first < terminal.screenTop) return terminal.scrollback.lineStart(first, limit);
  }
  return first;
}

export function lastRowOfLine(terminal: TextSource, row: number): number {
  const limit = terminal.screenTop + terminal.rows - 1;
  const isInHistory = row >= terminal.firstRow && row < terminal.screenTop;
  let last = isInHistory ? Math.min(limit, terminal.scrollback.lineEnd(row)) : row;
  while (last < limit && terminal.rowAt(last).wrapped) last++;
  return last;
}
