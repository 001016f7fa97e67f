import { version } from "../../package.json";
import type { Context } from "../actions/core/define.ts";
import { dispatch } from "../actions/core/dispatch.ts";
import { requireAction } from "../actions/registry.ts";
import { type ErrorDetails, failed, messageOf, UserError } from "../base/errors.ts";
import { combine } from "../config/layer.ts";
import type { Layout } from "../config/layouts/layout.ts";
import type { Directory } from "../directory/directory.ts";
import type { Size } from "../layout/rect.ts";
import { type FileWorkerPool, FileWorkers, NoAnswer } from "../os/files/file-workers.ts";
import type { PathWatches } from "../os/files/path-watches.ts";
import type { Descriptors } from "../os/ipc/passing.ts";
import type { LoopScope, MainLoop } from "../os/loop/loop.ts";
import { ownVariables } from "../os/process/caller-defaults.ts";
import type { Children } from "../os/process/children.ts";
import { PluginInstances } from "../plugins/host/instances.ts";
import type { ActionCall } from "../protocol/action-call.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type { Caller, SwitchTarget } from "../protocol/messages.ts";
import { markChanged } from "../session/changes.ts";
import type { EventBus } from "../session/events/bus.ts";
import { everyone, leadingClient } from "../session/lookup.ts";
import { awaitLaunches } from "../session/panes/launches.ts";
import { discardPane } from "../session/panes/programs.ts";
import { openLayout } from "../session/panes/tabs.ts";
import type { TmuxEnvironment } from "../session/ports.ts";
import { reconcile } from "../session/reconcile.ts";
import { addClient, createSession, removeClient, type SessionOptions } from "../session/session.ts";
import { webClients, webWatchers } from "../session/sharing.ts";
import type { Client, Notice, Pane, Session } from "../session/state.ts";
import { Slicer } from "../session/text/slices.ts";
import { Log, logPath } from "../storage/log.ts";
import { ownFoldersAnswer } from "../storage/own-folders.ts";
import { BUILTINS } from "../ui/index.ts";
import type { Acceptor } from "./acceptor.ts";
import type { Alerts } from "./alerts/alerts.ts";
import { Clipboard } from "./alerts/clipboard.ts";
import { Notifications } from "./alerts/notifications.ts";
import { NotifyCommand } from "./alerts/notify-command.ts";
import type { AttachedClient } from "./clients/attached-client.ts";
import { ClientRuntime } from "./clients/client-runtime.ts";
import { OpeningNote } from "./clients/opening-note.ts";
import { TtyQueries } from "./clients/tty-queries.ts";
import { Connection } from "./connection.ts";
import type { Tracker } from "./conversations/tracker.ts";
import { ConversationWatch } from "./conversations/watch.ts";
import { createEventBus } from "./event-bus.ts";
import { EventCommands } from "./event-commands.ts";
import { FrameScheduler } from "./frames/frame-scheduler.ts";
import type { GitBranches } from "./git/git-branches.ts";
import { PaneBranches } from "./git/pane-branches.ts";
import { FocusReports } from "./input/focus-reports.ts";
import { InputHolds, LONG_HOLD_LIMIT_MS } from "./input/input-holds.ts";
import { Listener } from "./listener.ts";
import { Nesting } from "./nesting/nesting.ts";
import { refreshEnvironment } from "./panes/environment.ts";
import { shimsOf } from "./panes/launch.ts";
import { PaneRuntime } from "./panes/pane-runtime.ts";
import { Peers } from "./peers.ts";
import { pluginServices } from "./plugin-services.ts";
import { SessionRecovery, type SharedRecovery } from "./recovery/session-recovery.ts";
import type { UpgradeAsker } from "./recovery/upgrade.ts";
import { Saver } from "./saving/saver.ts";
import { SessionFiles } from "./session-files.ts";
import { Settings } from "./settings/settings.ts";
import type { SpareLauncher } from "./spare-launcher.ts";
import type { StartupConfig } from "./startup.ts";
import type { TmuxPort } from "./tmux/port.ts";

/** After this, an ending session stops waiting for its save, for its processes to go and its last replies to be read. */
const ENDING_LIMIT_MS = 5000;

