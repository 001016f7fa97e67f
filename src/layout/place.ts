// Gives each pane its rectangle, with the members of stacks, and finds a pane's neighbours.

import { ACROSS, axisOf, edgeOf, OPPOSITE, overlapOn, signOf } from "./axis.ts";
import type { Direction, Rect } from "./rect.ts";
import { tileRects } from "./solve.ts";
import { type Area, isFrozen, stackRows, type Tile, type Tiling, tileOf, tilesOf } from "./tiling.ts";

export interface Placement {
  /** Empty if the pane does not fit. For a closed member of a stack, its title row. */
  rect: Rect;
  stack?: {
    /** Undefined for the open member, unless the titles are listed and there is room for the list. */
    titleRow: Rect | undefined;
    open: boolean;
    members: readonly string[];
    whole: Rect;
  };
}

/** Where every pane is, for any area. The map is in the order of `paneIds`. */
export function place(tiling: Tiling, area: Area): Map<string, Placement> {
  const rects = tileRects(tiling, area);
  return new Map(
    tilesOf(tiling).flatMap((tile): [string, Placement][] => {
      const rect = rects.get(tile.open)!;
      return tile.panes.length === 1 ? [[tile.open, { rect }]] : placeStack(tile, rect, area.stackList);
    }),
  );
}

function placeStack({ panes: members, open }: Tile, whole: Rect, listed: boolean): [string, Placement][] {
  const titled = listed ? members : members.filter((id) => id !== open);
  // Short of rows, the open pane keeps those it would have in a full stack, and the titles nearest to it are shown.
  const spare = whole.rows - (stackRows(members.length) - titled.length);
  const count = Math.max(0, Math.min(titled.length, spare));
  const openAt = members.indexOf(open);
  const first = Math.max(0, Math.min(openAt - Math.floor(count / 2), titled.length - count));
  const above = listed ? count : openAt - first;
  const body = { ...whole, y: whole.y + above, rows: whole.rows - count };
  const titleRows = new Map(
    titled
      .slice(first, first + count)
      .map((id, row) => [id, { ...whole, y: whole.y + row + (row < above ? 0 : body.rows), rows: 1 }]),
  );
  return members.map((id) => {
    const titleRow = titleRows.get(id);
    if (id === open) return [id, { rect: body, stack: { titleRow, open: true, members, whole } }];
    const rect = titleRow ?? { ...whole, rows: 0 };
    return [id, { rect, stack: { titleRow: rect, open: false, members, whole } }];
  });
}

/** The selectable panes that touch one side of a pane. Up and down step through a stack before they leave it. */
export function neighbours(tiling: Tiling, area: Area, id: string, direction: Direction): string[] {
  const home = tileOf(tiling, id);
  if (!home) return [];
  const axis = axisOf(direction);
  const nextMember = axis === "rows" ? home.panes[home.panes.indexOf(id) + signOf(direction)] : undefined;
  if (nextMember !== undefined) return [nextMember];
  const rects = tileRects(tiling, area);
  const from = rects.get(id)!;
  const touches = (rect: Rect): boolean =>
    rect[axis] > 0 &&
    edgeOf(rect, OPPOSITE[direction]) === edgeOf(from, direction) &&
    overlapOn(ACROSS[axis], rect, from);
  // Titles that lie above and below the open pane are met in turn. A list is not in the way.
  const entered = (tile: Tile): string =>
    axis === "columns" || area.stackList ? tile.open : tile.panes.at(direction === "up" ? -1 : 0)!;
  return tilesOf(tiling)
    .filter((tile) => tile !== home && !isFrozen(tile, area) && touches(rects.get(tile.open)!))
    .map(entered);
}

/** The selectable panes from top to bottom and left to right, a stack's members together. */
export function readingOrder(tiling: Tiling, area: Area): string[] {
  const rects = tileRects(tiling, area);
  return tilesOf(tiling)
    .filter((tile) => !isFrozen(tile, area))
    .map((tile) => ({ tile, rect: rects.get(tile.open)! }))
    .sort((a, b) => a.rect.y - b.rect.y || a.rect.x - b.rect.x)
    .flatMap(({ tile }) => tile.panes);
}
