// Turns a tiling's percentages and fixed sizes into whole cells, rounding as Zellij does.

import { AXES, startOf, withSpan } from "./axis.ts";
import type { Rect, Size } from "./rect.ts";
import { shareAbove, sum } from "./shares.ts";
import type { Axis } from "./template.ts";
import {
  type Area,
  fixedCellsOf,
  isFixed,
  isTile,
  mapTiles,
  measure,
  minimumCells,
  percentOf,
  rescale,
  type Split,
  type Tiling,
  tilesOf,
} from "./tiling.ts";

/** The rectangle of each pane's tile, so the members of a stack have the same one. */
export type TileRects = ReadonlyMap<string, Rect>;

type Room = Size & Pick<Area, "collapsed">;

interface Solution {
  rects: Map<string, Rect>;
  /** Whether some pane's percentage came to no cell. */
  starved: boolean;
}

/** One tile on a line across the tab, and which child of the split being rounded it is in. */
interface Span {
  child: number;
  cells: number;
  fixed: boolean;
}

/** Turns sizes into cells. Where a percentage comes to no cell, the flexible panes share equally instead. */
export function tileRects(tiling: Tiling, area: Room): TileRects {
  const { rects, starved } = solve(tiling, area);
  return starved ? solve(evened(tiling), area).rects : rects;
}

/** The tiling with the percentages in force at this size, for changes that must start from what is on screen. */
export function asShown(tiling: Tiling, area: Room): Tiling {
  return solve(tiling, area).starved ? evened(tiling) : tiling;
}

function evened(tiling: Tiling): Tiling {
  return AXES.reduce((node, axis) => rescale(node, axis, () => 1), tiling);
}

/** Whether a change along `axis` leaves every pane that it shrinks or adds large enough to use. */
export function leavesRoom(before: TileRects, changed: Tiling, area: Room, axis: Axis): boolean {
  const { rects } = solve(changed, area);
  return tilesOf(changed).every((tile) => {
    const had = before.get(tile.open)?.[axis] ?? Number.POSITIVE_INFINITY;
    return rects.get(tile.open)![axis] >= Math.min(had, minimumCells(tile, axis));
  });
}

function solve(tiling: Tiling, { columns, rows, collapsed }: Room): Solution {
  const solution: Solution = { rects: new Map(), starved: false };
  const whole = { x: 0, y: 0, columns, rows };
  const shown = collapsed
    ? mapTiles(tiling, (tile) => (collapsed.has(tile.open) ? { ...tile, rows: { cells: 0 } } : tile))
    : tiling;
  layOutNode(shown, whole, whole, solution);
  return solution;
}

/** `exact` has the size of `rect` before rounding, so that rounding errors do not add up on the way down. */
function layOutNode(node: Tiling, rect: Rect, exact: Rect, solution: Solution): void {
  if (isTile(node)) {
    const [columns, rows] = [usedLength(node, rect, "columns"), usedLength(node, rect, "rows")];
    for (const id of node.panes) solution.rects.set(id, { x: rect.x, y: rect.y, columns, rows });
    return;
  }
  const axis = node.split;
  const exactLengths = divide(node, exact[axis]);
  const line = node.children.flatMap((child, index) => firstLine(child, axis, exactLengths[index]!, index));
  if (line.some((span) => !span.fixed && span.cells < 1)) solution.starved = true;
  const rounded = node.children.map(() => 0);
  for (const span of fillLine(line, rect[axis])) rounded[span.child]! += span.cells;
  const lengths = withinNeeds(node, rounded, rect[axis]);
  let start = startOf(rect, axis);
  node.children.forEach((child, index) => {
    const length = lengths[index]!;
    const exactLength = length === rounded[index] ? exactLengths[index]! : length;
    layOutNode(child, withSpan(rect, axis, start, length), withSpan(exact, axis, start, exactLength), solution);
    start += length;
  });
}

function usedLength(node: Tiling, rect: Rect, axis: Axis): number {
  return isFixed(node, axis) ? Math.min(rect[axis], fixedCellsOf(node, axis)) : rect[axis];
}

/** Each child gets its fixed cells, and its percentage of what all the fixed cells leave. */
function divide({ split: axis, children }: Split, length: number): number[] {
  const fixed = children.map((child) => fixedCellsOf(child, axis));
  const percents = children.map((child) => percentOf(child, axis));
  const cellsPerPercent = Math.max(0, length - sum(fixed)) / (sum(percents) || 1);
  return fixed.map((cells, index) => cells + percents[index]! * cellsPerPercent);
}

/** The tiles along the top or left of a node. Rounding them fixes the edges that later lines share. */
function firstLine(node: Tiling, axis: Axis, length: number, child: number): Span[] {
  if (isFixed(node, axis)) return [{ child, cells: fixedCellsOf(node, axis), fixed: true }];
  // Rounding twice keeps a half that arithmetic has made 0.4999 going up.
  if (isTile(node)) return [{ child, cells: Math.round(Math.round(length * 100) / 100), fixed: false }];
  if (node.split !== axis) return firstLine(node.children.find((part) => !isFixed(part, axis))!, axis, length, child);
  return divide(node, length).flatMap((part, index) => firstLine(node.children[index]!, axis, part, child));
}

/** A short line grows from its smallest flexible tiles, first one first; a long one shrinks in the reverse order. */
function fillLine(line: readonly Span[], length: number): readonly Span[] {
  const error = length - sum(line.map((span) => span.cells));
  const flexible = line.filter((span) => !span.fixed).sort((a, b) => a.cells - b.cells);
  if (error < 0) flexible.reverse();
  flexible.forEach((span, index) => {
    span.cells += Math.sign(error) * Math.ceil((Math.abs(error) - index) / flexible.length);
  });
  return line;
}

/** Gives each child at least its fixed cells and one for each flexible tile, as far as there is room. */
function withinNeeds({ split: axis, children }: Split, lengths: number[], total: number): number[] {
  const needs = children.map((child) => measure(child, axis, (extent) => ("cells" in extent ? extent.cells : 1)));
  if (sum(needs) <= total) {
    return lengths.every((length, index) => length >= needs[index]!) ? lengths : shareAbove(total, needs, lengths);
  }
  const counts = children.map((child) =>
    measure(child, axis, (extent) => ("cells" in extent ? Math.min(1, extent.cells) : 1)),
  );
  if (sum(counts) <= total) return shareAbove(total, counts, needs);
  // Some tiles get nothing. A shell is worth more than a bar, so flexible children are served first.
  const flexibleCounts = children.map((child, index) => (isFixed(child, axis) ? 0 : counts[index]!));
  if (sum(flexibleCounts) <= total) return shareAbove(total, flexibleCounts, counts);
  return shareAbove(total, Array(children.length).fill(0), flexibleCounts);
}
