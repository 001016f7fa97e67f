// The git commands behind `girih worktree`.

import { basename, dirname, join } from "node:path";
import { invalid, UserError } from "../../base/errors.ts";

/** Runs git in a folder, and gives what it printed. It rejects if git fails. */
export type Git = (folder: string, args: readonly string[]) => Promise<string>;

export interface Worktree {
  path: string;
  /** Null if its HEAD is detached. */
  branch: string | null;
  head: string | null;
  /** The repository's own folder, which cannot be removed. */
  isMain: boolean;
  isBare: boolean;
  /** Its folder has been deleted. */
  isMissing: boolean;
}

/** What removing a worktree would lose. */
export interface Work {
  /** The lines of `git status --short`. */
  changes: string[];
  /** How many of its commits are on no other branch, local or remote. */
  unmerged: number;
}

function linesOf(text: string): string[] {
  return text.split("\n").filter(Boolean);
}

/** Reads `git worktree list --porcelain`. */
export function parseWorktrees(listing: string): Worktree[] {
  return listing
    .split(/^(?=worktree )/m)
    .filter(Boolean)
    .map((entry, index) => {
      const field = (name: string): string | undefined =>
        new RegExp(`^${name}(?: (.*))?$`, "m").exec(entry)?.[0].slice(name.length + 1);
      const head = field("HEAD");
      return {
        path: field("worktree")!,
        branch: field("branch")?.replace(/^refs\/heads\//, "") ?? null,
        // A branch with no commit yet has a HEAD of zeros.
        head: head && /[^0]/.test(head) ? head : null,
        isMain: index === 0,
        isBare: field("bare") !== undefined,
        isMissing: field("prunable") !== undefined,
      };
    });
}

export async function listWorktrees(git: Git, folder: string): Promise<Worktree[]> {
  return parseWorktrees(await git(folder, ["worktree", "list", "--porcelain"]));
}

/** Beside the repository, where its tools and `git clean` do not reach. */
export function usualFolder(main: string, branch: string): string {
  return join(dirname(main), `${basename(main).replace(/(?<=.)\.git$/, "")}.worktrees`, branch.replaceAll("/", "-"));
}

export async function checkBranchName(git: Git, folder: string, branch: string): Promise<void> {
  const isValid = await git(folder, ["check-ref-format", `refs/heads/${branch}`]).then(
    () => !/^-|^(?:HEAD|@)$/.test(branch),
    () => false,
  );
  if (!isValid) throw invalid(`${JSON.stringify(branch)} is not a valid name for a branch.`);
}

/** Checks out a local branch, or else tracks a remote's of that name, or else starts one from `base` or `folder`'s HEAD. */
export async function addWorktree(
  git: Git,
  folder: string,
  path: string,
  branch: string,
  base?: string,
): Promise<void> {
  const local = `refs/heads/${branch}`;
  const refs = linesOf(await git(folder, ["for-each-ref", "--format=%(refname)", local, `refs/remotes/*/${branch}`]));
  const isLocal = refs.includes(local);
  if (isLocal && base !== undefined) {
    const message = `The branch ${JSON.stringify(branch)} exists already, so it cannot start from --base.`;
    throw new UserError({ code: "conflict", message });
  }
  const remotes = refs.filter((ref) => ref.startsWith("refs/remotes/") && ref.split("/").slice(3).join("/") === branch);
  if (!isLocal && base === undefined && remotes.length > 1)
    throw invalid(`Several remotes have a branch ${JSON.stringify(branch)}.`, "Choose one with --base REMOTE/BRANCH.");
  const start = base ?? remotes[0] ?? "HEAD";
  // A branch that only starts from a remote's must not push to it.
  const tracking = start.endsWith(`/${branch}`) ? [] : ["--no-track"];
  const args = isLocal ? ["--", path, branch] : [...tracking, "-b", branch, "--", path, start];
  await git(folder, ["worktree", "add", "--quiet", ...args]);
}

export async function workIn(
  git: Git,
  main: string,
  { path, branch, head, isMissing, isBare }: Worktree,
): Promise<Work> {
  // The user's config may hide untracked files and submodules.
  const status = [
    "--no-optional-locks",
    "status",
    "--porcelain",
    "--untracked-files=normal",
    "--ignore-submodules=none",
  ];
  const changes = isMissing || isBare ? [] : linesOf(await git(path, status));
  const others = [...(branch === null ? [] : [`--exclude=${branch}`]), "--branches", "--remotes"];
  return {
    changes,
    unmerged: head === null ? 0 : Number(await git(main, ["rev-list", "--count", head, "--not", ...others, "--"])),
  };
}

export async function removeWorktree(git: Git, main: string, path: string, force: boolean): Promise<void> {
  await git(main, [
    "-c",
    "status.showUntrackedFiles=normal",
    "worktree",
    "remove",
    ...(force ? ["--force"] : []),
    "--",
    path,
  ]);
}
