// Adds a pane to a layout, and takes one out.

import { AXES } from "../../layout/axis.ts";
import type { Size } from "../../layout/rect.ts";
import type { Axis } from "../../layout/template.ts";
import {
  ancestorsOf,
  type BorderStatus,
  type Branch,
  type Cell,
  hasStatusRow,
  isLeaf,
  leaf,
  leafOf,
  lengthOfLine,
  line,
  positioned,
  replaceBelow,
} from "./cell.ts";
import { Stretcher } from "./stretch.ts";

export interface Splitting {
  /** The pane that is split. */
  target: number;
  axis: Axis;
  /** Of the new pane. By default it gets half. */
  length?: number | undefined;
  /** The new pane goes to the left, or above. */
  isBefore?: boolean;
  /** The whole window is split, and not the target. */
  isFull?: boolean;
}

/** The layout with a new pane, or undefined if there is no room. */
export function splitCell(root: Cell, pane: number, splitting: Splitting, status: BorderStatus): Cell | undefined {
  const { target, axis, length, isBefore, isFull } = splitting;
  const old = isFull ? root : leafOf(root, target)!;
  const room = old[axis] - 1;
  if (room < (axis === "rows" && hasStatusRow(root, old, status) ? 3 : 2)) return undefined;
  // The odd cell goes to the first of the two, whichever is new.
  const half = isBefore ? Math.ceil(room / 2) : Math.floor(room / 2);
  // Asked for more than there is, a new pane that comes first gets the least, and one that comes second the most.
  const wanted = isBefore && length !== undefined && length > room ? 1 : (length ?? half);
  const given = Math.max(1, Math.min(wanted, room - 1));
  const added: Cell = { ...leaf(pane, old), [axis]: given };
  const around = (kept: readonly Cell[]): Cell[] => (isBefore ? [added, ...kept] : [...kept, added]);

  const stretchers = { columns: new Stretcher(root, "columns", status), rows: new Stretcher(root, "rows", status) };
  const slack: Slack = (cell, along) => stretchers[along].slack(cell);
  const size = { ...old, [axis]: room - given };
  // tmux shares out the lines across the split again too, which can move a border by a cell.
  const kept = scaled(old, size, AXES, slack) ?? scaled(old, size, [axis], slack);
  if (!kept) return undefined;
  if (isFull) return positioned(line(axis, around(!isLeaf(kept) && kept.split === axis ? kept.children : [kept])));
  const steps = ancestorsOf(root, target)!;
  const [parent, ...above] = steps;
  if (parent?.branch.split !== axis) return replaceBelow(steps, line(axis, around([kept])));
  return replaceBelow(above, line(axis, parent.branch.children.toSpliced(parent.index, 1, ...around([kept]))));
}

type Slack = (cell: Cell, axis: Axis) => number;

/** Gives a cell a size, and shares each line along `axes` anew in proportion. Undefined if the panes do not fit. */
function scaled(cell: Cell, size: Size, axes: readonly Axis[], slack: Slack): Cell | undefined {
  if (size.columns < 1 || size.rows < 1) return undefined;
  const sized = { ...cell, columns: size.columns, rows: size.rows };
  if (isLeaf(sized)) return sized;
  const { split } = sized;
  const lengths = axes.includes(split) ? proportions(sized, slack) : sized.children.map((child) => child[split]);
  const children = sized.children.map((child, at) => scaled(child, { ...size, [split]: lengths[at]! }, axes, slack));
  return children.every((child) => child !== undefined) ? { ...sized, children } : undefined;
}

/** Each child's part of a branch's new length, rounded down. The last has what is left. */
function proportions(branch: Branch, slack: Slack): number[] {
  const { split: axis, children } = branch;
  const before = lengthOfLine(children, axis);
  let left = branch[axis];
  return children.map((child, index) => {
    const following = children.length - 1 - index;
    const reserved = Math.max(2 * following, child[axis] - slack(child, axis));
    const wanted = Math.floor((child[axis] * branch[axis]) / before);
    const length = following === 0 ? left : Math.max(1, left < reserved ? wanted : Math.min(wanted, left - reserved));
    left -= length + 1;
    return length;
  });
}

/** Gives a pane's room to the cell before it, or if it is first to the one after. The last pane leaves no layout. */
export function closeCell(root: Cell, pane: number): Cell | undefined {
  const steps = ancestorsOf(root, pane);
  if (!steps) return root;
  const [parent, ...above] = steps;
  if (!parent) return undefined;
  const { split, children } = parent.branch;
  const heir = parent.index === 0 ? 1 : parent.index - 1;
  const grown = new Stretcher(root, split, "off").stretch(children[heir]!, children[parent.index]![split] + 1);
  return replaceBelow(above, line(split, children.with(heir, grown).toSpliced(parent.index, 1)));
}
