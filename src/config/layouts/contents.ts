import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { kdlError } from "../kdl/index.ts";
import type { ContentsReader } from "./pane-settings.ts";

/** For all the panes of one layout together. */
const MAX_CONTENTS_MIB = 64;

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Reads each `contents_file` from a layout's folder. One that cannot be read leaves its pane empty. */
export function contentsIn(folder: string): ContentsReader {
  let bytes = 0;
  return (name, at) => {
    const path = resolve(folder, name);
    const stats = attempt(() => statSync(path));
    if (!stats?.isFile() || stats.size === 0) return undefined;
    bytes += stats.size;
    if (bytes > MAX_CONTENTS_MIB * 2 ** 20) {
      throw kdlError(at, `The contents files of a layout may hold ${MAX_CONTENTS_MIB} MiB at most.`);
    }
    return attempt(() => readFileSync(path, "utf8"));
  };
}
