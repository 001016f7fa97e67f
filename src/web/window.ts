import { MAX_CELL_PIXELS, type Window } from "../protocol/messages.ts";
import { MAX_WEB_CELLS } from "../protocol/web.ts";
import type { Fields } from "./json.ts";

/** A client's terminal, as it has reported it. A cell's size is 0 if unknown. */
export interface Dimensions {
  columns: number;
  rows: number;
  cellWidth: number;
  cellHeight: number;
}

export const USUAL_DIMENSIONS: Dimensions = { columns: 80, rows: 24, cellWidth: 0, cellHeight: 0 };

function firstSize(most: number, ...values: unknown[]): number {
  const number = values.map((value) => (typeof value === "object" ? 0 : Number(value))).find((each) => each >= 1);
  return Math.min(Math.round(number ?? 0), most);
}

/** Takes the fields of a socket's query, `TerminalResize` or `TerminalMetrics`. An invalid value leaves its field unchanged. */
export function updateDimensions(before: Dimensions, reported: Fields): Dimensions {
  return {
    columns: firstSize(MAX_WEB_CELLS, reported.cols, before.columns),
    rows: firstSize(MAX_WEB_CELLS, reported.rows, before.rows),
    cellWidth: firstSize(MAX_CELL_PIXELS, reported.cell_pixel_width, reported.cell_width, before.cellWidth),
    cellHeight: firstSize(MAX_CELL_PIXELS, reported.cell_pixel_height, reported.cell_height, before.cellHeight),
  };
}

export function windowOf({ columns, rows, cellWidth, cellHeight }: Dimensions): Window {
  return { columns, rows, width: columns * cellWidth, height: rows * cellHeight };
}
