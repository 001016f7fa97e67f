import { splitOff } from "./add.ts";
import { axisOf, edgeOf, OPPOSITE, signOf } from "./axis.ts";
import { canStretch, type Edge, facing, findEdge, lining, stretch } from "./edges.ts";
import type { Direction } from "./rect.ts";
import { withoutMember } from "./remove.ts";
import { TOLERANCE } from "./shares.ts";
import { asShown, leavesRoom, type TileRects, tileRects } from "./solve.ts";
import type { Axis } from "./template.ts";
import {
  type Area,
  fixedCellsOf,
  isFixed,
  isFrozen,
  isRefusal,
  MIN_PANE_CELLS,
  mapTiles,
  minimumCells,
  NOT_TILED,
  paneIds,
  percentOf,
  type Refusal,
  replaceTile,
  rescale,
  stackRows,
  type Tile,
  type Tiling,
  tileOf,
  tilesOf,
} from "./tiling.ts";

export type Change = "increase" | "decrease";

/** Steps are percentages of the tab. Keys never make a pane smaller than one step. */
const STEP = 5;
const STACKED_STEP = 30;

const AT_BORDER: Refusal = { refused: "That edge cannot move." };
const FIXED: Refusal = { refused: "A pane of fixed size is in the way." };
const NO_ROOM: Refusal = { refused: "There is no room to resize this pane." };

/** Moves one side of a pane by a step or, with no direction, the sides that can move. */
export function resize(
  tiling: Tiling,
  area: Area,
  id: string,
  change: Change,
  direction: Direction | undefined,
): Tiling | Refusal {
  if (!tileOf(tiling, id)) return NOT_TILED;
  const percent = change === "increase" ? STEP : -STEP;
  if (!direction) return pushAnySide(tiling, area, id, percent);
  const result = push(tiling, area, id, direction, percent);
  // Pushing against the border pulls the opposite side after it.
  return result === AT_BORDER && change === "increase" ? push(tiling, area, id, OPPOSITE[direction], -STEP) : result;
}

/** As `resize` with a direction, by up to `cells` in place of a step. */
export function resizeBy(
  tiling: Tiling,
  area: Area,
  id: string,
  change: Change,
  direction: Direction,
  cells: number,
): Tiling | Refusal {
  const result = moveEdge(tiling, area, id, direction, change === "increase" ? cells : -cells);
  return result === AT_BORDER && change === "increase"
    ? moveEdge(tiling, area, id, OPPOSITE[direction], -cells)
    : result;
}

/** Increase under `stacked_resize`: takes a large step from a neighbour, or folds it into a stack with the pane. */
export function stackedResize(tiling: Tiling, area: Area, id: string): Tiling | Refusal | "fullscreen" {
  const tile = tileOf(tiling, id);
  if (!tile) return NOT_TILED;
  const rects = tileRects(tiling, area);
  for (const side of ["up", "down", "left", "right"] as const) {
    const edge = movableEdge(tiling, area, rects, id, side);
    if (isRefusal(edge) || edge.near !== tile) continue;
    const pushed = push(tiling, area, id, side, STACKED_STEP);
    const result = isRefusal(pushed) ? fold(edge, tile, area, id) : pushed;
    if (result) return result;
  }
  const stepped = pushAnySide(tiling, area, id, STEP);
  return isRefusal(stepped) ? "fullscreen" : stepped;
}

/** Decrease under `stacked_resize`, with nothing to retrace: lets a pane out of the stack, or takes a large step. */
export function stackedShrink(tiling: Tiling, area: Area, id: string): Tiling | Refusal {
  const shown = asShown(tiling, area);
  const tile = tileOf(shown, id);
  if (!tile) return NOT_TILED;
  if (tile.panes.length > 1 && !isFixed(tile, "rows")) {
    const side = tile.panes.at(-1) === id ? "up" : "down";
    const leaver = tile.panes.at(side === "up" ? 0 : -1)!;
    const rects = tileRects(tiling, area);
    const fraction = Math.max(
      1 / tile.panes.length,
      MIN_PANE_CELLS / Math.max(rects.get(id)!.rows, 2 * MIN_PANE_CELLS),
    );
    const stack = { ...withoutMember(tile, leaver), open: id };
    const result = replaceTile(shown, tile, splitOff(stack, leaver, side, fraction));
    if (leavesRoom(rects, result, area, "rows")) return result;
  }
  const result = pushAnySide(tiling, area, id, -STACKED_STEP);
  return isRefusal(result) ? pushAnySide(tiling, area, id, -STEP) : result;
}

