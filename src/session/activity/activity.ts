import type { ReportedState } from "../../protocol/info.ts";
import { AgentScreen } from "../agents/agent-screen.ts";
import { recognise } from "../agents/recognise.ts";
import { markChanged } from "../changes.ts";
import type { ProcessInfo } from "../ports.ts";
import type { Activity, Claim, Pane, Session, Signals } from "../state.ts";
import { isAtPrompt, namesOf } from "./foreground.ts";
import { RuleSubject } from "./rule-matching.ts";

/** For this long after it prints, an interactive program counts as working. */
export const PRINTED_LATELY_MS = 2000;

const UNKNOWN: Activity = { state: "unknown", source: null, message: null };
const EXITED: Activity = { state: "exited", source: "exit", message: null };

function toActivity(state: Activity["state"], source: Activity["source"], message: string | null = null): Activity {
  return { state, source, message };
}

/** A shell reports progress on behalf of the command that it is about to run, so that command's job takes it over. */
function dropLapsed(session: Session, signals: Signals, process: ProcessInfo): void {
  const { progress } = signals;
  if (progress?.fromShell && progress.job !== process.job)
    signals.progress = { state: progress.state, job: process.job };
  for (const source of ["report", "progress", "prompt"] as const) {
    const job = signals[source]?.job;
    if (job !== undefined && job !== process.job && !session.processes.jobExists(job)) delete signals[source];
  }
}

function findActivity(session: Session, pane: Pane, inspected?: ProcessInfo): Activity {
  if (typeof pane.held === "object") return EXITED;
  const process = inspected ?? session.processes.inspect(pane);
  const terminal = session.paneRuntime.screenOf(pane)?.terminal;
  if (!process || !terminal) return UNKNOWN;

  const signals = pane.signals ?? {};
  dropLapsed(session, signals, process);
  const { report, progress, prompt } = signals;
  const atPrompt = isAtPrompt(session, process);
  // A suspended job's signals are kept, but ignored while the shell has the terminal.
  const holds = (claim: Claim): boolean => !atPrompt || claim.job === process.job;

  const agent = atPrompt ? undefined : recognise(session.agents.current(), process);
  const rule = session.matching.matchRule(new RuleSubject(namesOf(process), terminal));
  if (agent) {
    const shown = rule ?? new AgentScreen(terminal, progress?.state).ruleOf(agent);
    if (shown && shown.state !== "unknown") return { ...toActivity(shown.state, "rule"), agent: agent.kind };
    if (report) return { ...toActivity(report.state, "report", report.message), agent: agent.kind };
    return { ...toActivity("unknown", "rule"), agent: agent.kind };
  }
  if (report && holds(report)) return toActivity(report.state, "report", report.message);
  if (rule) return toActivity(rule.state, "rule");
  if (progress && holds(progress)) return toActivity(progress.state, "progress");
  if (prompt && prompt.mark !== "C") return toActivity("idle", "prompt");
  if (atPrompt) return toActivity("idle", "process");
  const isInteractive = terminal.input.bracketedPaste || terminal.alternateScreen;
  return toActivity(isInteractive && process.silentMs >= PRINTED_LATELY_MS ? "unknown" : "working", "process");
}

/** Brings `pane.activity` up to date, and returns whether that changed it. */
export function updateActivity(session: Session, pane: Pane, inspected?: ProcessInfo): boolean {
  const before = pane.activity;
  const found = findActivity(session, pane, inspected);
  const { state, source, message, agent } = found;
  const isSameState = before?.state === state;
  if (isSameState && before.source === source && before.message === message && before.agent === agent) return false;
  const { since, changedAt } = isSameState ? before : { since: ++session.mark, changedAt: Date.now() };
  pane.activity = { ...found, since, changedAt };
  return true;
}

/** Inspects a pane now, and stores the result, so that a change of state gets the mark at which it was first seen. */
export function activityOf(session: Session, pane: Pane, inspected?: ProcessInfo): Activity {
  if (pane.program.kind === "plugin") return UNKNOWN;
  if (updateActivity(session, pane, inspected)) markChanged(session);
  return pane.activity ?? UNKNOWN;
}

/** Updates the activity of a pane whose command has exited or been run again, without waiting for the process watch. */
export function reconcileActivity(session: Session, pane: Pane): void {
  const hasExited = typeof pane.held === "object";
  if (hasExited === (pane.activity?.state === "exited")) return;
  if (hasExited) pane.signals = undefined;
  updateActivity(session, pane);
}

/** Notes what a hook says of the pane's foreground job, or with no state forgets it. Returns false if there is no job. */
export function reportState(session: Session, pane: Pane, state?: ReportedState, message?: string): boolean {
  const job = session.processes.inspect(pane)?.job;
  if (job === undefined) return state === undefined;
  pane.signals = { ...pane.signals, report: state && { state, message, job } };
  updateActivity(session, pane);
  return true;
}
