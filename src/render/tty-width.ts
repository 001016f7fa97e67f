// How wide the user's terminal may draw a character, which need not be what girih counts.

import { codePointWidth } from "../vt/width.ts";

/**
 * Whether terminals can be relied on to give a code point the width we do. These blocks have been stable for decades.
 */
export function hasAgreedWidth(codePoint: number): boolean {
  if (codePoint < 0x300) return codePoint !== 0xad; // Latin, but for the soft hyphen
  if (codePoint < 0x2500) return codePoint >= 0x391 && codePoint <= 0x482; // Greek and Cyrillic
  return (
    codePoint <= 0x259f || // lines and blocks
    (codePoint >= 0x2800 && codePoint <= 0x28ff) || // Braille
    (codePoint >= 0x3041 && codePoint <= 0x3096) || // hiragana
    (codePoint >= 0x30a1 && codePoint <= 0x30ff) || // katakana
    (codePoint >= 0x4e00 && codePoint <= 0x9fa5) || // Han
    (codePoint >= 0xac00 && codePoint <= 0xd7a3) // Hangul
  );
}

/** The most cells that a terminal may give one character. */
export const WIDEST_CHARACTER = 2;

/** The most cells that a terminal may take for a cluster: one that does not join it draws each character by itself. */
export function widestOnTty(cluster: string): number {
  let width = 0;
  // Iterating the string would make a string of each code point, for every cluster that is drawn.
  for (let index = 0; index < cluster.length; index++) {
    const codePoint = cluster.codePointAt(index)!;
    if (codePoint > 0xffff) index++;
    if (codePointWidth(codePoint) > 0) width += WIDEST_CHARACTER;
  }
  return Math.max(width, WIDEST_CHARACTER);
}
