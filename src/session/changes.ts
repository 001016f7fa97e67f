import type { Session } from "./state.ts";

/**
 * The one thing to call after changing a session's state. It need not say what changed: `reconcile` finds that out.
 * Before the loop sleeps, the session is reconciled, drawn and checkpointed. `dispatch` calls it for every action.
 */
export function markChanged(session: Session): void {
  session.revision++;
  session.needsReconcile = true;
  session.scheduler.requestTurn();
}
