// Waits for an agent to stop working, for `agent start` and `agent prompt --wait`.

import { failed, UserError } from "../../base/errors.ts";
import { activityOf } from "../activity/activity.ts";
import { startCursor, waitForAny } from "../activity/wait-any.ts";
import type { Pane, Session } from "../state.ts";

export interface RestWaiter {
  readonly signal: AbortSignal;
  /** By `performance.now()`. */
  readonly deadline: number | undefined;
  timedOut(): UserError;
}

export function sleep({ scheduler }: Session, milliseconds: number): Promise<void> {
  return new Promise((resolve) => scheduler.after(milliseconds, resolve));
}

/** Waits until a pane is blocked, has been idle for `steadyMs`, or its program has ended. */
export async function awaitRest(
  session: Session,
  pane: Pane,
  { signal, deadline, timedOut }: RestWaiter,
  steadyMs = 0,
): Promise<"idle" | "blocked" | "exited"> {
  const states = ["idle", "blocked", "exited"] as const;
  for (;;) {
    if (signal.aborted) throw failed("The request was cancelled.");
    const timeoutMs = deadline === undefined ? undefined : Math.max(0, deadline - performance.now());
    const waiting = waitForAny(
      session,
      startCursor(session, [pane.id]),
      { states, timeoutMs },
      { signal, setCursor(): void {} },
    );
    const { state } = await waiting.catch((error: unknown) => {
      throw error instanceof UserError && error.code === "timeout" ? timedOut() : error;
    });
    if (state !== "idle" && state !== "blocked") return "exited";
    if (state === "blocked" || steadyMs === 0) return state;
    const since = pane.activity?.since;
    await sleep(session, steadyMs);
    if (session.panes[pane.id] === pane && activityOf(session, pane).state === state && pane.activity?.since === since)
      return state;
    if (timeoutMs === 0) throw timedOut();
  }
}
