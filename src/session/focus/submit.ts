// Sends text and then Enter. A program that gets both at once takes the Enter for part of a paste, so Enter waits for
// evidence that the text has been taken: the program has read all its input, and has drawn since.

import { failed, UserError } from "../../base/errors.ts";
import type { AgentDeclaration } from "../../config/agents/declaration.ts";
import { encodeKey } from "../../input/encode-key.ts";
import type { InputModes } from "../../input/modes.ts";
import { activityOf } from "../activity/activity.ts";
import { isAtPrompt } from "../activity/foreground.ts";
import { agentOf, hasDraft } from "../agents/agent-of.ts";
import type { HeldInput } from "../ports.ts";
import type { Pane, Session } from "../state.ts";
import { afterInput, noProgramIn, noteTyped, terminalScreen } from "./typing.ts";

/** The longest that a submission waits for an agent, while all other input to the pane waits for it. */
export const SUBMIT_LIMIT_MS = 20_000;
const USUAL_PAUSE_MS = 30;
/** A program that asks for bracketed paste may also ignore an Enter that comes soon after one. */
const PASTE_PAUSE_MS = 100;
/** Any other program may be busy, or show nothing of its input, and gets its Enter after these. */
const READ_LIMIT_MS = 2000;
const DRAW_LIMIT_MS = 200;
/** An agent that has drawn, and then been silent this long, has finished with its input whatever it shows. */
const SETTLED_MS = 700;
const MAX_ENTERS = 3;
const LONGEST_WORD = 500;
/** The system does not tell when a program reads, so it is asked, less often as time passes. */
const [FIRST_LOOK_MS, LONGEST_LOOK_MS] = [4, 30];

export interface SubmitOptions {
  /** Enter comes this long after the text has been written, and no evidence is waited for. */
  pauseMs?: number | undefined;
  /** Enter is meant for the menu that the text opens. */
  opensMenu?: boolean;
  /** Awaited once the text has been taken, before the first Enter. */
  taken?(): Promise<void>;
  /** Throws if Enter must not be pressed now. */
  check?(): void;
  /** All the text has left the server. */
  written?(): void;
  /** Called just before each Enter, and just after it. */
  pressing?(): void;
  pressed?(): void;
}

