// Windows and their panes in the model. sync.ts closes the tab of a window that has no links left.

import { floatingPanes, isPlugin, isSelectable, tiledPanes } from "../../session/lookup.ts";
import type { Pane, Session, Tab } from "../../session/state.ts";
import { paneFor } from "../lookup.ts";
import type { Link, TmuxPane, TmuxServer, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";
import { renumber, unlinkWindow } from "./links.ts";
import { closeIfEmpty } from "./sessions.ts";

/** The panes of a tab that tmux knows of. Bars, popups and floating managers are not among them. */
export function visiblePanes(home: Session, tab: Tab): Pane[] {
  return [...tiledPanes(home, tab).filter(isSelectable), ...floatingPanes(home, tab).filter((pane) => !isPlugin(pane))];
}

export function paneIdOf(server: TmuxServer, { uid }: Pane): number {
  server.paneIds[uid] ??= server.next.pane++;
  return server.paneIds[uid];
}

/** Puts a pane in a window's list. One that is in another window leaves that. */
export function addPane(
  server: TmuxServer,
  window: TmuxWindow,
  pane: Pane,
  position: number = window.panes.length,
): TmuxPane {
  const known = paneFor(server, pane);
  if (known) removePane(server, known);
  const added: TmuxPane = Object.assign(known ?? { id: paneIdOf(server, pane), options: {}, startCommand: [] }, {
    window,
    pane,
  });
  server.panes.set(added.id, added);
  window.panes.splice(position, 0, added);
  window.active ??= added;
  return added;
}

/** Takes a pane out of the model, and its window too if it was the last. It leaves girih's pane and the layout alone. */
export function removePane(server: TmuxServer, pane: TmuxPane): void {
  const { window } = pane;
  const position = window.panes.indexOf(pane);
  if (position < 0) return;
  if (server.marked?.pane === pane) server.marked = undefined;
  if (window.panes.length === 1) closeWindow(server, window);
  window.panes.splice(position, 1);
  window.lastPanes = window.lastPanes.filter((each) => each !== pane);
  server.panes.delete(pane.id);
  if (window.active !== pane || window.panes.length === 0) return;
  window.active = window.lastPanes.shift() ?? window.panes[Math.max(0, position - 1)]!;
  server.events.emit({ name: "window-pane-changed", window });
}

export function selectPane(server: TmuxServer, pane: TmuxPane): void {
  const { window } = pane;
  if (window.active === pane) return;
  window.lastPanes = [window.active, ...window.lastPanes.filter((each) => each !== pane)];
  window.active = pane;
  server.events.emit({ name: "window-pane-changed", window });
}

/** Makes a window of a tab that has panes. It has to be linked before the next sync. */
export function createWindow(server: TmuxServer, home: Session, tab: Tab, name: string): TmuxWindow {
  const fields: Omit<TmuxWindow, "active"> = {
    id: server.next.window++,
    name,
    options: {},
    activeAt: Date.now(),
    home,
    tab,
    panes: [],
    lastPanes: [],
    links: [],
  };
  const window = fields as TmuxWindow;
  server.windows.set(window.id, window);
  for (const pane of visiblePanes(home, tab)) addPane(server, window, pane);
  return window;
}

/** For a name that a person or a script has chosen, which no automatic one replaces. */
export function renameWindow(server: TmuxServer, window: TmuxWindow, name: string): void {
  window.name = name;
  window.options["automatic-rename"] = false;
  server.events.emit({ name: "window-renamed", window });
}

/** Unlinks a window from one session's group, and closes that if it has no other. */
export function closeLink(server: TmuxServer, link: Link): void {
  unlinkWindow(server, link);
  closeIfEmpty(server, link.session);
}

export function closeWindow(server: TmuxServer, window: TmuxWindow): void {
  const sessions = new Set(window.links.map(({ session }) => session));
  while (window.links[0]) closeLink(server, window.links[0]);
  for (const session of sessions)
    if (session.links.length > 0 && option(server, "renumber-windows", session)) renumber(server, session);
}
