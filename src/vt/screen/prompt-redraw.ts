/**
 * After a resize, a shell moves up to the start of its prompt and draws it again. It counts the rows as they were
 * before the reflow, so it would stop short and leave a copy, or go too far and erase output. At a prompt that is
 * marked (OSC 133), its moves are therefore taken to mean the old rows. Nothing is erased on its behalf.
 */
import { clamp } from "../limits.ts";
import type { Parser } from "../parser/parser.ts";
import { ZONE_MASK } from "../style.ts";
import { isPromptOrInput } from "../zones.ts";
import type { StaleRows, TerminalState } from "./state.ts";

/** A program that has sent this much without printing anything is not drawing a prompt. */
const MAX_BYTES_BEFORE_PROMPT = 4096;
const CARRIAGE_RETURN = 0x0d;
const CURSOR_UP = 0x41;
/** The last bytes of LF, CUU, CUD and RI. */
const RELATIVE_MOVES = [..."\nABM"].map((character) => character.charCodeAt(0));

/** The rows to follow through a reflow that is about to happen. The first of several resizes decides. */
export function staleRowsOf(state: TerminalState): StaleRows | undefined {
  if (state.onAlternate || !isPromptOrInput(state.pen.underlineColor & ZONE_MASK)) return undefined;
  if (state.staleRows) return state.staleRows;
  const starts = Array.from({ length: state.rows }, (_, index) => ({ row: state.history.endRow + index, column: 0 }));
  state.lastPrinted = 0;
  return { starts, index: state.cursor.row, bytesLeft: MAX_BYTES_BEFORE_PROMPT };
}

/** Parses the byte at `at`, and puts the cursor where the shell meant it to go. Returns what `parse` does. */
export function parseRedraw(
  state: TerminalState,
  stale: StaleRows,
  parser: Parser,
  bytes: Uint8Array,
  at: number,
): number {
  const { cursor, history } = state;
  const byte = bytes[at]!;
  const rowBefore = history.endRow + cursor.row;
  const end = parser.parse(bytes, at, at + 1);
  const distance = history.endRow + cursor.row - rowBefore;
  // The top of the screen may have cut a move short.
  const meant = distance < 0 && byte === CURSOR_UP ? -parser.parameters.or(0, 1) : distance;
  stale.index = Math.max(0, stale.index + meant);
  const start = stale.starts[stale.index];
  const hasJumped = distance !== 0 && !RELATIVE_MOVES.includes(byte);
  if (!start || hasJumped || state.lastPrinted !== 0 || state.onAlternate || --stale.bytesLeft === 0) {
    state.staleRows = undefined;
  } else if (distance !== 0 || byte === CARRIAGE_RETURN) {
    cursor.row = clamp(start.row - history.endRow, 0, state.rows - 1);
  }
  return end;
}
