// The command lines of one shell pane: those that started its jobs, and the one that it is to offer after resurrection.

import { encodeKey } from "../../../input/encode-key.ts";
import { encodePaste } from "../../../input/paste.ts";
import { system } from "../../../os/ffi/system.ts";
import type { Loop, Timer } from "../../../os/loop/loop.ts";
import { groupOf } from "../../../os/process/process-ids.ts";
import { jobExists } from "../../../os/process/pty.ts";
import { namesOf, programName } from "../../../session/activity/foreground.ts";
import { namesIn } from "../../../session/panes/shell-text.ts";
import type { ProcessInfo } from "../../../session/ports.ts";
import type { Pane, TypedLine } from "../../../session/state.ts";
import type { Terminal } from "../../../vt/terminal.ts";
import { parentOf } from "../pane-folders.ts";
import { LineWatch, type Shell } from "./line-watch.ts";
import { promptAtCursor } from "./screen-line.ts";

/** By now a line has started its job. One that is slower is found by the next save. */
const JOB_START_MS = 100;
const MAX_JOB_LINES = 32;
/** How long a shell must have been quiet for its prompt to be whole, with a line editor and without one. */
const [EDITOR_QUIET_MS, PLAIN_QUIET_MS] = [30, 300];
/** A start-up file may ask a question, which must not be answered with the line. */
const PROMPT_END = /[$#%>❯»] ?$/;

/** What the lines need of their pane. */
export interface LinePane {
  readonly pane: Pane;
  readonly terminal: Terminal;
  readonly loop: Loop;
  inspect(): ProcessInfo | undefined;
  foregroundJob(): number | undefined;
  isAtPrompt(process: ProcessInfo): boolean;
  write(bytes: Uint8Array): void;
  /** The pane's data has changed, and is to be checkpointed and saved. */
  changed(): void;
}

function shellAt(pid: number, process: ProcessInfo): Shell {
  const name = programName(system.argumentsOf(pid)?.[0] ?? "");
  return { pid, name, cwd: pid === process.pid ? process.cwd : system.directoryOf(pid) };
}

export class PaneLines {
  readonly watch: LineWatch;
  private afterLine: Timer | undefined;
  private afterQuiet: Timer | undefined;

  constructor(private readonly owner: LinePane) {
    const processes = { foregroundJob: () => owner.foregroundJob(), waitingShell: () => this.waitingShell() };
    this.watch = new LineWatch(owner.terminal, processes, () => this.tookLine());
  }

  /** Takes over from an earlier server. */
  adopt(): void {
    const { offer, jobLines, pastLines } = this.owner.pane;
    this.watch.past = pastLines;
    this.watch.adopt(offer?.stage === "typed" ? offer.text : undefined, jobLines?.at(-1)?.isPrivate === true);
    this.printed();
  }

  /** Call after output, since a line that is to be offered waits for the prompt. */
  printed(): void {
    const { pane, loop, terminal } = this.owner;
    if (!pane.offer || pane.offer.stage === "typed") return;
    this.afterQuiet ??= loop.timer(() => this.offer());
    this.afterQuiet.setIn(terminal.input.bracketedPaste ? EDITOR_QUIET_MS : PLAIN_QUIET_MS);
  }

  /** The line that started the job in the foreground. It is noted in the pane, for `fg` and for the next server. */
  lineOf(process: ProcessInfo): TypedLine {
    const { pane } = this.owner;
    const { job, pid, foregroundPid, foreground, worker } = process;
    if (this.owner.isAtPrompt(process)) return this.lineWithoutJob(process);
    const known = pane.jobLines?.find((line) => line.job === job);
    if (known) return known;
    // A program that has retitled itself has all its words in the first argument.
    const titles = [foreground, worker.argv].flatMap((argv) => namesIn(argv?.[0] ?? "").slice(0, 1));
    const shell = shellAt(parentOf(foregroundPid, pid) ?? pid, process);
    const line = this.watch.lineOf(process, [...namesOf(process), ...titles], shell);
    if (line.text === undefined && !line.isPrivate) return line;
    const living = (pane.jobLines ?? []).filter((each) => jobExists(each.job));
    pane.jobLines = [...living, { ...line, job }].slice(-MAX_JOB_LINES);
    this.owner.changed();
    return line;
  }

  isShellWorking(process: ProcessInfo): boolean {
    return this.watch.isWorking(shellAt(process.foregroundPid, process));
  }

  close(): void {
    this.afterLine?.cancel();
    this.afterQuiet?.cancel();
  }

  /** Fish keeps the terminal while it runs a pipeline that starts with a builtin or a function. */
  private lineWithoutJob(process: ProcessInfo): TypedLine {
    const shell = shellAt(process.foregroundPid, process);
    const children = this.watch.isWorking(shell) ? system.childrenOf(shell.pid) : [];
    const names = children.map((child) => programName(system.argumentsOf(child)?.[0] ?? ""));
    return names.length > 0 ? this.watch.lineOf(process, names, shell) : {};
  }

  private waitingShell(): (Shell & { isAlone: boolean }) | undefined {
    const process = this.owner.inspect();
    if (!process || !this.owner.isAtPrompt(process)) return undefined;
    const pid = process.foregroundPid;
    // What a prompt runs is in the shell's own process group.
    const isAlone = system.childrenOf(pid).every((child) => groupOf(child) === process.job);
    return { ...shellAt(pid, process), isAlone };
  }

  private tookLine(): void {
    const { pane, loop } = this.owner;
    if (pane.offer?.stage === "typed") {
      pane.offer = undefined;
      this.owner.changed();
    }
    if (this.watch.past !== pane.pastLines) {
      pane.pastLines = this.watch.past;
      this.owner.changed();
    }
    this.afterLine ??= loop.timer(() => {
      this.watch.rest();
      const process = this.owner.inspect();
      if (process && process.job !== process.pid) this.lineOf(process);
    });
    this.afterLine.setIn(JOB_START_MS);
  }

  private offer(): void {
    const { pane, terminal } = this.owner;
    const { offer } = pane;
    const shell = this.waitingShell();
    if (!offer || !shell) return;
    const { input } = terminal;
    const { isUntouched, typedSinceEnter } = this.watch;
    if (typedSinceEnter === "here") return;
    if ((typedSinceEnter || !input.bracketedPaste) && !PROMPT_END.test(promptAtCursor(terminal).left)) return;
    // Start-up files may have changed the shell or its directory, and the directory may be missing.
    const runs = offer.stage === "run" && isUntouched && shell.name === offer.shell && shell.cwd === pane.cwd;
    // Without bracketed paste, a line break would run what is before it, and a tab would complete it.
    if (!input.bracketedPaste && (runs ? /\t/ : /[\t\n]/).test(offer.text)) return;
    offer.stage = "typed";
    this.owner.changed();
    const enter = runs ? [encodeKey({ name: "Enter", modifiers: 0 }, input)] : [];
    this.owner.write(Buffer.concat([encodePaste(offer.text, input), ...enter]));
  }
}
