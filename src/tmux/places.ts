// The panes that targets such as `{top-left}` and `{up-of}` name.

import type { Direction } from "../layout/rect.ts";
import { arrange } from "../session/geometry/arrangement.ts";
import type { TmuxPane, TmuxWindow } from "./model.ts";
import { paneBeside } from "./panes/cells.ts";

const PLACE = /^(?:(top|bottom)|(left|right)|(top|bottom)-(left|right))$/;
const BESIDE = /^\{(up|down|left|right)-of\}$/;

/** A border belongs to the pane on its left, or above it. */
function paneAt(
  { home, tab, panes }: TmuxWindow,
  row: string | undefined,
  column: string | undefined,
): TmuxPane | undefined {
  const { viewport, slots } = arrange(home, tab);
  const along = (side: string | undefined, length: number): number =>
    side === undefined ? Math.floor(length / 2) : side === "top" || side === "left" ? 0 : length - 1;
  const [x, y] = [viewport.x + along(column, viewport.columns), viewport.y + along(row, viewport.rows)];
  return panes.find(({ pane }) => {
    const slot = slots.get(pane.id);
    if (!slot?.shown || slot.floating) return false;
    const { rect } = slot;
    return x >= rect.x && x < rect.x + rect.columns && y >= rect.y && y < rect.y + rect.rows;
  });
}

export function paneAtPlace(window: TmuxWindow, name: string): TmuxPane | undefined {
  const place = PLACE.exec(name);
  if (place) return paneAt(window, place[1] ?? place[3], place[2] ?? place[4]);
  const direction = BESIDE.exec(name)?.[1] as Direction | undefined;
  return direction && paneBeside(window.active, direction);
}
