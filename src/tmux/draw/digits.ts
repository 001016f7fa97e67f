// The large characters of the clock and of the panes' numbers.

import type { Point } from "../../layout/rect.ts";

export const [DIGIT_COLUMNS, DIGIT_ROWS] = [6, 5];

/** Five rows of five cells, each row as a digit in base 32. */
const SHAPES: Readonly<Record<string, string>> = {
  0: "vhhhv",
  1: "11111",
  2: "v1vgv",
  3: "v1v1v",
  4: "hhv11",
  5: "vgv1v",
  6: "vgvhv",
  7: "v1111",
  8: "vhvhv",
  9: "vhv1v",
  ":": "04040",
  A: "vhvhh",
  P: "vhvgg",
  M: "hrlhh",
};

/** The runs of filled cells of a text, from its top left. */
export function* digitRuns(text: string): Generator<Point & { columns: number }> {
  for (const [place, character] of [...text].entries()) {
    for (const [y, digit] of [...(SHAPES[character] ?? "")].entries()) {
      const row = Number.parseInt(digit, 32).toString(2).padStart(5, "0");
      for (const run of row.matchAll(/1+/g)) yield { x: place * DIGIT_COLUMNS + run.index, y, columns: run[0].length };
    }
  }
}