/** How long it waits to hear from the folders of its sockets, so that it can still tell its clients. */
const TIDYING_LIMIT_MS = 4000;

/** Starting the web server waits until it cannot compete with the session's own start. */
const WEB_START_MS = 100;

const MAX_TRACE_LENGTH = 1000;

/** What a session needs of the process that it runs in. */
export interface ServerServices {
  /** Work that the server waits a moment for, when its last session has ended. */
  readonly exitHolds: Set<object>;
  readonly directory: Directory;
  readonly alerts: Pick<Alerts, "watch">;
  readonly gitBranches: GitBranches;
  readonly conversationTrackers: Set<Tracker>;
  readonly loop: MainLoop;
  readonly filePool: FileWorkerPool;
  readonly watches: PathWatches;
  readonly children: Children;
  readonly spareLauncher: SpareLauncher;
  readonly acceptor: Acceptor;
  readonly recovery: SharedRecovery;
  readonly tmux: TmuxPort | undefined;
  readonly sessions: ReadonlyMap<string, SessionRuntime>;
  readonly active: Set<SessionRuntime>;
  find(name: string): SessionRuntime | undefined;
  checkRoomForPane(): void;
  answerAsTmux(session: Session): TmuxPort;
  sessionWithPane(uid: string): string | undefined;
  upgrade(executable: string, asker: UpgradeAsker): Promise<never>;
}

/** One session in a server: its state, and the parts that join its sockets and PTYs to that. */
export class SessionRuntime {
  /** Its timers end with the session. */
  readonly loop: LoopScope;
  readonly files: FileWorkers;
  readonly watches: PathWatches;
  readonly log: Log;
  readonly inputHolds: InputHolds;
  readonly events: EventBus = createEventBus((error) => this.explain(error));
  readonly session: Session;
  readonly attachments = new Set<AttachedClient>();
  readonly frameScheduler: FrameScheduler;
  readonly plugins: PluginInstances;
  readonly focusReports: FocusReports;
  readonly settings: Settings;
  readonly clipboard: Clipboard;
  readonly queries: TtyQueries;
  readonly notifications: Notifications;
  readonly notifyCommand: NotifyCommand = new NotifyCommand(this);
  readonly nesting: Nesting;
  readonly panes: PaneRuntime;
  readonly openingNote: OpeningNote = new OpeningNote(this);
  readonly connections = new Set<Connection>();
  readonly listener: Listener;
  readonly recovery: SessionRecovery;
  readonly saver: Saver;
  /** What clients that come back after a crash or an upgrade are told. */
  greeting: Notice | undefined;
  private shownRevision = 0;
  private isEndingTurn = false;
  isEnding = false;
  /** Its name is free and its files have been removed. That cannot be done in a folder which has hung. */
  isNameFreed = false;
  private isSaved = false;
  private isOutOfTime = false;
  /** The panes' programs, once they have been told to end. */
  private leavingPids: number[] = [];

  /** Claims the name, or throws. The session has no tabs until `open`, or until an inherited state is put in. */
  constructor(
    readonly server: ServerServices,
    readonly key: string,
    startup: StartupConfig,
    inherited?: Descriptors,
  ) {
    const { name, cwd, size, layout } = startup;
    const config = combine([startup.saved.layer, ...startup.startLayers]);
    this.loop = server.loop.scope(
      (error) => this.explain(error),
      () => this.activate(),
    );
    this.files = new FileWorkers(server.filePool, () => this.session?.defaults);
    this.watches = server.watches;
    this.log = new Log(() => logPath(this.session?.name ?? name), this.files);
    this.inputHolds = new InputHolds(this.loop);
    this.frameScheduler = new FrameScheduler(this);
    this.clipboard = new Clipboard(this);
    this.queries = new TtyQueries(this);
    this.notifications = new Notifications(this);
    this.nesting = new Nesting(this);
    this.panes = new PaneRuntime(this);
    this.plugins = new PluginInstances(pluginServices(this), BUILTINS);
    this.session = createSession({ name, cwd, size, config, layout, ports: this.ports() });
    this.session.startFlags = startup.startFlags;
    this.session.isShared = startup.isShared;
    this.session.isWatchable = startup.isWatchable;
    this.session.defaults = startup.defaults ?? { variables: ownVariables() };
    this.settings = new Settings(this, startup);
    this.focusReports = new FocusReports(this.session);
    this.recovery = new SessionRecovery(this, server.recovery);
    this.saver = new Saver(this);
    this.events.subscribe(() => this.activate());
    server.alerts.watch(this);
    new PaneBranches(this.session, server.gitBranches);
    new EventCommands(this);
    // This comes last, so that a failure above leaves no name taken.
    this.listener = new Listener(server.acceptor, name, (fd) => this.connect(fd), inherited);
  }

