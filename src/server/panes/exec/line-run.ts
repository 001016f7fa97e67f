// One `girih exec`: waits for the shell's prompt, types the line, and passes its output on until it has ended.

import { failed, UserError } from "../../../base/errors.ts";
import { attempt } from "../../../base/eventual.ts";
import { encodeKey } from "../../../input/encode-key.ts";
import { CTRL, type Key } from "../../../input/key.ts";
import { encodePaste } from "../../../input/paste.ts";
import { PROMPT_QUIET_MS } from "../../../session/activity/foreground.ts";
import type { SessionEvent } from "../../../session/events/bus.ts";
import { typeInto } from "../../../session/focus/typing.ts";
import { paneMoved, unknownStatus } from "../../../session/panes/closed-panes.ts";
import type { LineRequest } from "../../../session/ports.ts";
import type { Pane, Session } from "../../../session/state.ts";
import type { TerminalPane } from "../terminal-pane.ts";
import { endingOf } from "../typed-line/find-line.ts";
import { type Prompt, promptAtCursor } from "../typed-line/screen-line.ts";
import { INTERRUPTED_STATUS, LineOutput } from "./line-output.ts";
import { type ForegroundShell, foregroundOf, readinessOf } from "./readiness.ts";
import { dialectOf, wrapLine } from "./wrapped-line.ts";

const [CTRL_C, CTRL_Z] = [0x03, 0x1a];
const KILL_LINE = "\x15";
const CANCEL_KEY: Key = { name: "c", modifiers: CTRL };
/** Ctrl c shows nothing at fish's empty prompt, and busybox ignores it in vi's command mode. A letter helps with both. */
const CANCEL_KEYS: readonly Key[] = [CANCEL_KEY, { name: "i", modifiers: 0 }, CANCEL_KEY];
const LOOK_MS = 10;
/** How long a shell gets to show its prompt: when it has just started or run our line, and after another command. */
const [STARTING_MS, RETURNING_MS] = [10_000, 2000];
const CANCEL_MS = 300;
/** What looks like a prompt is taken for one after this long, if no Ctrl c explains it. */
const UNEXPLAINED_QUIET_MS = 500;
/** A shell that has been silent for this long without starting the line never will. */
const TAKING_MS = 10_000;

function busy({ id }: Pane, reason: string): UserError {
  const message = `Pane ${id} is busy: ${reason}. The line was not run.`;
  return new UserError({ code: "conflict", message, hint: "Wait for its prompt, or use another pane." });
}

export class LineRun {
  private readonly outcome = Promise.withResolvers<number>();
  private readonly cleanUp = new DisposableStack();
  private readonly pane: Pane;
  private readonly id = crypto.randomUUID().slice(0, 8);
  private readonly output: LineOutput;
  private readonly startedAt = performance.now();
  /** Set once the line has been typed. */
  private typedAt: { shell: ForegroundShell; prompt: string; hadEditor: boolean } | undefined;
  /** The last of `CANCEL_KEYS` that was pressed, and the line as it was then. */
  private cancelling: { step: number; shown: Prompt; at: number } | undefined;
  private wasInterrupted = false;
  private wasSuspended = false;
  /** False once the caller has its answer or has gone. The line is still followed, since it keeps the pane busy. */
  private hasCaller = true;
  private cancelLook: (() => void) | undefined;
  private readOn: (() => void) | undefined;

  constructor(
    private readonly session: Session,
    private readonly terminal: TerminalPane,
    private readonly request: LineRequest,
  ) {
    this.pane = terminal.pane;
    this.output = new LineOutput(this.id, request.keepsSequences);
  }

  /** Resolves with the line's exit status. */
  start(): Promise<number> {
    const { session, terminal, cleanUp, pane } = this;
    const { signal, timeoutMs } = this.request;
    terminal.exec?.giveWay();
    terminal.exec = this;
    cleanUp.defer(() => {
      terminal.exec = undefined;
      this.cancelLook?.();
    });
    cleanUp.defer(session.events.subscribe((event) => this.handle(event)));
    signal.addEventListener("abort", () => this.leave(failed("The call was cancelled.")), { once: true });
    if (timeoutMs !== undefined) {
      const timeOut = (): void => {
        const what = this.typedAt ? "The line is still running" : "The line was not run: there was no prompt";
        const message = `${what} in pane ${pane.id} after ${timeoutMs / 1000} s.`;
        const hint = this.typedAt && `\`girih action send-keys --pane-id ${pane.id} "Ctrl c"\` interrupts it.`;
        this.leave(new UserError({ code: "timeout", message, hint }));
      };
      cleanUp.defer(session.scheduler.after(timeoutMs, timeOut));
    }
    this.look();
    return this.outcome.promise;
  }

  /** Is told of all the pane's input. */
  input(bytes: Uint8Array): void {
    if (!this.typedAt) return;
    this.wasSuspended ||= bytes.includes(CTRL_Z);
    if (!bytes.includes(CTRL_C)) return;
    this.wasInterrupted = true;
    this.lookIn(PROMPT_QUIET_MS);
  }

