import { failed, messageOf } from "../../base/errors.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { system } from "../../os/ffi/system.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import { Stream } from "../../os/loop/stream.ts";
import type { Children } from "../../os/process/children.ts";
import type { Launch } from "../../os/process/launch-request.ts";
import { Launcher } from "../../os/process/launcher.ts";
import {
  foregroundJob,
  foregroundPid,
  leadsSession,
  openProgramSide,
  openPty,
  type Pty,
  programSidePath,
  unwrap,
} from "../../os/process/pty.ts";
import { withoutHook } from "../../os/process/shell-hook.ts";
import { isCanonical, setWindowSize, unreadInput, type WindowSize } from "../../os/process/tty.ts";
import type { PaneTty, ProcessInfo } from "../../session/ports.ts";
import type { BackendListener, FailedLaunch, PaneBackend, PtyProcess } from "./pane-backend.ts";
import { parentOf } from "./pane-folders.ts";

/** How long a program may take to leave after its terminal has hung up. */
const HANGUP_GRACE_MS = 1000;
/** How much to read after the program has ended, in case something that it left behind is still printing. */
const LAST_OUTPUT_BYTES = 1024 * 1024;
/** More than a PTY holds for a reader that has paused. */
const WAITING_OUTPUT_BYTES = 128 * 1024;
/** A launcher that takes this long is waiting for a mount, and the pane says so. */
const SLOW_LAUNCH_MS = 5000;
const AT_LIMIT_HINT = "Close some panes, or raise the system's limit.";

interface PtyServices {
  readonly loop: Loop;
  readonly children: Children;
  readonly spareLauncher: { take(): Launcher | undefined };
}

interface PtyStart {
  launch: Launch;
  /** The terminal's settings, from `saveSettings`. */
  settings: string | undefined;
}

function openTerminal(size: WindowSize, settings: string | undefined): Pty {
  try {
    return openPty(size, settings);
  } catch (error) {
    throw failed(`Cannot open a terminal for the pane: ${messageOf(error)}.`, AT_LIMIT_HINT);
  }
}

/** A program of this machine, behind the master side of its PTY. */
export class PtyBackend implements PaneBackend {
  private readonly stream: Stream;
  /** The program's side of the PTY, while we have it open. */
  private programSide: number | undefined;
  /** Set until the launcher has become the program. */
  private pending: { launcher: Launcher; launch: Launch; slow: Timer } | undefined;
  private failure: FailedLaunch | undefined;
  private ttyPath: string | undefined;
  /** Set while the exit is deferred. It has the report once there is one. */
  private deferred: { report?: () => void } | undefined;
  private hasExited = false;
  private isClosed = false;

  private constructor(
    private readonly services: PtyServices,
    readonly process: PtyProcess,
    private readonly listener: BackendListener,
  ) {
    const { data, reading, drained } = listener;
    this.stream = new Stream(services.loop, process.master, { data, reading, drained, ended: () => this.holdOpen() });
  }

  static spawn(
    services: PtyServices,
    { launch, settings }: PtyStart,
    size: WindowSize,
    listener: BackendListener,
  ): PtyBackend {
    const pty = openTerminal(size, settings);
    let launcher: Launcher;
    try {
      launcher = services.spareLauncher.take() ?? new Launcher();
    } catch (error) {
      close(pty.programSide);
      close(pty.master);
      throw failed(`Cannot start a process for the pane: ${messageOf(error)}.`, AT_LIMIT_HINT);
    }
    const backend = new PtyBackend(services, { pid: launcher.pid, master: pty.master }, listener);
    services.children.onExit(launcher.pid, (status, signal) => backend.exited(status, signal));
    backend.launch(launcher, launch, pty);
    return backend;
  }

  /** Takes over a process that an earlier server started. */
  static adopt(
    services: PtyServices,
    { pid, master }: PtyProcess,
    size: WindowSize,
    listener: BackendListener,
  ): PtyBackend {
    const backend = new PtyBackend(services, { pid, master }, listener);
    // The last server may have resized the PTY after it kept the text. The pane is given its true size next.
    backend.resize(size);
    services.children.adopt(
      pid,
      (status, signal) => backend.exited(status, signal),
      () => leadsSession(master, pid),
    );
    return backend;
  }

  get queued(): number {
    return this.stream.queued;
  }

  write(bytes: Uint8Array): void {
    this.stream.write(bytes);
  }

  unwritten(): Uint8Array {
    return this.stream.unwritten();
  }

