import type { Loop, Timer } from "./loop.ts";

/** A process is quiet if it uses less than the second figure of processor time within the first. */
const [WINDOW_MS, QUIET_MS] = [100, 2];
/** Long enough for a start to be over, and short enough that a person has seldom begun to type. */
const QUIET_WINDOWS = 3;

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * Collects the garbage that starting left. It waits for a lull, since it takes a few milliseconds. Returns the function
 * that asks for that once more.
 */
export function collectGarbageWhenIdle(loop: Loop): () => void {
  let used = processorMs();
  let quietWindows = 0;
  const timer: Timer = loop.timer(() => {
    const before = used;
    used = processorMs();
    quietWindows = used - before < QUIET_MS ? quietWindows + 1 : 0;
    if (quietWindows === QUIET_WINDOWS) Bun.gc(true);
    else timer.setIn(WINDOW_MS);
  });
  const ask = (): void => {
    quietWindows = 0;
    timer.setIn(WINDOW_MS);
  };
  ask();
  return ask;
}
