import { startOf, withSpan } from "../../layout/axis.ts";
import type { Rect, Size } from "../../layout/rect.ts";
import type { Axis } from "../../layout/template.ts";

/** A window's layout in whole cells. Neighbours are one cell apart, for the border. "columns" runs left to right. */
export type Cell = Leaf | Branch;

export interface Leaf extends Rect {
  readonly pane: number;
}

/** Closing a pane can leave a branch inside one that is split the same way. It shows in layout strings, and stays. */
export interface Branch extends Rect {
  readonly split: Axis;
  readonly children: readonly Cell[];
}

/** The most columns or rows that a window has. */
export const MAX_WINDOW_CELLS = 10_000;

/** The window's edge at which `pane-border-status` takes a row from the panes that touch it. */
export type BorderStatus = "off" | "top" | "bottom";

export function isLeaf(cell: Cell): cell is Leaf {
  return "pane" in cell;
}

export function leaf(pane: number, { columns, rows }: Size): Leaf {
  return { x: 0, y: 0, columns, rows, pane };
}

/** The length of cells that lie in a line along an axis, with their borders. */
export function lengthOfLine(cells: readonly Cell[], axis: Axis): number {
  return cells.reduce((total, cell) => total + cell[axis] + 1, -1);
}

/** Puts cells in a line. An only cell stands for itself. Positions are left to `positioned`. */
export function line(split: Axis, children: readonly Cell[]): Cell {
  const first = children[0]!;
  if (children.length === 1) return first;
  return {
    x: 0,
    y: 0,
    columns: first.columns,
    rows: first.rows,
    [split]: lengthOfLine(children, split),
    split,
    children,
  };
}

/** Works out every cell's position from the sizes. */
export function positioned(cell: Cell, x: number = 0, y: number = 0): Cell {
  const moved = { ...cell, x, y };
  if (isLeaf(moved)) return moved;
  let start = startOf(moved, moved.split);
  const children = moved.children.map((child) => {
    const place = withSpan(moved, moved.split, start, child[moved.split]);
    start += child[moved.split] + 1;
    return positioned(child, place.x, place.y);
  });
  return { ...moved, children };
}

export function leavesOf(cell: Cell, found: Leaf[] = []): Leaf[] {
  if (isLeaf(cell)) found.push(cell);
  else for (const child of cell.children) leavesOf(child, found);
  return found;
}

const leavesByRoot = new WeakMap<Cell, Map<number, Leaf>>();

export function leafOf(root: Cell, pane: number): Leaf | undefined {
  return leavesByRoot
    .getOrInsertComputed(root, () => new Map(leavesOf(root).map((cell) => [cell.pane, cell])))
    .get(pane);
}

/** Gives each leaf, in order, to the pane that `choose` names. */
export function withPanes(root: Cell, choose: (pane: number, index: number) => number): Cell {
  let index = 0;
  const visit = (cell: Cell): Cell =>
    isLeaf(cell) ? { ...cell, pane: choose(cell.pane, index++) } : { ...cell, children: cell.children.map(visit) };
  return visit(root);
}

/** A branch, and which of its children holds a pane. */
export interface Step {
  branch: Branch;
  index: number;
}

/** The branches above a pane, nearest first, or undefined if the pane is not there. */
export function ancestorsOf(cell: Cell, pane: number): Step[] | undefined {
  if (isLeaf(cell)) return cell.pane === pane ? [] : undefined;
  for (const [index, child] of cell.children.entries()) {
    const steps = ancestorsOf(child, pane);
    if (!steps) continue;
    steps.push({ branch: cell, index });
    return steps;
  }
  return undefined;
}

/** The whole layout, with another cell in the place of the one that is below `steps`. */
export function replaceBelow(steps: readonly Step[], cell: Cell): Cell {
  return positioned(
    steps.reduce((child, { branch, index }) => ({ ...branch, children: branch.children.with(index, child) }), cell),
  );
}

/** Whether `pane-border-status` takes a row from a cell. */
export function hasStatusRow(root: Cell, cell: Cell, status: BorderStatus): boolean {
  return status === "top" ? cell.y === 0 : status === "bottom" && cell.y + cell.rows === root.rows;
}

/** The part of its cell that a pane's program has. */
export function contentOf(root: Cell, cell: Cell, status: BorderStatus): Rect {
  const { x, y, columns, rows } = cell;
  if (!hasStatusRow(root, cell, status)) return { x, y, columns, rows };
  return { x, y: status === "top" ? y + 1 : y, columns, rows: Math.max(1, rows - 1) };
}
