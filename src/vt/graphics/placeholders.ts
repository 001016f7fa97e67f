// Finds kitty's Unicode placeholders: cells of text that stand for parts of an image.

import { CLUSTER, CODE_POINT_MASK } from "../cell.ts";
import { COLOR_VALUE_MASK } from "../color.ts";
import type { Row } from "../row.ts";
import type { TerminalState } from "../screen/state.ts";
import { FOREGROUND, UNDERLINE_COLOR, WORDS_PER_STYLE } from "../style.ts";
import { type Box, crop, toPlaced } from "./placement.ts";
import type { ImageStore } from "./store.ts";
import type { PlacedPicture } from "./view.ts";

export const PLACEHOLDER = 0x10eeee;

/** The combining marks that stand for 0, 1, 2 and so on in kitty's protocol, as ranges. */
const DIACRITIC_RANGES = `305 30d-30e 310 312 33d-33f 346 34a-34c 350-352 357 35b 363-36f 483-487 592-595 597-599
  59c-5a1 5a8-5a9 5ab-5ac 5af 5c4 610-617 657-65b 65d-65e 6d6-6dc 6df-6e2 6e4 6e7-6e8 6eb-6ec 730 732-733 735-736 73a
  73d 73f-741 743 745 747 749-74a 7eb-7f1 7f3 816-819 81b-823 825-827 829-82d 951 953-954 f82-f83 f86-f87 135d-135f
  17dd 193a 1a17 1a75-1a7c 1b6b 1b6d-1b73 1cd0-1cd2 1cda-1cdb 1ce0 1dc0-1dc1 1dc3-1dc9 1dcb-1dcc 1dd1-1de6 1dfe
  20d0-20d1 20d4-20d7 20db-20dc 20e1 20e7 20e9 20f0 2cef-2cf1 2de0-2dff a66f a67c-a67d a6f0-a6f1 a8e0-a8f1 aab0
  aab2-aab3 aab7-aab8 aabe-aabf aac1 fe20-fe26 10a0f 10a38 1d185-1d189 1d1aa-1d1ad 1d242-1d244`;

export const DIACRITICS: readonly number[] = DIACRITIC_RANGES.split(/\s+/).flatMap((range) => {
  const [first = 0, last = first] = range.split("-").map((digits) => Number.parseInt(digits, 16));
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
});
const NUMBER_OF = new Map(DIACRITICS.map((mark, number) => [mark, number]));

/** Placeholders that show neighbouring cells of one placement. */
interface Run extends Box {
  /** The low 24 bits of the image's id, and its high byte. */
  color: number;
  highByte: number;
  placementId: number;
  /** The cell of the placement at which the run starts. */
  imageRow: number;
  imageColumn: number;
}

/** What the placeholders in the rows `[from, to)` stand for. */
export function placeholderRuns(state: TerminalState, store: ImageStore, from: number, to: number): PlacedPicture[] {
  const screenTop = state.history.endRow;
  const runs: Run[] = [];
  const lastAt = new Map<number, Run>();
  for (let row = from; row < to; row++) {
    const text = row < screenTop ? state.historyRow(row) : state.screen.grid.row(row - screenTop);
    for (const run of runsIn(text, row, state.styles.words)) {
      const above = lastAt.get(run.column);
      if (above && continuesDown(above, run)) {
        above.rows++;
      } else {
        runs.push(run);
        lastAt.set(run.column, run);
      }
    }
  }
  return runs.flatMap((run) => resolve(store, run) ?? []);
}

/** A mark that is left out is taken from the placeholder to the left, if the rest agrees with it. */
function runsIn(text: Row, row: number, styleWords: Uint32Array): Run[] {
  const runs: Run[] = [];
  for (let column = 0; column < text.used; column++) {
    const content = text.contentAt(column);
    const value = content & CODE_POINT_MASK;
    if ((content & CLUSTER ? text.clusters[value + 1] : value) !== PLACEHOLDER) continue;
    const marks = content & CLUSTER ? text.clusters.subarray(value + 2, value + 1 + text.clusters[value]!) : [];
    const [imageRow, imageColumn, highByte] = Array.from(marks, (mark) => NUMBER_OF.get(mark));
    const style = text.styleAt(column) * WORDS_PER_STYLE;
    const color = styleWords[style + FOREGROUND]! & COLOR_VALUE_MASK;
    const placementId = styleWords[style + UNDERLINE_COLOR]! & COLOR_VALUE_MASK;
    const last = runs.at(-1);
    if (
      last?.color === color &&
      last.placementId === placementId &&
      last.column + last.columns === column &&
      (imageRow === undefined || imageRow === last.imageRow) &&
      (imageColumn === undefined || imageColumn === last.imageColumn + last.columns) &&
      (highByte === undefined || highByte === last.highByte)
    ) {
      last.columns++;
    } else {
      const place = { imageRow: imageRow ?? 0, imageColumn: imageColumn ?? 0, highByte: highByte ?? 0 };
      runs.push({ row, column, rows: 1, columns: 1, color, placementId, ...place });
    }
  }
  return runs;
}

function continuesDown(above: Run, run: Run): boolean {
  const same = ["color", "highByte", "placementId", "imageColumn", "columns"] as const;
  return (
    above.row + above.rows === run.row &&
    above.imageRow + above.rows === run.imageRow &&
    same.every((field) => above[field] === run[field])
  );
}

function resolve(store: ImageStore, run: Run): PlacedPicture | undefined {
  const image = store.byId.get(run.highByte * 2 ** 24 + run.color);
  const placement = image?.virtual.findLast(({ id }) => run.placementId === 0 || id === run.placementId);
  const part = placement && crop(placement, { ...run, row: run.imageRow, column: run.imageColumn });
  if (!image || !part) return undefined;
  store.budget.touch(image);
  part.row += run.row - run.imageRow;
  part.column += run.column - run.imageColumn;
  return toPlaced(image.picture, part, 0, false);
}
