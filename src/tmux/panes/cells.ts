// A pane's cell, and the panes around it.

import { failed } from "../../base/errors.ts";
import type { Direction } from "../../layout/rect.ts";
import { expand } from "../../layout/tiling.ts";
import { markChanged } from "../../session/changes.ts";
import { neighbourOf } from "../../session/focus/focus.ts";
import { isTiled } from "../../session/lookup.ts";
import { type Cell, type Leaf, leafOf } from "../layout/cell.ts";
import { isNeighbour } from "../layout/neighbours.ts";
import type { TmuxPane, TmuxServer, TmuxWindow } from "../model.ts";
import { layOutWindow } from "./layout.ts";

/** A floating pane has none, and nor has a closed member of a stack. */
export function cellOfPane({ window, id }: TmuxPane): Leaf | undefined {
  return window.layout && leafOf(window.layout, id);
}

/** The window's layout, in which the pane has a cell. Its stack is opened at it for that. */
export function layoutAround(server: TmuxServer, pane: TmuxPane): Cell {
  const { window } = pane;
  if (!isTiled(window.tab, pane.pane)) throw failed(`pane %${pane.id} is floating`);
  if (!cellOfPane(pane)) {
    window.tab.tiling = expand(window.tab.tiling, pane.pane.id);
    layOutWindow(server, window);
    markChanged(window.home);
  }
  return window.layout!;
}

/** In the order of their indexes. */
export function tiledPanesOf({ panes, tab }: TmuxWindow): TmuxPane[] {
  const floating = new Set(tab.floating.map(({ id }) => id));
  return panes.filter(({ pane }) => !floating.has(pane.id));
}

/** Of the panes on one side, the one that was active last. Past the window's edge are those on its far side. */
export function paneBeside(pane: TmuxPane, direction: Direction): TmuxPane | undefined {
  const { layout, home, panes, lastPanes, active } = pane.window;
  const from = cellOfPane(pane);
  if (!from || !layout) {
    const found = neighbourOf(home, pane.pane, direction);
    return panes.find((other) => other.pane === found);
  }
  return [active, ...lastPanes, ...panes].find((other) => {
    const cell = cellOfPane(other);
    return other !== pane && cell !== undefined && isNeighbour(layout, from, cell, direction);
  });
}
