import { failed, invalid, UserError } from "../../base/errors.ts";
import { type Fields, integer, list, number, optional, record, text as textShape } from "../../base/shape.ts";
import type { PaneAddress, Waited } from "../../protocol/events.ts";
import type { PaneState } from "../../protocol/info.ts";
import type { SessionEvent } from "../events/bus.ts";
import { requirePane } from "../lookup.ts";
import { paneMoved, unknownStatus } from "../panes/closed-panes.ts";
import type { MatchingPort } from "../ports.ts";
import type { Pane, PaneId, Session } from "../state.ts";
import { droppedError } from "../text/dump.ts";
import { EchoFilter, type TypedText, typedText } from "../text/echo.ts";
import { followLines } from "../text/line-feed.ts";
import { type FinderListener, findText, type LineFinder, RegexFinder } from "../text/line-finder.ts";
import { EVER, textBeforeCursor } from "../text/lines.ts";
import { activityOf } from "./activity.ts";
import { isDone } from "./done.ts";
import { PROMPT_QUIET_MS } from "./foreground.ts";

/** When time is up, lines that were printed in time get this much longer to be searched. */
const SEARCH_GRACE_MS = 1000;
/** A pane that prints more often than this counts as never silent, so that no cursor is sent for each read. */
const SILENCE_NOTED_MS = 200;

export interface Conditions {
  text?: string;
  regex?: string;
  exit?: boolean;
  quietMs?: number;
  states?: readonly PaneState[];
  done?: boolean;
  attention?: boolean;
  since?: number;
  timeoutMs?: number;
}

export type WaitCursor = {
  paneId: PaneId;
  /** The session's mark when the wait began. */
  startMark: number;
  /** When the pane last printed, in milliseconds since the epoch, and a mark since. Absent while it is printing. */
  silence?: { since: number; mark: number } | undefined;
  /** What scripts have typed into the pane after `since`. The next server does not know. */
  typed?: TypedText[] | undefined;
};

export const WAIT_CURSOR_FIELDS: Fields<WaitCursor> = {
  paneId: textShape,
  startMark: integer,
  silence: optional(record<NonNullable<WaitCursor["silence"]>>({ since: number, mark: integer })),
  typed: optional(list(typedText)),
};

/** The request that a wait answers. */
export interface Waiter {
  readonly signal: AbortSignal;
  /** Set if the wait began under an earlier server. */
  readonly resumed?: { elapsedMs: number } | undefined;
  readonly matching: Pick<MatchingPort, "startMatcher">;
  /** Called when the cursor has been changed in place. */
  setCursor(): void;
}

/** The wait for one pane. */
class Wait {
  readonly outcome = Promise.withResolvers<Waited>();
  private readonly cleanUp = new DisposableStack();
  private readonly finders: LineFinder[] = [];
  private readonly paneId: PaneId;
  private readonly pane: Pane | undefined;
  private readonly since: number;
  private readonly echo: EchoFilter;
  private readonly typedEarlier: readonly TypedText[];
  /** The mark of the last input that the cursor has. */
  private typedMark = 0;
  private cancelPromptCheck: (() => void) | undefined;
  private hasUnreadLines = false;
  /** Lines after the mark had left the history before they could be searched, so "never printed" cannot be said. */
  private hasMissedLines = false;
  /** How the wait ends unless one of the lines printed so far matches. */
  private pendingResult: (() => void) | undefined;
  private ending: { status: number | null } | undefined;
  private printedAt = performance.now();
  private lookAtQuiet: (() => void) | undefined;

  constructor(
    private readonly session: Session,
    private readonly cursor: WaitCursor,
    private readonly conditions: Conditions,
    private readonly waiter: Waiter,
  ) {
    this.paneId = cursor.paneId;
    this.pane = session.panes[cursor.paneId];
    this.since = conditions.since ?? EVER;
    this.echo = new EchoFilter(this.since);
    this.typedEarlier = cursor.typed ?? [];
  }

  start(): void {
    const { session, paneId, cleanUp } = this;
    const { signal, resumed } = this.waiter;
    const { text, regex, quietMs, timeoutMs } = this.conditions;
    const cancel = (): void => this.fail(failed("The wait was cancelled."));
    signal.addEventListener("abort", cancel);
    cleanUp.defer(() => signal.removeEventListener("abort", cancel));
    const closed = session.closedPanes.find(paneId);
    const pane = closed ? undefined : requirePane(session, paneId);
    if (text !== undefined) this.addFinder(findText(text, this.listenerFor("text")));
    if (regex !== undefined) this.addFinder(new RegexFinder(this.waiter.matching, regex, this.listenerFor("regex")));
    if (timeoutMs !== undefined) this.after(timeoutMs - (resumed?.elapsedMs ?? 0), () => this.timeOut(timeoutMs));
    this.typedSince();
    if (pane) {
      cleanUp.defer(() => this.cancelPromptCheck?.());
      this.checkPromptSoon(pane);
      cleanUp.defer(session.events.subscribe((event) => this.handle(event, pane)));
      if (this.finders.length > 0) this.readLinesOf(pane);
      if (quietMs !== undefined) this.awaitQuiet(pane, quietMs);
    } else if (closed && !closed.movedTo) {
      this.ending = closed;
      this.search(closed.lines.flatMap((line) => (line.changedAt > this.since ? line.text : [])));
    }
    this.recallStates();
    if (pane) this.check(pane);
    else if (closed?.movedTo) this.moved(closed.movedTo);
    else if (closed) this.ended(closed.status, closed.endedAt);
  }

