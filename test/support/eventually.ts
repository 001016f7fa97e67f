/** How long any wait may take. Generous: it only runs out when a test is failing. */
export const TIMEOUT_MS = 15_000;

const RETRY_MS = 20;

type Truthy<T> = Exclude<T, false | null>;

/**
 * Repeats `check` until it neither throws nor gives false or null, and returns what it gave. So it takes a
 * condition as well as a block of `expect` calls. For what is drawn, use `Screen.waitFor`, which does not poll.
 */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = TIMEOUT_MS): Promise<Truthy<T>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    let failure: unknown;
    try {
      const result = await check();
      if (result !== false && result !== null) return result as Truthy<T>;
      failure = new Error(`This never became true: ${check}`);
    } catch (error) {
      failure = error;
    }
    if (performance.now() > deadline) throw failure;
    await Bun.sleep(RETRY_MS);
  }
}
