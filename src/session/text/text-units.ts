import { SPACER } from "../../vt/cell.ts";
import type { Position } from "../../vt/position.ts";
import type { Row } from "../../vt/row.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { comparePositions, lastRowOfLine } from "../../vt/text.ts";
import { lineStart } from "./copy-motions.ts";
import { endRowOf } from "./lines.ts";
import type { Work } from "./slices.ts";

/** What one, two and three clicks select by. */
export const TEXT_UNITS = ["character", "word", "line"] as const;
export type TextUnit = (typeof TEXT_UNITS)[number];

/** A word of no more rows is found in one step. */
const USUAL_WORD_ROWS = 16;

/** The first cell and the last. */
export type Stretch = [Position, Position];

/** The text between two cells, given in either order, widened at both ends to whole units. */
export function* widen(terminal: Terminal, ends: Readonly<Stretch>, unit: TextUnit, separators: string): Work<Stretch> {
  const [first, last] = ends.toSorted(comparePositions) as Stretch;
  if (unit === "word")
    return [yield* wordEnd(terminal, first, -1, separators), yield* wordEnd(terminal, last, 1, separators)];
  return unit === "line" ? [lineStart(terminal, first.row), lastCellOfLine(terminal, last.row)] : [first, last];
}

/** Whether the line in a row goes on in the row after it. */
function continues(terminal: Terminal, row: number): boolean {
  return row >= terminal.firstRow && row < endRowOf(terminal) - 1 && terminal.rowAt(row).wrapped;
}

/** Unlike the motion of copy mode, it takes in blanks that were printed. */
function lastCellOfLine(terminal: Terminal, from: number): Position {
  const row = lastRowOfLine(terminal, from);
  return { row, column: Math.max(0, terminal.rowAt(row).textEnd() - 1) };
}

function isInWord(row: Row, column: number, separators: string): boolean {
  const text = row.textOf(row.contentAt(row.contentAt(column) & SPACER ? column - 1 : column));
  return !/^\s/.test(text) && !separators.includes(text);
}

/** The farthest cell of a word in one direction, across wrapped rows. A cell that is in no word stands alone. */
function* wordEnd(terminal: Terminal, from: Position, step: 1 | -1, separators: string): Work<Position> {
  let reached = from;
  for (let index = from.row; ; index += step) {
    const row = terminal.rowAt(index);
    const length = row.textEnd();
    const entry = index === from.row ? from.column : step > 0 ? 0 : length - 1;
    if (entry >= length) return reached;
    for (let column = entry; column >= 0 && column < length; column += step) {
      if (!isInWord(row, column, separators)) return reached;
      reached = { row: index, column };
    }
    if (!continues(terminal, step > 0 ? index : index - 1)) return reached;
    if (Math.abs(index - from.row) >= USUAL_WORD_ROWS) yield;
  }
}
