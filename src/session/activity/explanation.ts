// Why a pane has the state that it has.

import { placeOf } from "../../config/kdl/errors.ts";
import type { PaneState, StateSource } from "../../protocol/info.ts";
import { hasDraft } from "../agents/agent-of.ts";
import { AgentRun } from "../agents/agent-run.ts";
import type { Pane, Session } from "../state.ts";
import { activityOf, readActivity } from "./activity.ts";
import { isDone } from "./done.ts";
import { deciding, type Evidence } from "./evidence.ts";

export type ExplainedEvidence = {
  source: StateSource;
  state: PaneState;
  decides: boolean;
  seen: string;
  /** Why it does not decide. */
  set_aside: string | null;
};

export type Explanation = {
  pane_id: string;
  state: PaneState;
  state_source: StateSource | null;
  state_message: string | null;
  done: boolean;
  agent: string | null;
  /** The program or script by which the agent was recognised. */
  recognised_by: string | null;
  has_draft: boolean;
  /** Strongest first. */
  evidence: ExplainedEvidence[];
  /** Set when no evidence gives the state. */
  note: string | null;
};

function seenIn({ seen, rule }: Evidence, run: AgentRun | undefined): string {
  if (!rule) return seen;
  if ("at" in rule) return `${seen}, at ${placeOf(rule.at)}`;
  const number = (run?.agent.rules?.indexOf(rule) ?? 0) + 1;
  return `${seen}, number ${number} of ${run?.agent.kind}${rule.name ? `: ${rule.name}` : ""}`;
}

function noteOn(
  run: AgentRun | undefined,
  state: PaneState,
  isDrawing: boolean,
  decisive: Evidence | undefined,
): string | null {
  if (run && isDrawing) return "The agent is in the middle of drawing a frame, so the last state stands.";
  if (run?.candidate && run.candidate.state !== state)
    return `The screen has only just shown ${run.candidate.state}, so the last state stands.`;
  if (decisive) return null;
  return run ? `No rule of ${run.agent.kind} matches the screen.` : "No program is running in the pane.";
}

export function explainActivity(session: Session, pane: Pane): Explanation {
  const process = session.processes.inspect(pane);
  const { evidence } = readActivity(session, pane, process);
  const { state, source, message, agent } = activityOf(session, pane, process);
  const terminal = session.paneRuntime.screenOf(pane)?.terminal;
  const run = agent !== undefined && terminal ? AgentRun.of(terminal) : undefined;
  const decisive = deciding(evidence);
  return {
    pane_id: pane.id,
    state,
    state_source: source,
    state_message: message,
    done: isDone(session, pane),
    agent: agent ?? null,
    recognised_by: run?.recognised.by ?? null,
    has_draft: state !== "blocked" && hasDraft(session, pane),
    evidence: evidence.map((each) => ({
      source: each.source,
      state: each.state,
      decides: each === decisive && each.state === state,
      seen: seenIn(each, run),
      set_aside: each === decisive ? null : (each.objection ?? "Stronger evidence comes first"),
    })),
    note: noteOn(run, state, terminal?.synchronized === true, decisive),
  };
}

export function explanationText(explanation: Explanation): string[] {
  const { pane_id, state, state_message, done, agent, recognised_by, has_draft, evidence, note } = explanation;
  return [
    `${pane_id} is ${state}${done ? ", and done" : ""}${state_message ? `: ${state_message}` : "."}`,
    agent ? `It runs ${agent}, known by ${recognised_by}.` : "It runs no known agent.",
    ...(has_draft ? ["Its input box holds a draft."] : []),
    ...evidence.map(({ decides, source, state, seen, set_aside }) => {
      return `${decides ? "*" : " "} ${source.padEnd(8)}  ${state.padEnd(7)}  ${seen}.${set_aside ? ` ${set_aside}.` : ""}`;
    }),
    ...(note ? [note] : []),
  ];
}