  stop(): void {
    this.cleanUp.dispose();
  }

  private fail(error: unknown): void {
    this.outcome.reject(error);
    this.cleanUp.dispose();
  }

  private failUnmatched(error: UserError): void {
    this.fail(this.hasMissedLines ? droppedError(this.since) : error);
  }

  private succeed(matched: Waited["matched"], found: Partial<Waited> = {}): void {
    if (this.cleanUp.disposed) return;
    const { session, pane, ending } = this;
    this.outcome.resolve({
      pane_id: this.paneId,
      matched,
      line: null,
      exit_status: ending?.status ?? null,
      state: pane && !ending ? activityOf(session, pane).state : "exited",
      mark: session.mark,
      ...found,
    });
    this.cleanUp.dispose();
  }

  private after(milliseconds: number, run: () => void): void {
    this.cleanUp.defer(this.session.scheduler.after(milliseconds, run));
  }

  private listenerFor(matched: "text" | "regex"): FinderListener {
    return {
      found: (line) => this.succeed(matched, { line }),
      caughtUp: () => this.finishIfSearched(),
      failed: (error) => this.fail(error),
    };
  }

  private addFinder(finder: LineFinder): void {
    this.finders.push(finder);
    this.cleanUp.defer(() => finder.stop());
  }

  private readLinesOf(pane: Pane): void {
    const terminal = this.session.paneRuntime.screenOf(pane)?.terminal;
    if (!terminal) throw invalid(`Pane ${pane.id} is a plugin, which prints no lines to wait for.`);
    this.hasUnreadLines = true;
    this.hasMissedLines =
      this.since !== EVER && !this.waiter.resumed && terminal.scrollback.hasDroppedSince(this.since);
    const take = (lines: readonly string[], isCurrent: boolean): void => {
      // A flood would keep a regex busy, and the result pending, for ever.
      if (this.pendingResult && !this.hasUnreadLines) return;
      this.hasUnreadLines = !isCurrent;
      this.search(lines);
      this.finishIfSearched();
    };
    const isFull = (): boolean => this.finders.some((finder) => finder.isFull);
    this.cleanUp.defer(followLines(this.session, pane, terminal, { since: this.since, isFull, take }));
  }

  /** What scripts have typed after the mark. It also brings the cursor up to date. */
  private typedSince(): readonly TypedText[] {
    if (this.since === EVER) return [];
    const typed = [...this.typedEarlier, ...this.session.typed.after(this.paneId, this.since)];
    const mark = typed.at(-1)?.mark ?? 0;
    if (mark !== this.typedMark) {
      this.typedMark = mark;
      this.cursor.typed = typed;
      this.waiter.setCursor();
    }
    return typed;
  }

  private search(printed: readonly string[]): void {
    const lines = this.echo.filter(printed, this.typedSince());
    for (const finder of this.finders) if (!this.cleanUp.disposed) finder.add(lines);
  }

  /** A quick command, or one of the shell's own, is over without the pane having been seen to leave `idle`. */
  private checkPromptSoon(pane: Pane): void {
    if (this.since === EVER || !this.conditions.states?.includes("idle")) return;
    const { session } = this;
    this.cancelPromptCheck?.();
    this.cancelPromptCheck = session.scheduler.after(PROMPT_QUIET_MS, () => {
      const line = this.typedSince().at(-1);
      if (!line?.isEntered || pane.held || !this.hasLeft(pane, line)) return;
      if (!session.paneRuntime.awaitsCommand(pane) || activityOf(session, pane).state !== "idle") return;
      this.reached("state", "idle");
    });
  }

  /** Whether the pane has printed since a line was typed, and its cursor is no longer on that line. */
  private hasLeft(pane: Pane, { text, mark }: TypedText): boolean {
    const terminal = this.session.paneRuntime.screenOf(pane)?.terminal;
    if (!terminal || terminal.stamp <= mark) return false;
    return text.trim() === "" || !textBeforeCursor(terminal).endsWith(text);
  }

  private conclude(pendingResult: () => void): void {
    this.pendingResult ??= pendingResult;
    this.finishIfSearched();
  }

  private finishIfSearched(): void {
    if (!this.hasUnreadLines && !this.finders.some(({ isBusy }) => isBusy)) this.pendingResult?.();
  }

  private handle(event: SessionEvent, pane: Pane): void {
    if (event.type === "session_changed") {
      this.check(pane);
    } else if (event.type === "session_ended") {
      const message = `Session "${this.session.name}" ended during the wait.`;
      this.conclude(() => this.fail(new UserError({ code: "no_session", message })));
    } else if ("pane" in event && event.pane === pane) {
      if (event.type === "pane_output") this.printed(pane);
      else if (event.type === "pane_exited") this.ended(event.status);
      else if (event.type === "pane_closed" && event.movedTo) this.moved(event.movedTo);
      else if (event.type === "pane_closed") this.ended(null);
    }
  }

