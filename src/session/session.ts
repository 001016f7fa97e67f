// Creates a session, and adds and removes its clients.

import { failed } from "../base/errors.ts";
import type { Config } from "../config/config.ts";
import type { Layout } from "../config/layouts/layout.ts";
import type { Size } from "../layout/rect.ts";
import { SessionDiffer } from "./events/differ.ts";
import { EventLog } from "./events/event-log.ts";
import { modeChanged } from "./focus/mode-effects.ts";
import { abandonPopups } from "./focus/popups.ts";
import { leadingClient } from "./lookup.ts";
import { sizeLeftBy } from "./mobile/fit.ts";
import { ClosedPanes } from "./panes/closed-panes.ts";
import type { SessionPorts } from "./ports.ts";
import type { Client, Session, View } from "./state.ts";
import { TypedLog } from "./text/echo.ts";
import { SearchHistory } from "./text/search-history.ts";

const MAX_CLIENTS = 256;

export interface SessionOptions {
  name: string;
  cwd: string;
  size: Size;
  config: Config;
  layout: Layout;
  ports: SessionPorts & Pick<Session, "peers">;
}

function newClient(id: number, view: View, size: Size, config: Config): Client {
  return { id, view, mode: config.baseMode, size, config, group: [], marking: false, watching: false, activeAt: 0 };
}

/** A session with no tabs yet: follow it with `openLayout`. */
export function createSession({ name, cwd, size, config, layout, ports }: SessionOptions): Session {
  const base: Omit<Session, "eventLog" | "differ"> = {
    name,
    createdAt: Date.now(),
    cwd,
    panes: {},
    tabs: [],
    newTab: layout.newTab,
    swaps: layout.swaps,
    frameStyle: config.frameStyle,
    next: { terminal: 0, plugin: 0, tab: 0 },
    mark: 0,
    defaults: { variables: {} },
    environment: {},
    config,
    clients: [],
    watchers: [],
    headlessClient: newClient(0, { tabId: 0, focus: {} }, size, config),
    revision: 0,
    needsReconcile: true,
    lastViewedTabIds: new Set(),
    closedPanes: new ClosedPanes(),
    highlighters: new Set(),
    pointers: new Map(),
    pipes: new Map(),
    searchHistory: new SearchHistory(),
    typed: new TypedLog(),
    lineFeeds: new Map(),
    ...ports,
  };
  // These two read the session that holds them.
  return Object.assign(base, { eventLog: new EventLog(base), differ: new SessionDiffer(base as Session) });
}

/** A new client starts out looking where the last active one is. */
export function addClient(session: Session, size: Size, watching: boolean, wantedId = 1): Client {
  const present = [...session.clients, ...session.watchers];
  if (present.length >= MAX_CLIENTS) throw failed(`A session takes at most ${MAX_CLIENTS} clients.`);
  let id = wantedId;
  while (present.some((client) => client.id === id)) id++;
  const { config } = session;
  const { view } = leadingClient(session);
  const own = config.options.mirror_session ? view : structuredClone(view);
  const client: Client = { ...newClient(id, own, size, config), watching, activeAt: ++session.mark };
  (watching ? session.watchers : session.clients).push(client);
  return client;
}

export function removeClient(session: Session, client: Client): void {
  session.clients = session.clients.filter((other) => other !== client);
  session.watchers = session.watchers.filter((other) => other !== client);
  session.pointers.delete(client);
  if (client.watching) return;
  if (session.clients.length > 0) abandonPopups(session, client);
  session.headlessClient.view = structuredClone(client.view);
  session.headlessClient.size = sizeLeftBy(session, client);
  const previous = client.mode;
  client.mode = client.config.baseMode;
  if (session.tabs.length > 0) modeChanged(session, client, previous);
}
