// The server keeps a wait's `--timeout`. These let the client keep it too, for when the server is stuck.

import { toMilliseconds } from "../actions/core/arg.ts";
import type { CommandRequest, Request } from "../protocol/messages.ts";

/** Longer than a server goes on searching the lines that were printed in time. */
const GRACE_MS = 1500;
const TIMED_ACTIONS: readonly string[] = ["wait", "exec", "agent-start", "agent-prompt"];
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function timeoutIn(words: readonly string[]): string | undefined {
  const at = words.findIndex((word) => word === "--" || word === "--timeout" || word.startsWith("--timeout="));
  return at < 0 || words[at] === "--" ? undefined : (words[at]!.split("=")[1] ?? words[at + 1]);
}

/** In milliseconds. Undefined if there is none, or it is one that the server will refuse. */
export function timeoutOf(request: Request | CommandRequest): number | undefined {
  if (!TIMED_ACTIONS.includes(request.type === "command" ? request.name : request.action.name)) return undefined;
  const given = request.type === "command" ? timeoutIn(request.words) : request.action.args?.timeout;
  const milliseconds = toMilliseconds(`${given}`);
  return milliseconds >= 0 ? milliseconds : undefined;
}

/** `setTimeout` for any length of time. Returns the function that cancels it. */
export function setLongTimeout(milliseconds: number, run: () => void): () => void {
  let timer: ReturnType<typeof setTimeout>;
  const wait = (left: number): void => {
    timer =
      left > LONGEST_TIMER_MS
        ? setTimeout(() => wait(left - LONGEST_TIMER_MS), LONGEST_TIMER_MS)
        : setTimeout(run, left);
  };
  wait(milliseconds);
  return () => clearTimeout(timer);
}

/** Calls `expire` a little after the timeout, unless the function that it returns is called first. */
export function setDeadline(timeoutMs: number, expire: () => void): () => void {
  // The grace has a timer of its own, so that a process that was suspended meanwhile first reads what has come.
  let cancel = setLongTimeout(timeoutMs, () => {
    cancel = setLongTimeout(GRACE_MS, expire);
  });
  return () => cancel();
}
