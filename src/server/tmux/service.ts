// A server's tmux side: it listens at the tmux socket, and is the adapter's host.

import type { Eventual } from "../../base/eventual.ts";
import type { Children } from "../../os/process/children.ts";
import type { Ended } from "../../protocol/messages.ts";
import type { Departure, TmuxCall, TmuxStart } from "../../protocol/tmux.ts";
import type { Client, Session } from "../../session/state.ts";
import type { BufferAccess } from "../../session/text/paste-buffers.ts";
import { createServer } from "../../tmux/adapter.ts";
import { followSessions, forgetClient } from "../../tmux/clients/attachment.ts";
import { addClient, runCommandLine } from "../../tmux/clients/command-line.ts";
import { isUnwanted, killServer, releaseServer, startServer } from "../../tmux/clients/server-life.ts";
import type { HomeRequest, TmuxHost } from "../../tmux/host.ts";
import type { TmuxClient, TmuxServer } from "../../tmux/model.ts";
import { sync } from "../../tmux/tree/sync.ts";
import type { Acceptor } from "../acceptor.ts";
import type { AttachedClient } from "../clients/attached-client.ts";
import { LISTENING_PREFIX } from "../recovery/messages.ts";
import type { Recovery } from "../recovery/recovery.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import { type ConnectionListener, TmuxConnection } from "./connection.ts";
import { type HomeServices, Homes } from "./homes.ts";
import type { TmuxPort } from "./port.ts";
import { destinationOf, Viewers } from "./viewers.ts";

export const TMUX_SOCKET = `${LISTENING_PREFIX}tmux`;

export interface TmuxServices extends HomeServices {
  readonly children: Children;
  readonly acceptor: Acceptor;
  readonly recovery: Recovery;
  readonly exitHolds: Set<object>;
  expectSession(): () => void;
}

interface Caller {
  client: TmuxClient;
  /** The sessions that were ending before it came, for which it does not wait. */
  leaving: readonly SessionRuntime[];
}

export class TmuxService implements TmuxPort, TmuxHost, ConnectionListener {
  readonly socketPath: string;
  readonly loop: TmuxHost["loop"];
  readonly files: TmuxHost["files"];
  readonly children: Children;
  readonly buffers: BufferAccess;
  private readonly tmux: TmuxServer;
  private readonly homeSessions: Homes;
  private readonly viewers: Viewers;
  private readonly connections = new Map<TmuxConnection, Caller | undefined>();
  private readonly nextTurn: ReturnType<TmuxHost["loop"]["timer"]>;
  /** Set while the config files run. */
  private starting: Promise<void> | undefined;
  /** It answers as if it had exited, which it soon will have. */
  private isGone = false;

  constructor(
    private readonly server: TmuxServices,
    private readonly socket: number,
    private readonly start: TmuxStart,
  ) {
    this.socketPath = start.socketPath;
    this.loop = server.loop;
    this.files = server.files;
    this.children = server.children;
    this.buffers = server.recovery.buffers.accessFor("", undefined);
    this.nextTurn = server.loop.timer(() => {});
    this.homeSessions = new Homes(server, start, new Set());
    this.tmux = createServer(this);
    followSessions(this.tmux);
    this.viewers = new Viewers(this.tmux);
    server.acceptor.add(socket, (fd) => this.connections.set(new TmuxConnection(this.loop, fd, this), undefined));
  }

  /** For a server that the `tmux` command has started, before its loop runs. */
  begin(): void {
    const stopExpecting = this.server.expectSession();
    this.homeSessions.readConfig();
    this.server.acceptor.acceptWaiting();
    this.starting = startServer(this.tmux, this.start)
      .catch((error: unknown) => this.logError(error))
      .finally(() => {
        this.starting = undefined;
        // The launcher that is waiting is for the first command's pane.
        this.loop.timer(stopExpecting).setIn(0);
      });
  }