/** Whether text is a command of an agent's, such as `/model` or `!ls`, or ends with a word that it would complete. */
export function opensMenu(text: string): boolean {
  return /^[/!]/.test(text) || /(?:^|\s)[@$#:/]\S*$/.test(text.slice(-LONGEST_WORD));
}

/** One submission, while it has the pane's input to itself. */
export class Submission {
  private readonly deadline = performance.now() + SUBMIT_LIMIT_MS;

  constructor(
    private readonly session: Session,
    private readonly pane: Pane,
    private readonly modes: () => InputModes,
    readonly input: HeldInput,
  ) {}

  get isOutOfTime(): boolean {
    return performance.now() >= this.deadline;
  }

  /** Waits until something holds, the program has ended or time is up. Returns whether it holds. */
  async until(holds: () => boolean, limitMs: number = SUBMIT_LIMIT_MS): Promise<boolean> {
    const deadline = Math.min(this.deadline, performance.now() + limitMs);
    for (let wait = FIRST_LOOK_MS; this.input.isRunning(); wait = Math.min(wait * 1.5, LONGEST_LOOK_MS)) {
      if (holds()) return true;
      if (performance.now() >= deadline) break;
      await this.input.sleep(wait);
    }
    return false;
  }

  /** With no bytes, it presses Enter for text that an earlier server sent. */
  async submit(bytes: Uint8Array, options: SubmitOptions): Promise<void> {
    const { session, pane, input } = this;
    const { state } = activityOf(session, pane);
    const agent = options.pauseMs === undefined ? agentOf(session, pane) : undefined;
    // A dialog shows no draft, and may draw nothing at all.
    const goesToBox = agent !== undefined && state !== "blocked";
    noteTyped(session, pane, bytes);
    input.write(bytes);
    if (goesToBox) await this.awaitWritten();
    else await input.written();
    options.written?.();
    if (options.pauseMs !== undefined) await input.sleep(options.pauseMs);
    else if (goesToBox) await this.awaitAgent(agent, bytes.length > 0);
    else await this.awaitProgram();
    if (options.taken) await options.taken();
    const isDraftShown = goesToBox && hasDraft(session, pane);
    this.pressEnter(goesToBox ? agent : undefined, options);
    if (!goesToBox) return;
    // One that is busy starting may only now come to draw the text.
    if (!isDraftShown && agent.draft && bytes.length > 0) await this.until(() => this.hasAnswered(), READ_LIMIT_MS);
    await this.confirm(agent, options);
  }

  /** Whether the program has read all its input, and has printed since the last of it was sent. */
  hasAnswered(): boolean {
    return this.input.printedAt() > this.input.sentAt() && this.input.isRead();
  }

  /** Whether the program falls silent soon, which one that is at work does not. */
  fallsSilent(): Promise<boolean> {
    return this.until(() => this.silentMs() >= SETTLED_MS, READ_LIMIT_MS);
  }

  silentMs(): number {
    return performance.now() - Math.max(this.input.printedAt(), this.input.sentAt());
  }

  /** A shell edits whole lines, and so does the system for a program that is not in raw mode. Neither can miss an Enter. */
  private async awaitProgram(): Promise<void> {
    const { session, pane, input } = this;
    const process = session.processes.inspect(pane);
    if (input.readsLines() || (process && isAtPrompt(session, process))) return input.sleep(USUAL_PAUSE_MS);
    await input.sleep(FIRST_LOOK_MS);
    if (await this.until(() => input.isRead(), READ_LIMIT_MS))
      await this.until(() => this.hasAnswered(), DRAW_LIMIT_MS);
    await input.sleep(this.modes().bracketedPaste ? PASTE_PAUSE_MS : USUAL_PAUSE_MS);
  }

  private async awaitWritten(): Promise<void> {
    await this.input.sleep(FIRST_LOOK_MS);
    if (!(await this.until(() => this.input.isRead()))) throw this.notTaken();
  }

  private async awaitAgent(agent: AgentDeclaration, isAnythingSent: boolean): Promise<void> {
    const { session, pane, input } = this;
    const isShown = (): boolean => !agent.draft || hasDraft(session, pane) || this.silentMs() >= SETTLED_MS;
    if (isAnythingSent && !(await this.until(() => this.hasAnswered()))) throw this.notTaken();
    // One that is working never falls silent.
    await this.until(isShown, READ_LIMIT_MS);
    await input.sleep(PASTE_PAUSE_MS);
    // In the middle of drawing, its screen may prove nothing.
    await this.until(() => activityOf(session, pane).state !== "unknown", SETTLED_MS);
  }

  private notTaken(): Error {
    // Writing says that the program has ended, if it has.
    this.input.write(new Uint8Array());
    return failed(
      `The agent in pane ${this.pane.id} did not take the text within ${SUBMIT_LIMIT_MS / 1000} s, so Enter was not pressed.`,
      "The text may yet appear in its input box.",
    );
  }

  private pressEnter(agent: AgentDeclaration | undefined, options: SubmitOptions): void {
    const { session, pane, input } = this;
    if (input.isRunning()) {
      // The shell that the agent was started from would run the text as a command.
      const activity = agent && session.panes[pane.id] === pane ? activityOf(session, pane) : undefined;
      if (activity && activity.agent !== agent?.kind) throw agentHasGone(pane);
      options.check?.();
      if (activity?.state === "blocked" && !options.opensMenu) throw dialogOpened(pane);
      options.pressing?.();
    }
    const enter = encodeKey({ name: "Enter", modifiers: 0 }, this.modes());
    if (session.panes[pane.id] === pane) noteTyped(session, pane, enter);
    input.write(enter);
    options.pressed?.();
  }

  /** An agent that is short of processor time can still take Enter for a line break. Then its box keeps the text. */
  private async confirm(agent: AgentDeclaration, options: SubmitOptions): Promise<void> {
    const { session, pane, input } = this;
    const isOver = (): boolean => !hasDraft(session, pane) || activityOf(session, pane).state !== "idle";
    const isIgnored = (): boolean =>
      input.isRead() && this.silentMs() >= (this.hasAnswered() ? SETTLED_MS : READ_LIMIT_MS);
    for (let enters = 1; ; enters++) {
      const isDecided = await this.until(() => isOver() || isIgnored());
      if (!input.isRunning() || isOver()) return;
      if (!isDecided || enters === MAX_ENTERS)
        throw failed(`The agent in pane ${pane.id} did not submit the text. It is still in its input box.`);
      this.pressEnter(agent, options);
    }
  }
}

function dialogOpened({ id }: Pane): UserError {
  const message = `The agent in pane ${id} opened a dialog after the text was sent, so Enter was not pressed.`;
  return new UserError({ code: "conflict", message, hint: "The text may be in its input box." });
}

function agentHasGone({ id }: Pane): UserError {
  return new UserError({ code: "gone", message: `The agent in pane ${id} ended before the text was submitted.` });
}

/** Gives `use` the pane's input to itself. `bytes` is how much it will send. */
export function withSubmission<Result>(
  session: Session,
  pane: Pane,
  bytes: number,
  use: (submission: Submission) => Promise<Result>,
): Promise<Result> {
  const screen = terminalScreen(session, pane);
  if (pane.held) throw noProgramIn(pane);
  afterInput(session, pane, screen);
  return session.paneRuntime.holdInput(pane, bytes, (input) =>
    use(new Submission(session, pane, () => screen.terminal.input, input)),
  );
}
