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

/** The folders to watch as things stand, each with the entries that matter in it. */
function foldersFor(paths: readonly string[]): Map<string, Set<string> | "all"> {
  const folders = new Map<string, Set<string> | "all">();
  for (const path of paths.flatMap((each) => [each, realPath(each)])) {
    const [folder, entry] = entryTowards(path);
    const wanted = folders.getOrInsertComputed(folder, () => new Set());
    if (wanted !== "all") wanted.add(entry);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) folders.set(path, "all");
  }
  return folders;
}

/**
 * Calls back when one of the files, or anything in one of the folders, is written, created, replaced or removed.
 * It watches the folders that hold them, since many editors save by renaming a new file over the old; and both ends
 * of a symbolic link. After a change, stop it and watch again. Returns the function that stops it.
 */
export function watchPaths(paths: readonly string[], changed: () => void): () => void {
  const folders = foldersFor(paths);
  const watchers: FSWatcher[] = [];
  let isStopped = false;
  const stop = (): void => {
    isStopped = true;
    for (const watcher of watchers) watcher.close();
  };
  const reportSoon = (): void => queueMicrotask(() => isStopped || changed());
  try {
    for (const [folder, wanted] of folders) {
      const watcher = watch(folder, (_, entry) => {
        if (wanted === "all" || !entry || wanted.has(entry)) changed();
      });
      watchers.push(watcher.on("error", changed));
    }
    // A folder or link that came or went while the watchers were being made has told none of them.
    if (!Bun.deepEquals(folders, foldersFor(paths))) reportSoon();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") reportSoon();
    else {
      stop();
      throw error;
    }
  }
  return stop;
}
