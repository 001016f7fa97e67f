// A server's tmux side: it listens at the tmux socket, and is the adapter's host.

import { rmSync } from "node:fs";
import { EXIT_STATUS, failed, messageOf, UserError } from "../../base/errors.ts";
import { attempt, type Eventual } from "../../base/eventual.ts";
import type { Variables } from "../../base/process-defaults.ts";
import { system } from "../../os/ffi/system.ts";
import { close } from "../../os/ipc/descriptor.ts";
import { peerUserOf } from "../../os/ipc/peer.ts";
import type { Timer } from "../../os/loop/loop.ts";
import type { Children } from "../../os/process/children.ts";
import type { Ended } from "../../protocol/messages.ts";
import type { Departure, SavedAsTmux, TmuxCall, TmuxStart } from "../../protocol/tmux.ts";
import type { Client, Pane, Session } from "../../session/state.ts";
import type { BufferAccess } from "../../session/text/paste-buffers.ts";
import { createServer } from "../../tmux/adapter.ts";
import { exitClient, followSessions, forgetClient } from "../../tmux/clients/attachment.ts";
import { addClient, runCommandLine } from "../../tmux/clients/command-line.ts";
import { isUnwanted, killServer, releaseServer, startServer } from "../../tmux/clients/server-life.ts";
import { inheritEnvironment } from "../../tmux/environment.ts";
import type { HomeRequest, TmuxHost } from "../../tmux/host.ts";
import type { TmuxClient, TmuxServer } from "../../tmux/model.ts";
import { readRecord, recordOf, restoreModel } from "../../tmux/survival/checkpoint.ts";
import { modelToSave, reopenSession, type SavedModel } from "../../tmux/survival/save.ts";
import { tmuxVariables } from "../../tmux/tree/spawn.ts";
import { sync, watchHome } from "../../tmux/tree/sync.ts";
import type { Acceptor } from "../acceptor.ts";
import type { AttachedClient } from "../clients/attached-client.ts";
import { MAX_AUTOMATIC_BUFFERS } from "../paste-buffers.ts";
import { TMUX_MODEL_KEY, TMUX_SOCKET, TMUX_START_KEY } from "../recovery/messages.ts";
import type { Recovery } from "../recovery/recovery.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import type { StartupConfig } from "../startup.ts";
import { type ConnectionListener, TmuxConnection } from "./connection.ts";
import { listenAsGuest } from "./guest.ts";
import { type HomeServices, Homes } from "./homes.ts";
import type { TmuxPort } from "./port.ts";
import { readStart } from "./records.ts";
import { destinationOf, Viewers } from "./viewers.ts";

