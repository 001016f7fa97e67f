import { printable } from "../../base/printable.ts";
import type { Rect } from "../../layout/rect.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { textWidth } from "../../vt/width.ts";
import type { Ink } from "../frame.ts";
import { DOWN, HORIZONTAL, LEFT, lineGlyph, RIGHT, UP, VERTICAL } from "./glyphs.ts";
import { exitMarks, hintsOf, playerMarks, scrollCount } from "./hints.ts";
import { type Canvas, cutInMiddle, drawLabel, firstThatFits, type Label, labelInk, lineInk, widthOf } from "./label.ts";

const PIN_WIDTH = " PIN [+] ".length;
/** Any less, and a cut title would be all brackets. */
const NARROWEST_TITLE = 7;
/** A title keeps this much, or half the edge, before the marks at the right get any room. */
const TITLE_KEEPS = 24;

interface TopEdge {
  title: Label;
  middle: Label;
  marks: Label;
  hasPin: boolean;
}

export function drawBox(canvas: Canvas, pane: ScenePane, rounded: boolean): void {
  const { x, y, columns, rows } = pane.rect;
  const ink = lineInk(pane, canvas.theme);
  const bottom = y + rows - 1;
  for (let row = y + 1; row < bottom; row++) {
    canvas.frame.fill(row, x, x + 1, VERTICAL, ink);
    canvas.frame.fill(row, x + columns - 1, x + columns, VERTICAL, ink);
  }
  drawEdge(canvas, pane.rect, bottom, UP, rounded, ink);
  drawLabel(canvas, x + 1, bottom, bottomLabel(pane), labelInk(pane, canvas.theme));
  drawTitledEdge(canvas, pane, DOWN, rounded);
}

/** The edge of a box that has the title. Its corners point up for a stack's member below the open one. */
export function drawTitledEdge(canvas: Canvas, pane: ScenePane, corners: number, rounded: boolean): void {
  const { x, y, columns } = pane.rect;
  const ink = labelInk(pane, canvas.theme);
  const { title, middle, marks } = layOutTopEdge(pane);
  drawEdge(canvas, pane.rect, y, corners, rounded, lineInk(pane, canvas.theme));
  drawLabel(canvas, x + 1, y, title, ink);
  drawLabel(canvas, x + Math.floor(columns / 2) - Math.floor(widthOf(middle) / 2), y, middle, ink);
  drawLabel(canvas, x + columns - 1 - widthOf(marks), y, marks, ink);
}

/** Where a floating pane's frame says `PIN [+]` or `PIN [ ]`, if it has the room. */
export function pinRectOf(pane: ScenePane): Rect | undefined {
  if (pane.decoration.kind !== "box" || !layOutTopEdge(pane).hasPin) return undefined;
  const { x, y, columns } = pane.rect;
  return { x: x + columns - PIN_WIDTH, y, columns: PIN_WIDTH - 2, rows: 1 };
}

function drawEdge({ frame }: Canvas, { x, columns }: Rect, y: number, arm: number, rounded: boolean, ink: Ink): void {
  frame.fill(y, x + 1, x + columns - 1, HORIZONTAL, ink);
  frame.fill(y, x, x + 1, lineGlyph(arm | RIGHT, rounded), ink);
  frame.fill(y, x + columns - 1, x + columns, lineGlyph(arm | LEFT, rounded), ink);
}

function layOutTopEdge(pane: ScenePane): TopEdge {
  const room = pane.rect.columns - 2;
  // A closed member of a stack has no bottom edge to say how its command ended.
  const exits = pane.decoration.kind === "box" ? [] : exitMarks(pane);
  const players = playerMarks(pane).map((label): Label => ["┤ ", ...label, " ├"]);
  const middle = firstThatFits([...exits, ...players], Math.max(room - 2 * (NARROWEST_TITLE + 1), room / 2));
  const side = Math.floor((room - widthOf(middle) - 2) / 2);

  const name = printable(pane.title);
  const text = name === "" ? "" : ` ${name} `;
  const kept = Math.min(textWidth(text), Math.max(TITLE_KEEPS, Math.floor(room / 2)));
  const markRoom = middle.length > 0 ? side : room - kept - 1;
  const hasPin = pane.pinned !== undefined && markRoom >= PIN_WIDTH;
  const marks = rightMarks(pane, hasPin, markRoom);
  const titleRoom = middle.length > 0 ? side : marks.length > 0 ? room - widthOf(marks) - 1 : room;
  const showsTitle = titleRoom >= Math.min(NARROWEST_TITLE, textWidth(text));
  return { title: showsTitle ? [cutInMiddle(text, titleRoom)] : [], middle, marks, hasPin };
}

function rightMarks(pane: ScenePane, hasPin: boolean, room: number): Label {
  const count = scrollCount(pane);
  const scrolls = count === undefined ? [] : [` SCROLL:  ${count} `, ` ${count} `, ` ${pane.scroll?.position} `];
  const pin = pane.pinned ? " PIN [+] " : " PIN [ ] ";
  const wordings = hasPin ? [...scrolls.map((scroll) => [scroll, "|", pin]), [pin]] : scrolls.map((scroll) => [scroll]);
  return firstThatFits(wordings, room);
}

function bottomLabel(pane: ScenePane): Label {
  const room = pane.rect.columns - 2;
  const exit = pane.held === "waiting" ? ["─"] : firstThatFits(exitMarks(pane), room);
  return [...exit, ...firstThatFits(hintsOf(pane), room - widthOf(exit))];
}
