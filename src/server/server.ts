import { failed } from "../base/errors.ts";
import type { Limits } from "../base/process-defaults.ts";
import type { Directory } from "../directory/directory.ts";
import { FileWorkerPool, FileWorkers } from "../os/files/file-workers.ts";
import { createPathWatches, type PathWatches } from "../os/files/path-watches.ts";
import type { Descriptors } from "../os/ipc/passing.ts";
import { collectGarbageWhenIdle } from "../os/loop/idle-collection.ts";
import { MainLoop, type Timer } from "../os/loop/loop.ts";
import { Children } from "../os/process/children.ts";
import { canApplyLimits } from "../os/process/limits.ts";
import type { SessionInfo } from "../protocol/info.ts";
import { paneWithUid } from "../session/lookup.ts";
import type { Session } from "../session/state.ts";
import { Log, serverLogPath } from "../storage/log.ts";
import { Acceptor } from "./acceptor.ts";
import { Alerts } from "./alerts/alerts.ts";
import type { Tracker } from "./conversations/tracker.ts";
import { checkRoomForPane, hasRoomForSession } from "./descriptor-budget.ts";
import { createDirectory } from "./directory.ts";
import { GitBranches } from "./git/git-branches.ts";
import { Recovery } from "./recovery/recovery.ts";
import type { UpgradeAsker } from "./recovery/upgrade.ts";
import { ServerConnection } from "./server-connection.ts";
import type { ServerSocket } from "./server-socket.ts";
import { type ServerServices, SessionRuntime } from "./session-runtime.ts";
import { SpareLauncher } from "./spare-launcher.ts";
import type { StartupConfig } from "./startup.ts";
import type { TmuxPort } from "./tmux/port.ts";

/** Further sessions go to another server. */
export const MAX_SESSIONS = 1000;
/** After this, a server that has no sessions stops waiting for its keeper and its other children to go. */
const EXIT_LIMIT_MS = 1500;

/** The process: one event loop, and the sessions that share it. It starts with the first and exits after the last. */
export class Server implements ServerServices {
  readonly loop: MainLoop = new MainLoop((error) => this.log.error(error));
  readonly filePool: FileWorkerPool = new FileWorkerPool(this.loop);
  readonly files: FileWorkers = new FileWorkers(this.filePool);
  readonly log: Log = new Log(serverLogPath, this.files);
  readonly watches: PathWatches = createPathWatches(this.loop, this.filePool);
  readonly children: Children = new Children(this.loop);
  readonly spareLauncher: SpareLauncher = new SpareLauncher(this.children);
  readonly acceptor: Acceptor = new Acceptor(this.loop);
  /** By key, oldest first. A session's key never changes. Those that are opening or ending are here too. */
  readonly sessions = new Map<string, SessionRuntime>();
  /** The sessions that have clients, or in which something has happened in this turn. The others cost a turn nothing. */
  readonly active = new Set<SessionRuntime>();
  /** Each is called when a session has been added. */
  readonly sessionListeners = new Set<() => void>();
  readonly directory: Directory = createDirectory(this);
  readonly alerts: Alerts = new Alerts(this);
  readonly gitBranches: GitBranches = new GitBranches(this);
  readonly conversationTrackers = new Set<Tracker>();
  readonly recovery: Recovery;
  socket: ServerSocket | undefined;
  tmux: TmuxPort | undefined;
  isUpgrading = false;
  /** Commands that are about to open a session. */
  private expected = 0;
  readonly exitHolds = new Set<object>();
  private readonly exitLimit: Timer = this.loop.timer(() => this.exit());
  private readonly collectWhenIdle = collectGarbageWhenIdle(this.loop);
  private areFoldersAnswering = true;
  private isShuttingDown = false;

  /** `inherited` is what the last server held, if this one takes over. */
  constructor(inherited?: Descriptors) {
    this.recovery = new Recovery(this, inherited);
    this.loop.afterTurn = () => this.afterTurn();
  }

  listenAt(socket: ServerSocket): void {
    this.socket = socket;
    this.acceptor.add(socket.fd, (fd) => new ServerConnection(this, fd));
  }

  listSessions(): SessionInfo[] {
    return this.runningSessions().map((runtime) => runtime.status());
  }

  runningSessions(): SessionRuntime[] {
    return [...this.sessions.values()].filter(({ isEnding }) => !isEnding);
  }

