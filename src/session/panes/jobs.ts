// Finds the programs that closing a pane would end: those in the foreground, in the background and suspended.

import { isInteractiveShell, programName } from "../activity/foreground.ts";
import type { ProcessSummary } from "../ports.ts";
import type { Pane, Session } from "../state.ts";

/** Shells within shells are followed this far. A deeper one counts as a program. */
const MAX_DEPTH = 8;
/** Daemons that prompts keep, and that can look like a job of the user's. */
const PROMPT_HELPER = /^(?:gitstatusd|powerline-daemon|starship$|oh-my-posh$)/;
const UNKNOWN_NAME = "a program";

/** The names of the programs in a pane, which leave out idle shells and their helpers. */
export function programsIn(session: Session, pane: Pane): string[] {
  const info = session.processes.inspect(pane);
  const first = info && session.processes.summarize(info.pid);
  if (!first) return [];
  const childrenOf = (process: ProcessSummary): ProcessSummary[] =>
    process.children.flatMap((pid) => session.processes.summarize(pid) ?? []);
  // Shells turn bracketed paste on at their prompt, and off while a command runs.
  const mark = pane.signals?.prompt?.mark;
  const isAtPrompt = mark ? mark !== "C" : session.paneRuntime.screenOf(pane)?.terminal.input.bracketedPaste === true;

  /** A shell gives each job a process group. What shares the shell's own is a helper, or else a command's `$(...)`. */
  const isHelper = (job: readonly ProcessSummary[], shell: ProcessSummary): boolean => {
    const [{ job: group, leader }] = job as [ProcessSummary];
    if (leader !== shell.leader) return true;
    // With job control off, a job shares it too, but does not write to a pipe.
    if (group === shell.job) return (isAtPrompt || shell.job !== info.job) && job.every(({ isPiped }) => isPiped);
    // A job ends in a terminal or a file. One that only writes to pipes is talking to the shell.
    return group !== info.job && [...job, ...job.flatMap(childrenOf)].every(({ isPiped }) => isPiped);
  };
  const jobsOf = (shell: ProcessSummary, depth: number): string[] =>
    [...Map.groupBy(childrenOf(shell), ({ job }) => job).values()]
      .filter((job) => !isHelper(job, shell))
      .flatMap((job) => job.flatMap((process) => namesOf(process, depth + 1)));
  const namesOf = (process: ProcessSummary, depth: number): string[] => {
    const name = programName(process.name ?? "") || UNKNOWN_NAME;
    if (PROMPT_HELPER.test(name)) return [];
    // A shell whose arguments are withheld may be running a script.
    if (depth === MAX_DEPTH || !process.argv || !isInteractiveShell(session, process.argv)) return [name];
    if (process.controlsJobs || depth === 0) return jobsOf(process, depth);
    // A subshell has its parent's arguments, so it goes by what it runs.
    const children = childrenOf(process);
    return children.length === 0 ? [name] : children.flatMap((child) => namesOf(child, depth + 1));
  };

  // What is given as the shell may be a wrapper, which has started the real one and handed it the terminal.
  const isWrapper =
    pane.program.kind === "shell" && first.job !== info.job && first.argv && !isInteractiveShell(session, first.argv);
  const names = isWrapper ? jobsOf(first, 0) : namesOf(first, 0);
  // A loop of builtins has no process but the shell's.
  return names.length === 0 && info.isShellWorking?.() ? [programName(info.foreground?.[0] ?? UNKNOWN_NAME)] : names;
}
