import { AXES } from "./axis.ts";
import { type Room, WHOLE_TAB } from "./from-template.ts";
import { shareAbove, shareOut, sum, TOLERANCE } from "./shares.ts";
import type { Axis, Extent, Template } from "./template.ts";
import {
  type Area,
  fixedCellsOf,
  isFixed,
  isTile,
  measure,
  percentOf,
  type Split,
  type Tile,
  type Tiling,
  tilesOf,
} from "./tiling.ts";

/** For each axis, the least percentage written for a pane; undefined if its panes outnumber whole percentages. */
type Least = Record<Axis, number | undefined>;

/** Writes a tiling as a layout tree in whole percentages and fixed cells. Read and written again, it is the same. */
export function templateOf(tiling: Tiling, area: Area): Template<string> {
  const least = { rows: leastPercent(tiling, area, "rows"), columns: leastPercent(tiling, area, "columns") };
  return tilesOf(tiling).length === 0 ? { split: "rows", children: [] } : write(tiling, WHOLE_TAB, least);
}

/** A percentage that rounds to no cell would have the reader drop them all. */
function leastPercent(tiling: Tiling, area: Area, axis: Axis): number | undefined {
  const halfCell = Math.ceil(50 / Math.max(1, area[axis] - fixedCellsOf(tiling, axis)));
  const panes = flexibleInLine(tiling, axis);
  // A window too small for its panes is no guide to their proportions.
  return panes * halfCell <= 50 ? halfCell : panes <= 100 ? 1 : undefined;
}

function flexibleInLine(node: Tiling, axis: Axis): number {
  return measure(node, axis, (extent) => ("percent" in extent ? 1 : 0));
}

function write(node: Tiling, room: Room, least: Least): Template<string> {
  for (const axis of AXES) {
    if (!isFixed(node, axis) || (!isTile(node) && node.split === axis)) continue;
    const [given, size] = [room[axis], { cells: fixedCellsOf(node, axis) }];
    if ("cells" in given && given.cells === size.cells) continue;
    // Only a split along this axis can state a size that leaves part of the room blank.
    return { split: axis, children: [{ size, ...write(node, { ...room, [axis]: size }, least) }] };
  }
  if (isTile(node)) return writeTile(node);
  const axis = node.split;
  const sizes = sizesOf(node, room[axis], least[axis]);
  const children = node.children.map((child, index) => {
    const size = sizes[index];
    return { ...(size && { size }), ...write(child, size ? { ...room, [axis]: size } : room, least) };
  });
  return { split: axis, children };
}

function writeTile({ panes, open }: Tile): Template<string> {
  if (panes.length === 1) return { pane: open };
  return { stack: panes.map((pane) => (pane === open ? { pane, expanded: true } : { pane })) };
}

function sizesOf({ split: axis, children }: Split, room: Extent, least: number | undefined): (Extent | undefined)[] {
  const flexible = children.filter((child) => !isFixed(child, axis));
  const percents = "percent" in room && least ? wholePercents(flexible, axis, room.percent, least) : undefined;
  return children.map((child) => {
    if (isFixed(child, axis)) return { cells: fixedCellsOf(child, axis) };
    return percents && { percent: percents[flexible.indexOf(child)]! };
  });
}

/** Undefined where leaving the sizes out says it better: for an only child, or sevenths and the like. */
function wholePercents(nodes: readonly Tiling[], axis: Axis, total: number, least: number): number[] | undefined {
  if (nodes.length < 2) return undefined;
  const exact = nodes.map((node) => percentOf(node, axis));
  const minimums = nodes.map((node) => least * flexibleInLine(node, axis));
  const even = exact.every((percent) => Math.abs(percent - exact[0]!) < TOLERANCE);
  if (even && total % nodes.length !== 0 && sum(minimums) === least * nodes.length) return undefined;
  return shareAbove(total, minimums, shareOut(total, exact));
}
