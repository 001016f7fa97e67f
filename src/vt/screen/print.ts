import { CLUSTER, CODE_POINT_MASK, PROTECTED, SPACER, SQUEEZED, WIDE, WORDS_PER_CELL } from "../cell.ts";
import { printsAscii, translate } from "../charsets.ts";
import { continuesCluster, widthAfterJoining } from "../graphemes.ts";
import { decodeWhole, LENGTH_SHIFT, MAX_CHARACTER_BYTES } from "../parser/utf8.ts";
import type { Row } from "../row.ts";
import { type StyleId, WORDS_PER_STYLE } from "../style.ts";
import { codePointWidth, isEmojiPart, JOINER, knownWidth } from "../width.ts";
import { rightStop } from "./cursor.ts";
import { index } from "./scroll.ts";
import type { TerminalState } from "./state.ts";

const SPACE = 0x20;
const DELETE = 0x7f;
/** A cluster that has not been seen before goes through the segmenter. */
const WORK_PER_CLUSTER = 256;

/**
 * `printCharacter` defines what printing means. `printAscii` and `printUtf8` do the same for a run of
 * characters within one row, tidying up only at its two ends, and leave every other case to it.
 */
export function printCharacter(state: TerminalState, untranslated: number): void {
  const codePoint = translate(state.charsets, untranslated);
  const width = codePointWidth(codePoint);
  if (state.modes.graphemeClusters && growCluster(state, codePoint)) return;
  if (width === 0) {
    joinToPrevious(state, codePoint);
    return;
  }
  makeRoom(state, width);
  place(state, codePoint | state.protection, width, state.style);
  state.lastPrinted = untranslated;
}

/** Wraps if a character does not fit on the cursor's row. */
const makeRoom = (state: TerminalState, width: number): void => {
  const { cursor } = state;
  const fits = cursor.column + Math.min(width, state.columns) - 1 <= rightStop(state);
  if (state.modes.autowrap && (cursor.pendingWrap || !fits)) wrap(state);
};

/** Puts a character at the cursor, or as near as it fits, and moves past it. */
const place = (state: TerminalState, content: number, width: number, style: StyleId): void => {
  const { cursor, modes } = state;
  const cells = Math.min(width, state.columns);
  const stop = rightStop(state);
  cursor.column = Math.min(cursor.column, Math.max(0, stop - cells + 1));

  const row = state.editRow(cursor.row);
  if (modes.insert) {
    row.shift(cursor.column, stop + 1, cells, 0);
    state.work.spend(stop - cursor.column);
  }
  row.put(cursor.column, content, width, style);
  advanceTo(state, cursor.column + cells, stop);
};

/** Adds a code point to the character before the cursor if the two are one grapheme cluster. Returns whether it did. */
function growCluster(state: TerminalState, codePoint: number): boolean {
  const { cursor } = state;
  const row = state.screen.grid.row(cursor.row);
  const last = cursor.pendingWrap ? cursor.column : cursor.column - 1;
  if (last < 0 || row.contentAt(last) & WIDE || (codePoint < DELETE && !asciiMayJoin(state))) return false;
  const column = row.contentAt(last) & SPACER ? last - 1 : last;
  const content = row.contentAt(column);
  const cell = content & CLUSTER ? row.textOf(content) : content & CODE_POINT_MASK;
  state.work.spend(WORK_PER_CLUSTER);
  if (cell === 0 || !continuesCluster(cell, codePoint)) return false;

  const width = content & (WIDE | SQUEEZED) ? 2 : 1;
  const grownWidth = widthAfterJoining(cell, width, codePoint);
  if (grownWidth !== width) reprint(state, column, grownWidth);
  joinToPrevious(state, codePoint);
  return true;
}

/** Does for emoji alone what mode 2027 does for all text, if the pane's rules say so. Returns whether it did. */
export function growEmoji(state: TerminalState, codePoint: number): boolean {
  if (!isEmojiPart(codePoint) && state.lastPrinted !== JOINER) return false;
  if (!state.callbacks.rules?.()?.joinsEmoji || !growCluster(state, codePoint)) return false;
  state.lastPrinted = codePoint === JOINER ? JOINER : 0;
  return true;
}

