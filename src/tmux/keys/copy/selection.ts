// The selection of copy mode. Its ends are marks of the cursor, so they follow their text when the pane is resized.

import type { Work } from "../../../session/text/slices.ts";
import type { Position } from "../../../vt/position.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { comparePositions, readPieces, rowsPerStep } from "../../../vt/text.ts";
import type { Mode } from "./mode.ts";
import { endOfLine, previousWord, rowLength, startOfLine, wordEnd } from "./motions.ts";

/** What the options say about moving and selecting. */
export interface Habits {
  isVi: boolean;
  separators: string;
}

export function endsOf({ cursor, selection }: Mode): { start: Position; end: Position } | undefined {
  return selection && { start: cursor.markAt("start")!, end: cursor.markAt("end")! };
}

/** Selects between two cells. A selection by words or lines never shrinks below these. */
export function select(mode: Mode, start: Position, end: Position): void {
  for (const name of ["start", "first"]) mode.cursor.setMark(name, start);
  for (const name of ["end", "last"]) mode.cursor.setMark(name, end);
  mode.selection = { dragged: "end" };
}

export function clearSelection(mode: Mode): void {
  const { screen, cursor } = mode;
  const { row, column } = cursor.cell;
  mode.selection = undefined;
  mode.unit = "character";
  screen.deselect();
  cursor.place({ row, column: Math.min(column, rowLength(screen.terminal, row)) });
}

/** Brings the selection's moving end to the cursor. */
export function* followCursor(mode: Mode, { isVi, separators }: Habits): Work<void> {
  const { cursor, selection, unit } = mode;
  const { terminal } = mode.screen;
  const { cell } = cursor;
  if (!selection?.dragged) return;
  if (unit === "character") return cursor.setMark(selection.dragged, cell);
  const [first, last] = [cursor.markAt("first")!, cursor.markAt("last")!];
  const isBefore = comparePositions(cell, first) < 0;
  let edge: Position;
  if (unit === "line") edge = (isBefore ? startOfLine : endOfLine)(terminal, cell);
  else if (isBefore) edge = yield* previousWord(terminal, cell, separators, true);
  else edge = comparePositions(cell, last) <= 0 ? last : yield* wordEnd(terminal, cell, separators, isVi);
  cursor.setMark("start", isBefore ? edge : first);
  cursor.setMark("end", isBefore ? last : edge);
  selection.dragged = isBefore ? "start" : "end";
}

/** The first cell and the place after the last. Emacs leaves out the cell at the later end. */
function extentOf(mode: Mode, isVi: boolean): [Position, Position] | undefined {
  const ends = endsOf(mode);
  if (!ends) return undefined;
  const [first, last] = [ends.start, ends.end].sort(comparePositions) as [Position, Position];
  let [from, to] = [first.column, last.column + Number(isVi)];
  if (mode.isRectangle) {
    const [moving, fixed] = mode.selection!.dragged === "start" ? [ends.start, ends.end] : [ends.end, ends.start];
    const isOnRight = moving.column > fixed.column;
    [from, to] = isOnRight ? [fixed.column, moving.column + Number(isVi)] : [moving.column, fixed.column + 1];
  }
  return [
    { row: first.row, column: from },
    { row: last.row, column: to },
  ];
}

/** Hands the selection to the screen, which draws it. */
export function showSelection(mode: Mode, isVi: boolean): void {
  const extent = extentOf(mode, isVi);
  if (!extent || comparePositions(...extent) === 0) {
    mode.screen.deselect();
    return;
  }
  const [first, { row, column }] = extent;
  const { columns } = mode.screen.terminal;
  const last = column > 0 ? { row, column: column - 1 } : { row: row - 1, column: columns - 1 };
  mode.screen.select(mode.isRectangle ? "block" : "characters", first, last);
}

function between(terminal: Terminal, from: Position, to: Position): Iterable<string> {
  const keepsEnd = to.column < rowLength(terminal, to.row);
  return readPieces(terminal, from, to, { join: true, tabs: true, keepsEnd });
}

/** In vi, a selection that goes past the text of its last row has that row's newline. */
export function* selectedPieces(mode: Mode, isVi: boolean): Generator<string> {
  const { terminal } = mode.screen;
  const extent = extentOf(mode, isVi);
  if (!extent) return;
  const [first, last] = extent;
  const length = rowLength(terminal, last.row);
  let piece = "";
  if (!mode.isRectangle) yield* between(terminal, first, last);
  for (let { row } = first; mode.isRectangle && row <= last.row; row++) {
    piece += [...between(terminal, { row, column: first.column }, { row, column: last.column })].join("");
    if (row < last.row) piece += "\n";
    if (row < last.row && (row - first.row + 1) % rowsPerStep(terminal) > 0) continue;
    yield piece;
    piece = "";
  }
  if (isVi && last.column > length && !terminal.rowAt(last.row).wrapped) yield "\n";
}
