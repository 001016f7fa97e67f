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
] as const;

export type Motion = (typeof MOTIONS)[number];

/** The rows that a page key moves by, in a pane of some height. */
export function page(height: number): number {
  return Math.max(1, height - 1);
}

export function halfPage(height: number): number {
  return Math.max(1, Math.floor((height - 1) / 2));
}
