// Treats the panes of a tab, without its bars, as one part of its tiling.

import { AXES } from "./axis.ts";
import { isTile, join, mapTiles, percentOf, type Refusal, rescale, type Tiling, tilesOf } from "./tiling.ts";

export function withoutBars(tiling: Tiling, bars: ReadonlySet<string>): Tiling {
  return mapTiles(tiling, (tile) => (bars.has(tile.open) ? undefined : tile));
}

/** Puts `panes` in the place of all that is not a bar. */
export function replacePanes(tiling: Tiling, bars: ReadonlySet<string>, panes: Tiling): Tiling | Refusal {
  const has = (node: Tiling, isBar: boolean): boolean => tilesOf(node).some(({ open }) => bars.has(open) === isBar);
  if (isTile(tiling) || !has(tiling, true))
    return AXES.reduce((node, axis) => rescale(node, axis, undefined, percentOf(tiling, axis) || 100), panes);
  const { split, children } = tiling;
  const first = children.findIndex((child) => has(child, false));
  const count = children.findLastIndex((child) => has(child, false)) + 1 - first;
  const run = join(split, children.slice(first, first + count));
  if (count > 1 && has(run, true)) return { refused: "A bar lies among this tab's panes." };
  const replaced = replacePanes(run, bars, panes);
  return "refused" in replaced ? replaced : join(split, children.toSpliced(first, count, replaced));
}
