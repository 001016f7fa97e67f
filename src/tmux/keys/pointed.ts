// What is at a place in a pane: under the mouse, or under the cursor of copy mode.

import type { Point } from "../../layout/rect.ts";
import { BLANK } from "../../session/text/character-kinds.ts";
import { endsLine, Scanner } from "../../session/text/scanner.ts";
import type { Work } from "../../session/text/slices.ts";
import type { Position } from "../../vt/position.ts";
import { ATTRIBUTES, LINK_SHIFT, WORDS_PER_STYLE } from "../../vt/style.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { readLines, readRange } from "../../vt/text.ts";
import type { MouseState } from "../model.ts";

const SEPARATOR = 1;
export const WORD = 2;
/** A format waits for nothing, so it looks no farther than this each way. */
const MAX_WORD_REACH = 4096;

/** A cell of the window, counted from the corner of the mouse's pane. It may lie outside the pane. */
export function paneCell({ corner }: MouseState, { x, y }: Point): Point {
  return { x: x - corner.x, y: y - corner.y };
}

/** As tmux sorts characters: blanks, separators, and the rest. */
export function kindsBy(separators: string): (code: number) => number {
  const codes = new Set(Array.from(separators, (character) => character.codePointAt(0)!));
  return (code) => (code === 0x20 || code === 0x09 || endsLine(code) ? BLANK : codes.has(code) ? SEPARATOR : WORD);
}

function finish(work: Work<unknown>): void {
  while (!work.next().done);
}

/** From a blank or a separator, it is the word that starts right after it. */
export function wordAt(terminal: Terminal, cell: Position, separators: string): string {
  const kind = kindsBy(separators);
  const first = Scanner.at(terminal, cell);
  if (endsLine(first.code) || (kind(first.code) !== WORD && !(first.step(1) && kind(first.code) === WORD))) return "";
  const last = first.clone();
  for (const [at, way] of [[first, -1] as const, [last, 1] as const]) {
    let left = MAX_WORD_REACH;
    finish(at.extend(way, (code) => kind(code) === WORD && left-- > 0));
  }
  const { row, column } = last.lastCell;
  return readRange(terminal, first.position, { row, column: column + 1 });
}

export function lineAt(terminal: Terminal, { row }: Position): string {
  return readLines(terminal, row, row + 1, { tabs: true })[0] ?? "";
}

export function linkAt(terminal: Terminal, { row, column }: Position): string | undefined {
  if (column < 0 || column >= terminal.columns) return undefined;
  const style = terminal.rowAt(row).styleAt(column);
  const link = terminal.styleWords[style * WORDS_PER_STYLE + ATTRIBUTES]! >>> LINK_SHIFT;
  return link === 0 ? undefined : terminal.linkTarget(link);
}
