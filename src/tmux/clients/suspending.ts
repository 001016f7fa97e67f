// A client that is stopped or locked gives its terminal back, keeps its session, and attaches again with its ticket.

import type { Departure } from "../../protocol/tmux.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import { option } from "../options/read.ts";
import { detachClient } from "./attachment.ts";

/** One that came by `girih attach` or the web cannot come back by itself, and must not stay open, so it is detached. */
function lendTerminal(server: TmuxServer, client: TmuxClient, departure: Departure): void {
  if (client.isControl || client.isSuspended) return;
  client.isSuspended = true;
  if (client.ticket === undefined) detachClient(server, client);
  else if (client.viewer) server.host.endViewer(client.viewer, departure);
  else client.departure = departure;
}

export function suspendClient(server: TmuxServer, client: TmuxClient): void {
  lendTerminal(server, client, { suspends: true });
}

export function lockClient(server: TmuxServer, client: TmuxClient): void {
  const lockCommand = option(server, "lock-command", client.session);
  if (lockCommand !== "") lendTerminal(server, client, { lockCommand });
}
