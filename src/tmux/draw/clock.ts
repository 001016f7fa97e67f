import type { Size } from "../../layout/rect.ts";
import { expandTime } from "../formats/expand.ts";
import type { TmuxPane, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { blankCells, cellsOf, putCells, toSgrText } from "../styles/cells.ts";
import { parseColour } from "../styles/colour.ts";
import { PLAIN } from "../styles/style.ts";
import { DIGIT_COLUMNS, DIGIT_ROWS, digitRuns } from "./digits.ts";
import { setPaneMode } from "./pane-mode.ts";

const FORMATS: Readonly<Record<string, string>> = {
  12: "%l:%M %p",
  24: "%H:%M",
  "12-with-seconds": "%l:%M:%S %p",
  "24-with-seconds": "%H:%M:%S",
};

function drawClock(server: TmuxServer, pane: TmuxPane, { columns, rows }: Size): string[] {
  const time = expandTime(server, FORMATS[option(server, "clock-mode-style", pane)]!, {});
  const colour = parseColour(option(server, "clock-mode-colour", pane)) ?? 0;
  const grid = Array.from({ length: rows }, () => blankCells(columns, PLAIN));
  if (columns >= DIGIT_COLUMNS * time.length && rows > DIGIT_ROWS) {
    const [left, top] = [(columns >> 1) - (DIGIT_COLUMNS * time.length) / 2, (rows >> 1) - 3];
    for (const run of digitRuns(time))
      putCells(grid[top + run.y]!, left + run.x, blankCells(run.columns, { ...PLAIN, background: colour }));
  } else if (columns >= time.length && rows > 0)
    putCells(grid[rows >> 1]!, (columns >> 1) - (time.length >> 1), cellsOf(time, { ...PLAIN, foreground: colour }));
  return grid.map(toSgrText);
}

export function showClock(server: TmuxServer, pane: TmuxPane): void {
  setPaneMode(server, pane, {
    name: "clock-mode",
    draw: (size) => drawClock(server, pane, size),
    press: () => setPaneMode(server, pane, undefined),
  });
}
