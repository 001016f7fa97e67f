// The whole model as one record, from which it is rebuilt after a crash or an upgrade.

import { failed } from "../../base/errors.ts";
import {
  flag,
  integer,
  list,
  oneOf,
  optional,
  pickFields,
  record,
  type Shape,
  ShapeError,
  text,
} from "../../base/shape.ts";
import { allPanes } from "../../session/lookup.ts";
import type { Session } from "../../session/state.ts";
import { addClient } from "../clients/command-line.ts";
import { linkAt, targetOf } from "../lookup.ts";
import type {
  LinkData,
  PaneData,
  ServerData,
  SessionData,
  TmuxClient,
  TmuxPane,
  TmuxServer,
  TmuxSession,
  TmuxWindow,
  WindowData,
} from "../model.ts";
import { linkData, paneData, serverData, sessionData, windowData } from "../records.ts";
import { insertLink } from "../tree/links.ts";
import { watchHome } from "../tree/sync.ts";

/** A new version must go on reading every released format. */
const FORMAT = 1;

/** A home is named by its key, a link by its index, and the rest by their ids. */
interface WindowRecord {
  data: WindowData;
  home: string;
  tabId: number;
  panes: PaneData[];
  /** The active pane, and then those that were. */
  recent: number[];
}

interface SessionRecord {
  data: SessionData;
  home: string | undefined;
  links: { data: LinkData; window: number }[];
  /** The current link, and then those that were. */
  recent: number[];
}

/** A terminal of the `tmux` command, which will come back with its ticket. */
interface ClientRecord extends Pick<TmuxClient, "pid" | "tty" | "cwd" | "createdAt" | "keyTable" | "isSuspended"> {
  ticket: string;
  flags: string[];
  features: readonly string[] | undefined;
  session: number;
  lastSession: number | undefined;
}

export interface ModelRecord {
  format: typeof FORMAT;
  data: ServerData;
  windows: WindowRecord[];
  sessions: SessionRecord[];
  clients: ClientRecord[];
  marked: { session: number; index: number; pane: number } | undefined;
}

const modelRecord: Shape<ModelRecord> = record<ModelRecord>({
  format: oneOf(FORMAT),
  data: serverData,
  windows: list(
    record<WindowRecord>({
      data: windowData,
      home: text,
      tabId: integer,
      panes: list(paneData),
      recent: list(integer),
    }),
  ),
  sessions: list(
    record<SessionRecord>({
      data: sessionData,
      home: optional(text),
      links: list(record<SessionRecord["links"][number]>({ data: linkData, window: integer })),
      recent: list(integer),
    }),
  ),
  clients: list(
    record<ClientRecord>({
      pid: integer,
      tty: optional(text),
      cwd: text,
      createdAt: integer,
      keyTable: text,
      isSuspended: optional(flag),
      ticket: text,
      flags: list(text),
      features: optional(list(text)),
      session: integer,
      lastSession: optional(integer),
    }),
  ),
  marked: optional(record<NonNullable<ModelRecord["marked"]>>({ session: integer, index: integer, pane: integer })),
});

function clientRecord(client: TmuxClient): ClientRecord[] {
  const { pid, tty, cwd, createdAt, keyTable, isSuspended, ticket, flags, features, session, lastSession } = client;
  if (ticket === undefined || !session) return [];
  const places = { session: session.id, lastSession: lastSession?.id };
  return [{ pid, tty, cwd, createdAt, keyTable, isSuspended, ticket, flags: [...flags], features, ...places }];
}

/** It may be called in the middle of a change, so restoring takes nothing for granted. */
export function recordOf(server: TmuxServer): ModelRecord {
  const { host, marked } = server;
  return {
    format: FORMAT,
    data: pickFields(serverData, server),
    windows: [...server.windows.values()].map((window) => ({
      data: pickFields(windowData, window),
      home: host.keyOf(window.home),
      tabId: window.tab.id,
      panes: window.panes.map((pane) => pickFields(paneData, pane)),
      recent: [window.active, ...window.lastPanes].map(({ id }) => id),
    })),
    sessions: [...server.sessions.values()].map((session) => ({
      data: pickFields(sessionData, session),
      home: session.home && host.keyOf(session.home),
      links: session.links.map((link) => ({ data: pickFields(linkData, link), window: link.window.id })),
      recent: [session.current, ...session.lastLinks].flatMap((link) => link?.index ?? []),
    })),
    clients: [...server.clients].flatMap(clientRecord),
    marked: marked && { session: marked.session.id, index: marked.link.index, pane: marked.pane.id },
  };
}

