import { system } from "../../os/ffi/system.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Loop } from "../../os/loop/loop.ts";
import { Stream, type StreamListener } from "../../os/loop/stream.ts";
import type { Children } from "../../os/process/children.ts";
import type { Launch, LaunchFailure } from "../../os/process/launch-request.ts";
import type { Launcher } from "../../os/process/launcher.ts";
import { foregroundJob, foregroundPid, openProgramSide, type Pty, unwrap } from "../../os/process/pty.ts";
import { withoutHook } from "../../os/process/shell-hook.ts";
import type { ProcessInfo } from "../../session/ports.ts";

/** How long a program may take to leave after its terminal has hung up. */
const HANGUP_GRACE_MS = 1000;

/** The program that a pane started, and the master side of its PTY. */
export class PaneProcess {
  readonly stream: Stream;
  private heldOpen: number | undefined;
  /** Set until the launcher has become the program. */
  private pending: { launcher: Launcher; launch: Launch } | undefined;
  /** Why it never did. */
  failure: (LaunchFailure & { program: string }) | undefined;

  constructor(
    private readonly loop: Loop,
    readonly pid: number,
    readonly master: number,
    listener: Omit<StreamListener, "ended">,
  ) {
    this.stream = new Stream(loop, master, { ...listener, ended: () => this.holdOpen() });
  }

  launch(launcher: Launcher, launch: Launch, { path, programSide }: Pty, launched: () => void): void {
    this.heldOpen = programSide;
    this.pending = { launcher, launch };
    launcher.launch(this.loop, launch, path, (failure) => {
      this.failure = failure && { ...failure, program: launch.argv[0]! };
      if (failure) return;
      this.pending = undefined;
      this.heldOpen = undefined;
      close(programSide);
      launched();
    });
  }

  /** Reads what a process that has ended had still to say. */
  readRest(mostBytes: number): void {
    this.pending?.launcher.readReport();
    this.stream.readWaiting(mostBytes);
  }

  foregroundJob(): number {
    return foregroundJob(this.master, this.pid);
  }

  inspect(silentMs: number): ProcessInfo {
    const { pid } = this;
    if (this.pending) {
      const { argv, cwd } = this.pending.launch;
      return { pid, cwd, silentMs, job: pid, foregroundPid: pid, foreground: argv, worker: { argv, cwd } };
    }
    const leader = foregroundPid(this.master, pid);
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
    };
  }

  closeTerminal(): void {
    this.pending?.launcher.close();
    if (this.heldOpen !== undefined) close(this.heldOpen);
    this.stream.close();
  }

  /** Hangs up on the program, and kills it if it takes no notice. */
  dismiss(children: Children): void {
    const { pid } = this;
    children.signal(pid, "SIGHUP");
    const kill = this.loop.timer(() => children.signal(pid, "SIGKILL"));
    kill.setIn(HANGUP_GRACE_MS);
    children.onExit(pid, () => kill.cancel());
  }

  /**
   * Every process has closed the terminal, but only the program's exit ends the pane. It may yet open /dev/tty to
   * ask for a password, and the master cannot be waited on for that unless someone has the other side open.
   */
  private holdOpen(): void {
    if (this.heldOpen !== undefined) return;
    this.heldOpen = openProgramSide(this.master);
    this.stream.setReading(this.heldOpen !== undefined);
  }
}