  get holdsServer(): boolean {
    return !this.isGone;
  }

  descriptors(): [string, number][] {
    return [[TMUX_SOCKET, this.socket]];
  }

  arrived(home: Session, attachment: AttachedClient): void {
    this.viewers.arrived(home, attachment);
  }

  left(attachment: AttachedClient): void {
    this.viewers.left(attachment);
  }

  endTurn(): void {
    this.viewers.announce();
    sync(this.tmux);
    this.viewers.announce();
    this.exitIfUnwanted();
  }

  shutDown(): void {
    releaseServer(this.tmux);
  }

  homes(): Session[] {
    return this.server.runningSessions().map(({ session }) => session);
  }

  keyOf(home: Session): string {
    return this.homeSessions.runtimeOf(home)!.key;
  }

  openHome(request: HomeRequest): Promise<void> {
    return this.homeSessions.open(request);
  }

  renameHome(home: Session, name: string): Eventual<void> {
    return this.homeSessions.rename(home, name);
  }

  forgetHome(home: Session): void {
    this.homeSessions.runtimeOf(home)?.saver.discard();
  }

  endViewer({ home, client }: { home: Session; client: Client }, departure: Departure): void {
    const attachment = this.homeSessions.runtimeOf(home)?.attachmentOf(client);
    attachment?.end({
      type: "ended",
      reason: departure.reason?.endsWith("exited") ? "quit" : "detached",
      tmux: departure,
    });
  }

  stopServing(): void {
    this.isGone = true;
    for (const connection of this.connections.keys()) this.server.exitHolds.add(connection);
  }

  changed(): void {
    if (!this.nextTurn.isSet) this.nextTurn.setIn(0);
  }

  logError(error: unknown): void {
    this.server.log.error(error);
  }

  called(connection: TmuxConnection, call: TmuxCall): void {
    if (this.isGone) {
      connection.finish({ type: "gone" });
      return;
    }
    const client = addClient(this.tmux, call, connection);
    this.connections.set(connection, { client, leaving: this.homeSessions.leaving() });
    const run = (): void => runCommandLine(this.tmux, client, call.words);
    // Others do not wait, since the config may run `tmux` itself.
    if (call.isStarter && this.starting) void this.starting.then(run);
    else run();
  }

  attaching(ticket: unknown, take: () => { fd: number; received: Uint8Array }): Ended | undefined {
    sync(this.tmux);
    const callers = this.connections.values().map((caller) => caller?.client);
    const client = [...this.tmux.clients, ...callers].find(
      (each) => each?.ticket !== undefined && each.ticket === ticket,
    );
    const destination = destinationOf(client);
    if ("type" in destination) return destination;
    const { fd, received } = take();
    this.homeSessions.runtimeOf(destination)!.connect(fd).feed(received);
    return undefined;
  }

  /** The next command may want the name of a session that this one has killed. */
  settled(connection: TmuxConnection): Eventual<void> {
    sync(this.tmux);
    const before = this.connections.get(connection)?.leaving ?? [];
    const killed = this.homeSessions.leaving().filter((runtime) => !before.includes(runtime));
    return killed.length > 0 ? this.homeSessions.haveLeft(killed) : undefined;
  }

  closed(connection: TmuxConnection): void {
    const client = this.connections.get(connection)?.client;
    this.connections.delete(connection);
    this.server.exitHolds.delete(connection);
    this.server.acceptor.keepSpare();
    if (client) client.process = undefined;
    // A terminal that is attached leaves by its own connection.
    if (client && !client.viewer) forgetClient(this.tmux, client);
    this.exitIfUnwanted();
  }

  commit(): void {
    sync(this.tmux);
    this.server.recovery.commit();
  }

  private exitIfUnwanted(): void {
    if (!this.isGone && !this.starting && this.connections.size === 0 && isUnwanted(this.tmux)) killServer(this.tmux);
  }
}
