import { floatingNeighbour } from "../../layout/floating.ts";
import { expand, neighbours, readingOrder } from "../../layout/index.ts";
import type { Direction } from "../../layout/rect.ts";
import { areaOf, arrange, openMemberOf, placementsOf } from "../geometry/arrangement.ts";
import { activeTab, floatingPanes, isFloating, isSelectable, isTiled, tabOf, tiledPanes, usedLast } from "../lookup.ts";
import { isTabInOthersSight, seesOnePane } from "../mobile/mobile.ts";
import type { Client, Pane, Session, Tab, TabFocus } from "../state.ts";
import { leavePopups, popupsOf, raisePopup } from "./popups.ts";

export function focusIn(client: Client, tab: Tab): TabFocus {
  client.view.focus[tab.id] ??= {};
  return client.view.focus[tab.id]!;
}

/**
 * A client's focus in each layer of a tab. The stored focus is only a preference: a pane that has gone gives way to
 * the one used last, and a stack or a fullscreen tab can focus only its visible pane.
 */
export function layerFocus(session: Session, client: Client, tab: Tab): { tiled?: Pane; floating?: Pane } {
  const setPreferences = client.view.focus[tab.id];
  const pick = (panes: Pane[], id: string | undefined): Pane | undefined => {
    const open = panes.filter(isSelectable);
    return (
      open.find((pane) => pane.id === tab.fullscreen?.paneId) ?? open.find((pane) => pane.id === id) ?? usedLast(open)
    );
  };
  const tiled = pick(tiledPanes(session, tab), setPreferences?.tiled);
  return {
    tiled: tiled && (tab.fullscreen ? tiled : session.panes[openMemberOf(placementsOf(session, tab), tiled.id)]),
    floating: pick(floatingPanes(session, tab), setPreferences?.floating),
  };
}

export function focusedPane(session: Session, client: Client, tab: Tab = activeTab(session, client)): Pane | undefined {
  return popupsOf(session, client, tab).at(-1) ?? focusUnderPopups(session, client, tab);
}

export function focusUnderPopups(session: Session, client: Client, tab: Tab): Pane | undefined {
  const alone = seesOnePane(client) ? session.panes[client.view.focus[tab.id]?.alone ?? ""] : undefined;
  if (alone?.selectable && (isFloating(tab, alone) || isTiled(tab, alone))) return alone;
  const { tiled, floating } = layerFocus(session, client, tab);
  return tab.floatingShown ? (floating ?? tiled) : tiled;
}

/** A phone shows one pane at a time, so its focus can move without changing what other clients see of the tab. */
export function isDiscreet(session: Session, client: Client, tab: Tab): boolean {
  return seesOnePane(client) && !session.config.options.mirror_session && isTabInOthersSight(session, client, tab);
}

/** Whether a client is looking at a tab's floating layer. A phone can be while that is hidden from others. */
export function seesFloating(session: Session, client: Client, tab: Tab): boolean {
  const pane = seesOnePane(client) ? focusedPane(session, client, tab) : undefined;
  return pane ? isFloating(tab, pane) : tab.floatingShown;
}

export function showTab(session: Session, client: Client, tab: Tab): void {
  const { view } = client;
  if (view.tabId === tab.id) return;
  view.previousTabId = view.tabId;
  view.tabId = tab.id;
  const pane = focusedPane(session, client, tab);
  if (pane) followScrolling(session, client, pane);
}

/** Brings a pane into sight for a client, from wherever it is, and gives it the keyboard. */
export function focusPane(session: Session, client: Client, pane: Pane): void {
  const tab = tabOf(session, pane);
  const floating = isFloating(tab, pane);
  if (pane.popup) {
    showTab(session, client, tab);
    raisePopup(session, client, tab, pane);
    followScrolling(session, client, pane);
    return;
  }
  if (!pane.selectable || !(floating || isTiled(tab, pane))) return;
  const before = focusUnderPopups(session, client, tab);
  const focus = focusIn(client, tab);
  if (before && before !== pane) Object.assign(focus, { previous: before.id, previousPopups: focus.popups });
  leavePopups(session, client, tab, before, pane);
  showTab(session, client, tab);
  focus[floating ? "floating" : "tiled"] = pane.id;
  focus.alone = isDiscreet(session, client, tab) ? pane.id : undefined;
  if (focus.alone === undefined) bringIntoSight(session, tab, pane, floating);
  pane.focusedAt = ++session.mark;
  if (client.marking && !client.group.includes(pane.id)) client.group.push(pane.id);
  if (before !== pane) followScrolling(session, client, pane);
}

function bringIntoSight(session: Session, tab: Tab, pane: Pane, floating: boolean): void {
  tab.floatingShown = floating;
  if (floating) tab.floating.sort((a, b) => Number(a.id === pane.id) - Number(b.id === pane.id));
  else if (placementsOf(session, tab).get(pane.id)?.stack?.open === false) tab.tiling = expand(tab.tiling, pane.id);
  if (tab.fullscreen) {
    const sameLayer = isFloating(tab, session.panes[tab.fullscreen.paneId]!) === floating;
    if (sameLayer) tab.fullscreen.paneId = pane.id;
    else if (!floating) tab.fullscreen = undefined;
  }
}

/** Scroll mode goes with the scrolled pane: arriving at one enters it, and arriving at another leaves it. */
function followScrolling(session: Session, client: Client, pane: Pane): void {
  const scrolled = session.paneRuntime.screenOf(pane)?.scrolledTo !== undefined;
  const { baseMode } = client.config;
  if (scrolled && client.mode === baseMode && baseMode !== "locked") client.mode = "scroll";
  else if (!scrolled && client.mode === "scroll") client.mode = baseMode;
}

/** Of the panes in the same layer that touch one side of a pane, the one used last. */
export function neighbourOf(session: Session, pane: Pane, direction: Direction): Pane | undefined {
  const tab = tabOf(session, pane);
  if (isFloating(tab, pane)) {
    const slots = [...arrange(session, tab).slots.values()].filter((slot) => slot.floating && slot.pane.selectable);
    const id = floatingNeighbour(new Map(slots.map((slot) => [slot.pane.id, slot.rect])), pane.id, direction);
    return id === undefined ? undefined : session.panes[id];
  }
  const ids = neighbours(tab.tiling, areaOf(session, tab), pane.id, direction);
  return usedLast(ids.map((id) => session.panes[id]!).filter(isSelectable));
}

/** Where the focus lands on entering a tab from one side: of the tiled panes along it, the one used last. */
export function paneAtEdge(session: Session, tab: Tab, side: Direction): Pane | undefined {
  const panes = tiledPanes(session, tab).filter(isSelectable);
  return usedLast(panes.filter((pane) => !neighbourOf(session, pane, side)));
}

/** The selectable panes of a pane's layer, in the order in which the focus steps through them. */
export function layerOrder(session: Session, pane: Pane): Pane[] {
  const tab = tabOf(session, pane);
  const ids = isFloating(tab, pane)
    ? tab.floating
        .toSorted((a, b) => a.rect.y - b.rect.y || a.rect.x - b.rect.x || a.id.localeCompare(b.id))
        .map(({ id }) => id)
    : readingOrder(tab.tiling, areaOf(session, tab));
  return ids.map((id) => session.panes[id]!).filter(isSelectable);
}

/** The item `step` places on from `item`, going round at the ends. */
export function stepFrom<Item>(items: readonly Item[], item: Item, step: 1 | -1): Item {
  return items.at((items.indexOf(item) + step) % items.length) ?? item;
}
