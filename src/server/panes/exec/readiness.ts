// Tells whether a pane's shell can be given a line.

import { isAtPrompt, isInteractiveShell, programName } from "../../../session/activity/foreground.ts";
import type { Session } from "../../../session/state.ts";
import type { TerminalPane } from "../terminal-pane.ts";
import { endingOf, isContinuation } from "../typed-line/find-line.ts";
import { promptAtCursor } from "../typed-line/screen-line.ts";

/** Builtins that ask a question, which a line must not answer. */
const ASKS = /(?:^|[\s;&|({])(?:read|vared|select)(?![^\s;&|)}])/;
const PROMPT_SIGN = /[$#%❯»](?: |$)/;

export interface ForegroundShell {
  name: string;
  job: number;
}

export type Readiness =
  /** A program has the terminal. */
  | { kind: "program"; name: string }
  /** The shell has it, but shows no prompt: it is starting, drawing its prompt, or running its own commands. */
  | { kind: "working" | "asking"; shell: ForegroundShell }
  /** With `hasDraft`, there may be text at the prompt. With `isContinued`, the shell wants the rest of a command. */
  | { kind: "prompt"; shell: ForegroundShell; hasDraft: boolean; isContinued: boolean };

/** The shell that has a pane's terminal, or else the name of the program that has. */
export function foregroundOf(session: Session, terminal: TerminalPane): ForegroundShell | string {
  const process = terminal.inspect();
  if (!process) return "nothing";
  const { foreground, foregroundPid, worker, job } = process;
  // A shell within the pane's own looks like a mere wrapper while it has one job in the background.
  const leads = isAtPrompt(session, process) || session.processes.summarize(foregroundPid)?.controlsJobs;
  const shell = leads && [worker.argv, foreground].find((argv) => argv && isInteractiveShell(session, argv));
  if (!shell) return programName((worker.argv ?? foreground)?.[0] ?? "a program");
  return { name: programName(shell[programName(shell[0]!) === "busybox" ? 1 : 0] ?? ""), job };
}

export function readinessOf(session: Session, terminal: TerminalPane): Readiness {
  const shell = foregroundOf(session, terminal);
  if (typeof shell === "string") return { kind: "program", name: shell };
  const { screen, lines, lastExec } = terminal;
  const watch = lines?.watch;
  const { left } = promptAtCursor(screen.terminal);
  const isEditing = screen.terminal.input.bracketedPaste;
  if (watch?.isAwaited() || terminal.input.isSubmitting) return { kind: "working", shell };
  // An editor starts before it draws its prompt.
  const isBlank = left === "" && !(isEditing && watch?.typedSinceEnter === "here");
  if (isBlank || screen.terminal.alternateScreen || terminal.inspect()?.isShellWorking?.())
    return { kind: "working", shell };
  const { text = "", prompt = lastExec?.prompt } = watch?.lastLine ?? {};
  const isUsual = prompt ? left.startsWith(prompt) || endingOf(left) === endingOf(prompt) : PROMPT_SIGN.test(left);
  // A start-up file may ask a question too.
  const mayAsk = ASKS.test(text) || (!isEditing && !prompt);
  if (mayAsk && !isUsual && !(isContinuation(left) && !text)) return { kind: "asking", shell };
  const wasTyped = watch ? watch.typedSinceEnter !== undefined : screen.inputMark > (lastExec?.mark ?? 0);
  // The shell itself may have put text there, or the terminal's answer to a query.
  const endsOddly = !!prompt && endingOf(left) !== endingOf(prompt) && !/[$#%>❯»] $/.test(left);
  const isRaw = session.paneRuntime.echoerOf(terminal.pane) === "program";
  // A loop of builtins may have printed it. After a line of ours, it is the prompt that the line has set.
  if (endsOddly && !isRaw && !wasTyped && lastExec?.mark !== screen.inputMark) return { kind: "working", shell };
  const hasText = lastExec?.hasStarted === false || (endsOddly && isRaw);
  const isContinued = left !== prompt && (left.trim() === "" || isContinuation(left));
  return { kind: "prompt", shell, hasDraft: wasTyped || hasText || isContinued, isContinued };
}

/** Whether a shell has finished with all the lines that it has been sent. */
export function awaitsCommand(session: Session, terminal: TerminalPane): boolean {
  const readiness = readinessOf(session, terminal);
  return readiness.kind === "prompt" && !readiness.isContinued;
}
