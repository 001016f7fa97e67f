import type { Loop, Timer } from "../../os/loop/loop.ts";
import { PRINTED_LATELY_MS, updateActivity } from "../../session/activity/activity.ts";
import { markChanged } from "../../session/changes.ts";
import type { Pane, PaneId, Session } from "../../session/state.ts";
import { updateAutomaticName } from "../../session/view/labels.ts";
import { AgentWatch, type WatchedTerminal } from "./agent-watch.ts";

/**
 * The waits before each look at a pane, after its input or output. The middle ones find a command that was slow to
 * start and prints nothing; the last comes when the pane has no longer printed lately.
 */
const WAITS_MS = [40, 200, 260, PRINTED_LATELY_MS - 460] as const;
/** Looking gives way after this long, and then rests so many times as long, which caps its share of the loop. */
const SLICE_MS = 0.5;
const REST_FACTOR = 20;
const MAX_REST_MS = 500;
/** Changes that come with output are gathered for this long, and longer in a large session, so a flood stays paced. */
const GATHER_MS = 16;
const GATHER_MS_PER_100_PANES = 20;

export interface ProcessWatchServices {
  readonly session: Session;
  readonly loop: Loop;
  readonly isEnding: boolean;
}

/**
 * The one watcher of what runs in panes. It looks at a pane's processes after its input and output, keeps its
 * `activity` current, and emits `pane_inspected` for everything else that follows them. It hands the panes of known
 * agents to an `AgentWatch`, and has no timer once the panes have gone quiet.
 */
export class ProcessWatch {
  /** In the order in which they were put in, so that none is passed over when there are too many for a slice. */
  private readonly pending = new Map<Pane, { due: number; stage: number }>();
  private readonly agents: AgentWatch;
  private readonly looking: Timer;
  private readonly gathering: Timer;
  private wakesAt = Number.POSITIVE_INFINITY;
  private restsUntil = 0;
  private gathersUntil = 0;

  constructor(
    private readonly runtime: ProcessWatchServices,
    private readonly terminals: ReadonlyMap<PaneId, WatchedTerminal>,
  ) {
    this.agents = new AgentWatch(runtime, (pane) => {
      this.inspect(pane);
      if (pane.activity?.agent === undefined) this.recheck(pane);
    });
    this.looking = runtime.loop.timer(() => this.look());
    this.gathering = runtime.loop.timer(() => {
      const hundreds = Math.floor(terminals.size / 100);
      this.gathersUntil = performance.now() + GATHER_MS + hundreds * GATHER_MS_PER_100_PANES;
      markChanged(runtime.session);
    });
  }

  /** Called for every key and every read, so it only makes a note. */
  recheck(pane: Pane): void {
    const agent = this.agentTerminal(pane);
    if (agent) this.agents.recheck(agent);
    else if (this.pending.get(pane)?.stage !== 0) this.plan(pane, 0);
  }

  typedInto(pane: Pane): void {
    const agent = this.agentTerminal(pane);
    if (agent) this.agents.typedInto(agent);
    this.recheck(pane);
  }

  /** Has every pane's processes read again, for new rules or declarations. */
  recheckAll(): void {
    for (const { pane } of this.terminals.values()) this.plan(pane, 0);
  }

  /** Called while the pane is still among the terminals. */
  forget(pane: Pane): void {
    const terminal = this.terminals.get(pane.id);
    if (terminal) this.agents.forget(terminal);
    this.pending.delete(pane);
  }

  /** Calls `markChanged` at a limited rate, for what a program can change with every line: its title and its state. */
  markChangedSoon(): void {
    if (!this.gathering.isSet) this.gathering.setAt(this.gathersUntil);
  }

  private agentTerminal(pane: Pane): WatchedTerminal | undefined {
    return pane.activity?.agent === undefined ? undefined : this.terminals.get(pane.id);
  }

  private plan(pane: Pane, stage: number): void {
    this.pending.delete(pane);
    const wait = WAITS_MS[stage];
    if (wait === undefined) return;
    const due = performance.now() + wait;
    this.pending.set(pane, { due, stage });
    this.wakeBy(due);
  }

  private wakeBy(due: number): void {
    const time = Math.max(due, this.restsUntil);
    if (time >= this.wakesAt) return;
    this.wakesAt = time;
    this.looking.setAt(time);
  }

  private inspect(pane: Pane): void {
    const { session } = this.runtime;
    const process = session.processes.inspect(pane);
    if (updateActivity(session, pane, process)) this.markChangedSoon();
    if (process && updateAutomaticName(session, pane, process)) this.markChangedSoon();
    const cwd = process?.cwd;
    if (cwd !== undefined && cwd !== (pane.lastCwd ?? pane.cwd)) {
      pane.lastCwd = cwd;
      this.markChangedSoon();
    }
    const agent = this.agentTerminal(pane);
    if (agent) this.agents.confirm(agent);
    if (process) session.events.emit({ type: "pane_inspected", pane, process });
  }

  private look(): void {
    if (this.runtime.isEnding) return;
    const start = performance.now();
    try {
      for (const [pane, { due, stage }] of this.pending) {
        if (due > start) continue;
        this.plan(pane, stage + 1);
        this.inspect(pane);
        // Only an interactive program's state changes by silence alone.
        if (stage === WAITS_MS.length - 2 && pane.activity?.state === "idle") this.pending.delete(pane);
        if (performance.now() - start > SLICE_MS) break;
      }
    } finally {
      const end = performance.now();
      this.restsUntil = end + Math.min((end - start) * REST_FACTOR, MAX_REST_MS);
      this.wakesAt = Number.POSITIVE_INFINITY;
      for (const { due } of this.pending.values()) this.wakeBy(due);
    }
  }
}
