// How a pane in copy mode or view mode looks.

import type { Cover } from "../../../session/adapter.ts";
import type { Highlight, Restyling } from "../../../session/view/scene.ts";
import { FLAGS_MASK } from "../../../vt/style.ts";
import { comparePositions } from "../../../vt/text.ts";
import { optionLook } from "../../draw/look.ts";
import { expandToDraw } from "../../formats/expand.ts";
import type { TmuxPane, TmuxServer } from "../../model.ts";
import { option } from "../../options/read.ts";
import { blankCells, toSgrText } from "../../styles/cells.ts";
import { ttyColour } from "../../styles/colour.ts";
import { drawFormat } from "../../styles/draw-format.ts";
import { type Look, NO_ATTRIBUTES, PLAIN } from "../../styles/style.ts";
import { type Mode, modeOf } from "./mode.ts";
import { scrollbarOf } from "./scrollbar.ts";
import { matchAtCursor } from "./search.ts";

const STYLES = {
  selection: "copy-mode-selection-style",
  match: "copy-mode-match-style",
  "current-match": "copy-mode-current-match-style",
  marked: "copy-mode-mark-style",
} as const;

function restyling({ foreground, background, attributes }: Look): Restyling {
  return {
    foreground: foreground ? ttyColour(foreground) : undefined,
    background: background ? ttyColour(background) : undefined,
    attributes: attributes & FLAGS_MASK,
    replacesAttributes: (attributes & NO_ATTRIBUTES) !== 0,
  };
}

function scrollbarCells(server: TmuxServer, pane: TmuxPane, { screen }: Mode): Highlight[] {
  const bar = scrollbarOf(server, pane);
  if (!bar) return [];
  const { start, end, slider } = bar;
  const { foreground, background } = restyling(optionLook(server, "pane-scrollbars-style", { pane }));
  return Array.from({ length: screen.terminal.rows }, (_, y) => {
    const isSlider = y >= slider.top && y < slider.top + slider.rows;
    const colours = isSlider ? { foreground: background, background: foreground } : { foreground, background };
    return { kind: "marked", look: { ...colours, attributes: 0 }, row: screen.viewTop + y, start, end };
  });
}

export function coverOf(server: TmuxServer, pane: TmuxPane): Cover | undefined {
  const mode = modeOf(pane);
  if (!mode) return undefined;
  const { screen, cursor } = mode;
  const looks = new Map<Highlight["kind"], Restyling>();
  const lookOf = (kind: Highlight["kind"]): Restyling =>
    looks.getOrInsertComputed(kind, () => restyling(optionLook(server, STYLES[kind], { pane })));
  const match = matchAtCursor(mode);
  const highlights = screen.highlights().map(({ kind, ...cells }): Highlight => {
    const start = { row: cells.row, column: cells.start };
    const isCurrent = match && comparePositions(match.start, start) <= 0 && comparePositions(start, match.end) < 0;
    return {
      ...cells,
      kind: "marked",
      look: lookOf(kind === "selection" ? kind : isCurrent ? "current-match" : "match"),
    };
  });
  const mark = cursor.markAt("mark");
  if (mark) {
    const { row, column } = mark;
    const look = lookOf("marked");
    const swapped = { ...look, foreground: look.background, background: look.foreground };
    highlights.unshift(
      { kind: "marked", look, row, start: 0, end: screen.terminal.columns },
      { kind: "marked", look: swapped, row, start: column, end: column + 1 },
    );
  }
  return { screen, highlights: highlights.concat(scrollbarCells(server, pane, mode)) };
}

/** The position indicator: the stretches of a pane's first row that it covers, as text with SGR sequences. */
export function drawPosition(server: TmuxServer, pane: TmuxPane): { x: number; columns: number; text: string }[] {
  const mode = modeOf(pane);
  if (!mode || mode.hidesPosition) return [];
  const { firstRow, screenTop, columns } = mode.screen.terminal;
  const scope = { pane, variables: { history_size: `${screenTop - firstRow}` } };
  const text = expandToDraw(server, option(server, "copy-mode-position-format", pane), scope, false);
  const under = blankCells(columns, PLAIN);
  const { cells } = drawFormat(text, columns, optionLook(server, "copy-mode-position-style", scope), under);
  const covered = cells.map((cell, x) => (cell === under[x] ? " " : "x")).join("");
  return Array.from(covered.matchAll(/x+/g), ({ index: x, 0: { length } }) => ({
    x,
    columns: length,
    text: toSgrText(cells.slice(x, x + length)),
  }));
}
