// Sessions in the model. sync.ts brings girih's own into line afterwards.

import { failed } from "../../base/errors.ts";
import { groupOf } from "../lookup.ts";
import type { SessionData, TmuxServer, TmuxSession } from "../model.ts";
import { dropLink, insertLink } from "./links.ts";

export type SessionRequest = Pick<SessionData, "name" | "cwd"> & Partial<Omit<SessionData, "id">>;

/** It has no current window until one is linked to it, and is not in the server until `addSession`. */
export function createSession(server: TmuxServer, request: SessionRequest): TmuxSession {
  const now = Date.now();
  const session: Omit<TmuxSession, "current"> = {
    id: server.next.session++,
    options: {},
    environment: {},
    createdAt: now,
    activeAt: now,
    ...request,
    home: undefined,
    links: [],
    lastLinks: [],
  };
  return session as TmuxSession;
}

export function addSession(server: TmuxServer, session: TmuxSession): void {
  server.sessions.set(session.id, session);
  for (const link of session.links) server.events.emit({ name: "window-linked", session, link, window: link.window });
  server.events.emit({ name: "session-created", session });
}

/** Gives a new session the windows of a member of its group. */
export function joinGroup(session: TmuxSession, member: TmuxSession): void {
  for (const { index, window } of member.links) insertLink(session, index, window);
}

export function renameSession(server: TmuxServer, session: TmuxSession, name: string): void {
  session.name = name;
  server.events.emit({ name: "session-renamed", session });
}

/** Its clients hear of it first, and go elsewhere or detach. The windows that no other session has close with it. */
export function closeSession(server: TmuxServer, session: TmuxSession): void {
  if (!server.sessions.delete(session.id)) return;
  server.events.emit({ name: "session-closed", session });
  for (const link of session.links) dropLink(server, link);
}

/** For commands that clear a server out. A tool takes the server for its own, so they spare those that girih started. */
export function closeSessionsMadeAsTmux(server: TmuxServer, sessions: readonly TmuxSession[]): void {
  for (const session of sessions) if (!session.isOrdinary) closeSession(server, session);
  const spared = sessions.filter(({ isOrdinary }) => isOrdinary).map(({ name }) => name);
  if (spared.length > 0) throw failed(`girih's own sessions are only killed by name: ${spared.join(", ")}`);
}

/** Closes a session's group if its last window has gone. */
export function closeIfEmpty(server: TmuxServer, session: TmuxSession): void {
  if (session.links.length === 0) for (const member of groupOf(server, session)) closeSession(server, member);
}
