/** vi's motions. Each moves a scanner, and those that can fail return whether they got there. */

import type { Position } from "../../vt/position.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { firstRowOfLine } from "../../vt/text.ts";
import { BLANK, type KindOf, kindOf } from "./character-kinds.ts";
import { codeOf, EMPTY_LINE, endsLine, NEWLINE, type Scanner, type Way } from "./scanner.ts";
import type { Work } from "./slices.ts";

const BRACKETS = [..."()[]{}"].map(codeOf);

/** What `f`, `F`, `t` or `T` looks for. */
export interface CharacterSearch {
  code: number;
  way: Way;
  stopsShort: boolean;
}

export function isSpace(code: number): boolean {
  return kindOf(code) === BLANK && !endsLine(code);
}

export function lineStart(terminal: Terminal, row: number): Position {
  return { row: firstRowOfLine(terminal, row), column: 0 };
}

export function toLineStart(at: Scanner): Work<void> {
  return at.extend(-1, (code) => !endsLine(code));
}

export function* toFirstNonBlank(at: Scanner): Work<void> {
  yield* toLineStart(at);
  yield* at.find(1, (code) => !isSpace(code));
}

/** Within the line, as far as its newline. */
export function byCharacters(at: Scanner, way: Way, count: number): Work<unknown> {
  let left = count;
  if (way < 0) return at.extend(-1, (code) => !endsLine(code) && left-- > 0);
  return at.find(1, (code) => endsLine(code) || left-- === 0);
}

/** To the newline of a line some lines away, or of the farthest. Fails if there is no other line that way. */
export function* byLines(at: Scanner, way: Way, count: number): Work<boolean> {
  yield* at.find(1, endsLine);
  let passed = -1;
  if (!(yield* at.find(way, (code) => endsLine(code) && ++passed === count))) yield* at.find(1, endsLine);
  return passed > 0 || count === 0;
}

/** With `keepsToLine`, the last word ends at its line's end, as it does for `yw`. */
export function* toNextWord(at: Scanner, kind: KindOf, count: number, keepsToLine: boolean): Work<void> {
  for (let left = count; left > 0; left--) {
    const own = kind(at.code);
    const stopsAtNewline = keepsToLine && left === 1;
    const leavesLine = endsLine(at.code);
    if (!at.step(1) || (stopsAtNewline && leavesLine)) return;
    if (own !== BLANK) yield* at.find(1, (code) => kind(code) !== own);
    yield* at.find(1, (code) => kind(code) !== BLANK || code === EMPTY_LINE || (stopsAtNewline && code === NEWLINE));
  }
}

/** To the far edge of a word: `e` forwards, and `b` backwards, for which an empty line is a word too. */
export function* toWordEdge(at: Scanner, kind: KindOf, way: Way, count: number): Work<void> {
  for (let left = count; left > 0 && at.step(way); left--) {
    if (!(yield* at.find(way, (code) => kind(code) !== BLANK || (way < 0 && code === EMPTY_LINE)))) return;
    const own = kind(at.code);
    if (own !== BLANK) yield* at.extend(way, (code) => kind(code) === own);
  }
}

/** A repeated `t` passes over a match that is next to the cursor, or it would never move. */
export function* toCharacter(at: Scanner, search: CharacterSearch, count: number, isRepeat: boolean): Work<boolean> {
  const { code: wanted, way, stopsShort } = search;
  const passesFirst = isRepeat && stopsShort && count === 1 && at.peek(way) === wanted;
  let left = passesFirst ? 2 : count;
  if ((way > 0 && endsLine(at.code)) || !at.step(way)) return false;
  yield* at.find(way, (code) => endsLine(code) || (code === wanted && --left === 0));
  if (left > 0) return false;
  if (stopsShort) at.step(-way as Way);
  return true;
}

/** From beside the scanner to the `count`th `wanted` that no `other` on the way pairs with. */
export function* toUnpaired(at: Scanner, way: Way, wanted: number, other: number, count: number = 1): Work<boolean> {
  let depth = count;
  const closes = (code: number): boolean => {
    if (code === other) depth++;
    return code === wanted && --depth === 0;
  };
  return at.step(way) && (yield* at.find(way, closes));
}

/** To the partner of the first bracket from here to the line's end. */
export function* toMatchingBracket(at: Scanner): Work<boolean> {
  if (at.code === NEWLINE) at.step(-1);
  yield* at.find(1, (code) => endsLine(code) || BRACKETS.includes(code));
  const index = BRACKETS.indexOf(at.code);
  return index >= 0 && (yield* toUnpaired(at, index % 2 ? -1 : 1, BRACKETS[index ^ 1]!, at.code));
}

/** To the empty line after a paragraph, or to the end of the text. */
export function* byParagraphs(at: Scanner, way: Way, count: number): Work<boolean> {
  for (let left = count; left > 0; left--) {
    yield* at.find(way, (code) => code !== EMPTY_LINE);
    const isFound = at.code !== EMPTY_LINE && (yield* at.find(way, (code) => code === EMPTY_LINE));
    if (!isFound) return left === 1;
  }
  return true;
}
