import { printable } from "../../base/printable.ts";
import type { ScenePane } from "../../session/view/scene.ts";
import { textWidth } from "../../vt/width.ts";
import { HORIZONTAL } from "./glyphs.ts";
import { bracketed, exitMarks, hintsOf, hoverHints, playerMarks, scrollCount } from "./hints.ts";
import { type Canvas, cutAtEnd, drawLabel, firstThatFits, type Label, labelInk, lineInk, widthOf } from "./label.ts";

/** A title is cut to make room for a mark, but not to less than this. */
const TITLE_KEEPS = 12;
/** What a row of a stack's list has around its title. */
const LIST_TRIM = "> │  │".length;

function scrollMarks(pane: ScenePane): Label[] {
  const count = scrollCount(pane);
  return count === undefined ? [] : [bracketed([`SCROLL: ${count}`]), bracketed([count])];
}

function layOutTitle(pane: ScenePane, columns: number): { title: Label; marks: Label } {
  const name = printable(pane.title);
  const wholeName = textWidth(name) + 2;
  const shortName = Math.min(wholeName, TITLE_KEEPS);
  const exit = firstThatFits(exitMarks(pane), columns - shortName);
  // A view that is scrolled up has to say so; the mere length of the history gives way to the title.
  const scroll = firstThatFits(
    scrollMarks(pane),
    columns - widthOf(exit) - (pane.scroll?.position ? shortName : wholeName),
  );
  const shownName = cutAtEnd(name, columns - widthOf(exit) - widthOf(scroll) - 2);
  const title = shownName === "" ? exit : [` ${shownName} `, ...exit];

  const marks = [...firstThatFits(hintsOf(pane), columns - widthOf(title) - widthOf(scroll)), ...scroll];
  return { title, marks };
}

/** A title at the left of the line above a pane. The line shows at both ends, where others meet it. */
export function drawDividerTitle(canvas: Canvas, pane: ScenePane): void {
  const { x, y, columns } = pane.rect;
  const ink = labelInk(pane, canvas.theme);
  const room = Math.max(0, columns - 2);
  const { title, marks } = layOutTitle(pane, room);
  const players = firstThatFits(playerMarks(pane).map(bracketed), room - widthOf(title) - widthOf(marks));
  drawLabel(canvas, x + 1, y, [...title, ...players], ink);
  drawLabel(canvas, x + 1 + room - widthOf(marks), y, marks, ink);
}

/**
 * A centred title, with who is focused here at its left, and a hint and the scroll position at its right.
 * Every part ends in a space, which is all that a line in the pane's last column covers.
 */
export function drawTitleRow(canvas: Canvas, pane: ScenePane, ruled: boolean): void {
  const { x, y, columns } = pane.rect;
  const ink = labelInk(pane, canvas.theme);
  if (ruled) canvas.frame.fill(y, x, x + columns, HORIZONTAL, lineInk(pane, canvas.theme));
  const { title, marks } = layOutTitle(pane, columns);
  const marksStart = columns - widthOf(marks);
  const start = Math.min(Math.floor(columns / 2) - Math.floor(widthOf(title) / 2), marksStart - widthOf(title));
  drawLabel(canvas, x, y, firstThatFits(playerMarks(pane).map(bracketed), start), ink);
  drawLabel(canvas, x + start, y, title, ink);
  drawLabel(canvas, x + marksStart, y, marks, ink);
}

/** One row of the centred list of a stack's members. `listWidth` is that of the longest title among them. */
export function drawListRow(canvas: Canvas, pane: ScenePane, open: boolean, listWidth: number, room: number): void {
  const { x, y, columns } = pane.rect;
  const ink = labelInk(pane, canvas.theme);
  const hasTrim = room > LIST_TRIM;
  const width = hasTrim ? Math.min(listWidth, room - LIST_TRIM) : room;
  const name = cutAtEnd(printable(pane.title), width);
  const title: Label = [open || pane.emphasis !== "none" ? name : { text: name, tone: "faint" }];
  if (!hasTrim) {
    drawLabel(canvas, x, y, title, ink);
    return;
  }
  const entry: Label = [
    { text: open ? "> │ " : "  │ ", tone: "plain" },
    ...title,
    { text: `${" ".repeat(width - textWidth(name))} │`, tone: "plain" },
  ];
  const start = Math.floor((columns - widthOf(entry)) / 2);
  const end = start + widthOf(entry);
  const exit = firstThatFits(exitMarks(pane), columns - end - 1);
  const scroll = firstThatFits(scrollMarks(pane), columns - end - 1 - widthOf(exit));
  const marks = [...firstThatFits(hoverHints(pane), columns - end - 1 - widthOf([...exit, ...scroll])), ...scroll];
  drawLabel(canvas, x, y, firstThatFits(playerMarks(pane).map(bracketed), start), ink);
  drawLabel(canvas, x + start, y, entry, ink);
  drawLabel(canvas, x + end + 1, y, exit, ink);
  drawLabel(canvas, x + columns - widthOf(marks), y, marks, ink);
}