  /** Makes room for another line, or throws. A line that has lost its caller may have started a shell of its own. */
  giveWay(): void {
    const shell = foregroundOf(this.session, this.terminal);
    const isInnerShell = typeof shell !== "string" && shell.job !== this.typedAt?.shell.job;
    if (!this.wasInterrupted && (this.hasCaller || !isInnerShell))
      throw busy(this.pane, "an earlier `girih exec` is running in it");
    if (this.hasCaller && !this.endIfDropped()) throw busy(this.pane, "an earlier `girih exec` is running in it");
    this.cleanUp.dispose();
  }

  private get quietMs(): number {
    return performance.now() - this.terminal.output.parsedAt;
  }

  private lookIn(milliseconds: number): void {
    this.cancelLook?.();
    this.cancelLook = this.session.scheduler.after(milliseconds, () => this.look());
  }

  private look(): void {
    try {
      if (!this.typedAt) this.typeIfReady();
      else if (this.output.hasStarted) this.checkQuietLine();
      else this.checkUntakenLine();
    } catch (error) {
      this.end(error);
    }
  }

  private typeIfReady(): void {
    const shell = this.readyShell();
    if (!shell) {
      this.lookIn(LOOK_MS);
      return;
    }
    const hasEditor = this.terminal.screen.terminal.input.bracketedPaste;
    this.type(shell, wrapLine(this.request.line, dialectOf(shell.name)!, this.id, !hasEditor));
  }

  /** The shell, once it is at an empty prompt. It throws if that is not to be expected. */
  private readyShell(): ForegroundShell | undefined {
    const { session, terminal, pane } = this;
    const readiness = readinessOf(session, terminal);
    const now = performance.now();
    const mayWait = now - this.startedAt < RETURNING_MS;
    if (readiness.kind !== "prompt") {
      // A start-up file may run programs, and so may the prompt that follows a line.
      const isStarting = now - (terminal.untouchedSince ?? -Infinity) < STARTING_MS && pane.program.kind === "shell";
      const isReturning = terminal.lastExec?.mark === terminal.screen.inputMark && now - this.startedAt < STARTING_MS;
      if (isStarting || isReturning || (mayWait && readiness.kind !== "program")) return undefined;
      if (readiness.kind === "program") throw busy(pane, `it is running ${readiness.name}`);
      throw busy(pane, `${readiness.shell.name} is ${readiness.kind === "asking" ? "asking a question" : "at work"}`);
    }
    const { shell, hasDraft } = readiness;
    if (!dialectOf(shell.name))
      throw failed(`Pane ${pane.id} runs ${shell.name}, and \`girih exec\` needs bash, zsh, fish or sh.`);
    if (mayWait && this.quietMs < PROMPT_QUIET_MS) return undefined;
    return (hasDraft || this.cancelling) && !this.cancelDraft() ? undefined : shell;
  }

  /** Takes the next step in emptying the line, and returns whether that is done. Text left on it would be run. */
  private cancelDraft(): boolean {
    const { session, terminal, pane, cancelling: last } = this;
    const shown = promptAtCursor(terminal.screen.terminal);
    if (last) {
      const isCancel = CANCEL_KEYS[last.step] === CANCEL_KEY;
      const growth = shown.left.length - last.shown.left.length;
      const hasChanged = isCancel ? shown.row !== last.shown.row || growth < 0 : growth > 0;
      const isFinal = last.step === CANCEL_KEYS.length - 1;
      if (hasChanged && isCancel) return true;
      if (!hasChanged && performance.now() - last.at < (isFinal ? RETURNING_MS : CANCEL_MS)) return false;
      if (isFinal) throw busy(pane, "Ctrl c does not clear the text at its prompt");
    }
    const step = last ? last.step + 1 : 0;
    this.cancelling = { step, shown, at: performance.now() };
    typeInto(session, pane, (modes) => encodeKey(CANCEL_KEYS[step]!, modes));
    return false;
  }

  private type(shell: ForegroundShell, text: string): void {
    const { session, terminal, pane } = this;
    const prompt = promptAtCursor(terminal.screen.terminal).left;
    this.cleanUp.defer(terminal.output.tap((buffer, length) => this.read(buffer, length)));
    // With no line editor, the terminal may hold its own answer to a query that the last command did not read.
    const lead = session.paneRuntime.echoerOf(pane) === "terminal" ? `${KILL_LINE} ` : " ";
    // The blank keeps the line out of the shell's history. Fish would take it off a paste.
    typeInto(session, pane, (modes) =>
      Buffer.concat([Buffer.from(lead), encodePaste(text, modes), encodeKey({ name: "Enter", modifiers: 0 }, modes)]),
    );
    terminal.lastExec = { mark: terminal.screen.inputMark, prompt, hasStarted: false };
    this.typedAt = { shell, prompt, hadEditor: terminal.screen.terminal.input.bracketedPaste };
    this.lookIn(TAKING_MS);
  }

