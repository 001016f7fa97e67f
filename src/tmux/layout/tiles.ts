// Converts between cells and girih's tiles. A tile holds the border on its right and the one below it.

import { endOf, startOf } from "../../layout/axis.ts";
import type { Rect, Size } from "../../layout/rect.ts";
import { shareAbove, sum } from "../../layout/shares.ts";
import type { Axis, Extent } from "../../layout/template.ts";
import { isTile, join, type Tile, type Tiling, tilesOf } from "../../layout/tiling.ts";
import { type Cell, isLeaf, leaf, line, positioned } from "./cell.ts";

export function tilingOf(root: Cell, contentOf: (pane: number) => Pick<Tile, "panes" | "open">): Tiling {
  const share = (cell: Cell, axis: Axis): Extent => ({
    percent: (100 * (cell[axis] + Number(endOf(cell, axis) < root[axis]))) / root[axis],
  });
  const convert = (cell: Cell): Tiling =>
    isLeaf(cell)
      ? { ...contentOf(cell.pane), columns: share(cell, "columns"), rows: share(cell, "rows") }
      : join(cell.split, cell.children.map(convert));
  return convert(root);
}

/** The length that a part's cells need, with the border after them. */
function need(node: Tiling, axis: Axis): number {
  if (isTile(node)) return 2;
  const needs = node.children.map((child) => need(child, axis));
  return node.split === axis ? sum(needs) : Math.max(...needs);
}

/** A stack is one cell, that of its open pane. The result is larger than `viewport` if girih has no room for a tile. */
export function cellOf(
  tiling: Tiling,
  viewport: Rect,
  rectOf: (tile: Tile) => Rect,
  paneOf: (tile: Tile) => number,
): Cell {
  const convert = (node: Tiling, size: Size): Cell => {
    if (isTile(node)) return leaf(paneOf(node), size);
    const { split, children } = node;
    const starts = children.map((child) => startOf(rectOf(tilesOf(child)[0]!), split));
    const needs = children.map((child) => need(child, split));
    const total = size[split] + 1;
    const wants = starts.map((start, index) => (starts[index + 1] ?? starts[0]! + total) - start);
    const lengths = shareAbove(total, needs, wants);
    return line(
      split,
      children.map((child, index) => convert(child, { ...size, [split]: lengths[index]! - 1 })),
    );
  };
  const length = (axis: Axis): number => Math.max(viewport[axis], need(tiling, axis) - 1);
  return positioned(convert(tiling, { columns: length("columns"), rows: length("rows") }));
}
