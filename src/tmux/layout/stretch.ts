// Shares a change in a cell's length among the panes in it.

import { sum } from "../../layout/shares.ts";
import type { Axis } from "../../layout/template.ts";
import { type BorderStatus, type Cell, hasStatusRow, isLeaf, leavesOf } from "./cell.ts";

/** Changes the cells of one layout along one axis. Their positions are stale afterwards. */
export class Stretcher {
  /** The panes that need a second row, for their status. */
  private readonly tall: ReadonlySet<number>;

  constructor(
    root: Cell,
    private readonly axis: Axis,
    status: BorderStatus,
  ) {
    const leaves = axis === "rows" ? leavesOf(root).filter((cell) => hasStatusRow(root, cell, status)) : [];
    this.tall = new Set(leaves.map(({ pane }) => pane));
  }

  /** How much a cell can shrink. */
  slack(cell: Cell): number {
    if (isLeaf(cell)) return Math.max(0, cell[this.axis] - (this.tall.has(cell.pane) ? 2 : 1));
    const slacks = cell.children.map((child) => this.slack(child));
    return cell.split === this.axis ? sum(slacks) : Math.min(...slacks);
  }

  /**
   * Lengthens a cell, or shortens it by no more than its slack. The outermost line along the axis shares the change
   * evenly. In a line inside that one, the first cell takes all that it can.
   */
  stretch(cell: Cell, change: number, isInner: boolean = false): Cell {
    if (change === 0) return cell;
    const changed = { ...cell, [this.axis]: cell[this.axis] + change };
    if (isLeaf(changed)) return changed;
    if (changed.split !== this.axis)
      return { ...changed, children: changed.children.map((child) => this.stretch(child, change, isInner)) };
    const limits = changed.children.map((child) => (change > 0 ? change : this.slack(child)));
    const shares = (isInner ? firstComeShares : evenShares)(Math.abs(change), limits);
    const children = changed.children.map((child, at) => this.stretch(child, Math.sign(change) * shares[at]!, true));
    return { ...changed, children };
  }
}

function firstComeShares(total: number, limits: readonly number[]): number[] {
  let left = total;
  return limits.map((limit) => {
    const share = Math.min(limit, left);
    left -= share;
    return share;
  });
}

/** As if dealt one at a time, from the first, to those that are below their limit. */
function evenShares(total: number, limits: readonly number[]): number[] {
  let [level, left] = [0, total];
  for (const [passed, limit] of limits.toSorted((a, b) => a - b).entries()) {
    const takers = limits.length - passed;
    const rounds = Math.min(limit - level, Math.floor(left / takers));
    level += rounds;
    left -= rounds * takers;
    if (level < limit) break;
  }
  return limits.map((limit) => (limit > level && left-- > 0 ? level + 1 : Math.min(limit, level)));
}
