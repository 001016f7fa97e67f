// Drains requests before an upgrade, so that none is interrupted.

import type { Loop } from "../../os/loop/loop.ts";
import { SUBMIT_LIMIT_MS } from "../../session/focus/submit.ts";
import type { TmuxPort } from "../tmux/port.ts";

/** How long an upgrade waits for requests that the next server could not resume. */
const DRAIN_LIMIT_MS = 2000;
/** Other input waits in memory behind a `--submit`. */
const HELD_INPUT_LIMIT_MS = SUBMIT_LIMIT_MS + 1000;
const POLL_MS = 5;

export interface DrainableSession {
  readonly isEnding: boolean;
  readonly connections: ReadonlySet<{ readonly canHandBack: boolean; handBack(): void }>;
  readonly panes: { readonly terminals: ReadonlyMap<string, { readonly input: { readonly isSubmitting: boolean } }> };
}

interface Drainable {
  readonly loop: Loop;
  readonly recovery: { isHandingOver: boolean };
  readonly sessions: ReadonlyMap<string, DrainableSession>;
  readonly tmux: Pick<TmuxPort, "isBusy" | "setAccepting"> | undefined;
}

/** A session that is ending is writing its last save, and has a time limit of its own. */
function isBusy({ isEnding, connections, panes }: DrainableSession, waitedMs: number): boolean {
  return (
    isEnding ||
    (waitedMs < DRAIN_LIMIT_MS && connections.values().some(({ canHandBack }) => !canHandBack)) ||
    (waitedMs < HELD_INPUT_LIMIT_MS && panes.terminals.values().some(({ input }) => input.isSubmitting))
  );
}

/** Lets short requests finish and hands the others back to their clients. Then, in the same turn, it calls `handOver`. */
export async function afterDraining<Result>(server: Drainable, handOver: () => Result): Promise<Result> {
  const started = performance.now();
  server.recovery.isHandingOver = true;
  server.tmux?.setAccepting(false);
  const isTmuxBusy = (): boolean => server.tmux?.isBusy === true && performance.now() - started < DRAIN_LIMIT_MS;
  do await new Promise<void>((resolve) => server.loop.timer(resolve).setIn(POLL_MS));
  while (isTmuxBusy() || server.sessions.values().some((session) => isBusy(session, performance.now() - started)));
  server.recovery.isHandingOver = false;
  server.tmux?.setAccepting(true);
  for (const { connections } of server.sessions.values()) for (const connection of connections) connection.handBack();
  return handOver();
}
