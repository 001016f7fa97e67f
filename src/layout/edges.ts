// Finds and moves the border between tiles. Resizing and closing panes are built on this.

import { ACROSS, axisOf, endOf, isEmpty, OPPOSITE, signOf, startOf } from "./axis.ts";
import type { Direction } from "./rect.ts";
import type { TileRects } from "./solve.ts";
import type { Axis } from "./template.ts";
import {
  type Area,
  fixedCellsOf,
  isFixed,
  isFrozen,
  isTile,
  join,
  mapTiles,
  percentOf,
  rescale,
  type Tile,
  type Tiling,
  tilesOf,
} from "./tiling.ts";

/** The shortest stretch of border, along one side of a tile, that can move and leave a tree of splits. */
export interface Edge {
  side: Direction;
  /** What lies on the tile's side of the border. It is the tile itself if its neighbours line that side exactly. */
  near: Tiling;
  far: Tiling;
  /** The whole tiling with `parts`, listed from near to far, in place of those two. */
  rebuild(parts: readonly Tiling[]): Tiling;
}

/** Undefined at the border of the tab. */
export function findEdge(tiling: Tiling, rects: TileRects, tile: Tile, side: Direction): Edge | undefined {
  const edge = search(tiling, rects, tile, side, (node) => node);
  if (!edge) return undefined;
  // Borders that meet on screen may be a fraction of a cell apart. Regrouping makes them one, so sums must be redone.
  return { ...edge, rebuild: (parts) => rescale(edge.rebuild(parts), ACROSS[axisOf(side)]) };
}

function search(
  node: Tiling,
  rects: TileRects,
  tile: Tile,
  side: Direction,
  surround: (node: Tiling) => Tiling,
): Edge | undefined {
  if (isTile(node)) return undefined;
  const { split: axis, children } = node;
  const putBack = (from: number, count: number, part: Tiling): Tiling =>
    surround(join(axis, children.toSpliced(from, count, part)));
  const index = children.findIndex((child) => tilesOf(child).includes(tile));
  const near = children[index]!;
  const inner = search(near, rects, tile, side, (part) => putBack(index, 1, part));
  const far = children[index + signOf(side)];
  if (inner || axis !== axisOf(side) || !far) return inner;

  const pairAt = Math.min(index, index + signOf(side));
  const inOrder = (parts: readonly Tiling[]): Tiling => join(axis, signOf(side) > 0 ? parts : parts.toReversed());
  const [from, to] = bandAround(tile, near, far, rects, ACROSS[axis]);
  if (from === Number.NEGATIVE_INFINITY && to === Number.POSITIVE_INFINITY) {
    return { side, near, far, rebuild: (parts) => putBack(pairAt, 2, inOrder(parts)) };
  }
  // Lines run through both sides, so regroup the pair into bands between them and look in the tile's band alone.
  const band = (start: number, end: number): Tiling => slice(inOrder([near, far]), rects, ACROSS[axis], start, end);
  const [before, after] = [band(Number.NEGATIVE_INFINITY, from), band(to, Number.POSITIVE_INFINITY)];
  return search(band(from, to), rects, tile, side, (part) =>
    putBack(pairAt, 2, join(ACROSS[axis], [before, part, after])),
  );
}

/** The tiles of a node that start in [from, to) on an axis. */
function slice(node: Tiling, rects: TileRects, axis: Axis, from: number, to: number): Tiling {
  return mapTiles(node, (tile) => {
    const start = startOf(rects.get(tile.open)!, axis);
    return start >= from && start < to ? tile : undefined;
  });
}

/** The nearest positions before and after a tile at which a line runs through both nodes; infinite where none does. */
function bandAround(tile: Tile, near: Tiling, far: Tiling, rects: TileRects, axis: Axis): [number, number] {
  const all = [...tilesOf(near), ...tilesOf(far)].map(({ open }) => rects.get(open)!);
  const alike = (from: number, to: number): boolean => {
    const [a, b] = [slice(near, rects, axis, from, to), slice(far, rects, axis, from, to)];
    return (
      tilesOf(a).length > 0 &&
      tilesOf(b).length > 0 &&
      fixedCellsOf(a, axis) === fixedCellsOf(b, axis) &&
      isFixed(a, axis) === isFixed(b, axis)
    );
  };
  // A fixed border and a flexible one meet only by chance, at this size of window.
  const runsThrough = (at: number): boolean =>
    all.every((rect) => !isEmpty(rect) && (endOf(rect, axis) <= at || startOf(rect, axis) >= at)) &&
    alike(Number.NEGATIVE_INFINITY, at) &&
    alike(at, Number.POSITIVE_INFINITY);
  const own = startOf(rects.get(tile.open)!, axis);
  const starts = [...new Set(all.map((rect) => startOf(rect, axis)))].sort((a, b) => a - b);
  return [
    starts.findLast((at) => at <= own && runsThrough(at)) ?? Number.NEGATIVE_INFINITY,
    starts.find((at) => at > own && runsThrough(at)) ?? Number.POSITIVE_INFINITY,
  ];
}

/** The tiles that line one side of a node. */
export function lining(node: Tiling, side: Direction): Tile[] {
  if (isTile(node)) return [node];
  if (node.split !== axisOf(side)) return node.children.flatMap((child) => lining(child, side));
  return lining(node.children.at(signOf(side) > 0 ? -1 : 0)!, side);
}

/** The tiles that face an edge from its far side. */
export function facing({ far, side }: Edge): Tile[] {
  return lining(far, OPPOSITE[side]);
}

/** Whether a tile may grow and shrink along an axis. A bar only follows the panes that it runs beside. */
export function canStretch(tile: Tile, area: Area, axis: Axis): boolean {
  return !isFixed(tile, axis) && (!isFrozen(tile, area) || isFixed(tile, ACROSS[axis]));
}

/** Moves one side of a node outwards by a percentage of the tab. The tiles that line it must be flexible. */
export function stretch(node: Tiling, side: Direction, percent: number): Tiling {
  const axis = axisOf(side);
  const moved = new Set(lining(node, side));
  return mapTiles(node, (tile) =>
    moved.has(tile) ? { ...tile, [axis]: { percent: percentOf(tile, axis) + percent } } : tile,
  );
}