  /** A state that the pane has been in since the mark, or since the wait began, counts although it has left it again. */
  private recallStates(): void {
    const { states, done, since = this.cursor.startMark } = this.conditions;
    for (const { body, mark } of this.session.eventLog.after(Math.min(since, this.cursor.startMark))) {
      if (!("pane_id" in body) || body.pane_id !== this.paneId) continue;
      if (body.event === "pane_state" && mark > since && states?.includes(body.state))
        this.reached("state", body.state);
      else if (body.event === "pane_done" && mark > since && done && body.done) this.reached("done", "idle");
      // The command may have been run again since.
      else if (body.event === "pane_exited" && mark > this.cursor.startMark) this.ended(body.exit_status, mark);
    }
  }

  private check(pane: Pane): void {
    if (this.pendingResult || this.cleanUp.disposed) return;
    const { session, since } = this;
    const { states, done, attention } = this.conditions;
    if (typeof pane.held === "object") this.ending = pane.held;
    if (states && !this.ending) {
      const activity = since === EVER ? { ...activityOf(session, pane), since: 0 } : pane.activity;
      if (activity && activity.since > since && states.includes(activity.state)) this.reached("state", activity.state);
    }
    if (done && isDone(session, pane) && pane.activity!.since > since) this.reached("done", "idle");
    if (attention && (session.differ.attentionAt(pane) ?? EVER) > since)
      this.reached("attention", activityOf(session, pane).state);
    if (this.ending) this.ended(this.ending.status, session.differ.endedAt(pane));
  }

  private reached(matched: "state" | "done" | "attention", state: PaneState): void {
    this.conclude(() => this.succeed(matched, { state }));
  }

  private ended(status: number | null, mark: number = Number.POSITIVE_INFINITY): void {
    const { exit, states } = this.conditions;
    this.ending ??= { status };
    this.conclude(() => {
      const message = `The program in pane ${this.paneId} ended before the wait was satisfied.`;
      // Only a plugin has no status to give. For a program, none must not pass for success.
      if (exit && (status !== null || this.paneId.startsWith("plugin_"))) this.succeed("exit", { exit_status: status });
      else if (states?.includes("exited") && mark > this.since) this.succeed("state");
      else if (exit) this.fail(unknownStatus(this.paneId));
      else this.failUnmatched(new UserError({ code: "gone", message }));
    });
  }

  /** Lines that it has printed here and that have not been read yet are not waited for. */
  private moved(to: PaneAddress): void {
    this.hasUnreadLines = false;
    this.conclude(() => this.fail(paneMoved(this.paneId, to)));
  }

  private printed(pane: Pane): void {
    this.checkPromptSoon(pane);
    this.printedAt = performance.now();
    if (!this.cursor.silence) return;
    this.cursor.silence = undefined;
    this.waiter.setCursor();
    this.lookAtQuiet?.();
  }

  private awaitQuiet(pane: Pane, quietMs: number): void {
    const { session, cursor } = this;
    const stamp = session.paneRuntime.screenOf(pane)?.terminal.stamp ?? 0;
    if (cursor.silence && stamp <= cursor.silence.mark)
      this.printedAt -= Math.max(0, Date.now() - cursor.silence.since);
    const noteSilence = (): void => {
      cursor.silence = { since: Date.now() - (performance.now() - this.printedAt), mark: session.mark };
    };
    const look = (): void => {
      const silentMs = performance.now() - this.printedAt;
      if (silentMs >= quietMs) {
        this.conclude(() => this.succeed("quiet"));
        return;
      }
      if (!cursor.silence && silentMs >= SILENCE_NOTED_MS) {
        noteSilence();
        this.waiter.setCursor();
      }
      lookLater();
    };
    let cancel: (() => void) | undefined;
    const lookLater = (): void => {
      const after = cursor.silence ? quietMs : Math.min(quietMs, SILENCE_NOTED_MS);
      cancel?.();
      cancel = session.scheduler.after(this.printedAt + after - performance.now(), look);
    };
    noteSilence();
    lookLater();
    this.lookAtQuiet = lookLater;
    this.cleanUp.defer(() => cancel?.());
  }

  private timeOut(timeoutMs: number): void {
    const message = `The wait for pane ${this.paneId} timed out after ${timeoutMs / 1000} s.`;
    const giveUp = (): void => this.failUnmatched(new UserError({ code: "timeout", message }));
    this.after(SEARCH_GRACE_MS, () => this.pendingResult?.());
    this.conclude(giveUp);
  }
}

/** Resolves with the first condition that is met. The pane may have just closed. It throws if the wait cannot start. */
export function startWait(
  session: Session,
  cursor: WaitCursor,
  conditions: Conditions,
  waiter: Waiter,
): Promise<Waited> {
  const wait = new Wait(session, cursor, conditions, waiter);
  try {
    wait.start();
  } catch (error) {
    wait.stop();
    throw error;
  }
  return wait.outcome.promise;
}