  private read(buffer: Uint8Array, length: number): void {
    const { output } = this;
    this.pass(output.add(Buffer.from(buffer.buffer, buffer.byteOffset, length).toString("latin1")));
    this.terminal.lastExec!.hasStarted = output.hasStarted;
    if (output.status !== undefined) this.end(this.outcomeOf(output.status));
    else if (!this.wasInterrupted || !output.hasEditorStarted || !this.endIfDropped()) this.lookIn(PROMPT_QUIET_MS);
  }

  /** Fish gives a job that has only been suspended the status 0. */
  private outcomeOf(status: number): number | UserError {
    if (status !== 0 || !this.wasSuspended || this.typedAt?.shell.name !== "fish") return status;
    const message = `Ctrl z was pressed in pane ${this.pane.id}, so the line's exit status is not known.`;
    return new UserError({ code: "gone", message });
  }

  private pass(text: string): void {
    if (text === "" || !this.hasCaller) return;
    try {
      const drained = this.request.print(Buffer.from(text, "latin1"));
      if (!drained || this.readOn) return;
      this.readOn = this.terminal.output.stopReading();
      void drained.then(() => this.resumeReading());
    } catch (error) {
      this.leave(error);
    }
  }

  private resumeReading(): void {
    this.readOn?.();
    this.readOn = undefined;
    if (!this.cleanUp.disposed) this.lookIn(PROMPT_QUIET_MS);
  }

  private checkUntakenLine(): void {
    if (this.wasInterrupted) this.end(INTERRUPTED_STATUS);
    else if (this.quietMs < TAKING_MS) this.lookIn(TAKING_MS - this.quietMs);
    else this.end(failed(`The shell in pane ${this.pane.id} was sent the line, but has not started it.`));
  }

  /** The pane has gone quiet with no last marker. */
  private checkQuietLine(): void {
    if (!this.terminal.output.isReading || this.endIfDropped()) return;
    if (this.quietMs < UNEXPLAINED_QUIET_MS) this.lookIn(UNEXPLAINED_QUIET_MS - this.quietMs);
    else if (this.isBackAtPrompt()) {
      const message = `The shell in pane ${this.pane.id} is back at a prompt, and the line's exit status is not known.`;
      this.end(new UserError({ code: "gone", message, hint: "A signal or `exec` made the shell drop the line." }));
    } else this.pass(this.output.flush());
  }

  /** After Ctrl c, bash and sh drop the rest of their line, and with it the last marker. */
  private endIfDropped(): boolean {
    const isDropped = this.wasInterrupted && this.isBackAtPrompt();
    if (isDropped) this.end(INTERRUPTED_STATUS);
    return isDropped;
  }

  private isBackAtPrompt(): boolean {
    const shell = foregroundOf(this.session, this.terminal);
    const { shell: before, prompt, hadEditor } = this.typedAt!;
    if (typeof shell === "string" || shell.job !== before.job) return false;
    const isOther = shell.name !== before.name;
    // An editor may also be that of `read`.
    if (this.output.hasEditorStarted && (this.wasInterrupted || isOther)) return true;
    const { left } = promptAtCursor(this.terminal.screen.terminal);
    const hasEditor = this.terminal.screen.terminal.input.bracketedPaste;
    return left !== "" && (isOther || (endingOf(left) === endingOf(prompt) && (hasEditor || !hadEditor)));
  }

  private handle(event: SessionEvent): void {
    const { pane } = this;
    if (event.type === "session_ended") {
      this.end(new UserError({ code: "no_session", message: `Session "${this.session.name}" ended during the line.` }));
    } else if ((event.type === "pane_exited" || event.type === "pane_closed") && event.pane === pane) {
      this.pass(this.output.flush());
      if (event.type === "pane_closed")
        this.end(event.movedTo ? paneMoved(pane.id, event.movedTo) : unknownStatus(pane.id));
      else if (this.output.hasStarted) this.end(event.status ?? unknownStatus(pane.id));
      else
        this.end(
          new UserError({ code: "gone", message: `The shell in pane ${pane.id} ended before it ran the line.` }),
        );
    }
  }

  /** Fails the call, and leaves a line that has been typed to run on. */
  private leave(error: unknown): void {
    if (!this.hasCaller) return;
    const rest = this.output.flush();
    this.hasCaller = false;
    if (rest !== "")
      attempt(
        () => this.request.print(Buffer.from(rest, "latin1")),
        () => {},
      );
    this.outcome.reject(error);
    if (!this.typedAt) this.cleanUp.dispose();
    this.resumeReading();
  }

  /** Takes the exit status, or an error. */
  private end(result: unknown): void {
    this.hasCaller = false;
    if (typeof result === "number") this.outcome.resolve(result);
    else this.outcome.reject(result);
    this.cleanUp.dispose();
    this.resumeReading();
  }
}
