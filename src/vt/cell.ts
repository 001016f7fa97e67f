/**
 * A cell is two 32-bit words: its content, then the id of its style.
 *
 *   content:  bits 0-20 code point, or with CLUSTER an index into the row's clusters; 0 is an empty cell
 *             bits 21-25 the flags below
 */
export const WORDS_PER_CELL = 2;

export const MAX_CODE_POINT = 0x10ffff;
export const CODE_POINT_MASK = 0x1fffff;
/** The cell holds several code points, such as a letter and its accents. */
export const CLUSTER = 1 << 21;
/** The left half of a character two cells wide. */
export const WIDE = 1 << 22;
/** The right half of a wide character. It has no text of its own. */
export const SPACER = 1 << 23;
/** Selective erasing leaves the cell alone. */
export const PROTECTED = 1 << 24;
/** A wide character in a terminal of one column. It is kept as a cluster, and drawn as an ellipsis. */
export const SQUEEZED = 1 << 25;

/**
 * A tab is remembered in the blank cells that it passed, so that it can be copied as a tab: the first and the last of
 * them hold these codes, or a single one holds the third. A tab that has lost one of its ends is only blanks.
 */
export const TAB_START = 0x02;
export const TAB_END = 0x03;
export const TAB_WHOLE = 0x09;
/** Content up to this shows nothing: it is empty, part of a tab, or a space. */
export const LAST_BLANK = 0x20;
