// Brings scripts' requests to a point at which an upgrade costs them nothing.

import type { Loop } from "../../os/loop/loop.ts";

/** How long an upgrade waits for requests that another server could not go on with. */
const DRAIN_LIMIT_MS = 2000;
/** Other input waits in memory behind a `--submit`, whose pause can be 10 s. */
const SUBMIT_LIMIT_MS = 11_000;
const POLL_MS = 5;

interface Drainable {
  readonly loop: Loop;
  readonly recovery: { isHandingOver: boolean };
  readonly connections: ReadonlySet<{ readonly canHandBack: boolean; handBack(): void }>;
  readonly panes: { readonly terminals: ReadonlyMap<string, { readonly input: { readonly isSubmitting: boolean } }> };
}

/** Lets short requests finish and hands the others back to their clients. Then, in the same turn, it calls `handOver`. */
export async function afterDraining<Result>(runtime: Drainable, handOver: () => Result): Promise<Result> {
  const started = performance.now();
  const isBusy = (waited: number): boolean =>
    (waited < DRAIN_LIMIT_MS && runtime.connections.values().some(({ canHandBack }) => !canHandBack)) ||
    (waited < SUBMIT_LIMIT_MS && runtime.panes.terminals.values().some(({ input }) => input.isSubmitting));
  runtime.recovery.isHandingOver = true;
  do await new Promise<void>((resolve) => runtime.loop.timer(resolve).setIn(POLL_MS));
  while (isBusy(performance.now() - started));
  runtime.recovery.isHandingOver = false;
  for (const connection of runtime.connections) connection.handBack();
  return handOver();
}
