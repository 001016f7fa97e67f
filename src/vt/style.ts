/** An index into a terminal's style table. 0 is the default style. */
export type StyleId = number;

/** A style is four words of the table, from `id * WORDS_PER_STYLE`. */
export const WORDS_PER_STYLE = 4;
export const FOREGROUND = 0;
export const BACKGROUND = 1;
/** The colour, and above it the zone that the text is in; see zones.ts. */
export const UNDERLINE_COLOR = 2;
/** The flags below in bits 0-11, and the hyperlink's id (0 for none) from `LINK_SHIFT` up. */
export const ATTRIBUTES = 3;

export const ZONE_SHIFT = 28;
export const ZONE_MASK = 7 << ZONE_SHIFT;

export const BOLD = 1 << 0;
export const DIM = 1 << 1;
export const ITALIC = 1 << 2;
export const BLINK = 1 << 3;
export const INVERSE = 1 << 4;
export const HIDDEN = 1 << 5;
export const STRIKE = 1 << 6;
export const OVERLINE = 1 << 7;
/** Three bits: 0 none, 1 single, 2 double, 3 curly, 4 dotted, 5 dashed, as in SGR 4:n. */
export const UNDERLINE_SHIFT = 8;
export const UNDERLINE_MASK = 7 << UNDERLINE_SHIFT;
export const LINK_SHIFT = 12;
export const FLAGS_MASK = (1 << LINK_SHIFT) - 1;
