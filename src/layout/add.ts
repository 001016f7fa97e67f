// Adds a pane to a tiling, by splitting or by stacking.

import { axisOf, signOf } from "./axis.ts";
import type { Direction, Rect } from "./rect.ts";
import { remove } from "./remove.ts";
import { asShown, leavesRoom, tileRects } from "./solve.ts";
import {
  type Area,
  isFixed,
  isFrozen,
  isRefusal,
  isTile,
  join,
  MIN_PANE_CELLS,
  NOT_TILED,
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

/** Under `stacked_resize`, a pane is split unasked only if it is larger than this. Otherwise it is stacked. */
const ROOMY = { rows: 20, columns: 60 };

const NO_ROOM_TO_SPLIT: Refusal = { refused: "There is no room to split this pane." };

/** Halves the target, or its whole stack, and puts the new pane on that side. */
export function split(
  tiling: Tiling,
  area: Area,
  target: string,
  newId: string,
  direction: Direction,
): Tiling | Refusal {
  const shown = asShown(tiling, area);
  const tile = tileOf(shown, target);
  if (!tile) return NOT_TILED;
  const axis = axisOf(direction);
  if (isFixed(tile, axis) || isFrozen(tile, area)) return { refused: "A pane of fixed size cannot be split." };
  const rects = tileRects(tiling, area);
  if (rects.get(target)![axis] < 2 * MIN_PANE_CELLS) return NO_ROOM_TO_SPLIT;
  const result = replaceTile(shown, tile, splitOff(tile, newId, direction, 1 / 2));
  return leavesRoom(rects, result, area, axis) ? result : NO_ROOM_TO_SPLIT;
}

/** Gives a fraction of a tile, on one side, to another pane. */
export function splitOff(tile: Tile, id: string, side: Direction, fraction: number): Tiling {
  const axis = axisOf(side);
  const percent = percentOf(tile, axis);
  const kept: Tile = { ...tile, [axis]: { percent: percent * (1 - fraction) } };
  const given: Tile = { ...tile, panes: [id], open: id, [axis]: { percent: percent * fraction } };
  return join(axis, signOf(side) > 0 ? [kept, given] : [given, kept]);
}

/** Adds a pane, open, at the bottom of the target's stack. A plain pane becomes a stack. */
export function stackOnto(tiling: Tiling, area: Area, target: string, newId: string): Tiling | Refusal {
  return stackTogether(tiling, area, [target, newId]);
}

/** Stacks panes where the first one is and opens the last. The others may come from outside the tiling. */
export function stackTogether(tiling: Tiling, area: Area, ids: readonly string[]): Tiling | Refusal {
  const [target, ...others] = new Set(ids);
  if (target === undefined || !tileOf(tiling, target)) return NOT_TILED;
  if (ids.some((id) => area.frozen?.has(id))) return { refused: "A bar cannot be stacked." };
  if (others.length === 0) return tiling;
  const cleared = others.reduce((rest, id) => remove(rest, area, id), tiling);
  const tile = tileOf(cleared, target)!;
  const panes = [...tile.panes, ...others];
  if (tileRects(cleared, area).get(target)!.rows < stackRows(panes.length)) {
    return { refused: "There is no room for another pane in this stack." };
  }
  return replaceTile(cleared, tile, { ...tile, panes, open: others.at(-1)! });
}

/** Gives a pane the rows that bars leave, under the first of them. */
export function amongBars(bars: Tiling, id: string): Tiling {
  const rows = !isTile(bars) && bars.split === "rows" ? bars.children : [bars];
  const tile: Tile = { panes: [id], open: id, rows: { percent: 100 }, columns: { percent: 100 } };
  return rescale(join("rows", rows.toSpliced(1, 0, tile)), "rows");
}

/** Finds room for a pane that was given no direction: by the focused pane, or else in the largest. */
export function placeAutomatically(
  tiling: Tiling,
  area: Area,
  focused: string | undefined,
  newId: string,
  { stackedResize }: { stackedResize: boolean },
): Tiling | Refusal {
  for (const attempt of attempts(tiling, area, stackedResize ? focused : undefined, newId)) {
    if (!isRefusal(attempt)) return attempt;
  }
  return { refused: "There is no room for another pane." };
}

function* attempts(tiling: Tiling, area: Area, focused: string | undefined, id: string): Generator<Tiling | Refusal> {
  const rects = tileRects(tiling, area);
  const isTall = ({ rows, columns }: Rect): boolean => rows * area.cellRatio > columns;
  const home = focused === undefined ? undefined : tileOf(tiling, focused);
  if (home?.panes.length === 1) {
    const rect = rects.get(home.open)!;
    if (isTall(rect) && rect.rows > ROOMY.rows) yield split(tiling, area, home.open, id, "down");
    if (rect.columns > ROOMY.columns) yield split(tiling, area, home.open, id, "right");
  }
  if (home) yield stackOnto(tiling, area, home.open, id);

  const largestFirst = tilesOf(tiling)
    .map(({ open, panes }) => ({ open, stacked: panes.length > 1, rect: rects.get(open)! }))
    .sort((a, b) => b.rect.rows * b.rect.columns - a.rect.rows * a.rect.columns);
  const plain = largestFirst.filter(({ stacked }) => !stacked);
  for (const { open, rect } of plain) {
    if (isTall(rect)) yield split(tiling, area, open, id, "down");
    yield split(tiling, area, open, id, "right");
  }
  for (const { open, stacked } of largestFirst) if (stacked) yield stackOnto(tiling, area, open, id);
  for (const { open } of plain) yield split(tiling, area, open, id, "down");
}
