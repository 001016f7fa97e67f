// Timeouts that work on any loop. `girih/client` uses them on Node 20.

/** Runs something later, and returns what cancels that. */
export type After = (milliseconds: number, run: () => void) => () => void;

/** A process that waits in girih's own loop passes that loop's timers instead, since `setTimeout` does not wake it. */
export function afterTimeout(milliseconds: number, run: () => void): () => void {
  const timer = setTimeout(run, milliseconds);
  return () => clearTimeout(timer);
}

/** `Promise.withResolvers`, which Node 20 lacks. */
export function deferred<Value>(): PromiseWithResolvers<Value> {
  const parts = {} as PromiseWithResolvers<Value>;
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
}

/** Undefined if the answer takes longer. */
export async function within<Answer>(
  answer: Promise<Answer>,
  limitMs: number,
  after: After = afterTimeout,
): Promise<Answer | undefined> {
  const timeout = deferred<undefined>();
  const cancel = after(limitMs, () => timeout.resolve(undefined));
  try {
    return await Promise.race([answer, timeout.promise]);
  } finally {
    cancel();
  }
}
