// Where panes are, as their programs and the person see it. These are girih's figures, so frames and titles count.

import type { Rect, Size } from "../../layout/rect.ts";
import { type Arrangement, arrange } from "../../session/geometry/arrangement.ts";
import type { Tab } from "../../session/state.ts";
import type { TmuxPane, TmuxWindow } from "../model.ts";

const arranged = new WeakMap<Tab, { revision: number; arrangement: Arrangement }>();

/** Cached until the session changes, since a format asks for each pane. */
function arrangementOf({ home, tab }: TmuxWindow): Arrangement {
  const known = arranged.get(tab);
  if (known?.revision === home.revision) return known.arrangement;
  const arrangement = arrange(home, tab);
  arranged.set(tab, { revision: home.revision, arrangement });
  return arrangement;
}

/** A window is its tab less the bars. */
export function windowSize(window: TmuxWindow): Size {
  const { columns, rows } = arrangementOf(window).viewport;
  return { columns, rows };
}

/** The cells that a pane's program has, counted from the window's top left. */
export function geometryOf({ window, pane }: TmuxPane): Rect {
  const { viewport, slots } = arrangementOf(window);
  const { x, y, columns, rows } = slots.get(pane.id)?.inner ?? viewport;
  return { x: Math.max(0, x - viewport.x), y: Math.max(0, y - viewport.y), columns, rows };
}

export function isZoomed({ tab }: TmuxWindow): boolean {
  return tab.fullscreen !== undefined;
}
