// Finds the tabs, panes and clients of a session.

import { UserError } from "../base/errors.ts";
import { paneIds } from "../layout/tiling.ts";
import type { Client, Pane, PaneId, Session, Tab } from "./state.ts";
import type { PaneScreen } from "./text/pane-screen.ts";

export function requirePane(session: Session, id: PaneId): Pane {
  const pane = session.panes[id];
  if (pane) return pane;
  throw new UserError({
    code: "not_found",
    message: `Session "${session.name}" has no pane ${id}.`,
    hint: "Run `girih action list-panes` to see the panes it has.",
  });
}

export function paneWithUid(session: Session, uid: string): Pane | undefined {
  return allPanes(session).find((pane) => pane.uid === uid);
}

export function noSuchTab(session: Session, description: string): UserError {
  return new UserError({
    code: "not_found",
    message: `Session "${session.name}" has no tab ${description}.`,
    hint: "Run `girih action list-tabs` to see the tabs it has.",
  });
}

export function requireTab(session: Session, id: number): Tab {
  const tab = session.tabs.find((each) => each.id === id);
  if (tab) return tab;
  throw noSuchTab(session, `with id ${id}`);
}

export function requireScreen(session: Session, pane: Pane, client?: Client): PaneScreen {
  const screen = session.paneRuntime.screenOf(pane, client);
  if (screen) return screen;
  throw new UserError({ code: "failed", message: `Pane ${pane.id} has not been drawn, so it has no text.` });
}

export function tabOf(session: Session, pane: Pane): Tab {
  return requireTab(session, pane.tabId);
}

export function activeTab(session: Session, client: Client): Tab {
  return requireTab(session, client.view.tabId);
}

export function tiledPanes(session: Session, tab: Tab): Pane[] {
  return paneIds(tab.tiling).map((id) => session.panes[id]!);
}

export function floatingPanes(session: Session, tab: Tab): Pane[] {
  return tab.floating.map(({ id }) => session.panes[id]!);
}

/** Tiled and floating: all but those that are hidden or covered. */
export function placedPanes(session: Session, tab: Tab): Pane[] {
  return [...tiledPanes(session, tab), ...floatingPanes(session, tab)];
}

export function selectablePanes(session: Session, tab: Tab): Pane[] {
  return placedPanes(session, tab).filter(isSelectable);
}

interface PaneIndex {
  all?: readonly Pane[];
  byTab: Map<number, readonly Pane[]>;
}

/** A cache of each tab's panes. Only `registerPane` and `unregisterPane` invalidate it. */
const indexes = new WeakMap<Session["panes"], PaneIndex>();

function indexOf({ panes }: Session): PaneIndex {
  return indexes.getOrInsertComputed(panes, () => ({ byTab: new Map() }));
}

function invalidate(session: Session, { tabId }: Pane): void {
  const index = indexOf(session);
  index.all = undefined;
  index.byTab.delete(tabId);
}

/** Makes a pane one of the session's and of a tab's, or moves it to that tab. */
export function registerPane(session: Session, pane: Pane, tabId: number = pane.tabId): void {
  invalidate(session, pane);
  pane.tabId = tabId;
  session.panes[pane.id] = pane;
  invalidate(session, pane);
}

export function unregisterPane(session: Session, pane: Pane): void {
  delete session.panes[pane.id];
  invalidate(session, pane);
}

/** Oldest first. It is the same array until a pane comes, goes or changes its tab. */
export function allPanes(session: Session): readonly Pane[] {
  const index = indexOf(session);
  index.all ??= Object.values(session.panes);
  return index.all;
}

/** Oldest first, with those that are out of sight. It is the same array until the tab gains or loses a pane. */
export function allPanesOf(session: Session, { id }: Tab): readonly Pane[] {
  const { byTab } = indexOf(session);
  const known = byTab.get(id);
  if (known) return known;
  const panes = allPanes(session).filter(({ tabId }) => tabId === id);
  if (panes.length > 0) byTab.set(id, panes);
  return panes;
}

export function isFloating(tab: Tab, pane: Pane): boolean {
  return tab.floating.some(({ id }) => id === pane.id);
}

export function isTiled(tab: Tab, pane: Pane): boolean {
  return paneIds(tab.tiling).includes(pane.id);
}

export function isSelectable(pane: Pane): boolean {
  return pane.selectable;
}

export function isPlugin(pane: Pane): boolean {
  return pane.program.kind === "plugin";
}

export function usedLast(panes: readonly Pane[]): Pane | undefined {
  return panes.reduce<Pane | undefined>(
    (best, pane) => (best && best.focusedAt >= pane.focusedAt ? best : pane),
    undefined,
  );
}

/** The attached clients, or else the headless client. */
export function viewers(session: Session): readonly Client[] {
  return session.clients.length > 0 ? session.clients : [session.headlessClient];
}

export function viewedTabIds(session: Session): Set<number> {
  return new Set(viewers(session).map(({ view }) => view.tabId));
}

/** The client on whose behalf a script acts: the one that typed last. */
export function leadingClient(session: Session): Client {
  return viewers(session).reduce((best, client) => (client.activeAt > best.activeAt ? client : best));
}

export function everyone(session: Session): Client[] {
  return [session.headlessClient, ...session.clients, ...session.watchers];
}
