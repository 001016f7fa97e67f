// Sizes that are asked for in cells or percent, for tiled and floating panes alike.

import { failed } from "../../base/errors.ts";
import { AXES, axisOf } from "../../layout/axis.ts";
import { fitFloating, resizeFloating } from "../../layout/floating.ts";
import {
  type ArrangementName,
  arrangeAs,
  type Change,
  isRefusal,
  mainAxis,
  type Refusal,
  refuseLength,
  resizeBy,
  setLength,
  type Tiling,
} from "../../layout/index.ts";
import type { Direction, Rect } from "../../layout/rect.ts";
import { type Axis, cellsOf, type Extent } from "../../layout/template.ts";
import { MIN_PANE_CELLS } from "../../layout/tiling.ts";
import type { Pane, Session, Tab } from "../state.ts";
import { areaOf, arrange, placementsOf } from "./arrangement.ts";
import { hasOwnRect, requireResizable, reshapeFloating } from "./moving.ts";
import { retile, unlessRefused } from "./placing.ts";

/** Gives a pane the lengths that are named: both, or if one cannot be had, neither. */
export function setPaneSize(session: Session, pane: Pane, size: Partial<Record<Axis, Extent>>): void {
  const tab = requireResizable(session, pane);
  const { viewport } = arrange(session, tab);
  const lengths = AXES.flatMap((axis) => (size[axis] ? [[axis, cellsOf(size[axis], viewport[axis])] as const] : []));
  if (hasOwnRect(tab, pane)) {
    for (const [axis, cells] of lengths) {
      const range = { least: Math.min(MIN_PANE_CELLS, viewport[axis]), most: viewport[axis] };
      if (cells < range.least || cells > range.most) throw failed(refuseLength(cells, axis, range).refused);
    }
    reshapeFloating(session, tab, pane, (rect) => fitFloating({ ...rect, ...Object.fromEntries(lengths) }, viewport));
    return;
  }
  const area = areaOf(session, tab);
  const set = (tiling: Tiling, [axis, cells]: readonly [Axis, number]): Tiling =>
    unlessRefused(setLength(tiling, area, pane.id, axis, cells));
  retile(tab, lengths.reduce(set, tab.tiling));
}

export interface EdgeMove {
  change: Change;
  direction: Direction;
  cells: number;
  /** With too little room it goes as far as it can, as a held key should. Otherwise that is refused. */
  mayFallShort: boolean;
}

export function resizePaneBy(session: Session, pane: Pane, { change, direction, cells, mayFallShort }: EdgeMove): void {
  const tab = requireResizable(session, pane);
  const axis = axisOf(direction);
  const check = (before: Rect, after: Rect): void => {
    const moved = Math.abs(after[axis] - before[axis]);
    if (moved < cells && !mayFallShort) throw failed(`The edge cannot move by ${cells}: there is room for ${moved}.`);
  };
  if (hasOwnRect(tab, pane)) {
    reshapeFloating(session, tab, pane, (rect, viewport) => {
      const resized = resizeFloating(rect, viewport, change, direction, cells);
      check(rect, resized);
      return resized;
    });
  } else if (!tab.fullscreen) {
    const result: Tiling | Refusal = resizeBy(tab.tiling, areaOf(session, tab), pane.id, change, direction, cells);
    const rectIn = (tiling: Tiling): Rect => {
      const { rect, stack } = placementsOf(session, { ...tab, tiling }).get(pane.id)!;
      return stack?.whole ?? rect;
    };
    if (!isRefusal(result)) check(rectIn(tab.tiling), rectIn(result));
    retile(tab, result);
  }
}

export function arrangeTab(session: Session, tab: Tab, name: ArrangementName, main: Pane, mainSize?: Extent): void {
  const axis = mainAxis(name);
  const cells = axis && mainSize && cellsOf(mainSize, arrange(session, tab).viewport[axis]);
  retile(tab, arrangeAs(tab.tiling, areaOf(session, tab), name, main.id, cells));
}
