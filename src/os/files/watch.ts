import { type FSWatcher, watch } from "node:fs";
import { planWatch, type WatchPlan } from "./watch-plan.ts";

/** `entry` is the name in the watched folder, if the change is to one. It `hasMoved` if it has come or gone. */
export type ChangeListener = (entry: string | undefined, hasMoved: boolean) => void;

/** Watches with the runtime's watchers, which touch the paths on this thread. Returns the function that stops them. */
export function watchPlanned(plan: WatchPlan, changed: ChangeListener): () => void {
  const watchers: FSWatcher[] = [];
  const stop = (): void => {
    for (const watcher of watchers) watcher.close();
  };
  for (const [path, wanted] of plan) {
    // `fs.watch` cannot filter entries, and would wake for all that happens in a home folder.
    if (wanted !== "all" && wanted.size === 0) continue;
    try {
      const watcher = watch(path, (type, entry) => {
        if (wanted === "all" || !entry || wanted.has(entry)) changed(entry ?? undefined, type === "rename");
      });
      watchers.push(watcher.on("error", () => changed(undefined, true)));
    } catch (error) {
      if (["ENOENT", "EACCES"].includes(`${(error as NodeJS.ErrnoException).code}`)) continue;
      stop();
      throw error;
    }
  }
  return stop;
}

/** For comparing plans. `girih/client` does that on Node, which has no `Bun.deepEquals`. */
function textOf(plan: WatchPlan): string {
  return JSON.stringify([...plan].map(([path, wanted]) => [path, wanted === "all" ? wanted : [...wanted]]));
}

/**
 * Calls back when one of the files, or anything in one of the folders, is written, created, replaced or removed.
 * After a change, stop it and watch again. Returns the function that stops it. A session's server uses `PathWatches`.
 */
export function watchPaths(paths: readonly string[], changed: () => void): () => void {
  const plan = planWatch(paths);
  const stop = watchPlanned(plan, () => changed());
  let isStopped = false;
  // A folder or link that came or went while the watchers were being made has raised no event.
  if (textOf(plan) !== textOf(planWatch(paths))) queueMicrotask(() => isStopped || changed());
  return () => {
    isStopped = true;
    stop();
  };
}
