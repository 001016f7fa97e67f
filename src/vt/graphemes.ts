// Decides whether a code point joins the grapheme cluster before it, with a cache in front of `Intl.Segmenter`.

import { codePointWidth } from "./width.ts";

/** Each cache is emptied when it has this many entries. */
const MAX_REMEMBERED = 1 << 14;
const TEXT_SELECTOR = 0xfe0e;
const EMOJI_SELECTOR = 0xfe0f;
const EMOJI = /^\p{Emoji}$/u;
const WIDE_EMOJI = /^\p{Emoji_Presentation}$/u;

/**
 * UAX 29 has only a few kinds of code point, so results are cached by kind and not by code point. A code point is of
 * the first kind whose `after` it joins, and `sample` represents that kind.
 */
const KINDS = [
  { after: "a", sample: "\u0301" }, // marks, joiners and skin tones
  { after: "\u{1f1e6}", sample: "\u{1f1e6}" }, // the letters of flags
  { after: "\u11a8", sample: "\u11a8" }, // Hangul finals
  { after: "\u1161", sample: "\u1161" }, // Hangul vowels
  { after: "\u1100", sample: "\u1100" }, // Hangul initials and syllables
  { after: "\u{1f469}\u200d", sample: "\u{1f469}" }, // pictographs
  { after: "\u0915\u094d", sample: "\u0915" }, // Indic consonants
  { after: "\u0600", sample: "a" }, // all others, which join only a prefixed sign
];
/** The kind of the few code points that join nothing. */
const JOINS_NOTHING = -1;

let segmenter: Intl.Segmenter | undefined;
const kinds = new Map<number, number>();
/** For a cell's text, two bits for each kind: whether it has been tried, and whether it joined. */
const answers = new Map<number | string, number>();

function joins(text: string, next: string): boolean {
  segmenter ??= new Intl.Segmenter("en", { granularity: "grapheme" });
  return segmenter.segment(text + next).containing(text.length)!.index < text.length;
}

function remember<Key>(memory: Map<Key, number>, key: Key, answer: number): number {
  if (memory.size >= MAX_REMEMBERED) memory.clear();
  memory.set(key, answer);
  return answer;
}

function learnKind(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  const kind = KINDS.findIndex(({ after }) => joins(after, character));
  return remember(kinds, codePoint, kind);
}

/** Whether a code point goes on the cluster that ends a cell's text, given as one code point or as a string. */
export function continuesCluster(cell: number | string, codePoint: number): boolean {
  const kind = kinds.get(codePoint) ?? learnKind(codePoint);
  if (kind === JOINS_NOTHING) return false;
  const tried = 1 << (2 * kind);
  const joined = tried << 1;
  let known = answers.get(cell) ?? 0;
  if (!(known & tried)) {
    const text = typeof cell === "string" ? cell : String.fromCodePoint(cell);
    known = remember(answers, cell, known | tried | (joins(text, KINDS[kind]!.sample) ? joined : 0));
  }
  return (known & joined) !== 0;
}

/** The width of a cluster once a code point has joined it. A selector counts only straight after an emoji. */
export function widthAfterJoining(cell: number | string, width: number, codePoint: number): number {
  if (codePoint !== EMOJI_SELECTOR && codePoint !== TEXT_SELECTOR) return codePointWidth(codePoint) > 0 ? 2 : width;
  const text = typeof cell === "string" ? cell : String.fromCodePoint(cell);
  if (codePoint === EMOJI_SELECTOR) return EMOJI.test(text) ? 2 : width;
  return WIDE_EMOJI.test(text) ? 1 : width;
}
