// When each client and session was last used, and what follows from that: `client-active` and `lock-after-time`.

import type { Timer } from "../../os/loop/loop.ts";
import { clientsOf, isWatcher } from "../lookup.ts";
import type { TmuxClient, TmuxServer, TmuxSession, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";
import { lockClient } from "./suspending.ts";

/** The client that last typed in each window, or came to it. */
const latestClients = new WeakMap<TmuxWindow, TmuxClient>();
const lockTimers = new WeakMap<TmuxSession, Timer>();

function untilLock(server: TmuxServer, session: TmuxSession): number | undefined {
  const seconds = option(server, "lock-after-time", session);
  const isOpen = seconds > 0 && clientsOf(server, session).some(({ isSuspended }) => !isSuspended);
  return isOpen ? session.activeAt + seconds * 1000 - Date.now() : undefined;
}

/** A key only moves the session's time. The timer finds that out when it fires. */
function planLock(server: TmuxServer, session: TmuxSession): void {
  const wait = untilLock(server, session);
  if (wait === undefined) {
    lockTimers.get(session)?.cancel();
    return;
  }
  const check = (): void => {
    const left = untilLock(server, session);
    if (left === undefined || left > 0) planLock(server, session);
    else for (const client of clientsOf(server, session)) lockClient(server, client);
  };
  lockTimers.getOrInsertComputed(session, () => server.host.loop.timer(check)).setIn(Math.max(0, wait));
}

/** Called for every key, click and paste. */
export function noteInput(server: TmuxServer, client: TmuxClient): void {
  const { session } = client;
  if (!session || isWatcher(client)) return;
  session.activeAt = client.activeAt = Date.now();
  const { window } = session.current;
  if (latestClients.get(window) === client) return;
  const isFirst = !latestClients.has(window);
  latestClients.set(window, client);
  if (!isFirst) server.events.emit({ name: "client-active", client });
}

export function followActivity(server: TmuxServer): void {
  server.events.subscribe(({ name, option: changed, client }) => {
    if (name === "client-resumed" && client) noteInput(server, client);
    if (name === "client-session-changed" && client?.session) latestClients.set(client.session.current.window, client);
    if (changed === "lock-after-time" || name === "server-restored" || name.startsWith("client-"))
      for (const session of server.sessions.values()) planLock(server, session);
  });
}
