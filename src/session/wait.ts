import { failed, invalid, UserError } from "../protocol/errors.ts";
import type { Waited } from "../protocol/events.ts";
import type { PaneState } from "../protocol/info.ts";
import { activityOf } from "./activity.ts";
import { chronicleOf } from "./chronicle.ts";
import type { Happening } from "./host.ts";
import { followLines } from "./line-feed.ts";
import { type FinderListener, findText, type LineFinder, RegexFinder } from "./line-finder.ts";
import { EVER } from "./lines.ts";
import { requirePane } from "./lookup.ts";
import type { Pane, PaneId, Session } from "./state.ts";

/** When time is up, lines that were printed in time get this much longer to be searched. */
const SEARCH_GRACE_MS = 1000;

export interface Conditions {
  text?: string;
  regex?: string;
  exit?: boolean;
  quietMs?: number;
  states?: readonly PaneState[];
  attention?: boolean;
  since?: number;
  timeoutMs?: number;
}

/** One call of `wait`. */
class Wait {
  readonly outcome = Promise.withResolvers<Waited>();
  private readonly cleanUp = new DisposableStack();
  private readonly finders: LineFinder[] = [];
  private readonly pane: Pane | undefined;
  private readonly since: number;
  private hasUnreadLines = false;
  /** How the wait ends unless one of the lines printed so far matches. */
  private verdict: (() => void) | undefined;
  private ending: { status: number | null } | undefined;
  private printedAt = performance.now();

  constructor(
    private readonly session: Session,
    private readonly paneId: PaneId,
    private readonly conditions: Conditions,
  ) {
    this.pane = session.panes[paneId];
    this.since = conditions.since ?? EVER;
  }

  start(signal: AbortSignal): void {
    const { session, paneId, cleanUp } = this;
    const { text, regex, quietMs, timeoutMs } = this.conditions;
    const cancel = (): void => this.fail(failed("The wait was cancelled."));
    signal.addEventListener("abort", cancel);
    cleanUp.defer(() => signal.removeEventListener("abort", cancel));
    const closed = chronicleOf(session).closed.find(paneId);
    const pane = closed ? undefined : requirePane(session, paneId);
    if (text !== undefined) this.addFinder(findText(text, this.listenerFor("text")));
    if (regex !== undefined) this.addFinder(new RegexFinder(session.host, regex, this.listenerFor("regex")));
    if (timeoutMs !== undefined) this.after(timeoutMs, () => this.timeOut(timeoutMs));
    if (pane) {
      cleanUp.defer(session.host.observe((happening) => this.hear(happening, pane)));
      if (this.finders.length > 0) this.readLinesOf(pane);
      if (quietMs !== undefined) this.awaitQuiet(quietMs);
    } else if (closed) {
      this.ending = closed;
      this.search(closed.lines.flatMap((line) => (line.changedAt > this.since ? line.text : [])));
    }
    this.recallStates();
    if (pane) this.check(pane);
    else if (closed) this.ended(closed.status, closed.endedAt);
  }

  fail(error: unknown): void {
    this.outcome.reject(error);
    this.cleanUp.dispose();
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
    this.cleanUp.defer(this.session.host.after(milliseconds, run));
  }

  private listenerFor(matched: "text" | "regex"): FinderListener {
    return {
      found: (line) => this.succeed(matched, { line }),
      caughtUp: () => this.giveVerdict(),
      failed: (error) => this.fail(error),
    };
  }

  private addFinder(finder: LineFinder): void {
    this.finders.push(finder);
    this.cleanUp.defer(() => finder.stop());
  }

  private readLinesOf(pane: Pane): void {
    const terminal = this.session.host.screenOf(pane)?.terminal;
    if (!terminal) throw invalid(`Pane ${pane.id} is a plugin, which prints no lines to wait for.`);
    this.hasUnreadLines = true;
    const take = (lines: readonly string[], isCurrent: boolean): void => {
      // A flood would keep a regex busy, and the verdict waiting, for ever.
      if (this.verdict && !this.hasUnreadLines) return;
      this.hasUnreadLines = !isCurrent;
      this.search(lines);
      this.giveVerdict();
    };
    this.cleanUp.defer(followLines(this.session, pane, terminal, { since: this.since, take }));
  }

