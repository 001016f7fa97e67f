import { basename } from "node:path";
import type { ProcessInfo } from "../ports.ts";
import type { Pane, Session } from "../state.ts";

const SHELLS = new Set("sh ash bash csh dash elvish fish ksh mksh nu oil osh pwsh tcsh xonsh yash ysh zsh".split(" "));
/** A shell's options that take a value, which is then no script. */
const TAKES_VALUE = /^(?:--rcfile|--init-file|--init-command|-[oOC])$/;
const INTERPRETER = /^(?:node(?:js)?|bun|deno|python[\d.]*|ruby|perl|(?:ba|da|z)?sh)$/i;

/** A shell has drawn all of its prompt once the pane has been quiet for this long. */
export const PROMPT_QUIET_MS = 20;

export function programName(path: string): string {
  return basename(path).replace(/^-/, "");
}

/** Whether the arguments are those of a shell that is waiting for commands, not running a script. */
export function isInteractiveShell(session: Session, [program = "", ...args]: readonly string[]): boolean {
  const name = programName(program);
  if (name === "busybox") return args.length > 0 && isInteractiveShell(session, args);
  const isShell = SHELLS.has(name) || name === basename(session.config.options.default_shell ?? "");
  const isOption = (word: string, index: number): boolean =>
    TAKES_VALUE.test(args[index - 1] ?? "") || (word.startsWith("-") && !/^-[a-z]*c/.test(word));
  return isShell && args.every(isOption);
}

/** A subshell has its parent's arguments, so any shell but the pane's own is judged by what it is running. */
export function isAtPrompt(session: Session, { pid, foregroundPid, foreground, worker }: ProcessInfo): boolean {
  const candidates = foregroundPid === pid ? [foreground, worker.argv] : [worker.argv];
  return candidates.some((argv) => argv !== undefined && isInteractiveShell(session, argv));
}

/** The file that an interpreter is running. */
export function scriptOf([program = "", ...args]: readonly string[]): string | undefined {
  return INTERPRETER.test(programName(program)) ? args.find((word) => !word.startsWith("-")) : undefined;
}

/** The base names of a program, and of the script that it is interpreting. */
export function namesIn(argv: readonly string[] = []): string[] {
  const name = programName(argv[0] ?? "");
  const script = scriptOf(argv);
  return script === undefined ? [name] : [name, basename(script).replace(/\.(?:[cm]?[jt]s|py|rb|pl|sh)$/, "")];
}

/** The names of the foreground job's leader and worker. */
export function namesOf({ foreground, worker }: ProcessInfo): string[] {
  return [...new Set([...namesIn(foreground), ...namesIn(worker.argv)])];
}

/** The arguments of what a terminal pane is running, unless that is just a shell at its prompt. */
export function runningCommand(
  session: Session,
  pane: Pane,
  process: ProcessInfo | undefined = session.processes.inspect(pane),
): readonly string[] | undefined {
  const foreground = process?.foreground;
  return foreground && !isInteractiveShell(session, foreground) ? foreground : undefined;
}
