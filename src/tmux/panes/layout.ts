// Keeps a window's cells and its tab's tiling in step. The cells are the truth until girih changes the tiling itself.

import { replacePanes, withoutBars } from "../../layout/among-bars.ts";
import type { Size } from "../../layout/rect.ts";
import { type Tile, type Tiling, tilesOf } from "../../layout/tiling.ts";
import { markChanged } from "../../session/changes.ts";
import { arrange, placementsOf } from "../../session/geometry/arrangement.ts";
import { retile, unlessRefused } from "../../session/geometry/placing.ts";
import { allPanesOf, tiledPanes } from "../../session/lookup.ts";
import type { PaneId, Tab } from "../../session/state.ts";
import { type BorderStatus, type Cell, leaf, leavesOf } from "../layout/cell.ts";
import { fitCell } from "../layout/resize.ts";
import { closeCell } from "../layout/split.ts";
import { layoutText } from "../layout/text.ts";
import { cellOf, tilingOf } from "../layout/tiles.ts";
import { ownerOf } from "../lookup.ts";
import type { TmuxServer, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";
import { paneIdOf } from "../tree/windows.ts";
import { wantedSize } from "./sizes.ts";

/** A tab as it was when the cells last matched it. */
interface Match {
  tiling: Tiling;
  size: Size;
  barsHidden: boolean | undefined;
  /** The tiling was made from the cells, and not they from it. */
  isOwn: boolean;
}

const matches = new WeakMap<Tab, Match>();
const statuses = new WeakMap<Tab, BorderStatus>();

function isSameSize(a: Size, b: Size): boolean {
  return a.columns === b.columns && a.rows === b.rows;
}

function sizeOf({ columns, rows }: Size): Size {
  return { columns, rows };
}

function barsIn({ home, tab }: TmuxWindow): Set<PaneId> {
  return new Set(tiledPanes(home, tab).flatMap(({ id, selectable }) => (selectable ? [] : id)));
}

/** Whether the window has tmux's size and geometry. Otherwise girih sizes it, and draws its frames. */
function isTmuxSized(server: TmuxServer, window: TmuxWindow): boolean {
  const session = ownerOf(server, window.home) ?? window.links[0]?.session;
  return !session?.isOrdinary && barsIn(window).size === 0;
}

/** As it was when the tab was last laid out. */
export function borderStatusOf(tab: Tab): BorderStatus {
  return statuses.get(tab) ?? "off";
}

function noteMatch({ home, tab }: TmuxWindow, isOwn: boolean): void {
  matches.set(tab, { tiling: tab.tiling, size: sizeOf(tab.size), barsHidden: home.barsHidden, isOwn });
}

/** A stack stays one while its other members have no cells. */
function applyCells(server: TmuxServer, window: TmuxWindow, layout: Cell): void {
  const { home, tab } = window;
  const ids = new Map(allPanesOf(home, tab).map(({ uid, id }) => [server.paneIds[uid], id]));
  const placed = new Set(leavesOf(layout).map(({ pane }) => ids.get(pane)));
  const stacks = new Map(tilesOf(tab.tiling).map(({ open, panes }) => [open, panes]));
  const content = (pane: number): Pick<Tile, "panes" | "open"> => {
    const open = ids.get(pane)!;
    return { open, panes: stacks.get(open)?.filter((id) => id === open || !placed.has(id)) ?? [open] };
  };
  const { fullscreen } = tab;
  retile(tab, replacePanes(tab.tiling, barsIn(window), tilingOf(layout, content)));
  tab.fullscreen = fullscreen;
  window.layout = layout;
  // girih may have sized the tab for its viewers since it was last laid out.
  if (isTmuxSized(server, window)) tab.size = sizeOf(layout);
  noteMatch(window, true);
}

/** Reads the cells from the tiling. The old ones stay if they are in the same places, as they are after a crash. */
function deriveCells(server: TmuxServer, window: TmuxWindow, tiling: Tiling): void {
  const { home, tab, layout } = window;
  const placements = placementsOf(home, tab);
  const derived = cellOf(
    tiling,
    arrange(home, tab).viewport,
    ({ open }) => placements.get(open)!.stack?.whole ?? placements.get(open)!.rect,
    ({ open }) => paneIdOf(server, home.panes[open]!),
  );
  const places = (cell: Cell): string[] => leavesOf(cell).map(layoutText);
  const isSame = layout !== undefined && Bun.deepEquals(places(layout), places(derived));
  if (!isSame) window.layout = derived;
  const before = matches.get(tab);
  noteMatch(window, before?.tiling === tab.tiling ? before.isOwn : isSame && tab.swap.tiled.dirty);
}

/** Takes in what girih has done to the tiling. If panes have only left, their gaps close as tmux closes them. */
function followTiling(server: TmuxServer, window: TmuxWindow, isOwn: boolean): void {
  const { home, tab, layout } = window;
  const tiling = withoutBars(tab.tiling, barsIn(window));
  const present = new Set(tilesOf(tiling).map(({ open }) => paneIdOf(server, home.panes[open]!)));
  if (present.size === 0) return;
  const before = layout ? leavesOf(layout).map(({ pane }) => pane) : [];
  const gone = before.filter((pane) => !present.has(pane));
  if (layout && isOwn && gone.length > 0 && before.length - gone.length === present.size) {
    tab.fullscreen = undefined;
    applyCells(
      server,
      window,
      gone.reduce((cell, pane) => closeCell(cell, pane)!, layout),
    );
  } else {
    deriveCells(server, window, tiling);
  }
}

function layOutAsTmux(server: TmuxServer, window: TmuxWindow): void {
  const { tab } = window;
  const status = option(server, "pane-border-status", window) as BorderStatus;
  statuses.set(tab, status);
  const borrowed = tab.ownSize && tab.size;
  window.size ??= sizeOf(tab.size);
  window.manualSize ??= window.size;
  tab.size = sizeOf(window.layout ?? window.size);
  if (matches.get(tab)?.tiling !== tab.tiling) followTiling(server, window, true);
  window.size = wantedSize(server, window) ?? window.size;
  if (!window.layout) return;
  const fitted = fitCell(window.layout, borrowed ?? window.size, status);
  if (!isSameSize(fitted, window.layout) || !isSameSize(fitted, tab.size)) applyCells(server, window, fitted);
}

function layOutAsGirih(server: TmuxServer, window: TmuxWindow): void {
  const { home, tab, manualSize } = window;
  statuses.delete(tab);
  if (manualSize && option(server, "window-size", window) === "manual") {
    const { viewport } = arrange(home, tab);
    const withBars = (axis: keyof Size): number => manualSize[axis] + tab.size[axis] - viewport[axis];
    tab.size = { columns: withBars("columns"), rows: withBars("rows") };
  }
  const match = matches.get(tab);
  if (match?.tiling === tab.tiling && isSameSize(match.size, tab.size) && match.barsHidden === home.barsHidden) return;
  followTiling(server, window, match?.isOwn ?? false);
}

/** Settles a window's size, its cells and its tiling. girih calls it before it fits the tab's panes. */
export function layOutWindow(server: TmuxServer, window: TmuxWindow): void {
  if (isTmuxSized(server, window)) layOutAsTmux(server, window);
  else layOutAsGirih(server, window);
}

/** Throws what `setLayout` would, for a change that cannot be taken back. */
export function requireRetilable(window: TmuxWindow): void {
  const [{ tiling }, bars] = [window.tab, barsIn(window)];
  unlessRefused(replacePanes(tiling, bars, withoutBars(tiling, bars)));
}

/** Gives a window new cells. They have to be for the panes that its tab has, or is being given. */
export function setLayout(server: TmuxServer, window: TmuxWindow, layout: Cell): void {
  applyCells(server, window, layout);
  markChanged(window.home);
}

/** The size that a new layout should have. The present one is larger if its panes need the room. */
export function roomForLayout(server: TmuxServer, window: TmuxWindow): Size {
  return (isTmuxSized(server, window) ? window.size : undefined) ?? sizeOf(arrange(window.home, window.tab).viewport);
}

/** What is on the screen: while the window is zoomed, one cell. */
export function visibleLayout(server: TmuxServer, { home, tab, layout }: TmuxWindow): Cell | undefined {
  const zoomed = tab.fullscreen && home.panes[tab.fullscreen.paneId];
  return zoomed && layout ? leaf(paneIdOf(server, zoomed), layout) : layout;
}

/** What the rest of the server was last told of each window. */
const announced = new WeakMap<TmuxWindow, { layout: Cell | undefined; zoomed: unknown; status: BorderStatus }>();

/** For a change of cells that tmux sends no notification of. */
export function passOverLayout(window: TmuxWindow): void {
  const before = announced.get(window);
  if (before) before.layout = window.layout;
}

/** Lays a window out, and notifies of what has changed in it since the last time. */
export function updateWindow(server: TmuxServer, window: TmuxWindow): void {
  const { home, tab } = window;
  const { tiling, size } = tab;
  layOutWindow(server, window);
  const before = announced.get(window);
  const { layout } = window;
  const [zoomed, status] = [tab.fullscreen?.paneId, borderStatusOf(tab)];
  announced.set(window, { layout, zoomed, status });
  if (tab.tiling !== tiling || !isSameSize(tab.size, size) || status !== (before?.status ?? "off")) markChanged(home);
  if (!before?.layout || !layout || window.links.length === 0) return;
  if (before.layout === layout && before.zoomed === zoomed) return;
  server.events.emit({ name: "window-layout-changed", window });
  if (!isSameSize(before.layout, layout)) server.events.emit({ name: "window-resized", window });
}
