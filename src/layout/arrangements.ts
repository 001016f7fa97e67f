// Rearranges all the tiled panes of a tab at once: equal sizes, and the even, main and tiled arrangements.

import { ACROSS, AXES } from "./axis.ts";
import { canStretch } from "./edges.ts";
import { setLength } from "./exact.ts";
import { remove } from "./remove.ts";
import { sum } from "./shares.ts";
import { leavesRoom, tileRects } from "./solve.ts";
import type { ArrangementName, Axis } from "./template.ts";
import {
  type Area,
  isFixed,
  isFrozen,
  isTile,
  join,
  MIN_PANE_CELLS,
  NOT_TILED,
  paneIds,
  percentOf,
  type Refusal,
  replaceTile,
  rescale,
  type Tile,
  type Tiling,
  tileOf,
  tilesOf,
} from "./tiling.ts";

const MAIN_FRACTION = 0.6;

/** The most tiles that can stretch on any one line through a node. */
function countInLine(node: Tiling, area: Area, axis: Axis): number {
  if (isTile(node)) return canStretch(node, area, axis) ? 1 : 0;
  const counts = node.children.map((child) => countInLine(child, area, axis));
  return node.split === axis ? sum(counts) : Math.max(0, ...counts);
}

function shareEqually(node: Tiling, area: Area, axis: Axis, percent: number): Tiling {
  if (isTile(node)) return rescale(node, axis, undefined, percent);
  const counts = node.children.map((child) => countInLine(child, area, axis));
  const kept = sum(node.children.map((child, index) => (counts[index] === 0 ? percentOf(child, axis) : 0)));
  const share = (child: Tiling, count: number): number => {
    if (node.split !== axis) return percent;
    return count === 0 ? percentOf(child, axis) : (Math.max(1, percent - kept) * count) / sum(counts);
  };
  const children = node.children.map((child, index) => shareEqually(child, area, axis, share(child, counts[index]!)));
  return { ...node, children };
}

/** Gives the panes of each row one width and those of each column one height. Bars and fixed panes keep theirs. */
export function equalise(tiling: Tiling, area: Area): Tiling | Refusal {
  const result = AXES.reduce((node, axis) => shareEqually(node, area, axis, 100), tiling);
  const before = tileRects(tiling, area);
  if (AXES.every((axis) => leavesRoom(before, result, area, axis))) return result;
  return { refused: "At equal sizes some pane or stack would be too small." };
}

/** Nodes in a row or a column, in equal shares of the whole. */
function line(axis: Axis, nodes: readonly Tiling[]): Tiling {
  return join(
    axis,
    nodes.map((node) => rescale(node, axis, undefined, 100 / nodes.length)),
  );
}

function wholeTile(id: string): Tile {
  return { panes: [id], open: id, rows: { percent: 100 }, columns: { percent: 100 } };
}

/** How many panes of the least size fit along each axis. */
type Capacity = Record<Axis, number>;

function grid(tiles: readonly Tile[], fits: Capacity): Tiling {
  const squarest = Math.min(Math.ceil(Math.sqrt(tiles.length)), fits.columns);
  const width = Math.max(squarest, Math.ceil(tiles.length / fits.rows));
  const starts = Array.from({ length: Math.ceil(tiles.length / width) }, (_, row) => row * width);
  return line(
    "rows",
    starts.map((start) => line("columns", tiles.slice(start, start + width))),
  );
}

/** The axis along which an arrangement's main pane and the others follow each other, if it has a main pane. */
export function mainAxis(name: ArrangementName): Axis | undefined {
  return name === "main-horizontal" ? "rows" : name === "main-vertical" ? "columns" : undefined;
}

function capacityOf(name: ArrangementName, fits: Capacity): number {
  const axis = mainAxis(name);
  if (axis) return fits[axis] < 2 ? 1 : 1 + fits[ACROSS[axis]];
  return name === "tiled" ? fits.rows * fits.columns : fits[name === "even-horizontal" ? "columns" : "rows"];
}

function build(name: ArrangementName, ids: readonly string[], main: string, fits: Capacity): Tiling {
  const tiles = ids.map(wholeTile);
  const axis = mainAxis(name);
  if (name === "tiled") return grid(tiles, fits);
  if (!axis) return line(name === "even-horizontal" ? "columns" : "rows", tiles);
  const others = tiles.filter(({ open }) => open !== main);
  // With room for only two panes, anything but halves could leave the others too small.
  const percent = 100 * (fits[axis] > 2 ? MAIN_FRACTION : 0.5);
  return join(axis, [
    rescale(wholeTile(main), axis, undefined, percent),
    rescale(line(ACROSS[axis], others), axis, undefined, 100 - percent),
  ]);
}

/**
 * Lays out every pane but the bars afresh, in the room that the bars leave. Stacks and fixed sizes are given up.
 * `main` is the large pane of the arrangements that have one, and `mainCells` its length.
 */
export function arrangeAs(
  tiling: Tiling,
  area: Area,
  name: ArrangementName,
  main: string,
  mainCells?: number,
): Tiling | Refusal {
  const ids = paneIds(tiling).filter((id) => !area.frozen?.has(id));
  if (!ids.includes(main)) return NOT_TILED;
  const isFlexible = (tile: Tile): boolean => !isFrozen(tile, area) && AXES.every((axis) => !isFixed(tile, axis));
  const heir = tilesOf(tiling).find(isFlexible)?.open;
  if (heir === undefined) return { refused: "Every pane of this tab has a fixed size." };
  const cleared = ids.reduce((rest, id) => (id === heir ? rest : remove(rest, area, id)), tiling);
  const hole = tileOf(cleared, heir)!;
  const room = tileRects(cleared, area).get(heir)!;
  const countAlong = (axis: Axis): number => Math.max(1, Math.floor(room[axis] / MIN_PANE_CELLS));
  const fits = { rows: countAlong("rows"), columns: countAlong("columns") };
  const most = capacityOf(name, fits);
  if (ids.length > most) return { refused: `The tab has ${ids.length} tiled panes, and ${name} has room for ${most}.` };
  const fill = (node: Tiling, axis: Axis): Tiling => rescale(node, axis, undefined, percentOf(hole, axis));
  const result =
    ids.length === 1 ? cleared : replaceTile(cleared, hole, AXES.reduce(fill, build(name, ids, main, fits)));
  const axis = mainAxis(name);
  return axis && mainCells !== undefined ? setLength(result, area, main, axis, mainCells) : result;
}
