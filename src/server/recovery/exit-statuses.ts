import { system } from "../../os/ffi/system.ts";
import { close } from "../../os/ipc/descriptor.ts";
import { exitStatus } from "../../os/process/children.ts";

interface Program {
  /** The descriptor that reports the exit. It can only be opened while the program runs. */
  watch: number | undefined;
  status?: number;
}

/**
 * The keeper's record of how the panes' programs ended, for a server that did not start them. On Linux the keeper is
 * the server's parent and adopts its orphans, so it reaps them. macOS and Linux 6.15 also report the status to any
 * process that was watching.
 */
export class ExitStatuses {
  private readonly programs = new Map<number, Program>();

  get isAnyRunning(): boolean {
    return this.programs.keys().some((pid) => system.isRunning(pid));
  }

  follow(pid: number): void {
    this.programs.getOrInsertComputed(pid, () => ({ watch: system.watchProcess(pid) }));
  }

  forget(pid: number): void {
    const watch = this.programs.get(pid)?.watch;
    if (watch !== undefined) close(watch);
    this.programs.delete(pid);
  }

  reaped(pid: number, waitStatus: number): void {
    const program = this.programs.get(pid);
    if (program) program.status = exitStatus(waitStatus);
  }

  /** Null if it cannot be known. Undefined if it may be known soon: Linux tells only once the program is reaped. */
  statusOf(pid: number): number | null | undefined {
    const program = this.programs.get(pid);
    if (program?.watch === undefined || program.status !== undefined) return program?.status ?? null;
    const waitStatus = system.exitStatusOf(program.watch);
    if (waitStatus !== undefined) this.reaped(pid, waitStatus);
    return program.status;
  }
}
