/** The ways in which the cursor of copy mode can move. */
export const MOTIONS = [
  "left",
  "right",
  "up",
  "down",
  "next-word",
  "previous-word",
  "word-end",
  "line-start",
  "first-non-blank",
  "line-end",
  "top",
  "bottom",
  "page-up",
  "page-down",
  "half-page-up",
  "half-page-down",
  "next-big-word",
  "previous-big-word",
  "big-word-end",
  "next-line",
  "previous-line",
  "next-paragraph",
  "previous-paragraph",
  "matching-bracket",
  "view-top",
  "view-middle",
  "view-bottom",
  "scroll-up",
  "scroll-down",
  "find-forward",
  "find-backward",
  "till-forward",
  "till-backward",
  "repeat-find",
  "reverse-find",
  "search-forward",
  "search-backward",
  "repeat-search",
  "reverse-search",
  "search-word-forward",
  "search-word-backward",
] as const;

export type Motion = (typeof MOTIONS)[number];

/** The rows that a page key moves by, in a pane of some height. */
export function page(height: number): number {
  return Math.max(1, height - 1);
}

export function halfPage(height: number): number {
  return Math.max(1, Math.floor((height - 1) / 2));
}
