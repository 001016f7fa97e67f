/** The kinds of character. As in Vim, a word is a run of one kind. */

export const BLANK = 0;
export const SIGN = 1;
const LETTER = 2;

/** Text in these scripts has no spaces, so a change of script is the best sign of a new word. */
const OWN_KINDS = [/\p{sc=Han}/u, /\p{sc=Hiragana}/u, /[\p{sc=Katakana}ー]/u, /\p{sc=Hangul}/u, /\p{EPres}/u];
const UNKNOWN = 0xff;
const CACHED_CODES = 0x20000;

let cache: Uint8Array | undefined;

function classify(code: number): number {
  const text = String.fromCodePoint(code);
  if (/\s/.test(text)) return BLANK;
  const own = OWN_KINDS.findIndex((pattern) => pattern.test(text));
  if (own >= 0) return LETTER + 1 + own;
  return /[\p{L}\p{M}\p{N}_]/u.test(text) ? LETTER : SIGN;
}

/** Any kind above `SIGN` is that of a word. */
export function kindOf(code: number): number {
  if (code >= CACHED_CODES) return classify(code);
  cache ??= new Uint8Array(CACHED_CODES).fill(UNKNOWN);
  if (cache[code] === UNKNOWN) cache[code] = classify(code);
  return cache[code]!;
}

/** For vi's WORD, which only a blank ends. */
export function bigKindOf(code: number): number {
  return Math.min(kindOf(code), SIGN);
}

export type KindOf = typeof kindOf;