  hasReadAll(): boolean {
    if (this.queued > 0) return false;
    // Only the program's side can be asked, and keeping that open would cost each pane another descriptor.
    const fd = openProgramSide(this.process.master);
    if (fd === undefined) return true;
    const unread = unreadInput(fd);
    close(fd);
    return unread === 0;
  }

  readsLines(): boolean {
    return isCanonical(this.process.master);
  }

  setReading(isReading: boolean): void {
    this.stream.setReading(isReading);
  }

  resize(size: WindowSize): void {
    setWindowSize(this.process.master, size);
  }

  foregroundJob(): number {
    return foregroundJob(this.process.master, this.process.pid);
  }

  tty(): PaneTty {
    this.ttyPath ??= programSidePath(this.process.master);
    return { path: this.ttyPath, pid: this.process.pid, job: this.pending ? undefined : this.foregroundJob() };
  }

  inspect(silentMs: number): ProcessInfo {
    const { pid, master } = this.process;
    if (this.pending) {
      const { argv, cwd } = this.pending.launch;
      return { pid, cwd, silentMs, job: pid, foregroundPid: pid, foreground: argv, worker: { argv, cwd } };
    }
    const leader = foregroundPid(master, pid);
    const worker = unwrap(leader);
    const [cwd, foreground] = [system.directoryOf(pid), withoutHook(system.argumentsOf(leader))];
    const argv = worker === leader ? foreground : system.argumentsOf(worker);
    return {
      pid,
      cwd,
      silentMs,
      job: this.foregroundJob(),
      foregroundPid: leader,
      foreground,
      worker: { argv, cwd: worker === pid ? cwd : system.directoryOf(worker) },
      siblings(): readonly number[] {
        const parent = leader === pid ? undefined : parentOf(leader, pid);
        return parent === undefined ? [] : system.childrenOf(parent);
      },
    };
  }

  deferExit(): () => void {
    this.deferred = {};
    return () => {
      const report = this.deferred?.report;
      this.deferred = undefined;
      if (report) report();
      else if (!this.isClosed) this.stream.readWaiting(WAITING_OUTPUT_BYTES);
    };
  }

  close(): void {
    this.isClosed = true;
    this.pending?.launcher.close();
    this.pending?.slow.cancel();
    if (this.programSide !== undefined) close(this.programSide);
    this.stream.close();
    if (!this.hasExited) this.hangUp();
  }

  private launch(launcher: Launcher, launch: Launch, { path, programSide }: Pty): void {
    this.programSide = programSide;
    const slow = this.services.loop.timer(() => this.saySlow(launch));
    slow.setIn(SLOW_LAUNCH_MS);
    this.pending = { launcher, launch, slow };
    launcher.launch(this.services.loop, launch, path, (failure) => {
      slow.cancel();
      this.failure = failure && { ...failure, program: launch.argv[0]! };
      if (failure) return;
      this.pending = undefined;
      this.programSide = undefined;
      close(programSide);
      this.listener.launched();
    });
  }

  private saySlow({ argv, cwd }: Launch): void {
    const what = cleanLabel(`${argv[0]} in ${cwd}`);
    const text = Buffer.from(`Still starting ${what}. A network mount may have hung.\r\n`);
    this.listener.data(text, text.length);
  }

  private exited(status: number | null, signal: number | undefined): void {
    if (this.isClosed) return;
    this.hasExited = true;
    this.pending?.slow.cancel();
    this.pending?.launcher.readReport();
    const report = (): void => {
      if (this.isClosed) return;
      this.listener.exiting();
      this.stream.readWaiting(LAST_OUTPUT_BYTES);
      this.listener.exited(status, this.failure, signal);
    };
    if (this.deferred && !this.pending) this.deferred.report = report;
    else report();
  }

  /** Sends SIGHUP, and SIGKILL if the program takes no notice. */
  private hangUp(): void {
    const { loop, children } = this.services;
    const { pid } = this.process;
    children.signal(pid, "SIGHUP");
    const kill = loop.timer(() => children.signal(pid, "SIGKILL"));
    kill.setIn(HANGUP_GRACE_MS);
    children.onExit(pid, () => kill.cancel());
  }

  /**
   * Every process has closed the terminal, but only the program's exit ends the pane. It may yet open /dev/tty to
   * ask for a password, and the master cannot be waited on for that unless someone has the other side open.
   */
  private holdOpen(): void {
    if (this.programSide !== undefined) return;
    this.programSide = openProgramSide(this.process.master);
    this.stream.setReading(this.programSide !== undefined);
  }
}