/** After a crash or an upgrade, terminals have this long to come back before they count as gone. */
const RETURN_MS = 5000;
/** Panes of the last server have its ids in their variables, so a model that starts afresh keeps clear of those. */
const FIRST_ID_AFTER_LOSS = 1_000_000;
/** A change that only tmux knows of is saved this much later. */
const SAVE_DELAY_MS = 500;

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
  /** The sessions that have asked for tmux's variables. */
  private readonly optedIn = new WeakSet<Session>();
  private readonly connections = new Map<TmuxConnection, Caller | undefined>();
  private readonly nextTurn: Timer;
  /** Set while the config files run. */
  private starting: Promise<void> | undefined;
  /** It answers as if it had exited, which it soon will have. */
  isGone = false;
  /** Runs while the last server's terminals may yet come back. */
  private readonly returnLimit: Timer;
  private readonly saveDelay: Timer;
  private hasChanged = true;
  /** The model as the journal has it. */
  private written: string | undefined;
  /** What each session's save was last told of, and what one that is ending had. */
  private readonly savedModels = new WeakMap<Session, string | undefined>();
  private readonly lastModels = new WeakMap<Session, SavedModel | undefined>();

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
    this.homeSessions = new Homes(server, start, (home) =>
      this.lastModels.set(home, structuredClone(modelToSave(this.tmux, home))),
    );
    this.returnLimit = server.loop.timer(() => this.forgetAbsent());
    this.saveDelay = server.loop.timer(() => this.saveChanges());
    this.tmux = createServer(this);
    followSessions(this.tmux);
    this.viewers = new Viewers(this.tmux);
    this.setAccepting(true);
  }

  /** For an ordinary server, one of whose sessions wants tmux's variables. */
  static asGuest(server: TmuxServices, first: Session): TmuxService {
    const { socket, start } = listenAsGuest(first);
    const service = new TmuxService(server, socket, start);
    inheritEnvironment(service.tmux, start.defaults.variables, start.shell);
    // tmux's default would drop copies that were made in other sessions.
    service.tmux.options.server["buffer-limit"] = MAX_AUTOMATIC_BUFFERS;
    return service;
  }

  /** For a server that takes over. Without `usesModel`, or if that is damaged, it goes by girih's sessions alone. */
  static resume(server: TmuxServices, socket: number, usesModel: boolean): TmuxService | undefined {
    const { log, recovery } = server;
    let service: TmuxService | undefined;
    try {
      service = new TmuxService(server, socket, readStart(recovery.journal));
      if (!usesModel) throw failed("Servers kept failing on tmux's state.");
      const json = recovery.journal.get(TMUX_MODEL_KEY)?.toString() ?? "";
      const record = readRecord(json, (reason) => log.warn(`Left out of the checkpoint: ${reason}.`));
      const keys = new Set(record.windows.map(({ home }) => home));
      for (const { key, session } of server.runningSessions()) if (keys.has(key)) service.optedIn.add(session);
      restoreModel(service.tmux, record);
    } catch (error) {
      log.warn(messageOf(error));
      if (service) service.startAfresh();
      else close(socket);
    }
    service?.returnLimit.setIn(RETURN_MS);
    service?.loop.timer(() => service.tmux.events.emit({ name: "server-restored" })).setIn(0);
    return service;
  }

  private startAfresh(): void {
    const { tmux, start } = this;
    tmux.next = { session: FIRST_ID_AFTER_LOSS, window: FIRST_ID_AFTER_LOSS, pane: FIRST_ID_AFTER_LOSS };
    inheritEnvironment(tmux, start.defaults.variables, start.shell);
    const stop = tmux.events.subscribe(({ name, session }) => {
      if (name === "server-restored") stop();
      else if (name === "session-created" && session?.home?.startFlags?.asTmux) delete session.isOrdinary;
    });
    this.loop.timer(() => sync(tmux)).setIn(0);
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
    return !this.isGone && !this.isGuest;
  }

  get isBusy(): boolean {
    return this.connections.entries().some(([connection, caller]) => !caller?.client.session || connection.queued > 0);
  }

  setAccepting(isAccepting: boolean): void {
    const { acceptor } = this.server;
    if (isAccepting) acceptor.add(this.socket, (fd) => this.accept(fd));
    else acceptor.remove(this.socket);
  }

  records(all = false): [string, Uint8Array][] {
    if (!all && !this.hasChanged) return [];
    const json = JSON.stringify(recordOf(this.tmux));
    const model: [string, Uint8Array] = [TMUX_MODEL_KEY, Buffer.from(json)];
    const whole = (): [string, Uint8Array][] => [[TMUX_START_KEY, Buffer.from(JSON.stringify(this.start))], model];
    if (all) return whole();
    const before = this.written;
    this.hasChanged = false;
    this.written = json;
    if (json === before) return [];
    if (!this.saveDelay.isSet) this.saveDelay.setIn(SAVE_DELAY_MS);
    return before === undefined ? whole() : [model];
  }

  toSave(home: Session): SavedAsTmux {
    const { socketPath, configFiles } = this.start;
    return {
      socketPath,
      configFiles,
      model: this.lastModels.get(home) ?? structuredClone(modelToSave(this.tmux, home)),
    };
  }

  adopt(home: Session): void {
    const isNew = !this.includes(home);
    this.optedIn.add(home);
    watchHome(this.tmux, home);
    if (isNew) for (const each of this.homeSessions.runtimeOf(home)?.attachments ?? []) this.arrived(home, each);
    this.changed();
  }

  variablesOf(home: Session, pane: Pane): Variables {
    this.changed();
    return tmuxVariables(this.tmux, home, pane);
  }

  /** tmux leaves its socket behind, and its messages rely on that. A guest's would only pile up. */
  removeSocket(): void {
    try {
      if (this.isGuest) rmSync(this.socketPath, { force: true });
    } catch {
      // The folder has become read-only.
    }
  }

  descriptors(): [string, number][] {
    return [[TMUX_SOCKET, this.socket]];
  }

  arrived(home: Session, attachment: AttachedClient): void {
    if (this.includes(home)) this.viewers.arrived(home, attachment);
    else this.viewers.wentElsewhere(attachment);
  }

  left(attachment: AttachedClient): void {
    this.viewers.left(attachment);
  }

  endTurn(): void {
    try {
      this.viewers.announce();
      sync(this.tmux);
      this.viewers.announce();
      this.exitIfUnwanted();
    } catch (error) {
      // The sessions are still to be drawn and checkpointed.
      this.logError(error);
    }
  }

  shutDown(): void {
    releaseServer(this.tmux);
  }

  homes(): Session[] {
    return this.server.runningSessions().flatMap(({ session }) => (this.includes(session) ? [session] : []));
  }

  get isGuest(): boolean {
    return this.start.isGuest === true;
  }

  /** An ordinary server has sessions that have nothing to do with tmux. Its commands must not reach those. */
  private includes(home: Session): boolean {
    return !this.isGuest || this.optedIn.has(home) || home.startFlags?.asTmux === true || home.config.options.tmux_shim;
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
    this.hasChanged = true;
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
    const { resurrects } = call;
    const run = (): void =>
      void (resurrects ? this.resurrect(client, resurrects) : runCommandLine(this.tmux, client, call.words));
    // Others do not wait, since the config may run `tmux` itself.
    if ((call.isStarter || resurrects) && this.starting) void this.starting.then(run);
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
    attempt(
      () => sync(this.tmux),
      (error) => this.logError(error),
    );
    this.server.recovery.commit();
  }

  /** People loosen the mode of a tmux socket, counting on tmux to turn other users away. */
  private accept(fd: number): void {
    const connection = new TmuxConnection(this.loop, fd, this);
    this.connections.set(connection, undefined);
    if ([0, process.geteuid?.()].includes(peerUserOf(fd))) return;
    connection.finish({ type: "exit", status: 1, reason: "access not allowed" });
  }

  /** Only a command of girih's sends a `startup`, and it has checked the config and the save as it read them. */
  private async resurrect(client: TmuxClient, { startup, model }: NonNullable<TmuxCall["resurrects"]>): Promise<void> {
    let finish: (() => void) | undefined;
    try {
      await this.homeSessions.reopen(startup as StartupConfig, (home) => {
        finish = reopenSession(this.tmux, home, model);
      });
    } catch (error) {
      client.status =
        error instanceof UserError && error.code === "conflict" ? EXIT_STATUS.conflict : EXIT_STATUS.failed;
      client.sink.error(messageOf(error));
    }
    finish?.();
    exitClient(this.tmux, client);
  }

  private saveChanges(): void {
    for (const { session, saver } of this.homeSessions.made()) {
      const json = JSON.stringify(modelToSave(this.tmux, session));
      if (json !== this.savedModels.get(session)) saver.changed();
      this.savedModels.set(session, json);
    }
  }

  /** One that is locked or stopped cannot come back yet, and has no connection by which its end would be seen. */
  private forgetAbsent(): void {
    for (const client of [...this.tmux.clients]) {
      if (client.viewer || client.process) continue;
      if (client.isSuspended && system.isRunning(client.pid)) this.returnLimit.setIn(RETURN_MS);
      else forgetClient(this.tmux, client);
    }
  }

  private exitIfUnwanted(): void {
    if (!this.holdsServer || this.starting || this.connections.size > 0) return;
    if (this.returnLimit.isSet && this.tmux.sessions.size > 0) return;
    if (isUnwanted(this.tmux)) killServer(this.tmux);
  }
}
