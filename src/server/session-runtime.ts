import { version } from "../../package.json";
import type { Context } from "../actions/core/define.ts";
import { dispatch } from "../actions/core/dispatch.ts";
import { requireAction } from "../actions/registry.ts";
import { type ErrorDetails, messageOf, UserError } from "../base/errors.ts";
import type { Layout } from "../config/layouts/layout.ts";
import type { Size } from "../layout/rect.ts";
import { FileWorkerPool, FileWorkers, NoAnswer } from "../os/files/file-workers.ts";
import { createPathWatches, type PathWatches } from "../os/files/path-watches.ts";
import type { Journal } from "../os/ipc/journal.ts";
import type { Descriptors } from "../os/ipc/passing.ts";
import { MainLoop } from "../os/loop/loop.ts";
import { ownVariables } from "../os/process/caller-defaults.ts";
import { PluginInstances } from "../plugins/host/instances.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type { Caller } from "../protocol/messages.ts";
import { markChanged } from "../session/changes.ts";
import { chronicleOf } from "../session/events/chronicle.ts";
import { everyone, leadingClient } from "../session/lookup.ts";
import { awaitLaunches } from "../session/panes/launches.ts";
import { discardPane } from "../session/panes/programs.ts";
import { openLayout } from "../session/panes/tabs.ts";
import type { EventBus, SessionPorts } from "../session/ports.ts";
import { reconcile } from "../session/reconcile.ts";
import { addClient, createSession, removeClient } from "../session/session.ts";
import { webClients } from "../session/sharing.ts";
import type { Client, Notice, Pane, Session } from "../session/state.ts";
import { Slicer } from "../session/text/slices.ts";
import { type Log, logPath } from "../storage/log.ts";
import { ownFoldersAnswer } from "../storage/own-folders.ts";
import { BUILTINS } from "../ui/index.ts";
import { Clipboard } from "./alerts/clipboard.ts";
import { Notifications } from "./alerts/notifications.ts";
import type { AttachedClient } from "./clients/attached-client.ts";
import { ClientRuntime } from "./clients/client-runtime.ts";
import { TtyQueries } from "./clients/tty-queries.ts";
import { Connection } from "./connection.ts";
import { createEventBus } from "./event-bus.ts";
import { FrameScheduler } from "./frames/frame-scheduler.ts";
import { FocusReports } from "./input/focus-reports.ts";
import { InputHolds, LONG_HOLD_LIMIT_MS } from "./input/input-holds.ts";
import { Listener } from "./listener.ts";
import { Nesting } from "./nesting/nesting.ts";
import { refreshEnvironment } from "./panes/environment.ts";
import { PaneRuntime } from "./panes/pane-runtime.ts";
import { pluginServices } from "./plugin-services.ts";
import { createJournal, Recovery } from "./recovery/recovery.ts";
import { Saver } from "./saving/saver.ts";
import { SessionFiles } from "./session-files.ts";
import { Settings } from "./settings/settings.ts";
import type { StartupConfig } from "./startup.ts";

/** After this, an ending server stops waiting for its save, for its processes to go and its last replies to be read. */
const ENDING_LIMIT_MS = 5000;

/** How long it waits to hear from the folders of its sockets, so that it can still tell its clients. */
const TIDYING_LIMIT_MS = 4000;

const MAX_TRACE_LENGTH = 1000;

/** What a server that takes a session over gets from the last one. */
export interface Inherited {
  descriptors: Descriptors;
  journal: Journal;
}

/** One session, and the loop that joins its sockets and PTYs to it. */
export class SessionRuntime {
  readonly loop: MainLoop = new MainLoop((error) => this.explain(error));
  readonly filePool: FileWorkerPool = new FileWorkerPool(this.loop);
  readonly server = {
    loop: this.loop,
    sessions: new Map<string, SessionRuntime>([["", this]]),
    find: (name: string): SessionRuntime | undefined => (name === this.session.name ? this : undefined),
  };
  readonly files: FileWorkers = new FileWorkers(this.filePool, () => this.session?.defaults);
  readonly watches: PathWatches = createPathWatches(this.loop, this.filePool);
  readonly inputHolds: InputHolds = new InputHolds(this.loop);
  readonly events: EventBus = createEventBus((error) => this.explain(error));
  readonly session: Session;
  readonly attachments = new Set<AttachedClient>();
  readonly frameScheduler: FrameScheduler = new FrameScheduler(this);
  readonly plugins: PluginInstances;
  readonly focusReports: FocusReports;
  readonly settings: Settings;
  readonly clipboard: Clipboard = new Clipboard(this);
  readonly queries: TtyQueries = new TtyQueries(this);
  readonly notifications: Notifications = new Notifications(this);
  readonly nesting: Nesting = new Nesting(this);
  readonly panes: PaneRuntime = new PaneRuntime(this);
  readonly connections = new Set<Connection>();
  readonly listener: Listener;
  readonly recovery: Recovery;
  readonly saver: Saver;
  /** What clients that come back after a crash or an upgrade are told. */
  greeting: Notice | undefined;
  private shownRevision = 0;
  private isEndingTurn = false;
  isEnding = false;
  private isSaved = false;

