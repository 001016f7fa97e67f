// How tmux moves the cursor of copy mode: by rows of cells, where girih's own keys go by lines of text.

import { BLANK } from "../../../session/text/character-kinds.ts";
import { type CharacterSearch, toCharacter, toUnpaired } from "../../../session/text/copy-motions.ts";
import { endRowOf } from "../../../session/text/lines.ts";
import { codeOf, endsLine, Scanner, type Way } from "../../../session/text/scanner.ts";
import type { Work } from "../../../session/text/slices.ts";
import { LAST_BLANK, SPACER } from "../../../vt/cell.ts";
import { clamp } from "../../../vt/limits.ts";
import type { Position } from "../../../vt/position.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { firstRowOfLine, lastRowOfLine } from "../../../vt/text.ts";
import { kindsBy } from "../pointed.ts";
import type { Mode } from "./mode.ts";

const BRACKETS = [..."()[]{}"].map(codeOf);

export function lastRow(terminal: Terminal): number {
  return endRowOf(terminal) - 1;
}

/** Without the blanks at its end. */
export function rowLength(terminal: Terminal, index: number): number {
  const row = terminal.rowAt(index);
  let end = row.textEnd();
  while (end > 0 && row.contentAt(end - 1) <= LAST_BLANK) end--;
  return end;
}

export function startOfLine(terminal: Terminal, { row }: Position): Position {
  return { row: firstRowOfLine(terminal, row), column: 0 };
}

export function endOfLine(terminal: Terminal, from: Position): Position {
  const row = lastRowOfLine(terminal, from.row);
  return { row, column: rowLength(terminal, row) };
}

/** A rectangle may reach past the text. */
export function isFree({ selection, isRectangle }: Mode): boolean {
  return selection !== undefined && isRectangle;
}

/** One character on. It stops after the last of a row, and then goes to the next. */
export function stepFrom(terminal: Terminal, from: Position, way: Way, isPastText: boolean = false): Position {
  const { row } = from;
  let column = from.column + way;
  if (column < 0) return row > terminal.firstRow ? { row: row - 1, column: rowLength(terminal, row - 1) } : from;
  if (way > 0 && column > (isPastText ? terminal.columns : rowLength(terminal, row)))
    return row < lastRow(terminal) ? { row: row + 1, column: 0 } : from;
  if (column < terminal.columns && terminal.rowAt(row).contentAt(column) & SPACER) column += way;
  if (column >= rowLength(terminal, row)) return { row, column };
  const character = Scanner.at(terminal, { row, column });
  const start = character.position;
  return way < 0 || start.column === column ? start : { row, column: character.lastCell.column + 1 };
}

/** Moves up or down. A cursor at the end of its row keeps the goal that it had before. */
export function goToRow(mode: Mode, wanted: number, top: number = mode.screen.viewTop): void {
  const { screen, cursor } = mode;
  const { terminal } = screen;
  const from = cursor.cell;
  const row = clamp(wanted, terminal.firstRow, lastRow(terminal));
  const [before, length] = [rowLength(terminal, from.row), rowLength(terminal, row)];
  if (!isFree(mode) && from.column !== before) mode.goal = { column: from.column, length: before };
  const { goal } = mode;
  let column = goal.column >= goal.length ? length : Math.min(goal.column, length);
  // While whole lines are selected, it stays at the selection's edge.
  if (mode.unit === "line" && mode.selection?.dragged) column = row < cursor.markAt("first")!.row ? 0 : length;
  cursor.place({ row, column: isFree(mode) ? from.column : column }, top);
}

/** Goes to a cell that may be far away. If it is out of view, it comes to rest a quarter of the way up the pane. */
export function jumpTo({ screen, cursor }: Mode, cell: Position): void {
  const { viewTop, terminal } = screen;
  const { rows, firstRow } = terminal;
  if (cell.row >= viewTop && cell.row < viewTop + rows) cursor.place(cell);
  else cursor.place(cell, cell.row < firstRow + rows ? firstRow : cell.row + (rows >> 2) - rows);
}

/** Where a search for a word ends that finds no more text. */
function endOfText(terminal: Terminal, from: Position): Position {
  const row = lastRow(terminal);
  return { row, column: Math.max(terminal.rowAt(row).textEnd(), row === from.row ? from.column : 0) };
}

