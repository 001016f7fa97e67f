// Gives a tiled pane an exact width or height, or says which it can have.

import { split } from "./add.ts";
import { axisOf, signOf } from "./axis.ts";
import { canStretch } from "./edges.ts";
import type { Direction } from "./rect.ts";
import { withLengths } from "./resize.ts";
import { sum } from "./shares.ts";
import { asShown, tileRects } from "./solve.ts";
import type { Axis } from "./template.ts";
import {
  type Area,
  isRefusal,
  isTile,
  minimumCells,
  NOT_TILED,
  paneIds,
  type Refusal,
  type Tiling,
  tileOf,
} from "./tiling.ts";

type Sign = 1 | -1;

/** The least and the most cells that a pane can have along an axis. */
export interface LengthRange {
  least: number;
  most: number;
}

/** The lengths of a tiling's tiles along one axis, while they are being changed. */
class Lengths {
  readonly cells: Map<string, number>;

  constructor(
    private readonly tiling: Tiling,
    private readonly area: Area,
    private readonly axis: Axis,
  ) {
    this.cells = new Map([...tileRects(tiling, area)].map(([id, rect]) => [id, rect[axis]]));
  }

  /**
   * Lengthens a pane by up to `delta`, and returns by how much. Its siblings give way, from the nearest on the `first`
   * side, and then those of each split further out. The lengths are usable only if all of `delta` was had.
   */
  change(id: string, delta: number, first: Sign): number {
    const sign = delta < 0 ? -1 : 1;
    let had = 0;
    /** Returns how much the node itself still has to grow or shrink. */
    const visit = (node: Tiling): number => {
      if (isTile(node)) return this.stretch(node, sign, Math.abs(delta), first);
      const at = node.children.findIndex((child) => paneIds(child).includes(id));
      let pending = visit(node.children[at]!);
      const [before, after] = [node.children.slice(0, at).reverse(), node.children.slice(at + 1)];
      for (const side of [first, -first as Sign]) {
        for (const sibling of side > 0 ? after : before) {
          if (node.split === this.axis) {
            const given = this.stretch(sibling, -sign as Sign, pending, side);
            had += given;
            pending -= given;
          } else {
            pending = this.stretch(sibling, sign, pending, -first as Sign);
          }
        }
      }
      return pending;
    };
    visit(this.tiling);
    return sign * had;
  }

  /** How many cells a node can gain or lose. */
  private slack(node: Tiling, sign: Sign): number {
    if (isTile(node)) {
      if (!canStretch(node, this.area, this.axis)) return 0;
      if (sign > 0) return Number.POSITIVE_INFINITY;
      return Math.max(0, this.cells.get(node.open)! - minimumCells(node, this.axis));
    }
    const slacks = node.children.map((child) => this.slack(child, sign));
    return node.split === this.axis ? sum(slacks) : Math.min(...slacks);
  }

  /** Grows or shrinks a node by up to `wanted`, starting with its first tiles in `order`. Returns by how much. */
  private stretch(node: Tiling, sign: Sign, wanted: number, order: Sign): number {
    const amount = Math.min(wanted, this.slack(node, sign));
    if (amount === 0) return 0;
    if (isTile(node)) {
      this.cells.set(node.open, this.cells.get(node.open)! + sign * amount);
      return amount;
    }
    let left = amount;
    for (const child of order > 0 ? node.children : node.children.toReversed()) {
      const done = this.stretch(child, sign, left, order);
      if (node.split === this.axis) left -= done;
    }
    return amount;
  }
}

/** The lengths that `setLength` can give a tiled pane, or its whole stack. */
export function lengthRange(tiling: Tiling, area: Area, id: string, axis: Axis): LengthRange {
  const shown = asShown(tiling, area);
  const now = tileRects(shown, area).get(id)![axis];
  const reach = (sign: Sign): number => now + new Lengths(shown, area, axis).change(id, sign * area[axis], 1);
  return { least: reach(-1), most: reach(1) };
}

export function refuseLength(cells: number, axis: Axis, { least, most }: LengthRange): Refusal {
  const possible = least === most ? `only ${least}` : `from ${least} to ${most}`;
  return {
    refused: `The pane cannot be ${cells} ${axis === "rows" ? "rows high" : "columns wide"}: it can be ${possible}.`,
  };
}

/** Makes a pane, or its whole stack, exactly `cells` long. The panes on its `first` side give way before the others. */
export function setLength(
  tiling: Tiling,
  area: Area,
  id: string,
  axis: Axis,
  cells: number,
  first: Sign = 1,
): Tiling | Refusal {
  if (!tileOf(tiling, id)) return NOT_TILED;
  const shown = asShown(tiling, area);
  const lengths = new Lengths(shown, area, axis);
  const delta = cells - lengths.cells.get(id)!;
  if (delta === 0) return tiling;
  if (lengths.change(id, delta, first) !== delta) return refuseLength(cells, axis, lengthRange(tiling, area, id, axis));
  const result = withLengths(shown, axis, lengths.cells);
  const isExact = tileRects(result, area).get(id)![axis] === cells;
  return isExact ? result : { refused: "The window is too small for its panes to be given exact sizes." };
}

/** Splits the target so that the new pane is `cells` long. If the target cannot spare that, other panes give way. */
export function splitExactly(
  tiling: Tiling,
  area: Area,
  target: string,
  newId: string,
  direction: Direction,
  cells: number,
): Tiling | Refusal {
  const halved = split(tiling, area, target, newId, direction);
  if (isRefusal(halved)) return halved;
  return setLength(halved, area, newId, axisOf(direction), cells, -signOf(direction) as Sign);
}
