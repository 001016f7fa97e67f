// Prompts an agent, and follows the turn that this begins.

import { conflict, failed, invalid, messageOf } from "../../base/errors.ts";
import { integer, number, oneOf, record, type Shape, text as textShape } from "../../base/shape.ts";
import { type AgentDeclaration, labelOf } from "../../config/agents/declaration.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { encodePaste } from "../../input/paste.ts";
import type { Outcome, Prompted } from "../../protocol/agents.ts";
import type { PaneState } from "../../protocol/info.ts";
import { activityOf } from "../activity/activity.ts";
import { opensMenu, type Submission, withSubmission } from "../focus/submit.ts";
import { noProgramIn, terminalScreen } from "../focus/typing.ts";
import type { Pane, Session } from "../state.ts";
import { agentOf, hasDraft } from "./agent-of.ts";
import { AgentScreen } from "./agent-screen.ts";
import { awaitTranscript, readTranscript, stateText } from "./answer.ts";
import { awaitRest, type RestWaiter } from "./rest.ts";

/** Earlier input gets this long to show in the box once the agent has drawn, and the longer time if it draws nothing. */
const [ECHO_MS, SILENT_ECHO_MS] = [150, 1000];
/** While an agent still looks idle after Enter, it is checked this often for a turn that was too quick to see. */
const QUICK_TURN_MS = 500;
/** One that has been silent for this long, with no trace of the prompt, is not going to begin. */
const [SILENT_MS, SILENT_WITH_TRANSCRIPT_MS] = [2500, 6000];
/** How much of a prompt's start is looked at. */
const START_LENGTH = 200;

/** `sentAt` is in milliseconds since the epoch. */
export type PromptCursor = {
  paneId: string;
  kind: string;
  mark: number;
  sentAt: number;
  stage: "pasted" | "entered" | "begun";
};

export const promptCursor: Shape<PromptCursor> = record<PromptCursor>({
  paneId: textShape,
  kind: textShape,
  mark: integer,
  sentAt: number,
  stage: oneOf("pasted", "entered", "begun"),
});

export interface Prompter extends RestWaiter {
  setCursor(cursor: PromptCursor): void;
  dropCursor(): void;
}

export function requireAgentIn(session: Session, pane: Pane): AgentDeclaration {
  activityOf(session, pane);
  const agent = agentOf(session, pane);
  if (agent) return agent;
  if (pane.held) throw noProgramIn(pane);
  throw conflict(
    `Pane ${pane.id} is not running a known agent. Nothing was done.`,
    "`girih agent list` shows those that are.",
  );
}

function requireEmptyBox(session: Session, pane: Pane): AgentDeclaration {
  const agent = requireAgentIn(session, pane);
  const subject = `${labelOf(agent)} in pane ${pane.id}`;
  if (pane.activity?.state !== "idle")
    throw conflict(`${subject} is ${stateText(session, pane)}, not idle. Nothing was sent.`);
  if (hasDraft(session, pane))
    throw conflict(`${subject} has a draft in its input box. Nothing was sent.`, "Submit or clear the draft first.");
  return agent;
}

/** The text to paste for a prompt. It throws for what an agent would take as a command, or as keys. */
export function asPrompt(given: string): string {
  const text = given
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .trimEnd();
  if (text === "") throw invalid("The prompt is empty.");
  const control = /(?![\n\t])\p{Cc}/u.exec(text)?.[0];
  if (control)
    throw invalid(
      `The prompt has the control character ${JSON.stringify(control)}, which an agent may take for a key.`,
    );
  const command = /^(?:!|\/[^\s/]*(?!\S))/.exec(text.trimStart().slice(0, START_LENGTH))?.[0];
  if (command)
    throw invalid(
      `An agent takes text that starts with ${JSON.stringify(command)} for a command, not a prompt. Nothing was sent.`,
      "Put a word before it, or run it as a command with `girih action paste --submit`.",
    );
  // Enter would accept the completion of a word such as @file, or continue the line after a backslash.
  if (!opensMenu(text) && !text.endsWith("\\")) return text;
  // Gemini CLI misplaces its cursor in a line with a tab, which then reads as being in the word.
  return text + (text.includes("\t", text.lastIndexOf("\n") + 1) ? "\n" : " ");
}

