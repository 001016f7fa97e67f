import { AXES, axisOf, OPPOSITE } from "./axis.ts";
import { canStretch, type Edge, facing, findEdge, lining, stretch } from "./edges.ts";
import { DIRECTIONS } from "./rect.ts";
import { tileRects } from "./solve.ts";
import type { Axis, Extent } from "./template.ts";
import {
  type Area,
  isFixed,
  isFrozen,
  isTile,
  join,
  mapTiles,
  percentOf,
  replaceTile,
  rescale,
  type Split,
  type Tile,
  type Tiling,
  tileOf,
  tilesOf,
} from "./tiling.ts";

/** Closes a pane. The neighbours that exactly line one side take its space: left, right, above or below. */
export function remove(tiling: Tiling, area: Area, id: string): Tiling {
  return fillingIfAlone(takeOut(tiling, area, id), area);
}

/** The last pane of a tab takes what the bars leave, even if its size was fixed. */
function fillingIfAlone(tiling: Tiling, area: Area): Tiling {
  const [only, ...others] = tilesOf(tiling).filter((tile) => !isFrozen(tile, area));
  if (!only || others.length > 0) return tiling;
  if (!AXES.some((axis) => isFixed(tiling, axis))) return tiling;
  const extent = (axis: Axis): Extent => (isFixed(tiling, axis) ? { percent: 100 } : only[axis]);
  return replaceTile(tiling, only, { ...only, rows: extent("rows"), columns: extent("columns") });
}

function takeOut(tiling: Tiling, area: Area, id: string): Tiling {
  const tile = tileOf(tiling, id);
  if (!tile) return tiling;
  if (tile.panes.length > 1) return replaceTile(tiling, tile, withoutMember(tile, id));
  const rects = tileRects(tiling, area);
  for (const side of DIRECTIONS) {
    const edge = findEdge(tiling, rects, tile, side);
    if (edge?.near !== tile || !canFill(edge, area)) continue;
    return edge.rebuild([stretch(edge.far, OPPOSITE[side], percentOf(tile, axisOf(side)))]);
  }
  return isTile(tiling) ? join("rows", []) : closeUp(tiling, area, tile);
}

/** Closing the open member opens the one below it, or else the one above. */
export function withoutMember(stack: Tile, id: string): Tile {
  const panes = stack.panes.filter((member) => member !== id);
  const open = stack.open === id ? (panes[stack.panes.indexOf(id)] ?? panes.at(-1)!) : stack.open;
  return { ...stack, panes, open };
}

function canFill(edge: Edge, area: Area): boolean {
  return facing(edge).every((tile) => canStretch(tile, area, axisOf(edge.side)));
}

/** With no neighbour able to grow, the tile's siblings slide together and the flexible ones share its space. */
function closeUp(node: Split, area: Area, tile: Tile): Tiling {
  const { split: axis, children } = node;
  const index = children.findIndex((child) => tilesOf(child).includes(tile));
  const holder = children[index]!;
  if (!isTile(holder)) return join(axis, children.with(index, closeUp(holder, area, tile)));
  const rest = join(axis, children.toSpliced(index, 1));
  if (isFixed(tile, axis)) return rest;
  const percent = percentOf(node, axis);
  if (!isFixed(rest, axis)) return rescale(rest, axis, undefined, percent);
  // Only fixed panes remain. Rather than leave a hole, the nearest that is not a bar becomes flexible.
  const nearestFirst = [...children.slice(0, index).reverse(), ...children.slice(index + 1)];
  const heirs = nearestFirst.map((child) => heirsIn(child, area, axis)).find((tiles) => tiles !== undefined);
  return mapTiles(rest, (other) => (heirs?.includes(other) ? { ...other, [axis]: { percent } } : other));
}

/** The tiles that can take over the space: one selectable tile on every line through a node. */
function heirsIn(node: Tiling, area: Area, axis: Axis): Tile[] | undefined {
  if (isTile(node)) return isFrozen(node, area) ? undefined : [node];
  const found = node.children.map((child) => heirsIn(child, area, axis));
  if (node.split === axis) return found.findLast((tiles) => tiles !== undefined);
  if (found.every((tiles) => tiles === undefined)) return undefined;
  // A bar that runs beside the heirs has to grow with them.
  return node.children.flatMap((child, index) => found[index] ?? lining(child, axis === "rows" ? "down" : "right"));
}