  /** A session that has the name comes before one that had it. */
  find(name: string): SessionRuntime | undefined {
    const running = this.runningSessions();
    return (
      running.find(({ session }) => session.name === name) ?? running.find(({ listener }) => listener.hadName(name))
    );
  }

  sessionWithPane(uid: string): string | undefined {
    return this.runningSessions().find(({ session }) => paneWithUid(session, uid))?.session.name;
  }

  canHold(limits: Limits | undefined): boolean {
    const hasRoom = this.sessions.size < MAX_SESSIONS && hasRoomForSession(this.sessions);
    return !this.isLeaving && hasRoom && canApplyLimits(limits ?? []);
  }

  /** From now on the session is tmux's too. */
  answerAsTmux(session: Session): TmuxPort {
    if (!this.tmux) {
      const { TmuxService }: typeof import("./tmux/service.ts") = require("./tmux/service.ts");
      this.tmux = TmuxService.asGuest(this, session);
      this.recovery.keeper.add({ descriptors: new Map(this.tmux.descriptors()) });
    }
    this.tmux.adopt(session);
    return this.tmux;
  }

  checkRoomForSession(): void {
    if (!this.canHold(undefined)) throw failed("The server has no room for another session.");
  }

  checkRoomForPane(): void {
    checkRoomForPane(this.sessions);
  }

  expectSession(): () => void {
    this.expected++;
    this.spareLauncher.start();
    return () => {
      if (--this.expected === 0) this.spareLauncher.dismiss();
    };
  }

  async openSession(key: string, startup: StartupConfig): Promise<void> {
    // The last server opened it, and was replaced before it could say so.
    if (this.sessions.has(key)) return;
    if (this.isLeaving) throw failed("The server is shutting down.");
    await this.addSession(key, startup).open(startup.layout);
    this.recovery.commit();
  }

  /** Claims the session's name, or throws. */
  addSession(key: string, startup: StartupConfig, inherited?: Descriptors): SessionRuntime {
    const runtime = new SessionRuntime(this, key, startup, inherited);
    this.sessions.set(key, runtime);
    this.active.add(runtime);
    this.collectWhenIdle();
    for (const listener of this.sessionListeners) listener();
    return runtime;
  }

  /** Does not return if it works: the next server answers the request. */
  async upgrade(executable: string, asker: UpgradeAsker): Promise<never> {
    return (await import("./recovery/upgrade.ts")).upgrade(this, executable, asker);
  }

  /** For a signal, which the panes' programs may have had too. */
  shutDown(): void {
    this.isShuttingDown = true;
    this.recovery.keeper.dismiss();
    this.tmux?.stopServing();
    for (const runtime of this.runningSessions()) {
      runtime.saver.expectShutdown();
      runtime.end();
    }
    this.tmux?.shutDown();
  }

  private get isLeaving(): boolean {
    return this.isShuttingDown || this.exitLimit.isSet || this.tmux?.isGone === true;
  }

  private get isUnused(): boolean {
    return this.sessions.size === 0 && ((this.expected === 0 && !this.tmux?.holdsServer) || this.isShuttingDown);
  }

  private afterTurn(): void {
    this.tmux?.endTurn();
    for (const runtime of this.active) runtime.afterTurn();
    this.recovery.commit();
    for (const runtime of this.active) {
      if (runtime.hasEnded) this.remove(runtime);
      else if (runtime.isIdle) this.active.delete(runtime);
    }
    if (this.isUnused) this.exitWhenAlone();
  }

  private remove(runtime: SessionRuntime): void {
    this.sessions.delete(runtime.key);
    this.active.delete(runtime);
    this.collectWhenIdle();
    this.areFoldersAnswering = runtime.isNameFreed;
    // The last session's connections close as the process exits, which tells `kill-session` that nothing is left.
    if (!this.isUnused) runtime.dispose();
  }

  private exitWhenAlone(): void {
    const { keeper } = this.recovery;
    if (!this.exitLimit.isSet) {
      this.exitLimit.setIn(EXIT_LIMIT_MS);
      keeper.dismiss();
      if (this.socket) this.acceptor.remove(this.socket.fd);
      // A socket that is left in a folder which has hung is known to be stale by its lock.
      if (this.areFoldersAnswering) this.socket?.close();
      if (this.areFoldersAnswering) this.tmux?.removeSocket();
    }
    if (!keeper.keeper && this.children.count === 0 && !this.files.isBusy && this.exitHolds.size === 0) this.exit();
  }

  private exit(): never {
    this.recovery.keeper.kill();
    process.exit(0);
  }
}
