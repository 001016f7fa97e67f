// Works out what has to be watched to learn of every change in what some paths lead to.

import { lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Linux follows no more than this in one path. */
const MAX_LINKS = 40;
const MAX_LINKS_IN_FOLDER = 2000;

/**
 * Real paths, each with the entries in it whose coming and going matters. With "all" so does any write, and the path
 * may be a file. With none, all that matters is that the folder itself is moved or removed.
 */
export type WatchPlan = Map<string, Set<string> | "all">;

function ifReachable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function addFolder(plan: WatchPlan, folder: string): Set<string> | "all" {
  const entries = plan.get(folder) ?? new Set();
  plan.set(folder, entries);
  return entries;
}

function addEntry(plan: WatchPlan, path: string): void {
  const entries = addFolder(plan, dirname(path));
  if (entries !== "all") entries.add(basename(path));
}

/** Walks a path as the system does, since any link on the way may be swapped. Returns what it leads to. */
function addPath(plan: WatchPlan, path: string): { real: string; stats: Stats | undefined } {
  const names = path.split("/");
  let [real, links] = ["/", 0];
  let stats: Stats | undefined;
  for (let name = names.shift(); name !== undefined; name = names.shift()) {
    const folder = real;
    addFolder(plan, folder);
    real = join(folder, name);
    stats = ifReachable(() => lstatSync(real));
    const target = stats?.isSymbolicLink() ? ifReachable(() => readlinkSync(real)) : undefined;
    if (target !== undefined && ++links <= MAX_LINKS) {
      addEntry(plan, real);
      names.unshift(...target.split("/"));
      real = target.startsWith("/") ? "/" : folder;
    } else if (!stats?.isDirectory()) break;
  }
  addEntry(plan, real);
  // inotify does not report a folder's removal while a shell is in it, so its parent is watched too.
  if (names.length === 0) addEntry(plan, dirname(real));
  if (stats?.isFile() || stats?.isDirectory()) plan.set(real, "all");
  return { real, stats };
}

/** The paths are absolute, and need not exist. One that is a folder stands for all that is in it. */
export function planWatch(paths: readonly string[]): WatchPlan {
  const plan: WatchPlan = new Map();
  for (const path of paths) {
    const { real, stats } = addPath(plan, path);
    const entries = (stats?.isDirectory() && ifReachable(() => readdirSync(real, { withFileTypes: true }))) || [];
    const links = entries.filter((entry) => entry.isSymbolicLink()).slice(0, MAX_LINKS_IN_FOLDER);
    for (const { name } of links) addPath(plan, `${real}/${name}`);
  }
  return plan;
}
