// Changes the sizes in a layout, and leaves its shape alone.

import { ACROSS, AXES, endOf, startOf } from "../../layout/axis.ts";
import { contains, type Point, type Size } from "../../layout/rect.ts";
import type { Axis } from "../../layout/template.ts";
import {
  ancestorsOf,
  type BorderStatus,
  type Cell,
  hasStatusRow,
  isLeaf,
  positioned,
  replaceBelow,
  type Step,
} from "./cell.ts";
import { Stretcher } from "./stretch.ts";

/** A layout stays larger than `size` where its panes need the room. */
export function fitCell(root: Cell, size: Size, status: BorderStatus): Cell {
  if (root.columns === size.columns && root.rows === size.rows) return root;
  const fit = (cell: Cell, axis: Axis): Cell => {
    const stretcher = new Stretcher(root, axis, status);
    return stretcher.stretch(cell, Math.max(size[axis] - cell[axis], -stretcher.slack(cell)));
  };
  return positioned(AXES.reduce(fit, root));
}

/** The steps from the nearest line along an axis that holds a pane, up to the root. */
function lineOf(root: Cell, pane: number, axis: Axis): Step[] {
  const steps = ancestorsOf(root, pane) ?? [];
  const nearest = steps.findIndex(({ branch }) => branch.split === axis);
  return nearest < 0 ? [] : steps.slice(nearest);
}

function isLast({ branch, index }: Step): boolean {
  return index === branch.children.length - 1;
}

/**
 * Moves the border after the first step's child. The cells in its way shrink, nearest first. With `mayPull`, a child
 * that is to grow then takes from those before it.
 */
function moveBorder(root: Cell, steps: readonly Step[], change: number, status: BorderStatus, mayPull: boolean): Cell {
  const { branch, index } = steps[0]!;
  const stretcher = new Stretcher(root, branch.split, status);
  const children = [...branch.children];
  const all = [...children.keys()];
  const [before, after] = [all.slice(0, index).reverse(), all.slice(index + 1)];
  const givers = change < 0 ? [index, ...before] : [...after, ...(mayPull ? before : [])];
  const taker = change < 0 ? index + 1 : index;
  let left = Math.abs(change);
  for (const giver of givers) {
    const amount = Math.min(left, stretcher.slack(children[giver]!));
    children[giver] = stretcher.stretch(children[giver]!, -amount);
    children[taker] = stretcher.stretch(children[taker]!, amount);
    left -= amount;
  }
  return replaceBelow(steps.slice(1), { ...branch, children });
}

/** Moves a pane's right or bottom border, or if it is last in its line the opposite one, as far as there is room. */
export function resizeCellBy(root: Cell, pane: number, axis: Axis, change: number, status: BorderStatus): Cell {
  const [step, ...above] = lineOf(root, pane, axis);
  if (!step) return root;
  const index = isLast(step) ? step.index - 1 : step.index;
  return moveBorder(root, [{ ...step, index }, ...above], change, status, true);
}

export function resizeCellTo(root: Cell, pane: number, axis: Axis, length: number, status: BorderStatus): Cell {
  const [step] = lineOf(root, pane, axis);
  if (!step) return root;
  const change = length - step.branch.children[step.index]![axis];
  return resizeCellBy(root, pane, axis, isLast(step) ? -change : change, status);
}

/** The steps to the cell that has a border at a point, on its right or below it. */
function borderAt(cell: Cell, point: Point): Step[] | undefined {
  if (isLeaf(cell)) return undefined;
  const spot = { ...point, columns: 1, rows: 1 };
  const across = ACROSS[cell.split];
  if (startOf(spot, across) < startOf(cell, across) || startOf(spot, across) >= endOf(cell, across)) return undefined;
  for (const [index, child] of cell.children.entries()) {
    const step = { branch: cell, index };
    if (contains(child, point)) return borderAt(child, point)?.concat(step);
    if (!isLast(step) && endOf(child, cell.split) === startOf(spot, cell.split)) return [step];
  }
  return undefined;
}

/** Drags the border at `from`, with those that meet it there. */
export function dragBorders(root: Cell, from: Point, to: Point, status: BorderStatus): Cell {
  const { x, y } = from;
  const near = [from, { x, y: y + 1 }, { x: x + 1, y }, { x, y: y - 1 }, { x: x - 1, y }];
  const paths = near.flatMap((point) => [borderAt(root, point)?.map(({ index }) => index)]);
  // Each move makes new cells, so a border is found again by its path.
  const distinct = new Map(paths.filter((path) => path !== undefined).map((path) => [path.join(), path]));
  return [...distinct.values()].reduce((layout, path) => {
    const steps = stepsAlong(layout, path);
    const change = steps[0]!.branch.split === "columns" ? to.x - x : to.y - y;
    return moveBorder(layout, steps, change, status, false);
  }, root);
}

function stepsAlong(cell: Cell, path: readonly number[]): Step[] {
  const index = path.at(-1);
  if (index === undefined || isLeaf(cell)) return [];
  return [...stepsAlong(cell.children[index]!, path.slice(0, -1)), { branch: cell, index }];
}

/** `count` lengths that fill `length` with their borders, the longer ones first. */
export function evenLengths(length: number, count: number): number[] {
  const room = length - (count - 1);
  return Array.from({ length: count }, (_, index) => Math.floor(room / count) + Number(index < room % count));
}

/** Evens out the nearest line around a pane that is uneven. */
export function spreadCell(root: Cell, pane: number, status: BorderStatus): Cell {
  const steps = ancestorsOf(root, pane) ?? [];
  for (const [depth, { branch }] of steps.entries()) {
    const { split: axis, children } = branch;
    const extra = (cell: Cell): number => Number(axis === "rows" && hasStatusRow(root, cell, status));
    const lengths = evenLengths(branch[axis] - extra(branch), children.length);
    const changes = children.map((child, index) => lengths[index]! + extra(child) - child[axis]);
    const stretcher = new Stretcher(root, axis, status);
    const fits = children.every((child, index) => -changes[index]! <= stretcher.slack(child));
    if (!fits || changes.every((change) => change === 0)) continue;
    const spread = children.map((child, index) => stretcher.stretch(child, changes[index]!));
    return replaceBelow(steps.slice(depth + 1), { ...branch, children: spread });
  }
  return root;
}
