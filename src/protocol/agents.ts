// What the `agent` actions answer.

import type { PaneInfo, PaneState } from "./info.ts";

export type AgentInfo = PaneInfo & {
  session: string;
  /** Its id as other actions take it. */
  pane_id: string;
  /** How long it has been in its state. */
  state_seconds: number | null;
};

export type Readiness = {
  /** The kind. */
  agent: string;
  state: "idle" | "blocked";
  /** The question that it is blocked on. */
  message: string | null;
};

/** `started` is for a turn that was not waited for, and `idle` for one whose end no transcript tells of. */
export type Outcome = "started" | "finished" | "idle" | "blocked" | "interrupted" | "failed" | "exited";

export type Prompted = {
  pane_id: string;
  /** The session's mark from just before the prompt. */
  mark: number;
  outcome: Outcome;
  state: PaneState;
  /** The question that it is blocked on, or its error. */
  message: string | null;
};

export type Answer = {
  pane_id: string;
  text: string;
  /** It is false only for an answer that was asked for with `partial`. */
  complete: boolean;
  source: "transcript" | "screen";
};
