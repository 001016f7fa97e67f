import { existsSync, type FSWatcher, realpathSync, statSync, watch } from "node:fs";
import { basename, dirname } from "node:path";

function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** The nearest folder above a path that exists, and the entry in it that leads to the path. */
function entryTowards(path: string): [folder: string, entry: string] {
  const folder = dirname(path);
  return existsSync(folder) || folder === path ? [folder, basename(path)] : entryTowards(folder);
}

/**
 * Calls back when one of the files, or anything in one of the folders, is written, created, replaced or removed.
 * It watches the folders that hold them, since many editors save by renaming a new file over the old; and both ends
 * of a symbolic link. After a change, stop it and watch again. Returns the function that stops it.
 */
export function watchPaths(paths: readonly string[], changed: () => void): () => void {
  const entries = new Map<string, Set<string> | "all">();
  for (const path of paths.flatMap((each) => [each, realPath(each)])) {
    const [folder, entry] = entryTowards(path);
    const wanted = entries.getOrInsertComputed(folder, () => new Set());
    if (wanted !== "all") wanted.add(entry);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) entries.set(path, "all");
  }
  const watchers: FSWatcher[] = [];
  const stop = (): void => {
    for (const watcher of watchers) watcher.close();
  };
  try {
    for (const [folder, wanted] of entries) {
      const watcher = watch(folder, (_, entry) => {
        if (wanted === "all" || !entry || wanted.has(entry)) changed();
      });
      watchers.push(watcher.on("error", changed));
    }
  } catch (error) {
    stop();
    throw error;
  }
  return stop;
}
