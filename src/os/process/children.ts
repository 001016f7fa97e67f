import { bind } from "../ffi/libc.ts";
import { READABLE } from "../ffi/platform.ts";
import { system } from "../ffi/system.ts";
import { close } from "../ipc/descriptor.ts";
import type { Loop, Timer, Watcher } from "../loop/loop.ts";

const libc = bind({ waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" } });

const [WNOHANG, WUNTRACED] = [1, 2];
const ASK_EVERY_MS = 1000;
const SIGNAL_BITS = 0x7f;
const [SIGKILL, SIGTTIN, SIGTTOU] = [9, 21, 22];

/** What a shell would make of a status from `waitpid`. */
export function exitStatus(waitStatus: number): number {
  const signal = waitStatus & SIGNAL_BITS;
  return signal === 0 ? (waitStatus >> 8) & 0xff : 128 + signal;
}

export function wasKilled(waitStatus: number): boolean {
  return (waitStatus & SIGNAL_BITS) === SIGKILL;
}

function hasStopped(waitStatus: number): boolean {
  return (waitStatus & SIGNAL_BITS) === SIGNAL_BITS;
}

/** False if there is no such process or group, or it has changed user. */
function trySignal(target: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    return false;
  }
}

/** A launcher that has only just started has no group yet, and gets the signal alone. */
export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  if (!trySignal(-leader, signal)) trySignal(leader, signal);
}

/** A pane's first process has no shell to bring it back from Ctrl z. One that lacks the terminal would only stop again. */
function continueStopped(pid: number, waitStatus: number): void {
  const signal = (waitStatus >> 8) & 0xff;
  if (signal !== SIGTTIN && signal !== SIGTTOU) signalGroup(pid, "SIGCONT");
}

/** Reaps every child that has ended. Only for a process in which the runtime starts none. */
export function reapAll(reaped: (pid: number, waitStatus: number) => void, leadsPane: (pid: number) => boolean): void {
  const status = new Int32Array(1);
  const next = (): number => libc.waitpid(-1, status, WNOHANG | WUNTRACED);
  for (let pid = next(); pid > 0; pid = next()) {
    if (!hasStopped(status[0]!)) reaped(pid, status[0]!);
    else if (leadsPane(pid)) continueStopped(pid, status[0]!);
  }
}

/** The status is the exit code, 128 + N for signal N, or null if it cannot be known. `signal` is N, if known. */
export type ExitListener = (status: number | null, signal?: number) => void;

/** Reaps the processes started on PTYs. It asks for each by pid, leaving the runtime's own children alone. */
export class Children {
  private readonly listeners = new Map<number, ExitListener>();

  /**
   * Processes that a crashed server started. They are not our children, so their exit is seen here but not their
   * status.
   */
  private readonly foreign = new Set<number>();
  /** Asks the keeper for the status of a foreign process. */
  askStatus: (pid: number, answer: ExitListener) => void = (_pid, answer) => answer(null);

  constructor(private readonly loop: Loop) {
    process.on("SIGCHLD", () => this.reap());
  }

  get count(): number {
    return this.listeners.size;
  }

  has(pid: number): boolean {
    return this.listeners.has(pid);
  }

  get pids(): number[] {
    return [...this.listeners.keys()];
  }

  /**
   * Follows a process that an earlier server started. After an upgrade it is still our child; after a crash it is
   * not, and `isAlive` must tell it from a later process with its pid.
   */
  adopt(pid: number, listener: ExitListener = () => {}, isAlive: () => boolean = () => false): void {
    if (this.listeners.has(pid)) return;
    this.listeners.set(pid, listener);
    const status = new Int32Array(1);
    const result = libc.waitpid(pid, status, WNOHANG);
    if (result === 0) return;
    this.foreign.add(pid);
    const fd = result < 0 ? system.watchProcess(pid) : undefined;
    const ended = (): void => {
      if (fd !== undefined) this.loop.watch(fd, 0, watcher);
      if (fd !== undefined) close(fd);
      if (result > 0) this.finish(pid, exitStatus(status[0]!));
      else this.askStatus(pid, (known) => this.finish(pid, known));
    };
    const watcher: Watcher = { readable: ended };
    // On a system too old to watch another's child, it is polled.
    const ask: Timer = this.loop.timer(() => (result < 0 && isAlive() ? ask.setIn(ASK_EVERY_MS) : ended()));
    if (fd !== undefined && isAlive()) this.loop.watch(fd, READABLE, watcher);
    else ask.setIn(0);
  }

  onExit(pid: number, listener: ExitListener): void {
    this.listeners.set(pid, listener);
  }

  /** Signals a child and its process group. Until it has been reaped, its pid cannot be someone else's. */
  signal(pid: number, signal: NodeJS.Signals): void {
    if (this.listeners.has(pid)) signalGroup(pid, signal);
  }

  private reap(): void {
    const status = new Int32Array(1);
    for (const pid of this.pids) {
      const result = this.foreign.has(pid) ? 0 : libc.waitpid(pid, status, WNOHANG | WUNTRACED);
      if (result > 0 && hasStopped(status[0]!)) continueStopped(pid, status[0]!);
      else if (result > 0) this.finish(pid, exitStatus(status[0]!), status[0]! & SIGNAL_BITS || undefined);
      else if (result < 0) this.finish(pid, null);
    }
  }

  private finish(pid: number, status: number | null, signal?: number): void {
    const listener = this.listeners.get(pid);
    this.listeners.delete(pid);
    this.foreign.delete(pid);
    listener?.(status, signal);
  }
}
