// Reads a shell's prompt, and the command line after it, off a pane's screen.

import type { Terminal } from "../../../vt/terminal.ts";

const MAX_LINE_ROWS = 500;
const PADDING = " ".repeat(8);
/** With this many blanks before it, text at the right edge is a right prompt, even one that was not seen before. */
const RIGHT_PROMPT = /(?<=\S) {8,}\S/g;

/** What stands around the cursor while a shell waits for the first key of a line. */
export interface Prompt {
  left: string;
  right: string;
  /** Absolute. */
  row: number;
}

/** A line of the screen, with the rows that it wraps onto. */
export interface ScreenLine {
  text: string;
  row: number;
  /** Set if it is not clear where it ends, as when a right prompt cannot be told from the command. */
  isDoubtful: boolean;
}

function textOf(terminal: Terminal, index: number, from: number, to: number): string {
  const row = terminal.rowAt(index);
  let text = "";
  for (let column = from; column < to; column++) text += row.textOf(row.contentAt(column));
  return text;
}

/** Zsh and fish get to a fresh row for their prompt by filling the last one with blanks until it wraps. */
function isPadded(text: string): boolean {
  return text.endsWith(PADDING);
}

export function cursorRow(terminal: Terminal): number {
  return terminal.screenTop + terminal.cursor.row;
}

export function rowText(terminal: Terminal, row: number): string {
  return textOf(terminal, row, 0, terminal.columns);
}

export function isOnFreshRow(terminal: Terminal): boolean {
  return terminal.cursor.column === 0 && rowText(terminal, cursorRow(terminal)).trim() === "";
}

export function promptAtCursor(terminal: Terminal): Prompt {
  const { column } = terminal.cursor;
  const last = cursorRow(terminal);
  let [row, left] = [last, textOf(terminal, last, 0, column)];
  while (row > Math.max(terminal.firstRow, last - MAX_LINE_ROWS) && terminal.rowAt(row - 1).wrapped) {
    const above = textOf(terminal, row - 1, 0, terminal.rowAt(row - 1).textEnd());
    if (isPadded(above)) break;
    row--;
    left = above + left;
  }
  return { left, row, right: textOf(terminal, last, column, terminal.columns).trim() };
}

/** A clock in a prompt has moved on by the time that the line is entered. */
export function startsLike(text: string, prompt: string): boolean {
  const blurred = (part: string): string => part.replace(/\d/g, "0");
  return blurred(text.slice(0, prompt.length)) === blurred(prompt);
}

function withoutRightPrompt(text: string, right: string): string | undefined {
  const start = text.length - right.length;
  if (right && start > 0 && startsLike(text.slice(start - 1), ` ${right}`)) return text.slice(0, start).trimEnd();
  const [gap, ...others] = text.matchAll(RIGHT_PROMPT);
  return gap && others.length === 0 ? text.slice(0, gap.index) : undefined;
}

/**
 * The lines from the absolute row `from` to the last text above the cursor. A full row goes on in the next, whether or
 * not the emulator wrapped it: fish breaks its rows itself. `right` is undefined for a shell that has no right prompt.
 */
export function linesAboveCursor(
  terminal: Terminal,
  from: number,
  left: string | undefined,
  right: string | undefined,
): ScreenLine[] {
  const lines: ScreenLine[] = [];
  const end = cursorRow(terminal);
  let goesOn = false;
  for (let index = Math.max(from, terminal.firstRow, end - MAX_LINE_ROWS); index < end; index++) {
    const row = terminal.rowAt(index);
    const [width, { wrapped }] = [row.textEnd(), row];
    const text = textOf(terminal, index, 0, width);
    const isAtEdge = right !== undefined && !wrapped && width >= terminal.columns - 1;
    const cut = isAtEdge ? withoutRightPrompt(text.trimEnd(), right) : undefined;
    // After a resize, a full row of the line's old picture may be left above the new one.
    const hasPrompt = left !== undefined && startsLike(text, left);
    if (!goesOn || hasPrompt) lines.push({ text: "", row: index, isDoubtful: false });
    const line = lines.at(-1)!;
    line.text += cut ?? text;
    line.isDoubtful ||= wrapped
      ? isPadded(text)
      : isAtEdge && cut === undefined && /\S {2,}\S/.test(text.slice(hasPrompt ? left.length : 0));
    goesOn = wrapped ? !isPadded(text) : cut === undefined && width === terminal.columns && !text.endsWith("  ");
  }
  while (lines.at(-1)?.text.trim() === "") lines.pop();
  return lines;
}