  /** Claims the name, or throws. The session has no tabs until `open`, or until an inherited state is put in. */
  constructor(
    startup: StartupConfig,
    readonly log: Log,
    inherited?: Inherited,
  ) {
    const { name, cwd, size, config, layout } = startup;
    log.writeThrough(this.files, () => this.session?.name ?? name);
    this.listener = new Listener(this.loop, name, (fd) => this.connect(fd), inherited?.descriptors);
    this.plugins = new PluginInstances(pluginServices(this), BUILTINS);
    this.session = createSession({ name, cwd, size, config, layout, ports: this.ports() });
    this.session.startFlags = startup.startFlags;
    this.session.isShared = startup.isShared;
    this.session.defaults = startup.defaults ?? { variables: ownVariables() };
    this.settings = new Settings(this, startup);
    this.focusReports = new FocusReports(this.session);
    this.recovery = new Recovery(this, inherited?.journal ?? createJournal(), inherited?.descriptors);
    this.saver = new Saver(this);
    chronicleOf(this.session, inherited !== undefined);
    this.loop.afterTurn = () => {
      this.isEndingTurn = true;
      try {
        this.afterTurn();
      } finally {
        this.isEndingTurn = false;
      }
    };
  }

  private ports(): SessionPorts {
    const after = (milliseconds: number, run: () => void): (() => void) => {
      const timer = this.loop.timer(run);
      timer.setIn(milliseconds);
      return () => timer.cancel();
    };
    return {
      plugins: this.plugins.lifecycle,
      paneRuntime: this.panes,
      processes: this.panes,
      matching: this.panes,
      events: this.events,
      scheduler: { after, requestTurn: () => this.requestTurn(), slicer: new Slicer((run) => void after(0, run)) },
      files: new SessionFiles(this),
      clientRuntime: new ClientRuntime(this),
      lifecycle: { save: () => this.saver.save(), rename: (name) => this.rename(name), end: () => this.end() },
    };
  }

  private async rename(name: string): Promise<void> {
    const { listener, session, saver } = this;
    await ownFoldersAnswer(this.files);
    this.refuseIfEnding();
    const before = session.name;
    listener.rename(name);
    session.name = name;
    markChanged(this.session);
    await saver.renamed(before);
  }

  /** Starts a new session's panes, or rejects. The loop has to run meanwhile. */
  async open(layout: Layout): Promise<void> {
    try {
      openLayout(this.session, this.session.headlessClient, layout, this.session.cwd);
      markChanged(this.session);
      reconcile(this.session);
      const [failure] = (await awaitLaunches(this.session, this.panes.launchingPanes())).values();
      if (failure) throw failure;
    } catch (error) {
      this.isEnding = true;
      this.recovery.keeper.dismiss();
      this.closePanes();
      this.listener.close();
      throw error;
    }
  }

  connect(fd: number): Connection {
    const connection = new Connection(this, fd);
    this.connections.add(connection);
    return connection;
  }

  async upgrade(executable: string, asker: Connection, id: number): Promise<never> {
    return (await import("./recovery/upgrade.ts")).upgrade(this, executable, asker, id);
  }

  status(): SessionInfo {
    const { name, createdAt, clients, isShared, config } = this.session;
    const created = new Date(createdAt).toISOString();
    return {
      name,
      exited: false,
      created_at: created,
      clients: clients.length,
      server_pid: process.pid,
      version,
      ...(isShared && { web_clients_allowed: true, web_clients: webClients(this.session).length }),
      ...(config.options.disable_session_metadata && { metadata_disabled: true }),
    };
  }

  /** Where a script's actions run. */
  contextFor(caller: Caller): Context {
    this.refuseIfEnding();
    reconcile(this.session);
    return { session: this.session, client: leadingClient(this.session), caller };
  }

  /** Runs the actions of a key or a plugin. One that fails says so in the status bar, and the rest still run. */
  run(client: Client, calls: readonly ActionCall[], mayAsk = true): void {
    for (const [index, call] of calls.entries()) {
      if (this.isEnding) return;
      this.trace(`Action of client ${client.id}`, call);
      try {
        const result = dispatch({ session: this.session, client, mayAsk }, call);
        if (!(result instanceof Promise)) continue;
        const done = result.catch((error) => this.tell(client, error));
        const { readOnly, takesLong } = requireAction(call.name);
        const rest = calls.slice(index + 1);
        if (readOnly && rest.length === 0) return;
        const goOn = (): void => {
          if (everyone(this.session).includes(client)) this.run(client, rest);
        };
        this.inputHolds.hold(client, done, goOn, takesLong ? LONG_HOLD_LIMIT_MS : undefined);
        return;
      } catch (error) {
        this.tell(client, error);
      }
    }
  }

