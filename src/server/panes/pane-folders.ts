// Where the user is in a pane, which is where a new shell opens. It asks the kernel and touches no path.

import { hostname } from "node:os";
import { respell, type Spelling } from "../../base/spelling.ts";
import { system } from "../../os/ffi/system.ts";
import { withoutHook } from "../../os/process/shell-hook.ts";
import { isInteractiveShell } from "../../session/activity/foreground.ts";
import type { ProcessInfo } from "../../session/ports.ts";
import type { Pane, Session } from "../../session/state.ts";

const MAX_NESTING = 8;

function isThisMachine(machine: string): boolean {
  const firstLabel = (name: string): string | undefined => name.toLowerCase().split(".")[0];
  return machine === "" || machine === "localhost" || firstLabel(machine) === firstLabel(hostname());
}

export function parentOf(pid: number, ancestor: number, generations: number = MAX_NESTING): number | undefined {
  const children = generations > 0 ? system.childrenOf(ancestor) : [];
  if (children.includes(pid)) return ancestor;
  return children
    .values()
    .map((child) => parentOf(pid, child, generations - 1))
    .find((parent) => parent !== undefined);
}

/** The shell that a wrapper runs, perhaps on a terminal of its own, as `script` does. */
function wrappedShell(session: Session, pid: number, generations: number = MAX_NESTING): number | undefined {
  if (isInteractiveShell(session, withoutHook(system.argumentsOf(pid)) ?? [])) return pid;
  const [only, ...others] = generations > 0 ? system.childrenOf(pid) : [];
  return only === undefined || others.length > 0 ? undefined : wrappedShell(session, only, generations - 1);
}

/** The directory of the shell that is reading the user's keys, if one is. */
function promptFolder(session: Session, pane: Pane, { pid, foregroundPid, worker }: ProcessInfo): string | undefined {
  if (isInteractiveShell(session, worker.argv ?? [])) return worker.cwd;
  const shell = pane.program.kind === "shell" && foregroundPid === pid ? wrappedShell(session, pid) : undefined;
  return shell === undefined ? undefined : system.directoryOf(shell);
}

/** A command's own directory would not do: `make -C sub` has left the one that the user is in. */
function commandFolder({ pid, foregroundPid, cwd }: ProcessInfo): string | undefined {
  const shell = foregroundPid === pid ? undefined : parentOf(foregroundPid, pid);
  return (shell === undefined ? undefined : system.directoryOf(shell)) ?? cwd;
}

/** The kernel knows only real paths. The spellings here are guesses, which a launcher checks before it uses one. */
export class PaneFolders {
  /** Each pane's last OSC 7, and the job that had the terminal then. */
  private readonly reports = new WeakMap<Pane, { path: string; job: number }>();
  private readonly starts = new WeakMap<Pane, Partial<Spelling>>();
  /** The spelling of the last folder that was asked for, which is the one that a new pane is about to start in. */
  private latest: Spelling | undefined;
  private hasLaunched = false;

  reported(pane: Pane, path: string, machine: string, job: number | undefined): void {
    if (job !== undefined && isThisMachine(machine)) this.reports.set(pane, { path, job });
  }

  folderOf(session: Session, pane: Pane, process: ProcessInfo | undefined): string {
    const report = this.reports.get(pane);
    // An OSC 7 is used only while its sender has the terminal, and no shell of ours is found at a prompt.
    const reported = report?.job === process?.job ? report?.path : undefined;
    const real = (process && (promptFolder(session, pane, process) ?? reported ?? commandFolder(process))) ?? pane.cwd;
    this.latest = { real, spelled: report?.path ?? respell(real, this.starts.get(pane)) ?? real };
    return real;
  }

  /** What the user may call the directory that a pane is about to start in. */
  starting(session: Session, pane: Pane): string | undefined {
    // Until one has launched, the panes are those of the command that started the session.
    const first = { real: session.cwd, spelled: session.defaults.variables.PWD };
    const known = this.latest?.real === pane.cwd ? this.latest : undefined;
    const spelled = pane.env?.PWD ?? respell(pane.cwd, this.hasLaunched ? known : first);
    this.starts.set(pane, { spelled: spelled ?? pane.cwd });
    return spelled;
  }

  giveTo(other: PaneFolders, before: Pane, pane: Pane): void {
    const [report, start] = [this.reports.get(before), this.starts.get(before)];
    if (report) other.reports.set(pane, report);
    if (start) other.starts.set(pane, start);
  }

  launched(session: Session, pane: Pane): void {
    this.hasLaunched = true;
    this.starts.set(pane, { ...this.starts.get(pane), real: session.processes.inspect(pane)?.cwd });
  }
}
