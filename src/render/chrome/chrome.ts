// Chrome is what girih draws around panes: frames, title rows and the lines between them.

import type { Scene, ScenePane } from "../../session/view/scene.ts";
import { drawBox, drawTitledEdge } from "./box.ts";
import { DOWN, UP } from "./glyphs.ts";
import { hoverHints } from "./hints.ts";
import { type Canvas, drawLabel, firstThatFits, labelInk } from "./label.ts";
import { divides, Lines, linesOf } from "./lines.ts";
import { drawDividerTitle, drawListRow, drawTitleRow } from "./title-row.ts";

/** Draws every pane's decoration on a blank frame, from back to front, and leaves the cells of its content blank. */
export function drawChrome(canvas: Canvas, scene: Scene): void {
  const lines = new Lines(canvas, scene);
  for (const pane of scene.panes) {
    const { x, y, columns, rows } = pane.rect;
    if (columns <= 0 || rows <= 0) continue;
    for (let row = y; row < y + rows; row++) canvas.frame.erase(row, x, x + columns);
    if (divides(pane)) {
      lines.drawDivider(pane);
      drawDividerTitle(canvas, pane);
    } else drawDecoration(canvas, pane, scene.roundedCorners);
    lines.draw(pane);
    drawHintOnLine(canvas, pane);
  }
}

/** A pane with no title row has its hint on the line below it, if there is one. */
function drawHintOnLine(canvas: Canvas, pane: ScenePane): void {
  const { decoration, rect } = pane;
  if (decoration.kind !== "lines" || decoration.title || !decoration.bottom) return;
  const hint = firstThatFits(hoverHints(pane), rect.columns - 2);
  drawLabel(canvas, rect.x + 1, rect.y + rect.rows - 1, hint, labelInk(pane, canvas.theme));
}

function drawDecoration(canvas: Canvas, pane: ScenePane, rounded: boolean): void {
  const { decoration } = pane;
  const { right, ruled } = linesOf(pane);
  if (decoration.kind === "box") drawBox(canvas, pane, rounded);
  else if (decoration.kind === "lines" && decoration.title) drawTitleRow(canvas, pane, ruled);
  else if (decoration.kind === "stack-row") {
    const { open, listWidth, corners } = decoration;
    if (listWidth !== undefined) drawListRow(canvas, pane, open, listWidth, pane.rect.columns - Number(right));
    else if (corners !== undefined) drawTitledEdge(canvas, pane, corners === "top" ? DOWN : UP, rounded);
    else drawTitleRow(canvas, pane, ruled);
  }
}
