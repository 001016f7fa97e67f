// Weighs what a known agent shows against what its hooks and its escape sequences have said.

import { type Evidence, OTHER_JOB, SEEN } from "../activity/evidence.ts";
import type { Signals } from "../state.ts";

const NO_PROOF = "Only the screen can show that this agent's input box is ready";

export interface AgentFacts {
  /** The foreground job. */
  job: number;
  /** The rule that the screen matches. */
  shown: Evidence | undefined;
  signals: Signals;
  /** The terminal's stamp, which rises with each output. */
  stamp: number;
  isInteractive: boolean;
  /** No rule could ever find it idle, so a hook's word has to do. */
  takesIdleReports: boolean;
}

/** Whether the screen has shown another state since the report was made. */
export function isOvertaken(report: NonNullable<Signals["report"]>, { shown, stamp }: AgentFacts): boolean {
  if (report.isOvertaken) return true;
  return (
    shown !== undefined && shown.state !== "unknown" && shown.state !== report.state && stamp > (report.stamp ?? 0)
  );
}

function objectionTo(report: NonNullable<Signals["report"]>, facts: AgentFacts): string | undefined {
  const shownState = facts.shown?.state;
  if (report.job !== facts.job) return OTHER_JOB;
  if (isOvertaken(report, facts)) return "The screen has shown another state since";
  if (shownState === report.state) return undefined;
  if (shownState === "blocked") return "A dialog is on the screen";
  return report.state === "idle" && (shownState === "working" || !facts.takesIdleReports) ? NO_PROOF : undefined;
}

/** The evidence, strongest first. */
export function weigh(facts: AgentFacts): Evidence[] {
  const { shown, job } = facts;
  const { report, progress, prompt } = facts.signals;
  const evidence: Evidence[] = [];
  if (shown && shown.state !== "unknown") evidence.push(shown);
  if (report) {
    const { state, message } = report;
    const said: Evidence = {
      source: "report",
      state,
      message,
      seen: SEEN.report,
      objection: objectionTo(report, facts),
    };
    if (said.objection) evidence.push(said);
    else if (shown?.state === state) evidence.splice(0, 1, { ...shown, message: shown.message ?? message }, said);
    else evidence.splice(0, 1, said, ...evidence.map((each) => ({ ...each, objection: "The report is newer" })));
  }
  if (progress) {
    const objection = progress.job !== job ? OTHER_JOB : progress.state === "idle" ? NO_PROOF : undefined;
    evidence.push({ source: "progress", state: progress.state, seen: SEEN.progress, objection });
  }
  if (shown?.state === "unknown") evidence.push(shown);
  if (prompt && prompt.mark !== "C")
    evidence.push({ source: "prompt", state: "idle", seen: SEEN.prompt, objection: NO_PROOF });
  if (!facts.isInteractive) evidence.push({ source: "process", state: "working", seen: SEEN.plainProgram });
  return evidence;
}
