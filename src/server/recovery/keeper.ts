import { messageOf } from "../../base/errors.ts";
import { READABLE } from "../../os/ffi/platform.ts";
import { close, redirect } from "../../os/ipc/descriptor.ts";
import { socketPair } from "../../os/ipc/socket.ts";
import { collectGarbageWhenIdle } from "../../os/loop/idle-collection.ts";
import { MainLoop, type Timer, type Watcher } from "../../os/loop/loop.ts";
import { reapAll, wasKilled } from "../../os/process/children.ts";
import { replaceProcess } from "../../os/process/exec.ts";
import { spawnRole } from "../../os/process/self.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import { ExitStatuses } from "./exit-statuses.ts";
import { FdMessageReader, sendFdMessage } from "./fd-messages.ts";
import {
  type FromKeeper,
  type HandoffReason,
  KEEPER_LINK,
  LISTENING_PREFIX,
  LOG_FILE,
  ptyOwner,
  type ToKeeper,
  unscoped,
} from "./messages.ts";
import { Restarts } from "./restarts.ts";
import { Watchdog } from "./watchdog.ts";

const [STDIN, STDERR] = [0, 2];
/** How long to wait for a killed server to be reaped. One that is stuck in the kernel may never be. */
const KILLED_TIMEOUT_MS = 1000;

interface ServerProcess extends Watcher {
  readonly link: number;
  /** Set if this keeper started the server. `waitpid` then reports its exit, after its orphans have become ours. */
  readonly childPid: number | undefined;
  isLinked: boolean;
  wasStuck: boolean;
}

/**
 * A server's second process. It holds a copy of every PTY, socket and checkpoint file, and reads none of them, so that
 * they outlive the server. When the server exits without sending `goodbye`, or hangs, the keeper starts another.
 */
export class Keeper {
  private readonly loop = new MainLoop((error) => console.error(error));
  private readonly held = new Map<string, number>();
  private readonly exits = new ExitStatuses();
  private readonly restarts = new Restarts();
  private readonly watchdog = new Watchdog(this.loop, {
    sockets: () => [...this.sockets().keys()],
    ping: () => this.send({ type: "ping" }),
    stuck: () => this.killServer(),
  });
  private readonly giveUpOnKilled: Timer = this.loop.timer(() => this.serverEnded(false));
  private readonly sessions = new Map<string, SessionInfo>();
  /** The pids of the panes' programs, with how many of the held PTYs name each: two, while a pane is being moved. */
  private readonly programs = new Map<number, number>();
  private server: ServerProcess | undefined;

  constructor(link: number, childPid: number | undefined) {
    process.on("SIGHUP", () => {});
    // SIGCHLD is also sent when a child is stopped.
    process.on("SIGCHLD", () => {
      this.reap();
      if (this.server && this.sessions.size > 0) this.watchdog.probe();
    });
    this.follow(link, childPid);
    this.reap();
    collectGarbageWhenIdle(this.loop);
    this.loop.start();
  }

  private follow(link: number, childPid: number | undefined): void {
    const reader = new FdMessageReader<ToKeeper>(link, (message, descriptors) => this.receive(message, descriptors));
    const server: ServerProcess = {
      link,
      childPid,
      isLinked: true,
      wasStuck: false,
      readable: () => {
        if (!server.isLinked || reader.read()) return;
        server.isLinked = false;
        this.loop.watch(link, 0, server);
        if (childPid === undefined) this.serverEnded(true);
      },
    };
    this.server = server;
    this.loop.watch(link, READABLE, server);
  }

  private send(message: FromKeeper): void {
    if (this.server) sendFdMessage(this.server.link, message);
  }

  /** The listening sockets, each with the key of its session. The server's own has none. */
  private sockets(): Map<number, string | undefined> {
    const all = this.held.entries().map(([fullName, fd]) => ({ fd, ...unscoped(fullName) }));
    const listening = all.filter(({ name }) => name.startsWith(LISTENING_PREFIX));
    return new Map(listening.map(({ fd, sessionKey }) => [fd, sessionKey]));
  }

  private receive(message: ToKeeper, descriptors: ReadonlyMap<string, number>): void {
    if (message.type === "hold") this.hold(message, descriptors);
    else if (message.type === "turning") this.watchdog.expectBeat();
    else if (message.type === "idle") this.watchdog.waitForCaller();
    else if (message.type === "statuses") this.tellStatuses(message.pids);
    else if (message.type === "started") this.noteStart(descriptors.get(LOG_FILE));
    else if (message.type === "resumed") this.restarts.resumed();
    else if (message.type === "failed-on") this.restarts.failedOn(message.session);
    else if (message.successor === undefined) process.exit(0);
    else this.becomeSuccessor(message.successor, descriptors.get(KEEPER_LINK)!);
  }