/** One prompt, from the checks to the end of its turn. */
export class Turn {
  private screenBefore: string | undefined;
  private hasLeftIdle = false;
  /** The prompt in its box hides the proof that the agent is idle, as in Claude Code after a turn that was cut off. */
  private draftLooksLikeWork = false;
  /** A state from before Enter is not the turn's. */
  private enteredMark: number | undefined;

  private constructor(
    private readonly session: Session,
    private readonly pane: Pane,
    private readonly cursor: PromptCursor,
    private readonly prompter: Prompter,
  ) {}

  /** Throws at once unless the agent can take a prompt. Resolves when a turn has begun. */
  static begin(session: Session, pane: Pane, prompt: string, prompter: Prompter): Promise<Turn> {
    const agent = requireEmptyBox(session, pane);
    if (session.paneRuntime.isInputHeld(pane))
      throw conflict(`Other text is being submitted to pane ${pane.id}. Nothing was sent.`);
    const modes = terminalScreen(session, pane).terminal.input;
    if (!modes.bracketedPaste && prompt.includes("\n"))
      throw invalid(`${labelOf(agent)} would take each line as a prompt of its own. Nothing was sent.`);
    const cursor = {
      paneId: pane.id,
      kind: agent.kind,
      mark: session.mark,
      sentAt: Date.now(),
      stage: "pasted" as const,
    };
    const turn = new Turn(session, pane, cursor, prompter);
    const bytes = encodePaste(prompt, modes);
    return withSubmission(session, pane, bytes.length, async (submission) => {
      await turn.awaitEarlierInput(submission);
      requireEmptyBox(session, pane);
      turn.screenBefore = turn.screen();
      return turn.submit(submission, bytes);
    });
  }

  /** Goes on under another server. The text is never sent again. */
  static async resume(session: Session, pane: Pane, cursor: PromptCursor, prompter: Prompter): Promise<Turn> {
    const turn = new Turn(session, pane, cursor, prompter);
    if (cursor.stage === "begun" || pane.held) return turn;
    return withSubmission(session, pane, 0, async (submission) => {
      if (cursor.stage === "pasted") return turn.submit(submission, new Uint8Array());
      await submission.until(() => submission.input.isRead() && submission.silentMs() >= QUICK_TURN_MS, SILENT_ECHO_MS);
      const wasIgnored = !turn.hasBegun() && hasDraft(session, pane);
      return wasIgnored ? turn.submit(submission, new Uint8Array()) : turn.confirm(submission);
    });
  }

  get started(): Prompted {
    return this.result(this.hasExited() ? "exited" : "started");
  }

  /** Waits for the agent to stop working. Its transcript, if it has one, says whether it had finished. */
  async end(): Promise<Prompted> {
    const { session, pane, cursor, prompter } = this;
    for (;;) {
      const state = await awaitRest(session, pane, prompter);
      if (state === "exited" || this.hasExited()) return this.result("exited");
      if (state === "blocked") return this.result("blocked");
      const since = pane.activity?.since;
      const turn = await awaitTranscript(session, pane, cursor.sentAt).catch(messageOf);
      if (this.hasExited()) return this.result("exited");
      if (typeof turn === "object" && turn.ending) {
        const result = this.result(turn.ending);
        return turn.error === undefined ? result : { ...result, message: cleanLabel(turn.error) };
      }
      if (pane.activity?.since !== since) continue;
      if (typeof turn === "object") return this.result("interrupted");
      return { ...this.result("idle"), message: turn ?? null };
    }
  }

