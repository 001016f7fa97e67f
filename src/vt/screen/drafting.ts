import { CODE_POINT_MASK } from "../cell.ts";
import type { Draft } from "../history/draft.ts";
import {
  CODE_POINT,
  CODE_POINT_BYTES,
  HAS_WIDE,
  JOINED_POINT,
  MAX_STYLE_CHANGE_BYTES,
  packStyleChange,
  WIDE_POINT,
} from "../history/record.ts";
import { MAX_CODE_POINTS_PER_CELL } from "../limits.ts";
import { decodeWhole, LENGTH_SHIFT, MAX_CHARACTER_BYTES } from "../parser/utf8.ts";
import { codePointWidth, knownWidth } from "../width.ts";
import { rightStop } from "./cursor.ts";
import { advanceTo, arePrintable, asciiMayJoin, canPrintRun, wrap } from "./print.ts";
import type { TerminalState } from "./state.ts";

const SPACE = 0x20;
const DELETE = 0x7f;
/** Bytes are stored four at a time, and what follows overwrites the excess. */
const STORE_BYTES = 4;
/** The first byte of a packed code point, for each width that it may have, shifted to the top of a word. */
const LEADS = Int32Array.of(CODE_POINT | JOINED_POINT, CODE_POINT, CODE_POINT | WIDE_POINT).map((lead) => lead << 24);

/**
 * Prints some of the text at the start of `bytes[from, to)` into the draft of the cursor's row, and returns where it
 * stopped. It takes nothing unless the text only lengthens the row, and leaves every other case to print.ts.
 */
export function draftText(state: TerminalState, bytes: Uint8Array, from: number, to: number): number {
  const { cursor } = state;
  if (cursor.pendingWrap && bytes[from]! < DELETE && state.modes.autowrap && !asciiMayJoin(state)) wrap(state);
  const row = state.screen.grid.peek(cursor.row);
  if (row.draft === undefined) return from;
  row.changedAt = state.stamp;
  return lengthen(state, row.draft, bytes, from, to);
}

function lengthen(state: TerminalState, draft: Draft, bytes: Uint8Array, from: number, to: number): number {
  const { cursor } = state;
  if (!canPrintRun(state) || state.protection !== 0 || state.modes.graphemeClusters) return from;
  const end = rightStop(state) + 1;
  if (bytes[from]! > DELETE && !startsWithCharacter(bytes, from, to, end - cursor.column)) return from;
  if ((cursor.column !== draft.width || state.style !== draft.style) && !catchUp(state, draft)) return from;
  if (draft.endAt + STORE_BYTES > draft.limit) return from;

  let at = copyAscii(draft, bytes, from, Math.min(to, from + end - draft.width));
  if (at > from) state.lastPrinted = bytes[at - 1]!;
  if (at < to && bytes[at]! > DELETE) at = packText(state, draft, bytes, at, to, end, at > from);
  advanceTo(state, draft.width, end - 1);
  return at;
}

/** Whether a whole character that takes cells, and fits in `room` of them, is there. This also learns its width. */
function startsWithCharacter(bytes: Uint8Array, from: number, to: number, room: number): boolean {
  if (from + MAX_CHARACTER_BYTES > to) return false;
  const codePoint = decodeWhole(bytes, from) & CODE_POINT_MASK;
  return codePointWidth(codePoint) <= room && knownWidth(codePoint) > 0;
}

/** Takes a draft to the cursor's column and the pen's style, if it can and still has room for a character. */
function catchUp({ cursor, style, styles }: TerminalState, draft: Draft): boolean {
  const gap = cursor.column - draft.width;
  if (gap < 0 || (gap > 0 && draft.style !== 0)) return false;
  if (draft.endAt + gap + MAX_STYLE_CHANGE_BYTES + STORE_BYTES > draft.limit) return false;
  const { bytes, view } = draft.chunk;
  for (; draft.width < cursor.column; draft.width++) bytes[draft.endAt++] = 0;
  if (style === draft.style) return true;
  draft.endAt = packStyleChange(view, draft.endAt, styles.words, draft.style, style);
  draft.style = style;
  draft.styles.push(style);
  return true;
}

const copyAscii = (draft: Draft, bytes: Uint8Array, from: number, to: number): number => {
  const { view } = draft.chunk;
  const end = Math.min(to, from + draft.limit - draft.endAt);
  const distance = draft.endAt - from;
  let at = from;
  for (; at + 3 < end; at += 4) {
    const four = bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
    if (!arePrintable(four)) break;
    view.setInt32(at + distance, four, true);
  }
  for (; at < end && bytes[at]! >= SPACE && bytes[at]! < DELETE; at++) view.setUint8(at + distance, bytes[at]!);
  draft.endAt = at + distance;
  draft.width += at - from;
  return at;
};

/** Packs text of any kind into the columns before `end`. A mark must follow a character of the same run. */
function packText(
  state: TerminalState,
  draft: Draft,
  bytes: Uint8Array,
  from: number,
  to: number,
  end: number,
  followsText: boolean,
): number {
  const { view } = draft.chunk;
  const lastStart = to - MAX_CHARACTER_BYTES;
  const lastStore = draft.limit - STORE_BYTES;
  let { endAt, width: column } = draft;
  let last = state.lastPrinted;
  let codePoints = followsText ? 1 : MAX_CODE_POINTS_PER_CELL;
  let widths = 0;
  let at = from;
  while (at < to && endAt <= lastStore) {
    const byte = bytes[at]!;
    if (byte < DELETE) {
      if (byte < SPACE || column === end) break;
      view.setUint8(endAt++, byte);
      at++;
      column++;
      last = byte;
      codePoints = 1;
      continue;
    }
    if (at > lastStart) break;
    const decoded = decodeWhole(bytes, at);
    const codePoint = decoded & CODE_POINT_MASK;
    const width = knownWidth(codePoint);
    if (width > 0) {
      if (column + width > end) break;
      last = codePoint;
      codePoints = 1;
    } else if (width < 0 || decoded === 0 || ++codePoints > MAX_CODE_POINTS_PER_CELL) break;
    view.setInt32(endAt, LEADS[width]! | (codePoint << 8));
    endAt += CODE_POINT_BYTES;
    at += decoded >> LENGTH_SHIFT;
    column += width;
    widths |= width;
  }
  if (widths > 1) draft.flags = HAS_WIDE;
  draft.endAt = endAt;
  draft.width = column;
  state.lastPrinted = last;
  return at;
}
