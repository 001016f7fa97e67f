// The cells of a client's view that no pane covers: borders, the text on them, and the filling outside the window.

import { contains, type Point, type Rect, type Size } from "../../layout/rect.ts";
import { INVERSE } from "../../vt/style.ts";
import { blankCells, type StyledCell } from "../styles/cells.ts";
import { drawFormat } from "../styles/draw-format.ts";
import { type Look, PLAIN } from "../styles/style.ts";
import { DOWN, LEFT, lineGlyph, RIGHT, UP } from "./lines.ts";

export interface BorderedPane {
  rect: Rect;
  index: number;
  /** Its `pane-border-style`, or `pane-active-border-style`. */
  look: Look;
  isMarked: boolean;
  /** Its expanded `pane-border-format`. */
  title: string;
}

export interface Borders {
  window: Size;
  /** The part of the window to draw, which may reach beyond it. */
  seen: Rect;
  /** Those in sight, from the active one on. */
  panes: BorderedPane[];
  /** For the cells that belong to no pane. */
  look: Look;
  lines: string;
  status: string;
  indicators: string;
  fill: string;
}

/** Where a pane's text starts on its border. */
const TITLE_INDENT = 2;

/** Of two panes, each colours half of the line between them, or else it would not show which is active. */
function halvedAxis({ panes, indicators, status }: Borders): "x" | "y" | undefined {
  if (panes.length !== 2 || (indicators !== "colour" && indicators !== "both")) return undefined;
  if (panes[0]!.rect.x !== panes[1]!.rect.x) return "y";
  return status === "off" ? "x" : undefined;
}

/** Whether a cell of the ring around a pane takes that pane's look. */
function claims(borders: Borders, { rect }: BorderedPane, x: number, y: number): boolean {
  const halved = halvedAxis(borders);
  if (halved === "x")
    return rect.y === 0 ? y === rect.rows && x <= rect.columns >> 1 : y === rect.y - 1 && x > rect.columns >> 1;
  const isSide = x === rect.x - 1 || x === rect.x + rect.columns;
  const isAlongside = y >= rect.y && y < rect.y + rect.rows;
  if (!isSide || halved !== "y" || (!isAlongside && x >= rect.x)) return true;
  return rect.x === 0 ? y <= rect.rows >> 1 : x < rect.x && y > rect.rows >> 1;
}

function* ringOf({ x, y, columns, rows }: Rect, within: Rect): Generator<Point> {
  const [left, right] = [Math.max(x - 1, within.x), Math.min(x + columns, within.x + within.columns - 1)];
  for (let row = Math.max(y - 1, within.y); row <= Math.min(y + rows, within.y + within.rows - 1); row++) {
    if (row < y || row === y + rows) for (let column = left; column <= right; column++) yield { x: column, y: row };
    else for (const column of [x - 1, x + columns]) if (column >= left && column <= right) yield { x: column, y: row };
  }
}

function arrowAt({ x, y, columns, rows }: Rect, at: Point): string | undefined {
  if (at.x === x + 1 && columns > 1) return at.y === y - 1 ? "↓" : at.y === y + rows ? "↑" : undefined;
  if (at.y === y + 1 && rows > 1) return at.x === x - 1 ? "→" : at.x === x + columns ? "←" : undefined;
  return undefined;
}

/** The cells that a line runs through, one cell beyond `seen` too, since a junction depends on its neighbours. */
function lineCells({ window, seen, panes, status }: Borders): Map<number, Point> {
  const [x, y] = [Math.max(0, seen.x - 1), Math.max(0, seen.y - 1)];
  const columns = Math.min(window.columns, seen.x + seen.columns) + 1 - x;
  const rows = Math.min(window.rows - Number(status === "bottom"), seen.y + seen.rows) + 1 - y;
  const cells = new Map<number, Point>();
  for (const { rect } of panes)
    for (const at of ringOf(rect, { x, y, columns, rows })) cells.set(keyOf(at.x, at.y), at);
  return cells;
}

function keyOf(x: number, y: number): number {
  return y * 0x8000 + x;
}

function drawTitle(
  grid: StyledCell[][],
  { seen, status, lines }: Borders,
  { rect, index, look, title }: BorderedPane,
): void {
  const row = grid[(status === "top" ? rect.y - 1 : rect.y + rect.rows) - seen.y];
  const [x, width] = [rect.x + TITLE_INDENT - seen.x, rect.columns - TITLE_INDENT];
  if (!row || width < 2) return;
  // It covers the arrows and the numbers of other panes.
  const lineAt = (at: number): string =>
    lines === "number"
      ? String(index % 10)
      : (row[x + at]?.text ?? " ").replace(/[↑↓]/, lineGlyph(lines, LEFT | RIGHT));
  const under = Array.from({ length: width }, (_, at): StyledCell => ({ text: lineAt(at), width: 1, look }));
  drawFormat(title, width, look, under).cells.forEach((cell, at) => {
    if (row[x + at]) row[x + at] = cell;
  });
}

/** The rows of `seen`. The panes' own cells are blank. */
export function drawBorders(borders: Borders): StyledCell[][] {
  const { window, seen, panes, lines, indicators } = borders;
  const filling = borders.fill || lineGlyph(lines, 0);
  const grid = Array.from({ length: seen.rows }, (_, y) => {
    const inside = seen.y + y < window.rows ? Math.min(seen.columns, window.columns - seen.x) : 0;
    return blankCells(inside, PLAIN).concat(blankCells(seen.columns - inside, borders.look, filling));
  });
  const cells = lineCells(borders);
  const whole: Rect = { x: 0, y: 0, ...window };
  const owners = new Map<number, BorderedPane>();
  const marked = new Set<number>();
  for (const pane of panes) {
    for (const { x, y } of ringOf(pane.rect, seen)) {
      if (!contains(whole, { x, y }) || !claims(borders, pane, x, y)) continue;
      owners.getOrInsert(keyOf(x, y), pane);
      if (pane.isMarked) marked.add(keyOf(x, y));
    }
  }
  for (const [key, at] of cells) {
    if (!contains(seen, at)) continue;
    const { x, y } = at;
    const towards = (direction: number, toX: number, toY: number): number =>
      cells.has(keyOf(toX, toY)) ? direction : 0;
    const isAtTop = y === 0 && borders.status !== "top";
    const isAtBottom = y === window.rows - 1 && borders.status === "bottom";
    const across = (x === 0 ? LEFT : towards(LEFT, x - 1, y)) | towards(RIGHT, x + 1, y);
    const directions = across | (isAtTop ? UP : towards(UP, x, y - 1)) | (isAtBottom ? 0 : towards(DOWN, x, y + 1));
    const owner = owners.get(key);
    const arrow =
      owner === panes[0] && (indicators === "arrows" || indicators === "both")
        ? arrowAt(panes[0]!.rect, at)
        : undefined;
    const text = arrow ?? (lines === "number" ? String(owner ? owner.index % 10 : "*") : lineGlyph(lines, directions));
    const look = owner?.look ?? borders.look;
    grid[y - seen.y]![x - seen.x] = {
      text,
      width: 1,
      look: marked.has(key) ? { ...look, attributes: look.attributes ^ INVERSE } : look,
    };
  }
  if (borders.status !== "off") for (const pane of panes) drawTitle(grid, borders, pane);
  return grid;
}
