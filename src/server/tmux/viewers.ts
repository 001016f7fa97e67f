// Ties girih's attached terminals and browsers to tmux's clients.

import type { Variables } from "../../base/process-defaults.ts";
import type { Attach, Ended } from "../../protocol/messages.ts";
import type { Departure } from "../../protocol/tmux.ts";
import type { Session } from "../../session/state.ts";
import { announceSession, forgetClient } from "../../tmux/clients/attachment.ts";
import { addClient } from "../../tmux/clients/command-line.ts";
import { clientFor, ownerOf } from "../../tmux/lookup.ts";
import type { TmuxClient, TmuxServer, TmuxSession } from "../../tmux/model.ts";
import type { AttachedClient } from "../clients/attached-client.ts";

const LOST: Departure = { status: 1, reason: "server exited unexpectedly" };

function variablesOf({ env }: Attach): Variables {
  return Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined));
}

function sessionIn(tmux: TmuxServer, home: Session): TmuxSession | undefined {
  return ownerOf(tmux, home) ?? tmux.windows.values().find((window) => window.home === home)?.links[0]?.session;
}

/** Where the terminal with a client's ticket is to attach, or else what it is told. */
export function destinationOf(client: TmuxClient | undefined): Session | Ended {
  if (client?.session && !client.viewer && !client.departure) return client.session.current.window.home;
  const departure = client?.departure ?? LOST;
  if (client?.session) client.departure = undefined;
  return { type: "ended", reason: "detached", tmux: departure };
}

export class Viewers {
  private readonly byConnection = new WeakMap<object, TmuxClient>();
  /** The clients that girih has brought to another session, with the one that each was in, and those that have left. */
  private readonly moved = new Map<TmuxClient, TmuxSession | undefined>();
  private readonly gone: TmuxClient[] = [];

  constructor(private readonly tmux: TmuxServer) {}

  arrived(home: Session, attachment: AttachedClient): void {
    const { tmux } = this;
    const { connection, message } = attachment;
    const known =
      this.byConnection.get(connection) ??
      tmux.clients.values().find(({ ticket }) => ticket && ticket === message.ticket);
    const client = known ?? this.clientOf(attachment);
    this.byConnection.set(connection, client);
    // A client that leaves a session which has ended is following its window.
    const isFollowing = client.viewer && !tmux.host.homes().includes(client.viewer.home);
    client.viewer = { home, client: attachment.client };
    const wasSuspended = client.isSuspended;
    client.isSuspended = undefined;
    if (wasSuspended) tmux.events.emit({ name: "client-resumed", client });
    // One that has outlived a server brings its variables again.
    if (!client.process) client.defaults = { variables: variablesOf(message) };
    tmux.host.changed();
    if (client.session && (isFollowing || client.session.current.window.home === home)) return;
    this.moved.getOrInsert(client, client.session);
    client.session = sessionIn(tmux, home);
  }

  left(attachment: AttachedClient): void {
    const client = clientFor(this.tmux, attachment.client);
    if (!client) return;
    client.viewer = undefined;
    if (!client.isSuspended) this.gone.push(client);
    this.tmux.host.changed();
  }

  /** A terminal has come to a session that tmux does not have, perhaps from one that it has. */
  wentElsewhere({ connection }: AttachedClient): void {
    const client = this.byConnection.get(connection);
    if (!client) return;
    this.byConnection.delete(connection);
    client.viewer = undefined;
    this.gone.push(client);
    this.tmux.host.changed();
  }

  /** Tells the adapter of the comings and goings, which may run hooks. */
  announce(): void {
    const { tmux } = this;
    for (const client of this.gone.splice(0)) forgetClient(tmux, client);
    for (const [client, before] of this.moved) {
      const session = client.viewer && (client.session ?? sessionIn(tmux, client.viewer.home));
      // The adapter may have yet to see a session that has just started.
      if (client.viewer && !session) continue;
      this.moved.delete(client);
      if (session && session !== before) announceSession(tmux, client, session, before);
    }
  }

  private clientOf({ client: viewer, message }: AttachedClient): TmuxClient {
    const { id, watching, size } = viewer;
    const client = addClient(this.tmux, {
      pid: message.pid ?? 0,
      tty: message.tty?.path,
      cwd: message.env.PWD ?? "/",
      defaults: { variables: variablesOf(message) },
      size,
    });
    if (!message.tty && !message.pid) client.name = `client-${message.web ? "web" : "remote"}-${Date.now()}-${id}`;
    if (watching) client.flags = new Set(["ignore-size", "read-only"]);
    return client;
  }
}
