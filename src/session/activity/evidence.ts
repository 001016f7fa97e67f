import type { AgentRule } from "../../config/agents/declaration.ts";
import type { StateRule } from "../../config/state-rules/rules.ts";
import type { PaneState, StateSource } from "../../protocol/info.ts";
import type { Terminal } from "../../vt/terminal.ts";
import type { Activity } from "../state.ts";

/** What one source says of a pane's state. In a list of these, the first with no objection decides. */
export interface Evidence {
  source: StateSource;
  state: PaneState;
  message?: string | undefined;
  /** What was seen, for `agent explain`. */
  seen: string;
  rule?: AgentRule | StateRule;
  /** Why it does not count. */
  objection?: string | undefined;
}

export interface Reading {
  /** The activity that the pane is to have. */
  activity: Activity;
  /** Strongest first. */
  evidence: readonly Evidence[];
}

export const SEEN = {
  exit: "The pane's process has ended",
  report: "A hook or a script reported it with set-pane-state",
  rule: "The screen matches a rule",
  progress: "The program reported progress (OSC 9;4)",
  prompt: "A shell marked its prompt (OSC 133)",
  shell: "A shell is in the foreground",
  plainProgram: "A program without an interface is running",
  printing: "A program with an interface has printed lately",
  silent: "A program with an interface is silent, which proves nothing",
} as const;

export const OTHER_JOB = "It came from a job that is not in the foreground";

export function isInteractive(terminal: Terminal): boolean {
  return terminal.input.bracketedPaste || terminal.alternateScreen;
}

export function deciding(evidence: readonly Evidence[]): Evidence | undefined {
  return evidence.find(({ objection }) => !objection);
}

export function activityFrom(decisive: Evidence | undefined): Activity {
  return { state: decisive?.state ?? "unknown", source: decisive?.source ?? null, message: decisive?.message ?? null };
}

export function isSameActivity(one: Activity | undefined, other: Activity): boolean {
  return (
    one?.state === other.state &&
    one.source === other.source &&
    one.message === other.message &&
    one.agent === other.agent
  );
}
