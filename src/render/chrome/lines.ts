import type { Rect } from "../../layout/rect.ts";
import type { Scene, ScenePane } from "../../session/view/scene.ts";
import type { Ink } from "../frame.ts";
import { DOWN, LEFT, lineGlyph, RIGHT, UP } from "./glyphs.ts";
import { type Canvas, frameColor, inkOf, unfocusedColor } from "./label.ts";

export interface PaneLines {
  right: boolean;
  bottom: boolean;
  /** The title is on a line, which meets the lines at its sides. */
  ruled: boolean;
}

export function linesOf({ decoration }: ScenePane): PaneLines {
  if (decoration.kind === "bare" || decoration.kind === "box") return { right: false, bottom: false, ruled: false };
  const ruled =
    decoration.kind === "lines"
      ? decoration.title && decoration.ruled === true
      : decoration.listWidth === undefined && decoration.corners === undefined;
  return { right: decoration.right ?? false, bottom: decoration.bottom ?? false, ruled };
}

export function divides({ decoration }: ScenePane): boolean {
  return decoration.kind === "lines" && decoration.divides === true;
}

/**
 * The lines between a scene's panes. Each cell of a line reaches up or to the left, and gets its other two arms from
 * the cells below it and to its right, so junctions need no cases of their own.
 */
export class Lines {
  /** One row and one column larger than the window, for the arms that come from outside it. */
  private readonly arms: Uint8Array;
  private readonly stride: number;
  /** The panes that colour the lines around them, those that matter most first. */
  private readonly accents: { pane: ScenePane; ink: Ink }[];
  private readonly plainInk: Ink;

  constructor(
    private readonly canvas: Canvas,
    private readonly scene: Scene,
  ) {
    this.stride = scene.size.columns + 1;
    this.arms = new Uint8Array(this.stride * (scene.size.rows + 1));
    for (const pane of scene.panes) {
      const { x, y, columns, rows } = pane.rect;
      const { right, bottom, ruled } = linesOf(pane);
      const top = divides(pane) ? 1 : 0;
      if (right) this.add(UP, x + columns - 1, y + top, 1, rows - top);
      if (bottom) this.add(LEFT, x, y + rows - 1, columns, 1);
      if (ruled || top) this.add(LEFT, x, y, columns, 1);
    }
    for (const { rect } of scene.panes.filter(divides)) this.joinFromAbove(rect);
    // An overlay, such as the finder, is in a box and is not marked as floating.
    const tiled = scene.panes.filter((pane) => !pane.floating && pane.decoration.kind !== "box");
    this.accents = [
      ...tiled.filter((pane) => pane.emphasis === "focused"),
      ...tiled.filter((pane) => pane.emphasis === "highlighted"),
    ].map((pane) => ({ pane, ink: inkOf(frameColor(pane, scene.theme), 0) }));
    this.plainInk = inkOf(unfocusedColor(scene.theme), 0);
  }

  /** Draws the lines in a pane's last column and last row. */
  draw(pane: ScenePane): void {
    const { x, y, columns, rows } = pane.rect;
    const { right, bottom } = linesOf(pane);
    if (right) for (let row = y; row < y + rows; row++) this.drawCell(x + columns - 1, row);
    if (bottom) for (let column = x; column < x + columns; column++) this.drawCell(column, y + rows - 1);
  }

  /** Draws the line that a pane's title is on. */
  drawDivider({ rect: { x, y, columns } }: ScenePane): void {
    for (let column = x; column < x + columns; column++) this.drawCell(column, y);
  }

  /** The lines that come down to a divider end on it. */
  private joinFromAbove({ x, y, columns }: Rect): void {
    if (y < 1 || y > this.scene.size.rows) return;
    for (let column = Math.max(x, 0); column < Math.min(x + columns, this.stride); column++) {
      const at = y * this.stride + column;
      this.arms[at]! |= this.arms[at - this.stride]! & UP;
    }
  }

  private add(arm: number, left: number, top: number, columns: number, rows: number): void {
    const right = Math.min(left + columns, this.stride);
    const bottom = Math.min(top + rows, this.scene.size.rows + 1);
    for (let y = Math.max(top, 0); y < bottom; y++) {
      for (let x = Math.max(left, 0); x < right; x++) this.arms[y * this.stride + x]! |= arm;
    }
  }

  private drawCell(x: number, y: number): void {
    const { size, roundedCorners } = this.scene;
    if (x < 0 || y < 0 || x >= size.columns || y >= size.rows) return;
    const at = y * this.stride + x;
    const arms =
      this.arms[at]! | (this.arms[at + this.stride]! & UP ? DOWN : 0) | (this.arms[at + 1]! & LEFT ? RIGHT : 0);
    this.canvas.frame.fill(y, x, x + 1, lineGlyph(arms, roundedCorners), this.inkAt(x, y));
  }

  /** The lines above a pane and to its left are in its neighbours' cells. */
  private inkAt(x: number, y: number): Ink {
    for (const { pane, ink } of this.accents) {
      const { rect } = pane;
      const top = divides(pane) ? rect.y : rect.y - 1;
      if (x >= rect.x - 1 && x < rect.x + rect.columns && y >= top && y < rect.y + rect.rows) return ink;
    }
    return this.plainInk;
  }
}
