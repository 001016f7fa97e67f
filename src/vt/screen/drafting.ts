// The fast path for floods: prints straight into a row's packed draft (history/draft.ts), and never makes cells.

import { CODE_POINT_MASK, TAB_END, TAB_START, TAB_WHOLE } from "../cell.ts";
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
const TAB_BYTES = 8;
/** The first byte of a packed code point, for each width that it may have, shifted to the top of a word. */
const LEADS = Int32Array.of(CODE_POINT | JOINED_POINT, CODE_POINT, CODE_POINT | WIDE_POINT).map((lead) => lead << 24);

/** The cursor's row, marked as changed, if it is a draft that what is printed now may lengthen. */
export const openDraft = (state: TerminalState): Draft | undefined => {
  const row = state.screen.grid.peek(state.cursor.row);
  if (row.draft === undefined || !canPrintRun(state) || state.protection !== 0 || state.modes.graphemeClusters) return;
  row.changedAt = state.stamp;
  return row.draft;
};

/**
 * `draftAscii`, `draftUtf8` and `draftCharacter` mirror the functions of print.ts, for text that only lengthens the
 * row. They may take nothing, and leave it to those.
 */
export function draftAscii(state: TerminalState, bytes: Uint8Array, from: number, to: number): number {
  if (state.cursor.pendingWrap && state.modes.autowrap && !asciiMayJoin(state)) wrap(state);
  const draft = openDraft(state);
  if (draft === undefined || !(isInStep(state, draft) || catchUp(state, draft))) return from;
  const stop = rightStop(state);
  const at = copyAscii(draft, bytes, from, Math.min(to, from + stop + 1 - draft.width));
  if (at === from) return from;
  draft.codePoints = 1;
  state.lastPrinted = bytes[at - 1]!;
  advanceTo(state, draft.width, stop);
  return at;
}

export function draftUtf8(state: TerminalState, draft: Draft, bytes: Uint8Array, from: number, to: number): number {
  if (!isInStep(state, draft)) return from;
  const stop = rightStop(state);
  const at = packText(state, draft, bytes, from, to, stop + 1);
  advanceTo(state, draft.width, stop);
  return at;
}

export function draftCharacter(state: TerminalState, codePoint: number): boolean {
  const draft = openDraft(state);
  if (draft === undefined) return false;
  const { column } = state.cursor;
  const stop = rightStop(state);
  const width = codePointWidth(codePoint);
  if (width === 0) {
    if (!isInStep(state, draft) || draft.codePoints === MAX_CODE_POINTS_PER_CELL) return false;
    if (draft.endAt + STORE_BYTES > draft.limit) return false;
    draft.codePoints++;
  } else {
    if (column + width > stop + 1 || !catchUp(state, draft)) return false;
    if (width === 2) draft.flags = HAS_WIDE;
    draft.codePoints = 1;
    draft.width += width;
    state.lastPrinted = codePoint;
    advanceTo(state, draft.width, stop);
  }
  draft.chunk.view.setInt32(draft.endAt, LEADS[width]! | (codePoint << 8));
  draft.endAt += CODE_POINT_BYTES;
  return true;
}

/** Adds the tab that has taken the cursor from the column `from`. */
export const draftTab = (state: TerminalState, from: number): boolean => {
  const row = state.screen.grid.peek(state.cursor.row);
  const { draft } = row;
  const width = state.cursor.column - from;
  if (draft?.width !== from || draft.style !== 0 || draft.endAt + width + TAB_BYTES > draft.limit) return false;
  const { bytes, view } = draft.chunk;
  const last = draft.endAt + width - 1;
  // Eight cells are cleared in any case, since a loop over the width of a tab would be mispredicted.
  view.setFloat64(draft.endAt, 0);
  for (let at = draft.endAt + TAB_BYTES; at < last; at++) bytes[at] = 0;
  bytes[last] = TAB_END;
  bytes[draft.endAt] = width === 1 ? TAB_WHOLE : TAB_START;
  draft.endAt += width;
  draft.width += width;
  draft.codePoints = MAX_CODE_POINTS_PER_CELL;
  row.changedAt = state.stamp;
  return true;
};

const isInStep = ({ cursor, style }: TerminalState, draft: Draft): boolean => {
  return cursor.column === draft.width && style === draft.style;
};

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

/** Packs text of any kind into the columns before `end`. */
function packText(
  state: TerminalState,
  draft: Draft,
  bytes: Uint8Array,
  from: number,
  to: number,
  end: number,
): number {
  const { view } = draft.chunk;
  const lastStart = to - MAX_CHARACTER_BYTES;
  const lastStore = draft.limit - STORE_BYTES;
  let { endAt, codePoints, width: column } = draft;
  let last = state.lastPrinted;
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
    } else if (width < 0 || decoded === 0 || codePoints === MAX_CODE_POINTS_PER_CELL) break;
    else codePoints++;
    view.setInt32(endAt, LEADS[width]! | (codePoint << 8));
    endAt += CODE_POINT_BYTES;
    at += decoded >> LENGTH_SHIFT;
    column += width;
    widths |= width;
  }
  if (widths > 1) draft.flags = HAS_WIDE;
  draft.endAt = endAt;
  draft.width = column;
  draft.codePoints = codePoints;
  state.lastPrinted = last;
  return at;
}
