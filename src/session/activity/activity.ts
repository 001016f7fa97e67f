import type { ReportedState } from "../../protocol/info.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { AgentRun } from "../agents/agent-run.ts";
import { markChanged } from "../changes.ts";
import type { ProcessInfo } from "../ports.ts";
import type { Activity, Claim, Pane, Session, Signals } from "../state.ts";
import {
  activityFrom,
  deciding,
  type Evidence,
  isInteractive,
  isSameActivity,
  OTHER_JOB,
  type Reading,
  SEEN,
} from "./evidence.ts";
import { isAtPrompt, namesOf } from "./foreground.ts";
import { RuleSubject } from "./rule-matching.ts";

/** For this long after it prints, an interactive program counts as working. */
export const PRINTED_LATELY_MS = 2000;

const UNKNOWN = activityFrom(undefined);
const EXITED: Evidence = { source: "exit", state: "exited", seen: SEEN.exit };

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

/** What is known of a program that is no known agent, strongest first. */
function evidenceOf(session: Session, signals: Signals, process: ProcessInfo, terminal: Terminal): Evidence[] {
  const { report, progress, prompt } = signals;
  const atPrompt = isAtPrompt(session, process);
  // A suspended job's signals are kept, but ignored while the shell has the terminal.
  const objectionTo = ({ job }: Claim): string | undefined => (atPrompt && job !== process.job ? OTHER_JOB : undefined);
  const rule = session.matching.matchRule(new RuleSubject(namesOf(process), terminal));
  const evidence: Evidence[] = [];
  if (report) {
    const { state, message } = report;
    evidence.push({ source: "report", state, message, seen: SEEN.report, objection: objectionTo(report) });
  }
  if (rule) evidence.push({ source: "rule", state: rule.state, seen: SEEN.rule, rule });
  if (progress)
    evidence.push({ source: "progress", state: progress.state, seen: SEEN.progress, objection: objectionTo(progress) });
  if (prompt && prompt.mark !== "C") evidence.push({ source: "prompt", state: "idle", seen: SEEN.prompt });
  if (atPrompt) evidence.push({ source: "process", state: "idle", seen: SEEN.shell });
  else if (!isInteractive(terminal)) evidence.push({ source: "process", state: "working", seen: SEEN.plainProgram });
  else if (process.silentMs < PRINTED_LATELY_MS)
    evidence.push({ source: "process", state: "working", seen: SEEN.printing });
  else evidence.push({ source: "process", state: "unknown", seen: SEEN.silent });
  return evidence;
}

/** Works out a pane's activity now, and leaves `pane.activity` as it is. */
export function readActivity(session: Session, pane: Pane, inspected?: ProcessInfo): Reading {
  if (typeof pane.held === "object") return { activity: activityFrom(EXITED), evidence: [EXITED] };
  const process = inspected ?? session.processes.inspect(pane);
  const terminal = session.paneRuntime.screenOf(pane)?.terminal;
  if (!process || !terminal) return { activity: UNKNOWN, evidence: [] };

  const signals = pane.signals ?? {};
  dropLapsed(session, signals, process);
  const run = AgentRun.find(session, terminal, process);
  if (run) return run.read(session, pane, process.silentMs);
  const evidence = evidenceOf(session, signals, process, terminal);
  return { activity: activityFrom(deciding(evidence)), evidence };
}

/** Brings `pane.activity` up to date, and returns whether that changed it. */
export function updateActivity(session: Session, pane: Pane, inspected?: ProcessInfo): boolean {
  const before = pane.activity;
  const found = readActivity(session, pane, inspected).activity;
  if (isSameActivity(before, found)) return false;
  // One dialog may follow another with no other state in between.
  const isNewQuestion =
    found.state === "blocked" && !!found.message && !!before?.message && found.message !== before.message;
  const isSameState = before?.state === found.state && !isNewQuestion;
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
  const stamp = session.paneRuntime.screenOf(pane)?.terminal.stamp;
  pane.signals = { ...pane.signals, report: state && { state, message, job, stamp } };
  updateActivity(session, pane);
  return true;
}