/** Drags the `direction` side of a pane outwards by `cells`, or inwards if negative, as far as there is room. */
export function moveEdge(
  tiling: Tiling,
  area: Area,
  id: string,
  direction: Direction,
  cells: number,
): Tiling | Refusal {
  if (!tileOf(tiling, id)) return NOT_TILED;
  if (cells === 0) return tiling;
  const axis = axisOf(direction);
  const rects = tileRects(tiling, area);
  const edge = movableEdge(asShown(tiling, area), area, rects, id, direction);
  if (isRefusal(edge)) return edge;
  const [near, far] = [lining(edge.near, direction), facing(edge)];
  const spare = (cells > 0 ? far : near).map((tile) => rects.get(tile.open)![axis] - minimumCells(tile, axis));
  const distance = Math.min(Math.abs(cells), ...spare);
  if (distance <= 0) return NO_ROOM;
  // Percentages are taken afresh from the cells, or rounding would make other borders jitter during the drag.
  const lengths = new Map([...rects].map(([pane, rect]) => [pane, rect[axis]]));
  for (const { open } of near) lengths.set(open, lengths.get(open)! + Math.sign(cells) * distance);
  for (const { open } of far) lengths.set(open, lengths.get(open)! - Math.sign(cells) * distance);
  return withLengths(edge.rebuild([edge.near, edge.far]), axis, lengths);
}

/** Sets the percentages on an axis to those that give each tile a length in cells. */
export function withLengths(tiling: Tiling, axis: Axis, lengths: ReadonlyMap<string, number>): Tiling {
  const lengthOf = (node: Tiling): number =>
    fixedCellsOf(
      mapTiles(node, (tile) => ({ ...tile, [axis]: { cells: lengths.get(tile.open)! } })),
      axis,
    );
  return rescale(tiling, axis, (child) => Math.max(1, lengthOf(child) - fixedCellsOf(child, axis)));
}

function movableEdge(tiling: Tiling, area: Area, rects: TileRects, id: string, side: Direction): Edge | Refusal {
  const edge = findEdge(tiling, rects, tileOf(tiling, id)!, side);
  if (!edge || facing(edge).every((tile) => isFrozen(tile, area))) return AT_BORDER;
  const moved = [...lining(edge.near, side), ...facing(edge)];
  return moved.every((tile) => canStretch(tile, area, axisOf(side))) ? edge : FIXED;
}

/** Moves a side outwards by a percentage of the tab, with the panes aligned on it. */
function push(tiling: Tiling, area: Area, id: string, side: Direction, percent: number): Tiling | Refusal {
  const axis = axisOf(side);
  const rects = tileRects(tiling, area);
  const edge = movableEdge(asShown(tiling, area), area, rects, id, side);
  if (isRefusal(edge)) return edge;
  const shrinking = percent > 0 ? facing(edge) : lining(edge.near, side);
  if (shrinking.some((tile) => percentOf(tile, axis) - Math.abs(percent) < STEP - TOLERANCE)) return NO_ROOM;
  const result = edge.rebuild([stretch(edge.near, side, percent), stretch(edge.far, OPPOSITE[side], -percent)]);
  return leavesRoom(rects, result, area, axis) ? result : NO_ROOM;
}

/** Moves the first corner that can move, or else the first side. */
function pushAnySide(tiling: Tiling, area: Area, id: string, percent: number): Tiling | Refusal {
  for (const vertical of ["down", "up"] as const) {
    for (const horizontal of ["right", "left"] as const) {
      const result = pushCorner(tiling, area, id, horizontal, vertical, percent);
      if (!isRefusal(result)) return result;
    }
  }
  for (const side of ["right", "down", "left", "up"] as const) {
    const result = push(tiling, area, id, side, percent);
    if (!isRefusal(result)) return result;
  }
  return NO_ROOM;
}

function pushCorner(
  tiling: Tiling,
  area: Area,
  id: string,
  horizontal: Direction,
  vertical: Direction,
  percent: number,
): Tiling | Refusal {
  const widened = push(tiling, area, id, horizontal, percent);
  const result = isRefusal(widened) ? widened : push(widened, area, id, vertical, percent);
  if (isRefusal(result)) return result;
  // The pane diagonally opposite follows the corner, so that four panes that met in a cross still do.
  const [before, after] = [tileRects(tiling, area), tileRects(result, area)];
  const [x, y] = [edgeOf(before.get(id)!, horizontal), edgeOf(before.get(id)!, vertical)];
  const diagonal = tilesOf(tiling).find(
    ({ open }) =>
      edgeOf(before.get(open)!, OPPOSITE[vertical]) === y &&
      [before, after].every((rects) => edgeOf(rects.get(open)!, OPPOSITE[horizontal]) === x),
  );
  const followed = diagonal && push(result, area, diagonal.open, OPPOSITE[horizontal], -percent);
  return followed && !isRefusal(followed) ? followed : result;
}

/** Makes one stack of a tile and what lies beyond its edge, if they are all flexible and the stack has room. */
function fold(edge: Edge, tile: Tile, area: Area, id: string): Tiling | undefined {
  const axis = axisOf(edge.side);
  if (tilesOf(edge.far).some((other) => isFrozen(other, area) || isFixed(other, axis))) return undefined;
  const panes = (signOf(edge.side) > 0 ? [tile, edge.far] : [edge.far, tile]).flatMap(paneIds);
  const percent = percentOf(tile, axis) + percentOf(edge.far, axis);
  const result = edge.rebuild([{ ...tile, panes, open: id, [axis]: { percent } }]);
  return tileRects(result, area).get(id)!.rows >= stackRows(panes.length) ? result : undefined;
}
