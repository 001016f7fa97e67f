// Finds one part of the model from another, or from girih's side.

import type { Client, Pane, Session, Tab } from "../session/state.ts";
import type { Link, Target, TmuxClient, TmuxPane, TmuxServer, TmuxSession, TmuxWindow } from "./model.ts";

export function paneFor(server: TmuxServer, { uid }: Pane): TmuxPane | undefined {
  return server.panes.get(server.paneIds[uid] ?? -1);
}

export function windowFor(server: TmuxServer, tab: Tab): TmuxWindow | undefined {
  return server.windows.values().find((window) => window.tab === tab);
}

/** The session whose name a girih session has. */
export function ownerOf(server: TmuxServer, home: Session): TmuxSession | undefined {
  return server.sessions.values().find((session) => session.home === home);
}

export function clientFor(server: TmuxServer, client: Client): TmuxClient | undefined {
  return server.clients.values().find(({ viewer }) => viewer?.client === client);
}

export function clientsOf(server: TmuxServer, session: TmuxSession): TmuxClient[] {
  return [...server.clients].filter((client) => client.session === session);
}

/** One of girih's watchers, which only looks. A terminal of `attach -r` is not one: tmux lets that switch session. */
export function isWatcher({ viewer, ticket }: TmuxClient): boolean {
  return viewer?.client.watching === true && (viewer.client.isWeb === true || ticket === undefined);
}

/** A browser knows only of the sessions that are shared. A watcher's token may cover no session but the one it is in. */
export function mayEnter(client: TmuxClient | undefined, { current }: TmuxSession): boolean {
  const viewer = client?.viewer;
  if (!viewer?.client.isWeb) return true;
  return viewer.client.watching ? current.window.home === viewer.home : current.window.home.isShared === true;
}

/** The order in which tmux sorts names. */
export function compareBytes(a: string, b: string): number {
  return a === b ? 0 : Buffer.compare(Buffer.from(a), Buffer.from(b));
}

export function sessionsByName(server: TmuxServer): TmuxSession[] {
  return [...server.sessions.values()].sort((a, b) => compareBytes(a.name, b.name));
}

export function sessionNamed(server: TmuxServer, name: string): TmuxSession | undefined {
  return server.sessions.values().find((session) => session.name === name);
}

/** With the session itself, oldest first. */
export function groupOf(server: TmuxServer, session: TmuxSession): TmuxSession[] {
  if (session.group === undefined) return [session];
  return [...server.sessions.values()].filter(({ group }) => group === session.group);
}

export function linkAt({ links }: TmuxSession, index: number): Link | undefined {
  return links.find((link) => link.index === index);
}

/** The current link, if the window has several in the session. */
export function linkTo(session: TmuxSession, window: TmuxWindow): Link | undefined {
  return session.current?.window === window ? session.current : session.links.find((link) => link.window === window);
}

export function targetOf(link: Link, pane: TmuxPane = link.window.active): Target {
  return { session: link.session, link, window: link.window, pane };
}

/** The one that was used last. */
export function bestSession(sessions: Iterable<TmuxSession>): TmuxSession | undefined {
  let best: TmuxSession | undefined;
  for (const session of sessions) if (!best || session.activeAt >= best.activeAt) best = session;
  return best;
}

/** A pane's place in the best of the sessions that have its window. */
export function locate(pane: TmuxPane): Target | undefined {
  const session = bestSession(pane.window.links.map((link) => link.session));
  return session && targetOf(linkTo(session, pane.window)!, pane);
}

/** Whether all of a target still exists and belongs together. */
export function isValid(server: TmuxServer, target: Partial<Target> | undefined): target is Target {
  const { session, link, window, pane } = target ?? {};
  if (!session || !link || !window || !pane) return false;
  const exists = server.sessions.has(session.id) && server.panes.has(pane.id) && session.links.includes(link);
  return exists && link.window === window && pane.window === window;
}
