import type { Activity, Pane, Session } from "./state.ts";

/** What a pane is doing at this moment. */
export function activityOf(_session: Session, pane: Pane): Activity {
  return typeof pane.held === "object"
    ? { state: "exited", source: "exit", message: null }
    : { state: "unknown", source: null, message: null };
}