  private search(lines: readonly string[]): void {
    for (const finder of this.finders) if (!this.cleanUp.disposed) finder.add(lines);
  }

  private conclude(verdict: () => void): void {
    this.verdict ??= verdict;
    this.giveVerdict();
  }

  private giveVerdict(): void {
    if (!this.hasUnreadLines && !this.finders.some(({ isBusy }) => isBusy)) this.verdict?.();
  }

  private hear(happening: Happening, pane: Pane): void {
    if (happening.type === "settled") {
      this.check(pane);
    } else if (happening.type === "ending") {
      const message = `Session "${this.session.name}" ended during the wait.`;
      this.conclude(() => this.fail(new UserError({ code: "no_session", message })));
    } else if ("pane" in happening && happening.pane === pane) {
      if (happening.type === "output") this.printedAt = performance.now();
      else if (happening.type === "exited") this.ended(happening.status);
      else if (happening.type === "closing") this.ended(null);
    }
  }

  /** A state that the pane has been in since the mark counts, although it has left it again. */
  private recallStates(): void {
    const { states, since } = this.conditions;
    if (!states || since === undefined) return;
    for (const { news } of chronicleOf(this.session).log.after(since)) {
      if (news.event === "pane_state" && news.pane_id === this.paneId && states.includes(news.state))
        this.reached("state", news.state);
    }
  }

  private check(pane: Pane): void {
    if (this.verdict || this.cleanUp.disposed) return;
    const { session, since } = this;
    const { states, attention } = this.conditions;
    const chronicle = chronicleOf(session);
    if (typeof pane.held === "object") this.ending = pane.held;
    if (states && !this.ending) {
      const activity = since === EVER ? { ...activityOf(session, pane), since: 0 } : pane.activity;
      if (activity && activity.since > since && states.includes(activity.state)) this.reached("state", activity.state);
    }
    if (attention && (chronicle.attentionAt(pane) ?? EVER) > since)
      this.reached("attention", activityOf(session, pane).state);
    if (this.ending) this.ended(this.ending.status, chronicle.endedAt(pane));
  }

  private reached(matched: "state" | "attention", state: PaneState): void {
    this.conclude(() => this.succeed(matched, { state }));
  }

  private ended(status: number | null, mark: number = Number.POSITIVE_INFINITY): void {
    const { exit, states } = this.conditions;
    this.ending ??= { status };
    this.conclude(() => {
      const message = `The program in pane ${this.paneId} ended before the wait was satisfied.`;
      if (exit) this.succeed("exit");
      else if (states?.includes("exited") && mark > this.since) this.succeed("state");
      else this.fail(new UserError({ code: "gone", message }));
    });
  }

  private awaitQuiet(quietMs: number): void {
    const { host } = this.session;
    const look = (): void => {
      const left = this.printedAt + quietMs - performance.now();
      if (left > 0) cancel = host.after(left, look);
      else this.conclude(() => this.succeed("quiet"));
    };
    let cancel = host.after(quietMs, look);
    this.cleanUp.defer(() => cancel());
  }

  private timeOut(timeoutMs: number): void {
    const message = `The wait for pane ${this.paneId} timed out after ${timeoutMs / 1000} s.`;
    const giveUp = (): void => this.fail(new UserError({ code: "timeout", message }));
    this.after(SEARCH_GRACE_MS, () => this.verdict?.());
    this.conclude(giveUp);
  }
}

/** Settles with the first condition that is met. The pane may be one that has just closed. */
export function waitFor(
  session: Session,
  paneId: PaneId,
  conditions: Conditions,
  signal: AbortSignal,
): Promise<Waited> {
  const wait = new Wait(session, paneId, conditions);
  try {
    wait.start(signal);
  } catch (error) {
    wait.fail(error);
  }
  return wait.outcome.promise;
}
