/** Widths are remembered for the planes that text and emoji live in. */
const REMEMBERED_CODE_POINTS = 0x20000;
/** A width plus one, negated for `isEmojiPart`. It is 0 until first needed, so that start-up pays for no table. */
const knownWidths = new Int8Array(REMEMBERED_CODE_POINTS);

/** Controls, marks, format characters, and the vowels and finals of decomposed Hangul. */
const ZERO_WIDTH = /[\p{Cc}\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff\ud7b0-\ud7ff]/u;
/** The soft hyphen and the number signs that precede digits: format characters that are drawn. */
const VISIBLE_FORMAT = /[\u00ad\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u{110bd}\u{110cd}]/u;

/** Follows the C library's wcwidth, which is what programs in a pane count with. */
function measure(codePoint: number): number {
  const character = String.fromCodePoint(codePoint);
  if (ZERO_WIDTH.test(character)) return VISIBLE_FORMAT.test(character) ? 1 : 0;
  return Bun.stringWidth(character) === 2 ? 2 : 1;
}

export const JOINER = 0x200d;

/** The joiner, the emoji selector, a letter of a flag or a skin tone. */
export function isEmojiPart(codePoint: number): boolean {
  if (codePoint < 0x1f1e6) return codePoint === JOINER || codePoint === 0xfe0f;
  return codePoint <= 0x1f1ff || (codePoint >= 0x1f3fb && codePoint <= 0x1f3ff);
}

function learnWidth(codePoint: number): number {
  const isPrintableAscii = codePoint >= 0x20 && codePoint < 0x7f;
  const width = isPrintableAscii ? 1 : measure(codePoint);
  if (codePoint < REMEMBERED_CODE_POINTS) knownWidths[codePoint] = isEmojiPart(codePoint) ? -width - 1 : width + 1;
  return width;
}

/** For the loops that print runs. It is negative if the code point is new, or may be part of an emoji. */
export const knownWidth = (codePoint: number): number => {
  return codePoint < REMEMBERED_CODE_POINTS ? knownWidths[codePoint]! - 1 : -1;
};

/** How many cells a code point takes: 0, 1 or 2. */
export const codePointWidth = (codePoint: number): number => {
  const known = knownWidth(codePoint);
  if (known >= 0) return known;
  return known === -1 ? learnWidth(codePoint) : -known - 2;
};

/** How many cells a text takes when it is printed. */
export function textWidth(text: string): number {
  let width = 0;
  for (const character of text) width += codePointWidth(character.codePointAt(0)!);
  return width;
}

/** The longest start of a text that fits in `columns` cells. A letter keeps its marks. */
export function truncateToWidth(text: string, columns: number): string {
  let width = 0;
  let end = 0;
  for (const character of text) {
    width += codePointWidth(character.codePointAt(0)!);
    if (width > columns) break;
    end += character.length;
  }
  return text.slice(0, end);
}
