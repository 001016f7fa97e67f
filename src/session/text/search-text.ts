import { CLUSTER, WIDE } from "../../vt/cell.ts";
import type { Position } from "../../vt/position.ts";
import type { Row } from "../../vt/row.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { textBetween } from "../../vt/text.ts";
import { endRowOf } from "./lines.ts";

/** A longer line is searched in pieces, so that output with no newlines costs no more than any other. */
const MAX_LINE_CELLS = 32_768;
const FIRST_ASTRAL = 0x10000;

/** A line as a search sees it: the text of the rows `[row, endRow)`. */
export interface Line {
  row: number;
  endRow: number;
  text: string;
}

/** A part of a line's text, as offsets. */
export type Span = readonly [start: number, end: number];

/** From the first cell of a match to the place after its last. */
export interface CellRange {
  start: Position;
  end: Position;
}

/** Accents are composed with their letters, so that both spellings of "é" are the same text. */
function cellText(row: Row, content: number): string {
  return content & CLUSTER ? row.textOf(content).normalize() : row.textOf(content);
}

/** Gives typed text the form that the text of cells has. */
export function composed(text: string): string {
  return text.replace(/.[\p{Mn}\u1160-\u11ff]+/gu, (cluster) => cluster.normalize());
}

/** Makes one string for a row, not one for each cell, since the whole history passes through here. */
function rowText(row: Row): string {
  const end = row.textEnd();
  let text = "";
  let from = 0;
  for (let column = 0; column < end && row.clustersEnd > 0; column++) {
    const content = row.contentAt(column);
    if (!(content & CLUSTER)) continue;
    text += textBetween(row, from, column, false) + cellText(row, content);
    from = column + 1;
  }
  return text + textBetween(row, from, end, false);
}

export function mostRowsOfLine(terminal: Terminal): number {
  return Math.ceil(MAX_LINE_CELLS / terminal.columns);
}

export function readLine(terminal: Terminal, first: number, toRow: number = endRowOf(terminal)): Line {
  const limit = Math.min(first + mostRowsOfLine(terminal), toRow);
  let text = "";
  let endRow = first;
  for (let goesOn = true; goesOn && endRow < limit; endRow++) {
    const row = terminal.rowAt(endRow);
    text += rowText(row);
    goesOn = row.wrapped;
  }
  return { row: first, endRow, text };
}

/** The cells that spans of a line lie on. The spans are in order, and one that covers part of a cell gets all of it. */
export function locate(terminal: Terminal, line: Line, spans: readonly Span[]): CellRange[] {
  const ranges: CellRange[] = [];
  let offset = 0;
  let start: Position | undefined;
  for (let index = line.row; index < line.endRow && ranges.length < spans.length; index++) {
    const row = terminal.rowAt(index);
    for (let column = 0, end = row.textEnd(); column < end; column++) {
      const content = row.contentAt(column);
      offset += content < FIRST_ASTRAL ? 1 : cellText(row, content).length;
      for (let span = spans[ranges.length]; span && span[0] < offset; span = spans[ranges.length]) {
        start ??= { row: index, column };
        if (span[1] > offset) break;
        ranges.push({ start, end: { row: index, column: column + (content & WIDE ? 2 : 1) } });
        start = undefined;
      }
    }
  }
  return ranges;
}
