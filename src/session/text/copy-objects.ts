/** vi's text objects: what `i` or `a` and one more key select. */

import type { Position } from "../../vt/position.ts";
import { comparePositions } from "../../vt/text.ts";
import { BLANK, bigKindOf, type KindOf, kindOf } from "./character-kinds.ts";
import { isSpace, toLineStart, toUnpaired } from "./copy-motions.ts";
import { codeOf, EMPTY_LINE, endsLine, NEWLINE, type Scanner, type Way } from "./scanner.ts";
import type { Work } from "./slices.ts";

const BACKSLASH = 0x5c;
const QUOTES = ['"', "'", "`"];
/** The opening bracket, the closing one, and another key for the pair. */
const PAIRS = ["()b", "[]", "{}B", "<>"];

/** Both ends are included. */
export interface TextObject {
  from: Position;
  to: Position;
  isLines?: boolean;
}

export interface ObjectRequest {
  key: string;
  /** It is `a`, which takes in the brackets, the quotes or the blanks. */
  isAround: boolean;
  count: number;
  /** The end of the selection at which the cursor is not. Without a selection it is the cursor. */
  other: Scanner;
}

/** A selection that is more than the cursor grows by the object. */
export function* findObject(at: Scanner, request: ObjectRequest): Work<TextObject | undefined> {
  const { key } = request;
  if (key === "w" || key === "W") return yield* words(at, request, key === "w" ? kindOf : bigKindOf);
  if (key === "p") return yield* paragraphs(at, request);
  if (QUOTES.includes(key)) return yield* quoted(at, request);
  const pair = PAIRS.find((keys) => [...keys].includes(key));
  return pair === undefined ? undefined : yield* bracketed(at, request, pair.charCodeAt(0), pair.charCodeAt(1));
}

/** To the last character of a word, or of a run of blanks, in this line. */
function* toRunEdge(at: Scanner, kind: KindOf, way: Way): Work<void> {
  const own = kind(at.code);
  if (!endsLine(at.code)) yield* at.extend(way, (code) => kind(code) === own && !endsLine(code));
}

function stepOverNewline(at: Scanner, way: Way): boolean {
  return at.step(way) && (at.code !== NEWLINE || at.step(way));
}

function* words(at: Scanner, { isAround, count, other }: ObjectRequest, kind: KindOf): Work<TextObject | undefined> {
  const order = comparePositions(at.position, other.position);
  const way = order < 0 ? -1 : 1;
  if (order === 0 && at.code === NEWLINE) at.step(-1);
  const start = order === 0 ? at.clone() : other;
  if (order === 0) yield* toRunEdge(start, kind, -1);
  for (let done = 0; done < count; done++) {
    if ((done > 0 || order !== 0) && !stepOverNewline(at, way)) return undefined;
    const isOnBlank = kind(at.code) === BLANK;
    if (isAround && isOnBlank && !(yield* at.find(way, (code) => kind(code) !== BLANK))) return undefined;
    yield* toRunEdge(at, kind, way);
    if (isAround && !isOnBlank) yield* at.extend(way, isSpace);
  }
  if (order === 0 && isAround && !isSpace(at.code) && kind(start.code) !== BLANK) {
    // With no blanks after the word, those before it are taken, unless they are the line's indent.
    const before = start.clone();
    yield* before.extend(-1, isSpace);
    if (!before.startsLine) return { from: before.position, to: at.position };
  }
  return { from: start.position, to: at.position };
}

