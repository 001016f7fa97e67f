import type { Config } from "../config/config.ts";
import type { Layout } from "../config/layout.ts";
import type { Size } from "../layout/rect.ts";
import { failed } from "../protocol/errors.ts";
import { focusIn, layerFocus } from "./focus.ts";
import type { SessionHost } from "./host.ts";
import { leadingClient, viewers } from "./lookup.ts";
import { fitPanes } from "./programs.ts";
import type { Client, Session, View } from "./state.ts";

export const MAX_CLIENTS = 256;

export interface Founding {
  name: string;
  cwd: string;
  size: Size;
  config: Config;
  layout: Layout;
  host: SessionHost;
}

function newClient(id: number, view: View, size: Size, config: Config): Client {
  return { id, view, mode: config.baseMode, size, config, group: [], marking: false, watching: false, activeAt: 0 };
}

/** A session with no tabs yet: follow it with `openLayout`. */
export function createSession({ name, cwd, size, config, layout, host }: Founding): Session {
  return {
    name,
    createdAt: Date.now(),
    cwd,
    panes: {},
    tabs: [],
    newTab: layout.newTab,
    swaps: layout.swaps,
    frameStyle: "titles",
    next: { terminal: 0, plugin: 0, tab: 0 },
    mark: 0,
    config,
    clients: [],
    standIn: newClient(0, { tabId: 0, focus: {} }, size, config),
    host,
  };
}

/** A new client starts out looking where the last active one is. */
export function addClient(session: Session, size: Size): Client {
  if (session.clients.length >= MAX_CLIENTS) throw failed(`A session takes at most ${MAX_CLIENTS} clients.`);
  let id = 1;
  while (session.clients.some((client) => client.id === id)) id++;
  const { config } = session;
  const view = structuredClone(leadingClient(session).view);
  const client: Client = { ...newClient(id, view, size, config), activeAt: ++session.mark };
  session.clients.push(client);
  return client;
}

export function removeClient(session: Session, client: Client): void {
  session.clients = session.clients.filter((other) => other !== client);
  session.standIn.view = structuredClone(client.view);
  session.standIn.size = client.size;
}

/** Brings all that follows from a change up to date: the sizes of tabs and panes, and every client's focus. */
export function settle(session: Session): void {
  session.mark++;
  for (const tab of session.tabs) {
    const present = viewers(session).filter((client) => client.view.tabId === tab.id);
    if (present.length > 0) {
      const columns = Math.min(...present.map((client) => client.size.columns));
      const rows = Math.min(...present.map((client) => client.size.rows));
      tab.size = { columns, rows };
    }
    fitPanes(session, tab);
    for (const client of present) {
      const { tiled, floating } = layerFocus(session, client, tab);
      Object.assign(focusIn(client, tab), { tiled: tiled?.id, floating: floating?.id });
    }
  }
  session.host.changed();
}
