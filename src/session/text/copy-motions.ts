import { SPACER, WIDE } from "../../vt/cell.ts";
import type { Position } from "../../vt/position.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { firstRowOfLine, lastRowOfLine, rowsPerStep } from "../../vt/text.ts";
import { walkRows } from "./history-reader.ts";
import { endRowOf } from "./lines.ts";
import type { Work } from "./slices.ts";

type Way = 1 | -1;

/** Telling the kind of each character takes about this many times as long as reading it. */
const CHARACTER_COST = 8;

/** As in vi, a word is a run of letters and digits, or a run of other signs. */
type Kind = "blank" | "word" | "sign";

interface Character extends Position {
  kind: Kind;
  /** It is the newline, which lies after the last character of its line. */
  endsLine?: boolean;
}

function kindOf(text: string): Kind {
  if (/^\s$/.test(text)) return "blank";
  return /^[\p{L}\p{M}\p{N}_]/u.test(text) ? "word" : "sign";
}

function charactersOf(terminal: Terminal, index: number): Character[] {
  const row = terminal.rowAt(index);
  const end = row.textEnd();
  const characters: Character[] = [];
  for (let column = 0; column < end; column++) {
    const content = row.contentAt(column);
    if (!(content & SPACER)) characters.push({ row: index, column, kind: kindOf(row.textOf(content)) });
  }
  if (!row.wrapped) characters.push({ row: index, column: end, kind: "blank", endsLine: true });
  return characters;
}

/** Shows `visit` the characters from the one at a position to one end of the text, until it returns true. */
function walk(terminal: Terminal, from: Position, way: Way, visit: (character: Character) => boolean): Work<void> {
  const last = way > 0 ? Math.max(lastUsedRow(terminal), from.row) : terminal.firstRow;
  const isAhead = ({ row, column }: Character): boolean => row !== from.row || (column - from.column) * way >= 0;
  return walkRows(
    terminal,
    { from: from.row, last, way },
    (row) => charactersOf(terminal, row),
    (characters) => (way > 0 ? characters : characters.reverse()).some((each) => isAhead(each) && visit(each)),
    Math.ceil(rowsPerStep(terminal) / CHARACTER_COST),
  );
}

/** The last row that has text or the program's cursor. */
export function lastUsedRow(terminal: Terminal): number {
  let row = endRowOf(terminal) - 1;
  while (row > terminal.screenTop + terminal.cursor.row && terminal.rowAt(row).textEnd() === 0) row--;
  return row;
}

/** The start of the character nearest to a column. `pastText` allows the empty cells after a row's text too. */
export function snap(terminal: Terminal, { row, column }: Position, pastText: boolean = false): Position {
  const cells = terminal.rowAt(row);
  const nearest = Math.max(0, Math.min(column, (pastText ? terminal.columns : cells.textEnd()) - 1));
  return { row, column: cells.contentAt(nearest) & SPACER ? nearest - 1 : nearest };
}

/** Moves within a line, over its soft wraps. */
export function* byCharacters(terminal: Terminal, from: Position, way: Way, count: number): Work<Position> {
  let reached = from;
  let left = count;
  yield* walk(terminal, from, way, (character) => {
    if (character.endsLine && (way > 0 || character.row < from.row)) return true;
    if (character.row === from.row && character.column === from.column) return false;
    reached = character;
    return --left === 0;
  });
  return reached;
}

/** Moves within a row, whether or not it has text there. */
export function byCells(terminal: Terminal, from: Position, way: Way, count: number): Position {
  const row = terminal.rowAt(from.row);
  let { column } = from;
  for (let left = count; left > 0 && column >= -1 && column < terminal.columns; left--) {
    const isWide = way > 0 ? row.contentAt(column) & WIDE : row.contentAt(column - 1) & SPACER;
    column += isWide ? 2 * way : way;
  }
  return snap(terminal, { row: from.row, column }, true);
}

/** Goes to the edge of a word that is met first, or last. If the words run out, it stops at the last edge. */
export function* byWords(
  terminal: Terminal,
  from: Position,
  way: Way,
  edge: "near" | "far",
  count: number,
): Work<Position> {
  let reached = from;
  let left = count;
  let previous: Character | undefined;
  const arrive = (character: Character): void => {
    if (character.kind === "blank" || (character.row === from.row && character.column === from.column)) return;
    reached = character;
    left--;
  };
  yield* walk(terminal, from, way, (character) => {
    if (previous && previous.kind !== character.kind) arrive(edge === "near" ? character : previous);
    previous = character;
    return left === 0;
  });
  if (left > 0 && previous && edge === "far") arrive(previous);
  return reached;
}

export function lineStart(terminal: Terminal, row: number): Position {
  return { row: firstRowOfLine(terminal, row), column: 0 };
}

export function* firstNonBlank(terminal: Terminal, row: number): Work<Position> {
  let found = lineStart(terminal, row);
  yield* walk(terminal, found, 1, (character) => {
    if (character.kind !== "blank") found = character;
    return character.kind !== "blank" || character.endsLine === true;
  });
  return found;
}

/** The last character of a line that is no blank. */
export function lineEnd(terminal: Terminal, row: number): Position {
  const last = lastRowOfLine(terminal, row);
  return charactersOf(terminal, last).findLast(({ kind }) => kind !== "blank") ?? { row: last, column: 0 };
}