function* paragraphs(at: Scanner, { isAround, count, other }: ObjectRequest): Work<TextObject | undefined> {
  const order = at.position.row - other.position.row;
  const way = order < 0 ? -1 : 1;
  const toEdge = (scanner: Scanner, towards: Way): Work<void> => {
    const isEmpty = scanner.code === EMPTY_LINE;
    return scanner.extend(towards, (code) => (code === EMPTY_LINE) === isEmpty);
  };
  const start = order === 0 ? at.clone() : other;
  if (order === 0) yield* toEdge(start, -1);
  else yield* way > 0 ? at.find(1, endsLine) : toLineStart(at);
  const runs = isAround ? 2 * count : count;
  for (let done = 0; done < runs; done++) {
    if ((done > 0 || order !== 0) && !at.step(way)) {
      // With no empty lines after the last paragraph, those before the first are taken.
      if (!isAround || done < runs - 1 || start.code === EMPTY_LINE) return undefined;
      if (order === 0) yield* start.extend(-1, (code) => code === EMPTY_LINE);
    }
    yield* toEdge(at, way);
  }
  yield* toLineStart(at);
  return { from: start.position, to: at.position, isLines: true };
}

/** From beside the scanner to the next quote of the line that no backslash escapes. */
function* toNextQuote(at: Scanner, quote: number): Work<boolean> {
  let isEscaped = false;
  const ends = (code: number): boolean => {
    const isQuote = code === quote && !isEscaped;
    isEscaped = code === BACKSLASH && !isEscaped;
    return isQuote || endsLine(code);
  };
  return !endsLine(at.code) && at.step(1) && (yield* at.find(1, ends)) && at.code === quote;
}

function* quoted(at: Scanner, { key, isAround, count }: ObjectRequest): Work<TextObject | undefined> {
  const quote = codeOf(key);
  const { position } = at;
  const isOnQuote = at.code === quote;
  yield* toLineStart(at);
  if (at.code !== quote && !(yield* toNextQuote(at, quote))) return undefined;
  let open: Scanner;
  for (;;) {
    open = at.clone();
    if (!(yield* toNextQuote(at, quote))) return undefined;
    if (comparePositions(at.position, position) >= 0) break;
    // Only counting from the line's start tells whether a quote under the cursor opens or closes.
    if (isOnQuote && !(yield* toNextQuote(at, quote))) return undefined;
  }
  if (isAround) yield* isSpace(at.peek(1) ?? NEWLINE) ? at.extend(1, isSpace) : open.extend(-1, isSpace);
  else if (count < 2) return inside(open, at);
  return { from: open.position, to: at.position };
}

/** Nothing, if the two are next to each other. */
function inside(open: Scanner, close: Scanner): TextObject | undefined {
  stepOverNewline(open, 1);
  stepOverNewline(close, -1);
  const [from, to] = [open.position, close.position];
  return comparePositions(from, to) <= 0 ? { from, to } : undefined;
}

function* bracketed(
  at: Scanner,
  { isAround, count, other }: ObjectRequest,
  opening: number,
  closing: number,
): Work<TextObject | undefined> {
  const [first, last] = [at.position, other.position].sort(comparePositions) as [Position, Position];
  const isSelected = comparePositions(first, last) < 0;
  const start = comparePositions(at.position, first) === 0 ? at : other;
  let open = start.clone();
  let left = count - 1;
  if (open.code !== opening && !(yield* toUnpaired(open, -1, opening, closing))) {
    // Outside any pair, the next one is meant.
    open = start;
    for (; left >= 0; left--) if (!(yield* toUnpaired(open, 1, opening, closing))) return undefined;
  }
  if (left > 0 && !(yield* toUnpaired(open, -1, opening, closing, left))) return undefined;
  const close = open.clone();
  while (yield* toUnpaired(close, 1, closing, opening)) {
    const found = isAround ? { from: open.position, to: close.position } : yield* inBrackets(open, close);
    const grows = found && (comparePositions(found.from, first) < 0 || comparePositions(found.to, last) > 0);
    if (!isSelected || grows) return found;
    if (!(yield* toUnpaired(open, -1, opening, closing))) break;
  }
  return undefined;
}

/** The indent of a closing bracket on a line of its own is left out. */
function* inBrackets(open: Scanner, close: Scanner): Work<TextObject | undefined> {
  const indent = close.clone();
  yield* indent.extend(-1, isSpace);
  return inside(open.clone(), indent.startsLine ? indent : close.clone());
}
