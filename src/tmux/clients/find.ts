// Finds the client that a command is for.

import { failed } from "../../base/errors.ts";
import { bestSession, clientsOf, isWatcher, locate } from "../lookup.ts";
import type { Origin, TmuxClient, TmuxServer, TmuxSession } from "../model.ts";
import { callersPane } from "../targets.ts";

export function attachedClients(server: TmuxServer): TmuxClient[] {
  return [...server.clients].filter(({ session }) => session !== undefined);
}

/** A popup, a prompt or a copy that names no client is never for a watcher. */
function latest(clients: readonly TmuxClient[]): TmuxClient | undefined {
  return clients.reduce<TmuxClient | undefined>(
    (best, each) => (isWatcher(each) || (best && best.activeAt >= each.activeAt) ? best : each),
    undefined,
  );
}

/** The one last used of those in a session, or else of all. */
export function bestClient(server: TmuxServer, session: TmuxSession | undefined): TmuxClient | undefined {
  return latest(session ? clientsOf(server, session) : []) ?? latest(attachedClients(server));
}

/** The caller if it is attached, else the one last used of those in the caller's session, else of all. */
export function currentClient(server: TmuxServer, { client }: Origin): TmuxClient | undefined {
  if (client?.session) return client;
  const pane = client && callersPane(server, client);
  const session = pane ? locate(pane)?.session : bestSession(server.sessions.values());
  return bestClient(server, session);
}

/** A client is named by its terminal, with or without `/dev/`. */
export function clientNamed(server: TmuxServer, target: string): TmuxClient | undefined {
  const name = target.replace(/:$/, "");
  return attachedClients(server).find((each) =>
    [each.name, each.tty, each.tty?.replace(/^\/dev\//, "")].includes(name),
  );
}

export function findClient(server: TmuxServer, origin: Origin, target: string | undefined): TmuxClient {
  const found = target === undefined ? currentClient(server, origin) : clientNamed(server, target);
  if (found) return found;
  throw failed(target === undefined ? "no current client" : `can't find client: ${target.replace(/:$/, "")}`);
}