/** ASCII joins only a prefixed sign. It must have just been printed, so that runs of ASCII need not look back. */
export const asciiMayJoin = (state: TerminalState): boolean => {
  return state.modes.graphemeClusters && state.lastPrinted > DELETE;
};

/** Takes back the character before the cursor and prints it at another width, which may wrap it. */
function reprint(state: TerminalState, column: number, width: number): void {
  const { cursor } = state;
  const row = state.editRow(cursor.row);
  const content = row.contentAt(column);
  const [first, ...rest] = Array.from(row.textOf(content), (character) => character.codePointAt(0)!);
  // Scrolling may sweep the style table while no cell has this style, so its id is looked up again after that.
  const at = row.styleAt(column) * WORDS_PER_STYLE;
  const words = state.styles.words.slice(at, at + WORDS_PER_STYLE);
  const cells = content & WIDE ? 2 : 1;
  cursor.column = column;
  cursor.pendingWrap = false;
  if (state.modes.insert) row.shift(column, rightStop(state) + 1, -cells, 0);
  else row.fill(column, column + cells, 0, state.eraseStyle());
  makeRoom(state, width);
  place(state, first! | (content & PROTECTED), width, state.styles.intern(words[0]!, words[1]!, words[2]!, words[3]!));
  for (const codePoint of rest) joinToPrevious(state, codePoint);
}

function joinToPrevious(state: TerminalState, codePoint: number): void {
  const { cursor } = state;
  const column = cursor.pendingWrap ? cursor.column : cursor.column - 1;
  if (column >= 0) state.editRow(cursor.row).join(column, codePoint);
}

/** Notes that the cursor's row goes on in the next, unless margins keep the two apart. */
export function markWrapped(state: TerminalState): void {
  const { cursor, margins } = state;
  const hasRowBelow = cursor.row < state.rows - 1 || cursor.row === margins.bottom;
  if (hasRowBelow && cursor.column === state.columns - 1 && margins.left === 0) {
    const { grid } = state.screen;
    const row = grid.peek(cursor.row).draft?.width === state.columns ? grid.peek(cursor.row) : grid.row(cursor.row);
    row.changedAt = state.stamp;
    row.wrapped = true;
    row.wrappedEarly = !cursor.pendingWrap;
  }
}

export function wrap(state: TerminalState): void {
  markWrapped(state);
  state.cursor.column = state.margins.left;
  index(state);
}

// Helpers of the per-cell loops, here and elsewhere, are constants. A function declaration could be reassigned, so
// the JIT checks it at every call, which costs these loops a tenth to a quarter of their time.
export const advanceTo = ({ cursor }: TerminalState, column: number, stop: number): void => {
  cursor.pendingWrap = column > stop;
  cursor.column = Math.min(column, stop);
};

export const canPrintRun = (state: TerminalState): boolean => {
  return !state.cursor.pendingWrap && !state.modes.insert && printsAscii(state.charsets);
};

/** Tidies up after a run of cells that ends before `column`. */
const endRun = (state: TerminalState, row: Row, column: number, stop: number): void => {
  if (column >= row.used) row.used = column;
  else if (row.contentAt(column) & SPACER) row.cells[column * WORDS_PER_CELL] = 0;
  advanceTo(state, column, stop);
};

/** Whether four bytes are all from space to tilde. Any other gets its top bit set by one of the two sums. */
export const arePrintable = (fourBytes: number): boolean => {
  return (((fourBytes - 0x20202020) | (fourBytes + 0x01010101)) & 0x80808080) === 0;
};

