import { noteGarbage } from "../garbage.ts";
import { codePointWidth } from "../width.ts";
import { rightStop } from "./cursor.ts";
import { markWrapped, printAscii, printCharacter, printUtf8 } from "./print.ts";
import { scrollsIntoHistory, scrollUp } from "./scroll.ts";
import type { TerminalState } from "./state.ts";

const DELETE = 0x7f;

/** Prints the last character again. A few bytes can ask for hundreds of rows, so whole rows are copied, not printed. */
export function repeatLast(state: TerminalState, count: number): void {
  const { cursor, margins, lastPrinted: codePoint } = state;
  if (codePoint === 0) return;
  noteGarbage(count);
  const width = Math.max(1, Math.min(codePointWidth(codePoint), state.columns));
  const perRow = Math.max(1, Math.floor((margins.right - margins.left + 1) / width));
  // Without wrapping, all beyond a row's worth land on the same cell.
  let left = state.modes.autowrap ? count : Math.min(count, state.columns + 1);
  while (left > 0) {
    const room = cursor.pendingWrap ? 0 : Math.floor((rightStop(state) + 1 - cursor.column) / width);
    const wholeRows = room === 0 && state.modes.autowrap ? Math.floor((left - 1) / perRow) : 0;
    if (wholeRows > 1 && cursor.row === margins.bottom) {
      scrollInRows(state, codePoint, perRow, wholeRows);
      left -= wholeRows * perRow;
    } else if (wholeRows > 2 && cursor.row === state.rows - 1) {
      // Below the region nothing scrolls, and the last row is only written over.
      left -= (wholeRows - 2) * perRow;
    }
    const taken = Math.min(left, room || perRow);
    printTimes(state, codePoint, taken);
    left -= taken;
  }
}

function printTimes(state: TerminalState, codePoint: number, count: number): void {
  const character = String.fromCodePoint(codePoint);
  const run = Buffer.from(character.repeat(count));
  const printRun = codePoint < DELETE ? printAscii : printUtf8;
  for (let at = 0; at < run.length; ) {
    const end = printRun(state, run, at, run.length);
    if (end === at) printCharacter(state, codePoint);
    at = end > at ? end : at + run.length / count;
  }
}

/** Adds full rows at the bottom margin. The cursor is at the end of that row, before and after, and must wrap next. */
function scrollInRows(state: TerminalState, codePoint: number, perRow: number, count: number): void {
  const { cursor, history } = state;
  const { top, bottom, left, right } = state.margins;
  const shown = Math.min(count, bottom - top + 1);
  markWrapped(state);
  scrollUp(state, shown);
  Object.assign(cursor, { row: bottom - shown + 1, column: left, pendingWrap: false });
  printTimes(state, codePoint, perRow);
  markWrapped(state);
  const model = state.editRow(cursor.row);
  while (cursor.row < bottom) {
    state.editRow(++cursor.row).copyFrom(model, left, right + 1, left);
    markWrapped(state);
  }
  if (scrollsIntoHistory(state)) history.appendCopies(model, Math.min(count - shown, history.limit));
}
