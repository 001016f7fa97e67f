import type { Stats } from "node:fs";
import { fs } from "./fs.ts";

/** Of a link itself. Undefined if nothing is there, or it is out of our reach. */
export function statsOf(path: string): Stats | undefined {
  try {
    return fs().lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isSameFile(a: Stats | undefined, b: Stats | undefined): boolean {
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}
