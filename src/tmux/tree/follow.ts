// Brings the model into line with what girih has done by itself: an exit, an action, a click.

import { focusUnderPopups } from "../../session/focus/focus.ts";
import { activeTab, allPanes, leadingClient, viewers } from "../../session/lookup.ts";
import type { Client, Session, Tab } from "../../session/state.ts";
import { clientFor, linkTo, ownerOf, paneFor, sessionNamed, windowFor } from "../lookup.ts";
import type { TmuxServer, TmuxSession, TmuxWindow } from "../model.ts";
import { freeIndex, insertLink, linkWindow, reorder, selectLink } from "./links.ts";
import { sessionName, visibleName } from "./names.ts";
import { type SeenHome, seenViews, seenWindows } from "./seen.ts";
import { addSession, createSession, renameSession } from "./sessions.ts";
import { addPane, closeWindow, createWindow, removePane, renameWindow, selectPane, visiblePanes } from "./windows.ts";

function adoptTab(server: TmuxServer, home: Session, tab: Tab): TmuxWindow {
  const window = createWindow(server, home, tab, visibleName(tab.name ?? ""));
  if (tab.name) window.options["automatic-rename"] = false;
  return window;
}

function freeName(server: TmuxServer, home: Session): string {
  const name = sessionName(home.name);
  return sessionNamed(server, name) ? `${name}-${server.next.session}` : name;
}

/** Makes a tmux session of one that girih has started. */
function adoptHome(server: TmuxServer, home: Session): void {
  const { cwd, createdAt } = home;
  const session = createSession(server, { name: freeName(server, home), cwd, createdAt, isOrdinary: true });
  session.home = home;
  for (const tab of home.tabs) insertLink(session, freeIndex(server, session), adoptTab(server, home, tab));
  addSession(server, session);
}

/** Gives a window the panes that its tab has now. */
function followPanes(server: TmuxServer, window: TmuxWindow): void {
  const present = visiblePanes(window.home, window.tab);
  for (const pane of present) {
    const known = paneFor(server, pane);
    if (known?.window === window) known.pane = pane;
    else addPane(server, window, pane);
  }
  for (const pane of window.panes.filter((each) => !present.includes(each.pane))) removePane(server, pane);
}

function followName(server: TmuxServer, window: TmuxWindow): void {
  const seen = seenWindows.get(window);
  const { name } = window.tab;
  if (!seen || seen.tabName === name) return;
  if (name) renameWindow(server, window, visibleName(name));
  else delete window.options["automatic-rename"];
  seenWindows.set(window, { name: window.name, tabName: name });
}

/** In an ordinary session a new tab is the last, as on its bar. */
function indexForNewTab(server: TmuxServer, session: TmuxSession): number {
  const last = session.links.at(-1);
  return session.isOrdinary && last ? last.index + 1 : freeIndex(server, session);
}

function followOrder(server: TmuxServer, owner: TmuxSession, { tabs }: Session, seen: SeenHome): void {
  const before = seen.tabs.filter((tab) => tabs.includes(tab));
  const now = tabs.filter((tab) => before.includes(tab));
  if (now.every((tab, position) => tab === before[position])) return;
  const links = tabs.flatMap((tab) => owner.links.find(({ window }) => window.tab === tab) ?? []);
  reorder(server, owner, links);
}

/** The session whose current window a viewer shows. In an ordinary session only the leading client counts. */
export function sessionViewedBy(server: TmuxServer, home: Session, client: Client): TmuxSession | undefined {
  const session = clientFor(server, client)?.session ?? ownerOf(server, home);
  return session?.isOrdinary && client !== leadingClient(home) ? undefined : session;
}

function followView(server: TmuxServer, home: Session, client: Client): void {
  const session = sessionViewedBy(server, home, client);
  if (!session) return;
  const seen = seenViews.get(client);
  const focused = focusUnderPopups(home, client, activeTab(home, client));
  // Where the focus goes when a pane closes, and where a new client starts, is for tmux to say.
  const isChoice = seen?.focused && seen.focused !== focused && home.panes[seen.focused.id] === seen.focused;
  const isNews =
    session.isOrdinary && (!seen || seen.focused !== focused || seen.active === session.current.window.active);
  // Zooming moves the focus too, even in a tab that is in view only because the current window lives elsewhere.
  const isZoom =
    focused?.tabId === seen?.focused?.tabId && focused && paneFor(server, focused)?.window.active.pane === focused;
  if ((!isChoice || isZoom) && !isNews) return;
  const window = windowFor(server, activeTab(home, client));
  const link = window && linkTo(session, window);
  if (!link) return;
  const pane = focused && paneFor(server, focused);
  selectLink(server, link);
  if (pane) selectPane(server, pane);
  seenViews.set(client, { focused, active: window.active });
}

/** Takes in a girih session's new tabs and panes. This comes first for all, so that a pane which has moved is not lost. */
export function followArrivals(server: TmuxServer, home: Session): void {
  const windows = [...server.windows.values()].filter((window) => window.home === home);
  if (windows.length === 0 && !ownerOf(server, home)) adoptHome(server, home);
  const known = new Set([...server.windows.values()].map(({ tab }) => tab));
  for (const tab of home.tabs) {
    const session = ownerOf(server, home) ?? windows.flatMap(({ links }) => links)[0]?.session;
    if (known.has(tab) || !session) continue;
    linkWindow(server, session, indexForNewTab(server, session), adoptTab(server, home, tab));
  }
  for (const window of windows) {
    if (!home.tabs.includes(window.tab)) continue;
    for (const pane of visiblePanes(home, window.tab))
      if (paneFor(server, pane)?.window !== window) addPane(server, window, pane);
  }
}

/** `seen` is unset if the girih session has ended. */
export function followHome(server: TmuxServer, home: Session, seen: SeenHome | undefined): void {
  for (const window of [...server.windows.values()]) {
    if (window.home !== home) continue;
    if (seen && home.tabs.includes(window.tab)) {
      followPanes(server, window);
      followName(server, window);
    } else {
      closeWindow(server, window);
    }
  }
  if (!seen || home.tabs.length === 0) return;
  const owner = ownerOf(server, home);
  if (owner) followOrder(server, owner, home, seen);
  if (owner && seen.name !== undefined && seen.name !== home.name) {
    if (owner.name !== sessionName(home.name)) renameSession(server, owner, freeName(server, home));
    Object.assign(seen, { name: home.name, ownerName: owner.name });
  }
  for (const client of viewers(home)) followView(server, home, client);
}

/** Frees the ids of panes that have closed. */
export function forgetClosedPanes(server: TmuxServer, homes: readonly Session[]): void {
  const uids = new Set(homes.flatMap((home) => allPanes(home).map(({ uid }) => uid)));
  for (const uid of Object.keys(server.paneIds)) if (!uids.has(uid)) delete server.paneIds[uid];
}
