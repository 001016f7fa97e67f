/** Where each of vi's motions leads, and how much of the way there `y` copies. */

import type { Position } from "../../vt/position.ts";
import { comparePositions } from "../../vt/text.ts";
import { bigKindOf, kindOf } from "./character-kinds.ts";
import {
  byCharacters,
  byLines,
  byParagraphs,
  type CharacterSearch,
  isSpace,
  toCharacter,
  toFirstNonBlank,
  toLineStart,
  toMatchingBracket,
  toNextWord,
  toWordEdge,
} from "./copy-motions.ts";
import type { TextObject } from "./copy-objects.ts";
import type { Motion } from "./motions.ts";
import { endsLine, NEWLINE, type Scanner } from "./scanner.ts";
import type { Work } from "./slices.ts";

/** Whether the character at the later end counts, or else whole lines do. */
export type Reach = "exclusive" | "inclusive" | "lines";

export interface TextMove {
  motion: Motion;
  count: number;
  /** It follows `y`. */
  isYank: boolean;
  /** What `f` and its like look for. */
  character?: CharacterSearch | undefined;
}

/** Moves the scanner. Returns nothing if the motion fails, and the cursor must then stay. */
export function* alongText(at: Scanner, { motion, count, isYank, character }: TextMove): Work<Reach | undefined> {
  const kind = motion.includes("big") ? bigKindOf : kindOf;
  const way = /previous|left|up/.test(motion) ? -1 : 1;
  switch (motion) {
    case "left":
    case "right":
      yield* byCharacters(at, way, count);
      return "exclusive";
    case "next-word":
    case "next-big-word":
      yield* toNextWord(at, kind, count, isYank);
      return "exclusive";
    case "previous-word":
    case "previous-big-word":
      yield* toWordEdge(at, kind, -1, count);
      return "exclusive";
    case "word-end":
    case "big-word-end":
      yield* toWordEdge(at, kind, 1, count);
      return "inclusive";
    case "line-start":
      yield* toLineStart(at);
      return "exclusive";
    case "first-non-blank":
      yield* toFirstNonBlank(at);
      return "exclusive";
    case "line-end":
      return (yield* byLines(at, 1, count - 1)) ? "inclusive" : undefined;
    case "up":
    case "down":
    case "next-line":
    case "previous-line":
      if (!(yield* byLines(at, way, count))) return undefined;
      yield* toFirstNonBlank(at);
      return "lines";
    case "next-paragraph":
    case "previous-paragraph":
      if (!(yield* byParagraphs(at, way, count))) return undefined;
      return at.code === NEWLINE && at.step(-1) ? "inclusive" : "exclusive";
    case "matching-bracket":
      return (yield* toMatchingBracket(at)) ? "inclusive" : undefined;
    default:
      if (!character || !(yield* toCharacter(at, character, count, motion.startsWith("re")))) return undefined;
      return character.way > 0 ? "inclusive" : "exclusive";
  }
}

/** What `y` copies of the way between two places, given in either order. */
export function* textBetween(ends: [Scanner, Scanner], reach: Reach): Work<TextObject | undefined> {
  const [first, last] = ends.sort((a, b) => comparePositions(a.position, b.position));
  const from: Position = first.position;
  if (reach !== "exclusive") return { from, to: last.position, isLines: reach === "lines" };
  if (comparePositions(from, last.position) === 0) return undefined;
  last.step(-1);
  if (!endsLine(last.code)) return { from, to: last.position };
  // From a line's indent to the start of a later line is whole lines, as `y}` usually is.
  yield* first.extend(-1, isSpace);
  return { from, to: last.position, isLines: first.startsLine };
}