/** Prints some of the printable ASCII at the start of `bytes[from, to)`, and returns where it stopped. */
export function printAscii(state: TerminalState, bytes: Uint8Array, from: number, to: number): number {
  if (!canPrintRun(state) || asciiMayJoin(state)) {
    printCharacter(state, bytes[from]!);
    return from + 1;
  }
  const { cursor, style, protection } = state;
  const row = state.editRow(cursor.row);
  const cells = row.cells;
  const stop = rightStop(state);
  const end = Math.min(to, from + stop + 1 - cursor.column);
  row.splitAt(cursor.column);
  let word = cursor.column * WORDS_PER_CELL;
  let at = from;
  // Four at a time, which shares the loop's tests and the bounds checks between them.
  for (; at + 3 < end; at += 4) {
    const first = bytes[at]!;
    const second = bytes[at + 1]!;
    const third = bytes[at + 2]!;
    const fourth = bytes[at + 3]!;
    if (!arePrintable(first | (second << 8) | (third << 16) | (fourth << 24))) break;
    cells[word] = first | protection;
    cells[word + 1] = style;
    cells[word + 2] = second | protection;
    cells[word + 3] = style;
    cells[word + 4] = third | protection;
    cells[word + 5] = style;
    cells[word + 6] = fourth | protection;
    cells[word + 7] = style;
    word += 4 * WORDS_PER_CELL;
  }
  for (; at < end; at++) {
    const byte = bytes[at]!;
    if (byte < SPACE || byte >= DELETE) break;
    cells[word] = byte | protection;
    cells[word + 1] = style;
    word += WORDS_PER_CELL;
  }
  state.lastPrinted = bytes[at - 1]!;
  endRun(state, row, cursor.column + at - from, stop);
  return at;
}

/** Where a run of characters of no width ends. A cell that is full drops them, and a flood of them must be cheap. */
function skipMarks(bytes: Uint8Array, from: number, lastStart: number): number {
  let at = from;
  while (at <= lastStart && bytes[at]! > DELETE) {
    const decoded = decodeWhole(bytes, at);
    if (decoded === 0 || knownWidth(decoded & CODE_POINT_MASK) !== 0) break;
    at += decoded >> LENGTH_SHIFT;
  }
  return at;
}

/** Prints some of the text at the start of `bytes[from, to)`, perhaps none, and returns where it stopped. */
export function printUtf8(state: TerminalState, bytes: Uint8Array, from: number, to: number): number {
  const { cursor, style, protection } = state;
  const stop = rightStop(state);
  const lastStart = to - MAX_CHARACTER_BYTES;
  if (from > lastStart || cursor.column >= stop || !canPrintRun(state) || state.modes.graphemeClusters) return from;

  const row = state.editRow(cursor.row);
  const cells = row.cells;
  const first = cursor.column;
  if (row.contentAt(first) & SPACER) return from;
  const afterMarks = first > 0 && row.isClusterFull(first - 1) ? skipMarks(bytes, from, lastStart) : from;
  if (afterMarks > from) return afterMarks;
  let column = first;
  let last = 0;
  let at = from;
  // Decoding and printing share a loop, because the kind of each character is a branch that is hard to predict.
  while (at <= lastStart && column < stop) {
    const word = column * WORDS_PER_CELL;
    let codePoint = bytes[at]!;
    let width = 1;
    if (codePoint < DELETE) {
      if (codePoint < SPACE) break;
      at++;
    } else {
      const decoded = decodeWhole(bytes, at);
      codePoint = decoded & CODE_POINT_MASK;
      width = knownWidth(codePoint);
      if (width <= 0 && (width < 0 || decoded === 0 || column === first || !row.joinFirst(column - 1, codePoint)))
        break;
      at += decoded >> LENGTH_SHIFT;
      if (width === 0) continue;
      if (width === 2) {
        cells[word + 2] = SPACER | protection;
        cells[word + 3] = style;
      }
    }
    cells[word] = codePoint | protection | ((width >> 1) * WIDE);
    cells[word + 1] = style;
    column += width;
    last = codePoint;
  }
  if (at === from) return from;
  state.lastPrinted = last;
  endRun(state, row, column, stop);
  return at;
}