export function* nextWord(terminal: Terminal, from: Position, separators: string): Work<Position> {
  const [at, kind] = [Scanner.at(terminal, from), kindsBy(separators)];
  const own = kind(at.code);
  if (own !== BLANK) yield* at.find(1, (code) => kind(code) !== own);
  return (yield* at.find(1, (code) => kind(code) !== BLANK)) ? at.position : endOfText(terminal, from);
}

/** vi stops on a word's last character, and Emacs after it. */
export function* nextWordEnd(terminal: Terminal, from: Position, separators: string, isVi: boolean): Work<Position> {
  const [at, kind] = [Scanner.at(terminal, from), kindsBy(separators)];
  if (isVi && kind(at.code) !== BLANK) at.step(1);
  if (!(yield* at.find(1, (code) => kind(code) !== BLANK)))
    return isVi ? stepFrom(terminal, endOfText(terminal, from), -1) : endOfText(terminal, from);
  const own = kind(at.code);
  yield* at.find(1, (code) => kind(code) !== own);
  return isVi ? stepFrom(terminal, at.position, -1) : at.position;
}

/** With `mayStay`, the word that the cursor is in counts even from its first character. */
export function* previousWord(
  terminal: Terminal,
  from: Position,
  separators: string,
  mayStay: boolean = false,
): Work<Position> {
  const [at, kind] = [Scanner.at(terminal, from), kindsBy(separators)];
  if (!mayStay || kind(at.code) === BLANK) at.step(-1);
  if (!(yield* at.find(-1, (code) => kind(code) !== BLANK))) return at.position;
  const own = kind(at.code);
  yield* at.extend(-1, (code) => kind(code) === own);
  return at.position;
}

/** The end of the word at a cell, or of the next. */
export function* wordEnd(terminal: Terminal, from: Position, separators: string, isVi: boolean): Work<Position> {
  const end = yield* nextWordEnd(terminal, from, separators, false);
  return isVi ? stepFrom(terminal, end, -1) : end;
}

export function* indentation(terminal: Terminal, from: Position): Work<Position> {
  const at = Scanner.at(terminal, startOfLine(terminal, from));
  const kind = kindsBy("");
  yield* at.find(1, (code) => kind(code) !== BLANK || endsLine(code));
  return endsLine(at.code) ? from : at.position;
}

export function* paragraphEdge(terminal: Terminal, from: Position, way: Way): Work<Position> {
  const limit = way > 0 ? lastRow(terminal) : terminal.firstRow;
  let { row } = from;
  for (const passesEmpty of [true, false]) {
    for (; row !== limit && (rowLength(terminal, row) === 0) === passesEmpty; row += way) if (row % 64 === 0) yield;
  }
  return { row, column: way > 0 ? rowLength(terminal, row) : 0 };
}

export function* character(terminal: Terminal, from: Position, search: CharacterSearch): Work<Position> {
  const at = Scanner.at(terminal, from);
  return (yield* toCharacter(at, search, 1, true)) ? at.position : from;
}

/** Emacs looks at the cursor and beside it, and else goes by a word. vi looks along the line. */
export function* matchingBracket(terminal: Terminal, from: Position, way: Way, isVi: boolean): Work<Position> {
  const at = Scanner.at(terminal, from);
  const opens = (code: number): boolean => BRACKETS.indexOf(code) % 2 === 0;
  const closes = (code: number): boolean => BRACKETS.indexOf(code) % 2 === 1;
  const starts = way > 0 ? opens : closes;
  if (isVi && way > 0 && !closes(at.code)) yield* at.find(1, (code) => endsLine(code) || opens(code));
  else if (!isVi && !starts(at.code) && !endsLine(at.peek(way) ?? 0)) at.step(way);
  const index = BRACKETS.indexOf(at.code);
  if (!starts(at.code) && !(isVi && way > 0 && index >= 0)) {
    if (isVi) return from;
    return yield* way > 0 ? nextWordEnd(terminal, from, "{[(", false) : previousWord(terminal, from, "}])");
  }
  return (yield* toUnpaired(at, index % 2 ? -1 : 1, BRACKETS[index ^ 1]!, at.code)) ? at.position : from;
}