  private hold({ sessions, drop }: Extract<ToKeeper, { type: "hold" }>, added: ReadonlyMap<string, number>): void {
    for (const [key, session] of Object.entries(sessions)) {
      if (session) this.sessions.set(key, session);
      else this.sessions.delete(key);
    }
    // The sockets that the watchdog watches may be about to close.
    this.watchdog.expectBeat();
    for (const [name, fd] of added) {
      const before = this.held.get(name);
      if (before === undefined) this.countProgram(name, 1);
      else close(before);
      this.held.set(name, fd);
    }
    for (const name of drop) this.drop(name);
  }

  private drop(name: string): void {
    const fd = this.held.get(name);
    if (fd === undefined) return;
    close(fd);
    this.held.delete(name);
    this.countProgram(name, -1);
  }

  private countProgram(name: string, change: number): void {
    const pid = ptyOwner(name)?.pid;
    if (pid === undefined) return;
    const count = (this.programs.get(pid) ?? 0) + change;
    if (count > 0) {
      this.programs.set(pid, count);
      this.exits.follow(pid);
    } else {
      this.programs.delete(pid);
      this.exits.forget(pid);
    }
  }

  /** For a session that is killed while there is no server. Closing its PTYs hangs its programs up. */
  private endSession(key: string): void {
    this.sessions.delete(key);
    if (this.sessions.size === 0) process.exit(0);
    for (const name of this.held.keys()) if (unscoped(name).sessionKey === key) this.drop(name);
  }

  private noteStart(log: number | undefined): void {
    this.restarts.reachedCheckpoint();
    if (log === undefined) return;
    redirect(STDERR, log);
    close(log);
  }

  private tellStatuses(pids: readonly number[]): void {
    this.reapChildren();
    const statuses = pids.map((pid) => ({ pid, status: this.exits.statusOf(pid) }));
    this.send({ type: "statuses", statuses });
  }

  /** Runs the new version in this process with `exec`, so that it stays the parent of the server and of its orphans. */
  private becomeSuccessor(executable: string, link: number): never {
    try {
      replaceProcess(executable, ["girih", "--keeper"], process.env, link, []);
    } finally {
      // The server sees the link close, and starts a keeper by itself.
      process.exit(1);
    }
  }

  private reap(): void {
    // Read the server's pending messages first: they may name new programs, or be a `goodbye`.
    this.server?.readable();
    this.reapChildren();
  }

  private reapChildren(): void {
    const leadsPane = (pid: number): boolean => this.programs.has(pid);
    reapAll((pid, status) => this.reaped(pid, status), leadsPane);
  }

  private reaped(pid: number, waitStatus: number): void {
    this.exits.reaped(pid, waitStatus);
    if (pid !== this.server?.childPid) return;
    this.server.readable();
    this.serverEnded(wasKilled(waitStatus));
  }

  private killServer(): void {
    const pid = this.server?.childPid ?? this.sessions.values().next().value?.server_pid;
    if (!this.server?.isLinked || !pid) return;
    this.server.wasStuck = true;
    this.giveUpOnKilled.setIn(KILLED_TIMEOUT_MS);
    process.kill(pid, "SIGKILL");
  }

  private serverEnded(bySigkill: boolean): void {
    const { server, sessions } = this;
    if (sessions.size === 0) process.exit(0);
    this.server = undefined;
    this.watchdog.stop();
    this.giveUpOnKilled.cancel();
    if (server) {
      this.loop.watch(server.link, 0, server);
      close(server.link);
    }
    const wasStuck = server?.wasStuck ?? false;
    const { pauseMs, isLasting } = this.restarts.ended(bySigkill && !wasStuck);
    if (isLasting && !this.exits.isAnyRunning) process.exit(1);
    const stopAnswering = isLasting ? this.answerForServer() : undefined;
    const retry = this.loop.timer(() => {
      stopAnswering?.();
      this.startServer(wasStuck);
    });
    retry.setIn(pauseMs);
  }

  /** Its code is loaded only now, which keeps an ordinary keeper small. */
  private answerForServer(): () => void {
    const held = { sessions: this.sessions, sockets: this.sockets(), end: (key: string) => this.endSession(key) };
    return (require("./stalled.ts") as typeof import("./stalled.ts")).answerForServer(this.loop, held);
  }

  private startServer(wasStuck: boolean): void {
    const sessions = Object.fromEntries(this.sessions.entries().map(([key, { name }]) => [key, name]));
    const caution = this.restarts.starting();
    const sessionCautions = this.restarts.sessionCautions();
    const reason: HandoffReason = {
      type: "crash",
      sessions,
      keeperPid: process.pid,
      wasStuck,
      caution,
      sessionCautions,
    };
    let sockets: number[] = [];
    try {
      const [ours, theirs] = socketPair();
      sockets = [ours, theirs];
      if (!sendFdMessage(ours, reason, this.held)) throw new Error("the descriptors could not be passed on");
      const pid = spawnRole("--resume", { fd: theirs, as: STDIN });
      close(theirs);
      this.follow(ours, pid);
      this.watchdog.expectBeat();
    } catch (error) {
      console.error(`${new Date().toISOString()} WARN No server could be started: ${messageOf(error)}.`);
      for (const fd of sockets) close(fd);
      this.serverEnded(false);
    }
  }
}