  /** Logs what is asked of a session that was started with `--debug`. */
  trace(what: string, details: unknown): void {
    if (this.session.startFlags?.debug)
      this.log.debug(`${what}: ${JSON.stringify(details).slice(0, MAX_TRACE_LENGTH)}`);
  }

  tell(client: Client, error: unknown): void {
    client.notice = { level: "error", text: this.explain(error).message.split("\n")[0]! };
    markChanged(this.session);
  }

  /** Words an error for the user. One that was not meant for the user is our bug, and is logged. */
  explain(error: unknown): ErrorDetails {
    if (error instanceof UserError) {
      this.trace("Refused", error.details);
      return error.details;
    }
    this.log.error(error);
    return {
      code: "failed",
      message: `Internal error: ${messageOf(error)}`,
      hint: `There is more in ${logPath(this.session.name)}.`,
    };
  }

  noteInput(client: Client): void {
    if (!this.isEnding) reconcile(this.session);
    client.activeAt = ++this.session.mark;
    this.events.emit({ type: "input", client });
    if (!client.notice && !client.hover) return;
    client.notice = undefined;
    client.hover = undefined;
    markChanged(this.session);
  }

  isInputFull(pane: Pane): boolean {
    return this.panes.isInputFull(pane);
  }

  /** The loop ends every turn with `afterTurn`, so only a change made during that needs another turn. */
  private requestTurn(): void {
    if (this.isEndingTurn) this.session.scheduler.after(0, () => {});
  }

  admit(size: Size, watching: boolean, wantedId: number | undefined): Client {
    this.refuseIfEnding();
    return addClient(this.session, size, watching, wantedId);
  }

  /** New panes get the variables of the client that attached last, of those that sit at this machine or its ssh. */
  refreshEnvironment(): void {
    const latest = [...this.attachments].findLast(({ client }) => !client.watching && !client.isWeb);
    if (latest && !this.isEnding) refreshEnvironment(this.session, latest.client.config, latest.env, this.files);
  }

  attachmentOf(client: Client): AttachedClient | undefined {
    return this.attachments.values().find((attachment) => attachment.client === client);
  }

  dismiss(attachment: AttachedClient): void {
    this.attachments.delete(attachment);
    this.plugins.forgetClient(attachment.client);
    this.settings.forget(attachment.client);
    removeClient(this.session, attachment.client);
    this.queries.left(attachment);
    this.refreshEnvironment();
    markChanged(this.session);
    reconcile(this.session);
  }

  forget(connection: Connection): void {
    this.connections.delete(connection);
    this.listener.keepSpare();
  }

  /** Saves, and only then frees the name and lets the clients go. It exits when the panes' processes have gone. */
  end(): void {
    if (this.isEnding) return;
    this.isEnding = true;
    const { keeper } = this.recovery;
    keeper.dismiss();
    const limit = this.loop.timer(() => {
      keeper.kill();
      process.exit(0);
    });
    limit.setIn(ENDING_LIMIT_MS);
    this.events.emit({ type: "ending" });
    const saving = this.saver.finish().catch((error) => this.log.warn(this.explain(error).message));
    this.closePanes();
    // A socket that is left in a folder which has hung is known to be stale by its lock.
    const canTidy = ownFoldersAnswer(this.files, TIDYING_LIMIT_MS).then(
      () => saving.then(() => true),
      (error: unknown) => !(error instanceof NoAnswer) && saving.then(() => true),
    );
    canTidy.then((isAnswering) => {
      this.isSaved = true;
      if (isAnswering) this.listener.close();
      for (const attachment of this.attachments) attachment.end({ type: "ended", reason: "quit" });
    });
  }

  private closePanes(): void {
    this.session.tabs = [];
    for (const pane of Object.values(this.session.panes)) discardPane(this.session, pane);
    this.plugins.lifecycle.closeAll();
  }

  refuseIfEnding(): void {
    if (this.isEnding)
      throw new UserError({ code: "no_session", message: `Session "${this.session.name}" has ended.` });
  }

  private afterTurn(): void {
    if (this.isEnding) {
      const isAlone =
        this.panes.children.count === 0 &&
        !this.recovery.keeper.keeper &&
        this.plugins.lifecycle.isQuiet &&
        !this.files.isBusy;
      if (this.isSaved && isAlone && this.connections.values().every(({ isOwedAnswer }) => !isOwedAnswer))
        process.exit(0);
      return;
    }
    reconcile(this.session);
    this.nesting.update();
    this.plugins.lifecycle.update();
    reconcile(this.session);
    if (this.shownRevision !== this.session.revision) {
      this.shownRevision = this.session.revision;
      for (const attachment of this.attachments) attachment.sessionChanged();
      this.focusReports.update();
      this.saver.changed();
    }
    this.frameScheduler.update();
    this.recovery.commit();
  }
}
