import type { ProcessInfo } from "../ports.ts";
import type { Session } from "../state.ts";
import { namesIn, namesOf } from "./foreground.ts";

/** A job such as a parallel build can have any number of processes, and a key may be waiting for the answer. */
const MAX_PROCESSES = 64;

/**
 * The names of all programs in the process group that has the terminal. Its leader is not enough: an editor may be the
 * child of git or of a script, and fzf the end of a pipeline or the child of the shell itself.
 */
export function foregroundNames({ processes }: Session, info: ProcessInfo): Set<string> {
  const names = new Set(namesOf(info));
  // The rest of a pipeline are the leader's siblings. The loop also visits what it adds.
  const queue = new Set([info.foregroundPid, ...(info.siblings?.() ?? [])]);
  let left = MAX_PROCESSES;
  for (const pid of queue) {
    if (left-- === 0) break;
    const process = processes.summarize(pid);
    if (process?.job !== info.job) continue;
    for (const name of namesIn(process.argv ?? [process.name ?? ""])) names.add(name);
    for (const child of process.children) queue.add(child);
  }
  return names;
}
