import type { Terminal } from "../../vt/terminal.ts";
import { type ReadOptions, readLines } from "../../vt/text.ts";
import type { TextSource } from "../../vt/text-source.ts";

export interface WrittenLine {
  text: string;
  /** The session's mark when any of it was last written. */
  changedAt: number;
}

/** Less than any mark. */
export const EVER = -1;

export function endRowOf(terminal: TextSource): number {
  return terminal.screenTop + terminal.rows;
}

/** Where the line that starts on a row ends, but no further on than `limit`, and when it was last written. */
export function measureLine(terminal: Terminal, row: number, limit: number): { end: number; changedAt: number } {
  let end = row;
  let changedAt = 0;
  for (let wrapped = true; wrapped && end < limit; end++) {
    const next = terminal.rowAt(end);
    changedAt = Math.max(changedAt, next.changedAt);
    wrapped = next.wrapped;
  }
  return { end, changedAt };
}

/** The lines from a row on that were written after a mark, less the blank ones at the bottom. */
export function linesFrom(terminal: Terminal, from: number, since: number, options: ReadOptions): WrittenLine[] {
  const lines: WrittenLine[] = [];
  const bottom = endRowOf(terminal);
  for (let row = Math.max(from, terminal.firstRow); row < bottom; ) {
    const { end, changedAt } = measureLine(terminal, row, options.join ? bottom : row + 1);
    if (changedAt > since) lines.push({ text: readLines(terminal, row, end, options)[0]!, changedAt });
    row = end;
  }
  while (lines.at(-1)?.text === "") lines.pop();
  return lines;
}

/** The line that the cursor is on, up to the cursor, with at most one row that has wrapped onto its own. */
export function textBeforeCursor(terminal: Terminal): string {
  const textOf = (index: number, end: number): string => {
    const row = terminal.rowAt(index);
    return Array.from({ length: end }, (_, column) => row.textOf(row.contentAt(column))).join("");
  };
  const row = terminal.screenTop + terminal.cursor.row;
  const above = row > terminal.firstRow && terminal.rowAt(row - 1).wrapped ? textOf(row - 1, terminal.columns) : "";
  return above + textOf(row, terminal.cursor.column);
}
