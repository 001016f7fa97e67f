import type { After } from "../../base/timeout.ts";
import type { Loop } from "./loop.ts";

/** A loop's timers, for code that can run on any loop. */
export function afterOn(loop: Loop): After {
  return (milliseconds, run) => {
    const timer = loop.timer(run);
    timer.setIn(milliseconds);
    return () => timer.cancel();
  };
}
