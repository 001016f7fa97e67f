// One run of a known agent in a pane: what its screen says now, and whether that has stood long enough to be believed.

import type { AgentDeclaration, AgentRule } from "../../config/agents/declaration.ts";
import type { PaneState } from "../../protocol/info.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { activityFrom, deciding, isInteractive, type Reading, SEEN } from "../activity/evidence.ts";
import { namesOf } from "../activity/foreground.ts";
import { RuleSubject } from "../activity/rule-matching.ts";
import type { ProcessInfo } from "../process-info.ts";
import type { Activity, Pane, Session } from "../state.ts";
import { AgentScreen } from "./agent-screen.ts";
import { messageOf } from "./question.ts";
import { type Recognised, recognise } from "./recognise.ts";
import { type AgentFacts, isOvertaken, weigh } from "./weigh.ts";

/**
 * How long the screen must have shown a new state. A frame may be read half drawn, and agents draw an idle frame
 * between the steps of a turn.
 */
const CONFIRM_MS: Readonly<Record<PaneState, number>> = { working: 10, blocked: 10, idle: 70, unknown: 70, exited: 0 };
/** An agent that is starting may draw its input box, and a moment later ask whether to trust the folder. */
const FIRST_IDLE_MS = 400;
/** A hook runs just before the screen that it speaks of is drawn, so the frames in between do not contradict it. */
const REPORT_GRACE_MS = 300;

const runs = new WeakMap<Terminal, AgentRun>();

export class AgentRun {
  /** When its processes were last looked at. */
  inspectedAt = 0;
  /** Another state that the evidence gives, and since when it has. */
  candidate: { state: PaneState; since: number } | undefined;
  private names: readonly string[] = [];
  private hasMatched = false;
  private hasBeenIdle = false;
  private epoch: number;
  private resizedAt = Number.NEGATIVE_INFINITY;

  private constructor(
    private readonly terminal: Terminal,
    public recognised: Recognised,
    readonly job: number,
  ) {
    this.epoch = terminal.epoch;
  }

  /** The run that a terminal was last seen to have. */
  static of(terminal: Terminal): AgentRun | undefined {
    return runs.get(terminal);
  }

  /** Looks at a terminal's processes, and gives the run that they belong to. */
  static find(session: Session, terminal: Terminal, process: ProcessInfo): AgentRun | undefined {
    const last = runs.get(terminal);
    const recognised = recognise(session, process, isInteractive(terminal) || last !== undefined);
    if (!recognised) {
      runs.delete(terminal);
      return undefined;
    }
    const isSame = last?.job === process.job && last.agent.kind === recognised.agent.kind;
    const run = isSame ? last : new AgentRun(terminal, recognised, process.job);
    runs.set(terminal, run);
    run.recognised = recognised;
    run.inspectedAt = performance.now();
    run.names = namesOf(process);
    return run;
  }

  get agent(): AgentDeclaration {
    return this.recognised.agent;
  }

  /** `silentMs` is how long ago the pane last printed. It makes no system call, and leaves `pane.activity` as it is. */
  read(session: Session, pane: Pane, silentMs: number): Reading {
    const agent = this.agent.kind;
    const before: Activity = pane.activity?.agent === agent ? pane.activity : { ...activityFrom(undefined), agent };
    // In the middle of a frame, the screen proves nothing.
    if (this.terminal.synchronized) return { activity: before, evidence: [] };
    const facts = this.factsOf(session, pane);
    const evidence = weigh(facts);
    const activity = { ...activityFrom(deciding(evidence)), agent };
    const { report } = facts.signals;
    const isContradicted = report !== undefined && !report.isOvertaken && isOvertaken(report, facts);
    if (activity.state !== before.state && activity.source !== "report") {
      const needed = this.neededMs(activity.state, facts.shown?.rule, isContradicted && before.source === "report");
      if (this.stoodMs(activity.state, silentMs) < needed) return { activity: before, evidence };
    } else {
      // A confirmed candidate is kept until the pane has its state, so that a second reading gives the same.
      this.candidate = undefined;
    }
    this.hasBeenIdle ||= activity.state === "idle";
    // Were it not marked, the report would count again on a later screen that proves nothing.
    if (isContradicted) report.isOvertaken = true;
    return { activity, evidence };
  }

  private neededMs(state: PaneState, rule: AgentRule | undefined, overrulesReport: boolean): number {
    if (state === "idle" && !this.hasBeenIdle) return rule?.firstIdleMs ?? FIRST_IDLE_MS;
    return overrulesReport && state !== "blocked" ? REPORT_GRACE_MS : CONFIRM_MS[state];
  }

  private stoodMs(state: PaneState, silentMs: number): number {
    const now = performance.now();
    if (this.epoch !== this.terminal.epoch) this.resizedAt = now;
    this.epoch = this.terminal.epoch;
    // A resize changes the screen with no output, and the program has yet to draw it again.
    if (this.candidate?.state !== state) this.candidate = { state, since: Math.max(now - silentMs, this.resizedAt) };
    return now - this.candidate.since;
  }

  private factsOf(session: Session, pane: Pane): AgentFacts {
    const { terminal, agent, job } = this;
    const signals = pane.signals ?? {};
    const screen = new AgentScreen(terminal, signals.progress?.job === job ? signals.progress.state : undefined);
    const rule =
      session.matching.matchRule(new RuleSubject(this.names, terminal)) ?? session.agents.ruleOf(agent, screen);
    if (rule) this.hasMatched = true;
    const hasInterface = isInteractive(terminal);
    const message = rule && messageOf(rule, () => screen.whole);
    return {
      job,
      shown: rule && { source: "rule", state: rule.state, message, seen: SEEN.rule, rule },
      signals,
      stamp: terminal.stamp,
      isInteractive: hasInterface,
      // A program with no interface, in which no rule has seen anything, may only share the agent's name.
      takesIdleReports:
        (!hasInterface && !this.hasMatched) || (!rule && !agent.rules?.some(({ state }) => state === "idle")),
    };
  }
}
