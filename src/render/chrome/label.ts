// Measures, cuts and draws the short texts on panes' frames.

import { rolesOf } from "../../config/themes/roles.ts";
import type { Theme } from "../../config/themes/theme.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { type Color, DEFAULT_COLOR } from "../../vt/color.ts";
import { BOLD, DIM } from "../../vt/style.ts";
import { codePointWidth, textWidth, truncateToWidth } from "../../vt/width.ts";
import type { Frame, Ink } from "../frame.ts";
import type { TextTable } from "../text-table.ts";

/** In UTF-16 units. Marks piled on one letter beyond this are left out. */
const LONGEST_CLUSTER = 32;

export interface Canvas {
  frame: Frame;
  texts: TextTable;
  theme: Theme;
}

/** A part that is not in its frame's colour. A number is a player, whose colour fills the cell. */
export type Tone = "plain" | "faint" | "key" | "success" | "error" | number;

/** A line of text on a frame. It has no colours of its own, so it can be measured without a theme. */
export type Label = readonly (string | { text: string; tone: Tone })[];

export function widthOf(label: Label): number {
  return label.reduce((width, part) => width + textWidth(typeof part === "string" ? part : part.text), 0);
}

/** The first of a label's wordings that fits, or nothing. */
export function firstThatFits(wordings: readonly Label[], room: number): Label {
  return wordings.find((label) => widthOf(label) <= room) ?? [];
}

export function cutAtEnd(text: string, room: number): string {
  if (textWidth(text) <= room) return text;
  return room > 0 ? `${truncateToWidth(text, room - 1)}…` : "";
}

/** Keeps both ends, which tell paths and command lines apart best. `room` must be more than 4. */
export function cutInMiddle(text: string, room: number): string {
  const width = textWidth(text);
  if (width <= room) return text;
  const half = Math.floor((room - "[..]".length) / 2);
  const start = truncateToWidth(text, half);
  let end = text.slice(truncateToWidth(text, width - half).length);
  // A wide character straddled the cut.
  if (textWidth(end) > half) end = end.slice(truncateToWidth(end, 2).length);
  return start + (textWidth(start + end) + "[..]".length < room ? "[...]" : "[..]") + end;
}

export function frameColor({ emphasis, players }: ScenePane, theme: Theme): Color {
  if (emphasis === "none") return unfocusedColor(theme);
  if (emphasis === "highlighted") return theme.frame_highlight.base;
  return players?.own === undefined ? theme.frame_selected.base : playerColor(players.own, theme);
}

export function unfocusedColor(theme: Theme): Color {
  return theme.frame_unselected?.base ?? DEFAULT_COLOR;
}

function playerColor(player: number, { players }: Theme): Color {
  return players[player % players.length] ?? DEFAULT_COLOR;
}

export function inkOf(foreground: Color, attributes: number = BOLD): Ink {
  return { foreground, background: DEFAULT_COLOR, attributes };
}

/** For the text on a frame. A theme's lines may be too pale to read, if it has a colour for lesser text. */
export function labelInk(pane: ScenePane, theme: Theme): Ink {
  return theme.roles && pane.emphasis === "none" ? inkOf(theme.roles.faint, 0) : inkOf(frameColor(pane, theme));
}

export function lineInk(pane: ScenePane, theme: Theme): Ink {
  return inkOf(frameColor(pane, theme), rolesOf(theme).isBold ? BOLD : 0);
}

function inkOfTone(tone: Tone, theme: Theme): Ink {
  switch (tone) {
    case "plain":
      return inkOf(DEFAULT_COLOR);
    case "faint":
      return theme.roles ? inkOf(theme.roles.faint, 0) : inkOf(unfocusedColor(theme), DIM);
    case "key":
      return inkOf(theme.text_unselected.emphasis[0]);
    case "success":
      return inkOf(theme.exit_code_success.base);
    case "error":
      return inkOf(theme.exit_code_error.base);
    default:
      return { foreground: DEFAULT_COLOR, background: playerColor(tone, theme), attributes: 0 };
  }
}

export function drawLabel(canvas: Canvas, x: number, y: number, label: Label, ink: Ink): void {
  let column = x;
  for (const part of label) {
    if (typeof part === "string") column = drawText(canvas, column, y, part, ink);
    else column = drawText(canvas, column, y, part.text, inkOfTone(part.tone, canvas.theme));
  }
}

/** Returns the column after the text. */
function drawText({ frame, texts }: Canvas, x: number, y: number, text: string, ink: Ink): number {
  let column = x;
  for (const cell of splitIntoCells(text)) {
    const first = cell.codePointAt(0)!;
    const width = codePointWidth(first);
    const content = cell.length > (first > 0xffff ? 2 : 1) ? texts.clusterOf(cell) : first;
    if (width === 2) frame.putWide(y, column, content, ink);
    else frame.fill(y, column, column + 1, content, ink);
    column += width;
  }
  return column;
}

/** Each character that takes room, with the marks that follow it. */
function splitIntoCells(text: string): string[] {
  const cells: string[] = [];
  for (const character of text) {
    if (codePointWidth(character.codePointAt(0)!) > 0) cells.push(character);
    else if (cells.length > 0 && cells.at(-1)!.length < LONGEST_CLUSTER) cells[cells.length - 1] += character;
  }
  return cells;
}