/** Throws a `UserError` that names the field, if it cannot be used. `dropped` is told of each that is left out. */
export function readRecord(json: string, dropped: (reason: string) => void): ModelRecord {
  try {
    return modelRecord(JSON.parse(json), { path: "tmux", dropped });
  } catch (error) {
    if (!(error instanceof ShapeError || error instanceof SyntaxError)) throw error;
    throw failed(`The checkpoint of tmux's state is damaged: ${error.message}.`);
  }
}

function restoreWindow(server: TmuxServer, { data, tabId, panes, recent }: WindowRecord, home: Session): void {
  const tab = home.tabs.find(({ id }) => id === tabId);
  if (!tab) return;
  const present = new Map(allPanes(home).map((pane) => [server.paneIds[pane.uid], pane]));
  const window = { ...data, home, tab, links: [] } as Partial<TmuxWindow> as TmuxWindow;
  window.panes = panes.flatMap((each): TmuxPane[] => {
    const pane = present.get(each.id);
    return pane && !server.panes.has(each.id) ? [{ ...each, window, pane }] : [];
  });
  if (window.panes.length === 0) return;
  for (const pane of window.panes) server.panes.set(pane.id, pane);
  const [active = window.panes[0]!, ...lastPanes] = recent.flatMap(
    (id) => window.panes.find((pane) => pane.id === id) ?? [],
  );
  server.windows.set(window.id, Object.assign(window, { active, lastPanes }));
}

/** Makes the first of these indexes the current window. */
export function restoreRecent(session: TmuxSession, recent: readonly number[]): void {
  const [current = session.links[0]!, ...lastLinks] = recent.flatMap((index) => linkAt(session, index) ?? []);
  Object.assign(session, { current, lastLinks });
}

function restoreSession(server: TmuxServer, { data, links, recent }: SessionRecord, home: Session | undefined): void {
  const session = { ...data, home, links: [], lastLinks: [] } as Partial<TmuxSession> as TmuxSession;
  for (const link of links) {
    const window = server.windows.get(link.window);
    if (window) Object.assign(insertLink(session, link.data.index, window), link.data);
  }
  if (session.links.length === 0) return;
  restoreRecent(session, recent);
  server.sessions.set(session.id, session);
}

function restoreClient(server: TmuxServer, { flags, session, lastSession, ...rest }: ClientRecord): void {
  if (!server.sessions.has(session)) return;
  Object.assign(addClient(server, { ...rest, defaults: { variables: {} } }), rest, {
    flags: new Set(flags),
    session: server.sessions.get(session),
    lastSession: server.sessions.get(lastSession ?? -1),
  });
}

/** Fills in a new server's model. What girih has and the record lacks is taken in by the next sync. */
export function restoreModel(server: TmuxServer, { data, windows, sessions, clients, marked }: ModelRecord): void {
  const homes = new Map(server.host.homes().map((home) => [server.host.keyOf(home), home]));
  Object.assign(server, data);
  const linked = new Set(sessions.flatMap(({ links }) => links.map(({ window }) => window)));
  for (const window of windows) {
    const home = homes.get(window.home);
    if (home && linked.has(window.data.id)) restoreWindow(server, window, home);
  }
  for (const session of sessions) restoreSession(server, session, homes.get(session.home ?? ""));
  for (const client of clients) restoreClient(server, client);
  const [session, pane] = [server.sessions.get(marked?.session ?? -1), server.panes.get(marked?.pane ?? -1)];
  const link = session && linkAt(session, marked!.index);
  if (link && link.window === pane?.window) server.marked = targetOf(link, pane);
  for (const home of homes.values()) if (home.tabs.length > 0) watchHome(server, home);
}
