import type { Loop, Timer } from "../../os/loop/loop.ts";
import { isSameActivity } from "../../session/activity/evidence.ts";
import { AgentRun } from "../../session/agents/agent-run.ts";
import type { Pane, Session } from "../../session/state.ts";
import type { Terminal } from "../../vt/terminal.ts";

/** Panes are looked at together, this often. One that keeps printing is passed over until `LOOK_MS` have gone by. */
const TICK_MS = 20;
const LOOK_MS = 90;
/** A tick gives way after this long, which caps the share of the loop that slow rules can take. */
const SLICE_MS = 2;
/** While neither the state nor the foreground job changes, a pane's processes are read no more often than this. */
const INSPECT_MS = 10_000;
/** For this long after input, an idle pane is looked at in every tick, so that a brief turn is seen. */
const ALERT_MS = 3000;
const NEVER = Number.POSITIVE_INFINITY;

export interface WatchedTerminal {
  readonly pane: Pane;
  readonly screen: { readonly terminal: Terminal };
  readonly output: { readonly parsedAt: number };
  foregroundJob(): number | undefined;
}

interface Watched {
  lookAt: number;
  lookedAt: number;
  /** When its processes are read, if nothing else has had them read since it printed. */
  inspectAt: number;
  alertUntil: number;
}

/**
 * Follows the panes that run known agents. These print for minutes on end, so it looks at their screens alone, and has
 * their processes read only when something has changed. It has no timer once they have gone quiet.
 */
export class AgentWatch {
  private readonly watched = new Map<WatchedTerminal, Watched>();
  private readonly timer: Timer;
  private wakesAt = NEVER;

  /** `inspect` reads a pane's processes, and brings its activity up to date. */
  constructor(
    private readonly runtime: { readonly session: Session; readonly loop: Loop; readonly isEnding: boolean },
    private readonly inspect: (pane: Pane) => void,
  ) {
    this.timer = runtime.loop.timer(() => this.tick());
  }

  /** Called for every read, so it only makes a note. */
  recheck(terminal: WatchedTerminal): void {
    const entry = this.entryOf(terminal);
    if (entry.lookAt !== NEVER) return;
    const isAlert = entry.lookedAt < entry.alertUntil && terminal.pane.activity?.state === "idle";
    entry.lookAt = entry.lookedAt + (isAlert ? 0 : LOOK_MS);
    this.wakeBy(entry.lookAt);
  }

  typedInto(terminal: WatchedTerminal): void {
    this.entryOf(terminal).alertUntil = performance.now() + ALERT_MS;
  }

  /** Looks again at a pane whose new state is yet to be confirmed. */
  confirm(terminal: WatchedTerminal): void {
    if (!AgentRun.of(terminal.screen.terminal)?.candidate) return;
    this.entryOf(terminal).lookAt = 0;
    this.wakeBy(0);
  }

  forget(terminal: WatchedTerminal): void {
    this.watched.delete(terminal);
  }

  private entryOf(terminal: WatchedTerminal): Watched {
    let entry = this.watched.get(terminal);
    if (!entry) {
      entry = { lookAt: NEVER, lookedAt: 0, inspectAt: NEVER, alertUntil: 0 };
      this.watched.set(terminal, entry);
    }
    return entry;
  }

  private wakeBy(time: number): void {
    if (time >= this.wakesAt) return;
    // Every session's ticks fall together, so that the server wakes once for all of them.
    const tick = (Math.floor(Math.max(time, performance.now()) / TICK_MS) + 1) * TICK_MS;
    if (tick >= this.wakesAt) return;
    this.wakesAt = tick;
    this.timer.setAt(tick);
  }

  private tick(): void {
    if (this.runtime.isEnding) return;
    const start = performance.now();
    try {
      const due = [...this.watched].filter(([, { lookAt, inspectAt }]) => Math.min(lookAt, inspectAt) <= start);
      for (const [terminal, entry] of due.sort(([, one], [, other]) => one.lookedAt - other.lookedAt)) {
        this.look(terminal, entry, start);
        if (performance.now() - start > SLICE_MS) break;
      }
    } finally {
      this.wakesAt = NEVER;
      for (const { lookAt, inspectAt } of this.watched.values()) this.wakeBy(Math.min(lookAt, inspectAt));
    }
  }

  private look(terminal: WatchedTerminal, entry: Watched, now: number): void {
    const { pane } = terminal;
    const run = AgentRun.of(terminal.screen.terminal);
    entry.lookedAt = now;
    entry.lookAt = entry.inspectAt = NEVER;
    if (run && now < run.inspectedAt + INSPECT_MS && terminal.foregroundJob() === run.job) {
      const { activity } = run.read(this.runtime.session, pane, performance.now() - terminal.output.parsedAt);
      if (isSameActivity(pane.activity, activity)) {
        if (run.candidate) entry.lookAt = now;
        entry.inspectAt = run.inspectedAt + INSPECT_MS;
        return;
      }
    }
    this.inspect(pane);
  }
}
