// Brings girih's sessions into line with the model: where tabs live, their names and order, and what each client sees.

import { attempt } from "../../base/eventual.ts";
import { markChanged } from "../../session/changes.ts";
import { focusIn, focusPane, focusUnderPopups, showTab } from "../../session/focus/focus.ts";
import { activeTab, isTiled, viewers } from "../../session/lookup.ts";
import { closeTab } from "../../session/panes/tabs.ts";
import { transferTab } from "../../session/panes/transfer.ts";
import type { Client, Session } from "../../session/state.ts";
import { ownerOf, sessionNamed } from "../lookup.ts";
import type { TmuxClient, TmuxServer, TmuxSession, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";
import { updateWindow } from "../panes/layout.ts";
import { sessionViewedBy } from "./follow.ts";
import { seenHomes, seenViews, seenWindows } from "./seen.ts";

/** Moves a window's tab to another girih session, with its programs running. */
export function moveHome(window: TmuxWindow, home: Session): void {
  const { tab, panes } = transferTab(window.home, window.tab, home);
  Object.assign(window, { home, tab });
  for (const pane of window.panes) pane.pane = panes.get(pane.pane)!;
}

/** Moves each window that is in the girih session of none of its own sessions, unless that would end one in use. */
function rehomeWindows(server: TmuxServer): void {
  for (const window of server.windows.values()) {
    const { home, links } = window;
    if (links.some(({ session }) => session.home === home)) continue;
    const target = links.find(({ session }) => session.home)?.session.home;
    if (!target || (home.tabs.length === 1 && ownerOf(server, home))) continue;
    if (home.tabs.length === 1) server.host.forgetHome(home);
    // One that cannot move works as well where it is.
    attempt(
      () => moveHome(window, target),
      (error) => server.host.logError(error),
    );
  }
}

/** A girih session goes to a tmux session that has one of its windows. */
function reassignHomes(server: TmuxServer): void {
  const sessions = [...server.sessions.values()];
  for (const session of sessions)
    if (!session.links.some(({ window }) => window.home === session.home)) session.home = undefined;
  for (const session of sessions)
    session.home ??= session.links.find(({ window }) => !ownerOf(server, window.home))?.window.home;
}

function closeUnlinked(server: TmuxServer): void {
  for (const window of server.windows.values()) {
    if (window.links.length > 0) continue;
    const { home, tab } = window;
    server.windows.delete(window.id);
    for (const { id } of window.panes) server.panes.delete(id);
    if (!home.tabs.includes(tab) || !server.host.homes().includes(home)) continue;
    if (home.tabs.length === 1) server.host.forgetHome(home);
    closeTab(home, tab);
    markChanged(home);
  }
}

function applyName(server: TmuxServer, window: TmuxWindow): void {
  const { tab, home, name } = window;
  if (seenWindows.get(window)?.name === name) return;
  // girih names the tabs of an ordinary session by itself.
  if (!ownerOf(server, home)?.isOrdinary || !option(server, "automatic-rename", window)) {
    tab.name = name;
    markChanged(home);
  }
  seenWindows.set(window, { name, tabName: tab.name });
}

function applyOrder({ links }: TmuxSession, home: Session): void {
  const linked = links.map(({ window }) => window).filter((window) => window.home === home);
  const tabs = [...new Set([...linked.map(({ tab }) => tab), ...home.tabs])];
  if (tabs.every((tab, position) => tab === home.tabs[position])) return;
  home.tabs = tabs;
  markChanged(home);
}

function applySessionName(server: TmuxServer, { name }: TmuxSession, home: Session): void {
  const seen = seenHomes.get(home);
  if (!seen || seen.name === undefined || seen.ownerName === name) return;
  const isFirst = seen.ownerName === undefined;
  seen.ownerName = name;
  if (isFirst) return;
  const before = home.name;
  seen.name = undefined;
  void (async (): Promise<void> => server.host.renameHome(home, name))()
    .catch((error: unknown) => server.host.logError(error))
    .finally(() => {
      seen.name = home.name;
      // Another session may have been waiting for the name that is now free.
      const heir = before === home.name ? undefined : sessionNamed(server, before)?.home;
      if (heir && heir !== home) seenHomes.get(heir)!.ownerName = "";
      server.events.emit({ name: "home-renamed" });
    });
}

function applyView(server: TmuxServer, home: Session, client: Client): void {
  const window = sessionViewedBy(server, home, client)?.current.window;
  const seen = seenViews.get(client);
  const focused = (): ReturnType<typeof focusUnderPopups> => focusUnderPopups(home, client, activeTab(home, client));
  if (window?.home !== home) {
    seenViews.set(client, { focused: focused(), active: undefined });
    return;
  }
  const { active, tab } = window;
  // A manager that floats over the active pane keeps the focus.
  const hasLostFocus = seen?.focused === undefined || home.panes[seen.focused.id] !== seen.focused;
  if ((seen?.active !== active || hasLostFocus || client.view.tabId !== tab.id) && focused() !== active.pane) {
    if (focusUnderPopups(home, client, tab) === active.pane) showTab(home, client, tab);
    else focusPane(home, client, active.pane);
    markChanged(home);
  }
  seenViews.set(client, { focused: focused(), active });
}

/** So that girih's own actions, and a client that comes to the tab, find the active pane. */
function applyActivePane({ home, tab, active }: TmuxWindow): void {
  for (const client of viewers(home)) {
    if (client.view.tabId === tab.id || client.view.focus[tab.id]?.tiled === active.pane.id) continue;
    if (isTiled(tab, active.pane)) focusIn(client, tab).tiled = active.pane.id;
  }
}

/** The viewers that are on their way to another girih session. */
const switching = new WeakSet<Client>();

/** A terminal is attached to the girih session that holds the window which it shows. */
function moveViewer(server: TmuxServer, { viewer, session }: TmuxClient): void {
  const home = session?.links.length ? session.current.window.home : undefined;
  if (!viewer || !home || viewer.home === home || switching.has(viewer.client)) return;
  // A browser stays where it is while the current window lives in a session that is not shared.
  if (viewer.client.isWeb && !home.isShared) return;
  switching.add(viewer.client);
  attempt(
    () => viewer.home.clientRuntime.switchClient(viewer.client, { name: home.name }),
    (error) => {
      switching.delete(viewer.client);
      server.host.logError(error);
    },
  );
}

export function applyModel(server: TmuxServer): void {
  rehomeWindows(server);
  reassignHomes(server);
  rehomeWindows(server);
  for (const client of server.clients) moveViewer(server, client);
  closeUnlinked(server);
  for (const window of server.windows.values()) {
    applyName(server, window);
    updateWindow(server, window);
    if (!window.links[0]!.session.isOrdinary) applyActivePane(window);
  }
  for (const session of server.sessions.values()) {
    if (!session.home) continue;
    applyOrder(session, session.home);
    applySessionName(server, session, session.home);
  }
  for (const home of server.host.homes())
    if (home.tabs.length > 0) for (const client of viewers(home)) applyView(server, home, client);
}
