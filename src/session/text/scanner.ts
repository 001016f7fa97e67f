/** Steps through a pane's text by character, as an editor sees it: with no soft wraps and no blanks at the ends of lines. */

import { CLUSTER, CODE_POINT_MASK, LAST_BLANK, SPACER, TAB_END, TAB_START, TAB_WHOLE } from "../../vt/cell.ts";
import type { Position } from "../../vt/position.ts";
import type { Row } from "../../vt/row.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { rowsPerStep } from "../../vt/text.ts";
import { endRowOf } from "./lines.ts";
import type { Work } from "./slices.ts";

export type Way = 1 | -1;

/** The code after the last character of a line. */
export const NEWLINE = 0x0a;
/** The only code of a line that has no text. Both are white space. */
export const EMPTY_LINE = 0x0b;
const TAB = 0x09;
const SPACE = 0x20;
/** Most motions end within this many rows. Each further read is twice as long. */
const FIRST_READ_ROWS = 4;

export function endsLine(code: number): boolean {
  return code === NEWLINE || code === EMPTY_LINE;
}

/** What stands for a character: its first code point, with accents composed. */
export function codeOf(character: string): number {
  return character.normalize().codePointAt(0)!;
}

/** The last row that has text or the program's cursor. */
export function lastUsedRow(terminal: Terminal): number {
  let row = endRowOf(terminal) - 1;
  while (row > terminal.screenTop + terminal.cursor.row && terminal.rowAt(row).textEnd() === 0) row--;
  return row;
}

/** The characters of the rows `[from, to)`. */
interface Chunk {
  from: number;
  to: number;
  length: number;
  codes: Uint32Array;
  /** Of each character: its row within the chunk times `stride`, plus its column. */
  cells: Uint32Array;
  stride: number;
}

/** The last cell of a tab that starts at a column, or that column if the tab has lost its end. */
function tabEnd(row: Row, start: number): number {
  let column = start + 1;
  while (column < row.columns && row.contentAt(column) === 0) column++;
  return column < row.columns && row.contentAt(column) === TAB_END ? column : start;
}

function readChunk(terminal: Terminal, from: number, to: number, lastRow: number): Chunk {
  const stride = terminal.columns + 1;
  const [codes, cells] = [new Uint32Array((to - from) * stride), new Uint32Array((to - from) * stride)];
  let length = 0;
  let continues = from > terminal.firstRow && terminal.rowAt(from - 1).wrapped;
  for (let index = from; index < to; index++) {
    const row = terminal.rowAt(index);
    const wraps = row.wrapped && index < lastRow;
    const first = (index - from) * stride;
    let end = row.textEnd();
    while (!wraps && end > 0 && row.contentAt(end - 1) <= LAST_BLANK) end--;
    for (let column = 0; column < end; column++) {
      const content = row.contentAt(column);
      if (content & SPACER) continue;
      cells[length] = first + column;
      const last = content === TAB_START ? tabEnd(row, column) : column;
      if (content & CLUSTER) codes[length++] = codeOf(row.textOf(content));
      else codes[length++] = last > column || content === TAB_WHOLE ? TAB : Math.max(content & CODE_POINT_MASK, SPACE);
      column = last;
    }
    if (!wraps || end === 0) {
      cells[length] = first + end;
      codes[length++] = wraps ? SPACE : end === 0 && !continues ? EMPTY_LINE : NEWLINE;
    }
    continues = wraps;
  }
  return { from, to, length, codes, cells, stride };
}

export class Scanner {
  /** The chunk that was left last, so that stepping to and fro over an edge reads nothing. */
  private former: Chunk | undefined;
  private hasRead = false;

  private constructor(
    private readonly terminal: Terminal,
    /** Fixed at the start, or a flood could keep a motion going for ever. */
    private readonly lastRow: number,
    private chunk: Chunk,
    private index: number,
  ) {}

  /** On the character that covers a cell, or at the line's end if the cell is past its text. */
  static at(terminal: Terminal, { row, column }: Position): Scanner {
    const lastRow = Math.max(lastUsedRow(terminal), row);
    const chunk = readChunk(terminal, row, row + 1, lastRow);
    let index = chunk.length - 1;
    while (index > 0 && chunk.cells[index]! > column) index--;
    return new Scanner(terminal, lastRow, chunk, index);
  }

  get code(): number {
    return this.chunk.codes[this.index]!;
  }

  get position(): Position {
    const { from, cells, stride } = this.chunk;
    const cell = cells[this.index]!;
    return { row: from + Math.floor(cell / stride), column: cell % stride };
  }

  /** The character's last cell, which for a tab or a wide one is not its first. */
  get lastCell(): Position {
    const { row, column } = this.position;
    const cells = this.terminal.rowAt(row);
    if (this.code === TAB && cells.contentAt(column) === TAB_START) return { row, column: tabEnd(cells, column) };
    return { row, column: column + 1 < cells.columns && cells.contentAt(column + 1) & SPACER ? column + 1 : column };
  }

  get startsLine(): boolean {
    return endsLine(this.peek(-1) ?? NEWLINE);
  }

  clone(): Scanner {
    return new Scanner(this.terminal, this.lastRow, this.chunk, this.index);
  }

  /** Returns false, and stays, at either end of the text. */
  step(way: Way): boolean {
    const index = this.index + way;
    if (index < 0 || index >= this.chunk.length) return this.turn(way);
    this.index = index;
    return true;
  }

  peek(way: Way): number | undefined {
    if (!this.step(way)) return undefined;
    const { code } = this;
    this.step(-way as Way);
    return code;
  }

  /** Stops on the first character that passes, this one included. Returns false if the text ends first. */
  *find(way: Way, passes: (code: number) => boolean): Work<boolean> {
    do {
      if (this.hasRead) {
        this.hasRead = false;
        yield;
      }
      // Not by `step`, since this may go through every character of the history.
      const { codes, length } = this.chunk;
      let { index } = this;
      while (index >= 0 && index < length && !passes(codes[index]!)) index += way;
      const isFound = index >= 0 && index < length;
      this.index = isFound ? index : index - way;
      if (isFound) return true;
    } while (this.turn(way));
    return false;
  }

  /** Steps on for as long as the next character passes. */
  *extend(way: Way, passes: (code: number) => boolean): Work<void> {
    if (this.step(way) && (yield* this.find(way, (code) => !passes(code)))) this.step(-way as Way);
  }

  private turn(way: Way): boolean {
    const { terminal, chunk, former, lastRow } = this;
    let next = former && (way > 0 ? former.from === chunk.to : former.to === chunk.from) ? former : undefined;
    if (!next) {
      const size = Math.min(Math.max(FIRST_READ_ROWS, 2 * (chunk.to - chunk.from)), rowsPerStep(terminal));
      const from = Math.max(terminal.firstRow, way > 0 ? chunk.to : chunk.from - size);
      const to = way > 0 ? Math.min(from + size, lastRow + 1) : chunk.from;
      if (from >= to) return false;
      next = readChunk(terminal, from, to, lastRow);
      this.hasRead = size === rowsPerStep(terminal);
    }
    this.former = chunk;
    this.chunk = next;
    this.index = way > 0 ? 0 : next.length - 1;
    return true;
  }
}
