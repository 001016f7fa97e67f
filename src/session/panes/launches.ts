import type { UserError } from "../../base/errors.ts";
import type { Pane, Session } from "../state.ts";
import { isWorthRetrying } from "./programs.ts";

/** A program that takes longer to start is waiting for a mount. Its pane is open all the same. */
const LAUNCH_WAIT_MS = 2000;

/** Waits for panes that are launching. Returns the failures that count: by default, those that a retry cannot mend. */
export function awaitLaunches(
  { scheduler, events }: Session,
  panes: readonly Pane[],
  counts: (pane: Pane, failure: UserError) => boolean = (pane) => !isWorthRetrying(pane),
): Promise<Map<Pane, UserError>> {
  const waiting = new Set(panes);
  const failures = new Map<Pane, UserError>();
  const outcome = Promise.withResolvers<Map<Pane, UserError>>();
  const finish = (): void => {
    stopObserving();
    cancelTimeout();
    outcome.resolve(failures);
  };
  const cancelTimeout = scheduler.after(waiting.size > 0 ? LAUNCH_WAIT_MS : 0, finish);
  const stopObserving = events.subscribe((event) => {
    if (event.type !== "pane_launched" && event.type !== "pane_exited" && event.type !== "pane_closed") return;
    const { pane } = event;
    if (!waiting.delete(pane)) return;
    if (event.type === "pane_exited" && event.failure && counts(pane, event.failure)) failures.set(pane, event.failure);
    if (waiting.size === 0) finish();
  });
  return outcome.promise;
}