  private ports(): SessionOptions["ports"] {
    const after = (milliseconds: number, run: () => void): (() => void) => {
      const timer = this.loop.timer(run);
      timer.setIn(milliseconds);
      return () => timer.cancel();
    };
    const conversations = new ConversationWatch(this);
    const save = (): Promise<void> => conversations.refresh().then(() => this.saver.save());
    return {
      conversations,
      plugins: this.plugins.lifecycle,
      paneRuntime: this.panes,
      processes: this.panes,
      matching: this.panes,
      agents: this.panes.agents,
      events: this.events,
      scheduler: { after, requestTurn: () => this.requestTurn(), slicer: new Slicer((run) => void after(0, run)) },
      files: new SessionFiles(this),
      clientRuntime: new ClientRuntime(this),
      peers: new Peers(this),
      lifecycle: {
        save,
        rename: (name) => this.rename(name),
        end: () => this.quit(),
        tmuxEnvironment: (pane) => this.tmuxEnvironment(pane),
      },
    };
  }

  /** Ends the session because somebody wants that. */
  quit(): void {
    if (!this.isEnding && this.session.tabs.length > 0) this.session.adapter?.beforeEnd?.();
    this.end();
  }

  private async tmuxEnvironment(pane: Pane): Promise<TmuxEnvironment> {
    await ownFoldersAnswer(this.files);
    this.refuseIfEnding();
    const shims = shimsOf(this.session, true);
    if (!shims) throw failed("The session has no folder in which to put a tmux command.");
    return { variables: this.server.answerAsTmux(this.session).variablesOf(this.session, pane), shims };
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
      if (this.session.config.options.tmux_shim) this.server.answerAsTmux(this.session);
      openLayout(this.session, this.session.headlessClient, layout, this.session.cwd);
      markChanged(this.session);
      reconcile(this.session);
      this.settings.watch();
      if (this.session.config.options.web_server) this.loop.timer(() => this.startWeb()).setIn(WEB_START_MS);
      const [failure] = (await awaitLaunches(this.session, this.panes.launchingPanes())).values();
      if (failure) throw failure;
    } catch (error) {
      if (this.isEnding) throw error;
      this.beginEnding();
      this.closePanes();
      this.freeName();
      this.isSaved = true;
      throw error;
    }
  }

  private async startWeb(): Promise<void> {
    await (await import("./web-start.ts")).startWebServerWithSession(this);
  }

  connect(fd: number): Connection {
    const connection = new Connection(this, fd);
    this.connections.add(connection);
    return connection;
  }

  upgrade(executable: string, { fd }: Connection, requestId: number): Promise<never> {
    return this.server.upgrade(executable, { runtime: this, fd, requestId });
  }

  status(): SessionInfo {
    const { name, createdAt, clients, isShared, isWatchable, config } = this.session;
    const created = new Date(createdAt).toISOString();
    return {
      name,
      exited: false,
      created_at: created,
      clients: clients.length + (this.session.adapter?.countOtherClients?.() ?? 0),
      server_pid: process.pid,
      version,
      ...(isShared && { web_clients_allowed: true, web_clients: webClients(this.session).length }),
      ...(isWatchable && { web_watchable: true, web_watchers: webWatchers(this.session).length }),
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
    // Watchers see what the client that typed last sees.
    if (this.session.watchers.length > 0 && client !== leadingClient(this.session)) markChanged(this.session);
    client.activeAt = ++this.session.mark;
    this.events.emit({ type: "client_input", client });
    if (!client.notice && !client.hover) return;
    client.notice = undefined;
    client.hover = undefined;
    markChanged(this.session);
  }

  isInputFull(pane: Pane): boolean {
    return this.panes.isInputFull(pane);
  }

  /** Has the server end this turn with the session's `afterTurn`. */
  activate(): void {
    if (this.server.sessions.has(this.key)) this.server.active.add(this);
  }

  /** A change that is made during `afterTurn` needs another turn. */
  requestTurn(): void {
    this.activate();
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
    this.server.acceptor.keepSpare();
  }

  /** Saves, and only then frees the name and lets the clients go. With `heir`, those that can go there instead. */
  end(heir?: SwitchTarget): void {
    if (this.isEnding) return;
    this.beginEnding();
    this.events.emit({ type: "session_ended" });
    const saving = this.saver.finish().catch((error) => this.log.warn(this.explain(error).message));
    this.closePanes();
    const following = [...this.attachments].map(async (attachment) => {
      if (heir && !attachment.client.watching) await attachment.switchTo(heir);
    });
    void Promise.all([this.foldersAnswer(), Promise.allSettled(following)]).then(async ([isAnswering]) => {
      if (isAnswering) await saving;
      if (isAnswering) this.freeName();
      this.isSaved = true;
      for (const attachment of this.attachments) attachment.end({ type: "ended", reason: "quit" });
    });
  }

  /** Nothing has happened in it that needs another turn. */
  get isIdle(): boolean {
    return this.attachments.size === 0 && !this.isEnding && !this.session.needsReconcile;
  }

  /** It is saved, its processes have gone and its last replies are out, or it has waited long enough for that. */
  get hasEnded(): boolean {
    if (!this.isSaved) return this.isOutOfTime;
    const isBusy =
      this.leavingPids.some((pid) => this.server.children.has(pid)) ||
      !this.plugins.lifecycle.isQuiet ||
      this.files.isBusy ||
      this.connections.values().some(({ isOwedAnswer }) => isOwedAnswer);
    return this.isOutOfTime || !isBusy;
  }

  /** Lets go of all that a session which has ended still holds in the server. */
  dispose(): void {
    for (const connection of this.connections) connection.close();
    this.loop.close();
    this.settings.close();
    this.panes.dispose();
    this.listener.stopListening();
    void this.freeNameWhenPossible();
  }

  private beginEnding(): void {
    this.isEnding = true;
    this.activate();
    this.server.recovery.forget(this.key);
    const limit = this.loop.timer(() => {
      this.isOutOfTime = true;
    });
    limit.setIn(ENDING_LIMIT_MS);
  }

  private foldersAnswer(): Promise<boolean> {
    return ownFoldersAnswer(this.files, TIDYING_LIMIT_MS).then(
      () => true,
      (error: unknown) => !(error instanceof NoAnswer),
    );
  }

  private freeName(): void {
    this.listener.close();
    this.isNameFreed = true;
  }

  private async freeNameWhenPossible(): Promise<void> {
    while (!this.isNameFreed) {
      if (await this.foldersAnswer()) this.freeName();
      else await new Promise<void>((resolve) => this.server.loop.timer(resolve).setIn(TIDYING_LIMIT_MS));
    }
  }

  private closePanes(): void {
    this.leavingPids = [...this.panes.terminals.values()].flatMap(({ running }) => running?.pid ?? []);
    this.session.tabs = [];
    for (const pane of Object.values(this.session.panes)) discardPane(this.session, pane);
    this.plugins.lifecycle.closeAll();
  }

  refuseIfEnding(): void {
    if (this.isEnding)
      throw new UserError({ code: "no_session", message: `Session "${this.session.name}" has ended.` });
  }

  /** Brings plugins, clients and the save up to date. What that throws costs no other session its turn. */
  afterTurn(): void {
    if (this.isEnding) return;
    this.isEndingTurn = true;
    try {
      this.update();
    } catch (error) {
      this.explain(error);
    } finally {
      this.isEndingTurn = false;
    }
  }

  private update(): void {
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
  }
}