  private result(outcome: Outcome): Prompted {
    const { session, pane, cursor } = this;
    const { state, message } = outcome === "exited" ? { state: outcome, message: null } : activityOf(session, pane);
    return { pane_id: cursor.paneId, mark: cursor.mark, outcome, state, message };
  }

  private hasExited(): boolean {
    const { session, pane, cursor } = this;
    return session.panes[pane.id] !== pane || activityOf(session, pane).agent !== cursor.kind;
  }

  private screen(): string {
    return new AgentScreen(terminalScreen(this.session, this.pane).terminal).whole;
  }

  /** What was typed a moment ago may be a draft, or a prompt, that the screen does not show yet. */
  private async awaitEarlierInput(submission: Submission): Promise<void> {
    const { input } = submission;
    const isShown = (): boolean =>
      input.isRead() && performance.now() - input.sentAt() >= (submission.hasAnswered() ? ECHO_MS : SILENT_ECHO_MS);
    if (!(await submission.until(isShown)) && input.isRunning())
      throw conflict(`The agent in pane ${this.pane.id} is not reading its input. Nothing was sent.`);
  }

  private reach(stage: PromptCursor["stage"]): void {
    this.cursor.stage = stage;
    this.prompter.setCursor({ ...this.cursor });
  }

  private async submit(submission: Submission, bytes: Uint8Array): Promise<Turn> {
    const { session, pane, prompter } = this;
    await submission.submit(bytes, {
      written: () => this.reach("pasted"),
      taken: async () => {
        const looksLikeWork = activityOf(session, pane).state === "working" && hasDraft(session, pane);
        this.draftLooksLikeWork = looksLikeWork && (await submission.fallsSilent());
      },
      check: () => {
        const { state } = activityOf(session, pane);
        if (state === "idle" || (state === "working" && this.draftLooksLikeWork)) return;
        const message = `Pane ${pane.id} is now ${stateText(session, pane)}, so Enter was not pressed.`;
        throw conflict(message, "The prompt may be in its input box.");
      },
      pressing: () => {
        this.enteredMark ??= session.mark;
        prompter.dropCursor();
      },
      pressed: () => this.reach("entered"),
    });
    return this.confirm(submission);
  }

  private hasBegun(): boolean {
    const { session, pane, cursor } = this;
    if (this.draftLooksLikeWork && !this.hasExited() && hasDraft(session, pane)) return false;
    const isBusy = (state: PaneState): boolean => state === "working" || state === "blocked";
    this.hasLeftIdle ||=
      this.hasExited() ||
      isBusy(activityOf(session, pane).state) ||
      session.eventLog
        .after(this.enteredMark ?? cursor.mark)
        .some(({ body }) => body.event === "pane_state" && body.pane_id === pane.id && isBusy(body.state));
    return this.hasLeftIdle;
  }

  /** The input stays held until then, or a second prompt could pass between the box emptying and the work showing. */
  private async confirm(submission: Submission): Promise<Turn> {
    const { session, pane, cursor } = this;
    const hasTranscript = agentOf(session, pane)?.turns !== undefined;
    while (!(await submission.until(() => this.hasBegun(), QUICK_TURN_MS)) && submission.input.isRunning()) {
      const turn = await readTranscript(session, pane, cursor.sentAt).catch(() => undefined);
      if (turn?.ending || this.hasBegun()) break;
      const isSilent =
        submission.input.isRead() && submission.silentMs() >= (hasTranscript ? SILENT_WITH_TRANSCRIPT_MS : SILENT_MS);
      const hasChanged = this.screen() !== (this.screenBefore ?? this.screen());
      if (isSilent && !hasTranscript && hasChanged && !hasDraft(session, pane)) break;
      // An agent that is still starting may show the prompt as queued, and then be silent for long.
      if ((isSilent && !hasChanged) || submission.isOutOfTime)
        throw failed(
          `The prompt was entered in pane ${pane.id}, but the agent began no turn.`,
          `Look at the pane before sending it again: girih action dump-screen --pane-id ${pane.id}`,
        );
    }
    this.reach("begun");
    return this;
  }
}
