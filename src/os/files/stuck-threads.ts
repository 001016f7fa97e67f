import { readdirSync, readFileSync } from "node:fs";

/**
 * Whether a thread of this process is waiting for a FUSE mount. It cannot be killed, so `execve` would wait for it.
 * Only Linux can tell.
 */
export function isThreadInFuse(): boolean {
  if (process.platform !== "linux") return false;
  return readdirSync("/proc/self/task").some((thread) => {
    try {
      return readFileSync(`/proc/self/task/${thread}/wchan`, "latin1") === "request_wait_answer";
    } catch {
      // It has ended.
      return false;
    }
  });
}
