import { readlinkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { statsOf } from "./stats.ts";

/** Undefined if the path is not a symbolic link. */
export function linkTarget(path: string): string | undefined {
  try {
    return statsOf(path)?.isSymbolicLink() ? readlinkSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Makes or changes a link with no moment at which it is missing. Returns false if it could not. */
export function pointLink(path: string, target: string): boolean {
  if (linkTarget(path) === target) return true;
  const draft = `${path}.${process.pid}`;
  try {
    rmSync(draft, { force: true });
    symlinkSync(target, draft);
    renameSync(draft, path);
    return true;
  } catch {
    return false;
  }
}
