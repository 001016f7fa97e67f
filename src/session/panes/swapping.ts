// Swap layouts, and the automatic layout that applies them when a pane opens or closes.

import type { FloatingPaneSpec, PaneSpec } from "../../config/layouts/layout.ts";
import { placeFloating } from "../../layout/floating.ts";
import type { Rect } from "../../layout/rect.ts";
import { arrangeTiles, entriesFor } from "../../layout/swap-layouts.ts";
import { leavesOf } from "../../layout/template.ts";
import { expand, mapTiles, paneIds, type Tiling } from "../../layout/tiling.ts";
import { areaOf, arrange } from "../geometry/arrangement.ts";
import { isFloating, usedLast, viewers } from "../lookup.ts";
import type { Pane, PaneId, Session, Tab } from "../state.ts";
import { matchUp, namesProgram } from "./specs.ts";

export type Layer = keyof Tab["swap"];

/** The layer that the swap keys act on. */
export function layerInUse(tab: Tab): Layer {
  return tab.floatingShown ? "floating" : "tiled";
}

/** Records that the user has arranged a layer by hand, which ends its automatic layout. */
export function noteArrangedByHand(tab: Tab, layer: Layer): void {
  tab.swap = { ...tab.swap, [layer]: { index: tab.swap[layer].index, dirty: true } };
}

export function noteArrangedByLayout(tab: Tab, layer: Layer, index: number): void {
  tab.swap = { ...tab.swap, [layer]: { index, dirty: false } };
}

/** Opens the member of each stack that someone is in or that was used last, so that rearranging moves no focus. */
export function keepFocusOpen(session: Session, tab: Tab, tiling: Tiling): Tiling {
  const reopened = mapTiles(tiling, (tile) => {
    const used = usedLast(tile.panes.map((id) => session.panes[id]!));
    return used?.focusedAt ? { ...tile, open: used.id } : tile;
  });
  const focused = viewers(session).flatMap(({ view }) => view.focus[tab.id]?.tiled ?? []);
  return focused.reduce(expand, reopened);
}

function layOutTiled(session: Session, tab: Tab, index: number, ids: readonly PaneId[]): boolean {
  const own = leavesOf(tab.base.tiled).length === ids.length ? [tab.base.tiled] : [];
  const templates = index === 0 ? own : entriesFor(tab.swaps.tiled[index - 1]!, ids.length).map(({ layout }) => layout);
  const claims = (slot: PaneSpec, id: PaneId): boolean => namesProgram(slot.program, session.panes[id]!.program);
  for (const template of templates) {
    const tiling = arrangeTiles(template, ids, claims, areaOf(session, tab));
    if (!tiling) continue;
    tab.tiling = keepFocusOpen(session, tab, tiling);
    tab.growth = undefined;
    return true;
  }
  return false;
}

function floatingSlots(tab: Tab, index: number): readonly FloatingPaneSpec[] | undefined {
  const count = tab.floating.length;
  if (index === 0) return tab.base.floating.length === count ? tab.base.floating : undefined;
  return entriesFor(tab.swaps.floating[index - 1]!, count)[0]?.layout;
}

/** Slots are filled oldest pane first: the order of the layer changes with every focus. */
function layOutFloating(session: Session, tab: Tab, index: number): boolean {
  const slots = floatingSlots(tab, index);
  if (!slots) return false;
  const { viewport } = arrange(session, tab);
  const panes = Object.values(session.panes).filter((pane) => isFloating(tab, pane));
  const assigned = matchUp(slots, panes, [(slot, pane) => namesProgram(slot.program, pane.program), () => true]);
  const rects = new Map<PaneId, Rect>();
  const put = (pane: Pane | undefined, slot?: FloatingPaneSpec): void => {
    if (!pane || rects.has(pane.id)) return;
    rects.set(pane.id, placeFloating(slot?.geometry ?? {}, viewport, [...rects.values()]));
  };
  for (const [place, slot] of slots.entries()) put(assigned[place], slot);
  for (const pane of panes) put(pane);
  tab.floating = tab.floating.map(({ id }) => ({ id, rect: rects.get(id)! }));
  tab.floatingViewport = viewport;
  return true;
}

/** Lays a layer out by the first swap layout that fits it, searching from `first`. Returns whether one did. */
function applySwapLayout(
  session: Session,
  tab: Tab,
  layer: Layer,
  { first, step = 1, ids = paneIds(tab.tiling) }: { first: number; step?: 1 | -1; ids?: readonly PaneId[] },
): boolean {
  const count = tab.swaps[layer].length + 1;
  for (let tried = 0; tried < count; tried++) {
    const index = (((first + tried * step) % count) + count) % count;
    if (!(layer === "tiled" ? layOutTiled(session, tab, index, ids) : layOutFloating(session, tab, index))) continue;
    noteArrangedByLayout(tab, layer, index);
    return true;
  }
  return false;
}

/**
 * In a layer that the user has not arranged by hand, opening or closing a pane lays them all out again.
 * `ids` are the panes that the tiled layer is to hold.
 */
export function layOutAutomatically(session: Session, tab: Tab, layer: Layer, ids?: readonly PaneId[]): boolean {
  const { index, dirty } = tab.swap[layer];
  return session.config.options.auto_layout && !dirty && applySwapLayout(session, tab, layer, { first: index, ids });
}

/** Floating panes that a layout has placed keep their proportions when the window changes. */
export function followViewport(session: Session, tab: Tab): void {
  const { index, dirty } = tab.swap.floating;
  if (tab.floating.length === 0 || dirty) return;
  if (!Bun.deepEquals(tab.floatingViewport, arrange(session, tab).viewport)) layOutFloating(session, tab, index);
}

/** After changes by hand, the first step only restores the current layout. */
export function stepSwapLayout(session: Session, tab: Tab, step: 1 | -1): void {
  const layer = layerInUse(tab);
  const { index, dirty } = tab.swap[layer];
  tab.fullscreen = undefined;
  applySwapLayout(session, tab, layer, { first: index + (dirty ? 0 : step), step });
}

export function swapLayoutName(tab: Tab, layer: Layer): string {
  return tab.swaps[layer][tab.swap[layer].index - 1]?.name ?? "BASE";
}
