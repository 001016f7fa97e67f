// Reads what a git repository has checked out, from its files. It touches users' paths, so it runs in a file worker.

import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { printable } from "../../base/printable.ts";

/** `HEAD` and a `.git` file each hold one name or path. */
const MAX_FILE_BYTES = 8192;
const SHORT_ID_LENGTH = 7;
/** What `HEAD` names in a repository that keeps its references in a reftable. */
const PLACEHOLDER_BRANCH = ".invalid";

export interface GitHead {
  /** The file to watch. Outside a repository it is the one that `git init` would make. */
  path: string;
  /** The branch, or the start of the commit's id if the head is detached. */
  branch: string | undefined;
}

function readSmallFile(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, "utf8").trim() : undefined;
  } catch {
    return undefined;
  }
}

function branchIn(head: string): string | undefined {
  if (/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(head)) return head.slice(0, SHORT_ID_LENGTH);
  const name = /^ref:\s*refs\/(?:heads\/)?(.+)$/.exec(head)?.[1];
  return name === undefined || name === PLACEHOLDER_BRANCH ? undefined : printable(name);
}

/** In a linked worktree or a submodule, `.git` is a file that names the real folder. */
function headPathIn(folder: string): string {
  const linked = /^gitdir: (.+)$/.exec(readSmallFile(join(folder, ".git")) ?? "")?.[1];
  return resolve(folder, linked ?? ".git", "HEAD");
}

export function readGitHead(start: string): GitHead {
  for (let folder = start; ; folder = dirname(folder)) {
    const path = headPathIn(folder);
    const head = readSmallFile(path);
    if (head !== undefined) return { path, branch: branchIn(head) };
    // A worktree whose repository has gone is not a part of the one around it.
    if (path !== join(folder, ".git", "HEAD")) return { path, branch: undefined };
    if (folder === dirname(folder)) return { path: join(start, ".git", "HEAD"), branch: undefined };
  }
}
