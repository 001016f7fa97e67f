// Attaches clients to sessions, moves them between sessions, and sends them away.

import { failed } from "../../base/errors.ts";
import type { Departure } from "../../protocol/tmux.ts";
import { bestSession, clientsOf, compareBytes, groupOf, isWatcher, mayEnter, sessionsByName } from "../lookup.ts";
import type { TmuxClient, TmuxServer, TmuxSession } from "../model.ts";
import { option } from "../options/read.ts";
import { clearAlerts } from "../tree/links.ts";
import { closeSession } from "../tree/sessions.ts";

/** Throws unless the client is attached already, or can be. */
export function checkCanAttach(server: TmuxServer, { session, tty, size, isControl, defaults }: TmuxClient): void {
  if (session) return;
  const isInOwnPane = (): boolean =>
    server.panes.values().some(({ pane, window }) => window.home.processes.ttyOf(pane)?.path === tty);
  if (defaults.variables.TMUX && tty && isInOwnPane())
    throw failed("sessions should be nested with care, unset $TMUX to force");
  if (!size && !isControl) throw failed("open terminal failed: not a terminal");
}

/** Records that a client, which was in `before`, is now in `session`. */
export function announceSession(
  server: TmuxServer,
  client: TmuxClient,
  session: TmuxSession,
  before: TmuxSession | undefined,
): void {
  if (before && before !== session) client.lastSession = before;
  client.session = session;
  client.status = 0;
  client.keyTable = option(server, "key-table", session);
  client.activeAt = Date.now();
  if (!isWatcher(client)) {
    session.activeAt = session.attachedAt = client.activeAt;
    clearAlerts(session.current.window);
  }
  server.events.emit({ name: "client-session-changed", client, session });
  if (!before) server.events.emit({ name: "client-attached", client, session });
  destroyUnattached(server);
}

/** Attaches a client, or switches one that is attached. */
export function attachClient(server: TmuxServer, client: TmuxClient, session: TmuxSession): void {
  if (!server.clients.has(client)) return;
  // A browser stays where it is, if it has made a session that is not shared.
  if (!mayEnter(client, session)) return;
  const before = client.session;
  if (!before && !client.isControl) {
    client.ticket = crypto.randomUUID();
    client.process?.attach(client.ticket);
  }
  announceSession(server, client, session, before);
}

/** For a client that has gone, or has been told to. */
export function forgetClient(server: TmuxServer, client: TmuxClient): void {
  if (!server.clients.delete(client)) return;
  const { session } = client;
  client.session = undefined;
  if (session) server.events.emit({ name: "client-detached", client });
  destroyUnattached(server);
}

export function exitClient(server: TmuxServer, client: TmuxClient, how: Departure = {}): void {
  if (!server.clients.has(client)) return;
  const { viewer, process, isControl, flags, status } = client;
  const departure = { status, ...how, waitsForLine: isControl && flags.has("wait-exit") };
  client.departure = departure;
  forgetClient(server, client);
  client.viewer = undefined;
  if (viewer) server.host.endViewer(viewer, departure);
  else process?.exit(departure);
}

/** A control client says no more than `%exit` for the usual reasons. */
function dismissClient(server: TmuxServer, client: TmuxClient, reason: string, how: Departure = {}): void {
  exitClient(server, client, { ...how, reason: client.isControl ? undefined : reason });
}

export function dismissForExit(server: TmuxServer, client: TmuxClient): void {
  dismissClient(server, client, "server exited", { status: client.isControl ? 0 : 1 });
}

export function detachClient(server: TmuxServer, client: TmuxClient, hangsUp = false): void {
  const reason = `detached ${hangsUp ? "and SIGHUP " : ""}(from session ${client.session?.name})`;
  dismissClient(server, client, reason, { status: 0, hangsUp });
}

export function detachOthers(server: TmuxServer, client: TmuxClient, session: TmuxSession, hangsUp: boolean): void {
  for (const other of clientsOf(server, session)) if (other !== client) detachClient(server, other, hangsUp);
}

/** The session that follows or precedes one by name, going round. */
export function sessionBeside(server: TmuxServer, { name }: TmuxSession, step: 1 | -1): TmuxSession | undefined {
  const others = sessionsByName(server).filter((each) => each.name !== name);
  if (step < 0) others.reverse();
  return others.find((each) => compareBytes(each.name, name) === step) ?? others[0];
}

function successorOf(server: TmuxServer, session: TmuxSession): TmuxSession | undefined {
  const choice = option(server, "detach-on-destroy", session);
  if (choice === "next" || choice === "previous") return sessionBeside(server, session, choice === "next" ? 1 : -1);
  const isFit = (each: TmuxSession): boolean => choice === "off" || clientsOf(server, each).length === 0;
  return choice === "on" ? undefined : bestSession(server.sessions.values().filter(isFit));
}

/** For a session that has just been taken out of the server. */
function releaseClients(server: TmuxServer, session: TmuxSession): void {
  const successor = successorOf(server, session);
  for (const client of [...server.clients]) {
    if (client.lastSession === session) client.lastSession = undefined;
    if (client.session !== session) continue;
    const stays = client.flags.has("no-detach-on-destroy");
    const next = successor ?? (stays ? bestSession(server.sessions.values()) : undefined);
    if (server.host.isGone) {
      dismissForExit(server, client);
    } else if (next?.links.length && !isWatcher(client) && mayEnter(client, next)) {
      attachClient(server, client, next);
      client.lastSession = undefined;
    } else if (session.isOrdinary && client.viewer) {
      // girih lets it go once the session is saved, or takes it to where the last tab has moved.
      client.session = undefined;
    } else {
      dismissClient(server, client, "exited");
    }
  }
}

export function followSessions(server: TmuxServer): void {
  server.events.subscribe(({ name, session }) => {
    if (name === "session-closed" && session) releaseClients(server, session);
  });
}

function destroyUnattached(server: TmuxServer): void {
  // A shutdown is to leave every session's save.
  if (server.host.isGone) return;
  for (const session of sessionsByName(server)) {
    const choice = option(server, "destroy-unattached", session);
    if (choice === "off" || session.isOrdinary || clientsOf(server, session).length > 0) continue;
    const hasCompany = groupOf(server, session).length > 1;
    const isKept =
      choice === "keep-last" ? !hasCompany : choice === "keep-group" && session.group !== undefined && !hasCompany;
    if (!isKept) closeSession(server, session);
  }
}
