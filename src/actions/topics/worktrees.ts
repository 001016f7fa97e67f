import { basename } from "node:path";
import { conflict, invalid, UserError } from "../../base/errors.ts";
import { printable } from "../../base/printable.ts";
import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { activityOf } from "../../session/activity/activity.ts";
import { allPanesOf, isPlugin } from "../../session/lookup.ts";
import { closePane } from "../../session/panes/panes.ts";
import type { Pane, Session } from "../../session/state.ts";
import {
  addWorktree,
  checkBranchName,
  type Git,
  listWorktrees,
  removeWorktree,
  usualFolder,
  type Work,
  type Worktree,
  workIn,
} from "../../session/worktrees/repository.ts";
import { arg } from "../core/arg.ts";
import type { Opened } from "../core/blocking.ts";
import { contextAfterWait, resolvePath } from "../core/common.ts";
import { type Context, defineAction } from "../core/define.ts";
import { PLACE_ARGS } from "../core/placement.ts";
import { json, table } from "../core/table.ts";
import { newTab } from "./opening.ts";

/** A refusal names this many files. */
const MAX_NAMED_FILES = 5;

const COMMON_ARGS = {
  cwd: arg.path({ help: "A folder of the repository, in place of the current one" }),
  json: arg.flag({ short: "j", help: "Print JSON" }),
};

export type AddedWorktree = Opened & { branch: string; path: string; created: boolean };
export type RemovedWorktree = { branch: string | null; path: string; closed_panes: string[] };
export type WorktreeInfo = {
  branch: string | null;
  path: string;
  head: string | null;
  is_main: boolean;
  is_missing: boolean;
  changed_files: number;
  unmerged_commits: number;
  tab_id: number | null;
};

/** The last request for each repository. Git fails if it meets a worktree that another git is still making. */
const queues = new Map<string, Promise<unknown>>();

interface Repository {
  git: Git;
  /** Where the caller is. */
  folder: string;
  main: string;
  worktrees: Worktree[];
}

async function inRepository<Result>(
  context: Context,
  cwd: string | undefined,
  use: (repository: Repository) => Promise<Result>,
): Promise<Result> {
  const git: Git = (folder, args) => context.session.files.runGit(folder, args, context.caller?.path);
  const folder = resolvePath(context, cwd ?? ".");
  const key = await git(folder, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
  const run = async (): Promise<Result> => {
    context.exchange?.signal.throwIfAborted();
    const worktrees = await listWorktrees(git, folder);
    return use({ git, folder, main: worktrees[0]!.path, worktrees });
  };
  const result = (queues.get(key) ?? Promise.resolve()).then(run, run);
  queues.set(key, result);
  return result.finally(() => queues.get(key) === result && queues.delete(key));
}

/** Whether a pane is a terminal that was opened in a folder, or is in it now. */
function isIn(session: Session, pane: Pane, path: string): boolean {
  if (isPlugin(pane)) return false;
  const process = session.processes.inspect(pane);
  return [pane.cwd, process?.cwd, process?.worker.cwd].some((folder) => `${folder}/`.startsWith(`${path}/`));
}

/** The terminals that are in a worktree, in tabs of its name. */
function panesOf(session: Session, { branch, path }: Pick<Worktree, "branch" | "path">): Pane[] {
  const isNamed = (name: string | undefined): boolean =>
    branch === null ? name?.replaceAll("/", "-") === basename(path) : name === cleanLabel(branch);
  return session.tabs
    .filter(({ name }) => isNamed(name))
    .flatMap((tab) => allPanesOf(session, tab))
    .filter((pane) => isIn(session, pane, path));
}

export const worktreeAdd = defineAction({
  name: "worktree-add",
  summary: "Check a branch out in a git worktree, open a tab of that name there, and print the folder.",
  internal: true,
  args: {
    branch: arg.path({ positional: true, required: true, help: "The branch, which is made if there is none" }),
    base: arg.path({ help: "The commit or branch that a new branch starts from, in place of HEAD" }),
    path: arg.path({ help: "The worktree's folder, in place of REPOSITORY.worktrees/BRANCH" }),
    purpose: { ...PLACE_ARGS.purpose, help: "The purpose of the tab's first terminal" },
    noFocus: PLACE_ARGS.noFocus,
    ...COMMON_ARGS,
    command: arg.command({ help: "A command to run there, in place of a shell" }),
  },
  run: (context, { branch, base, path: given, cwd, purpose, noFocus, command }) =>
    inRepository(context, cwd, async ({ git, folder, main, worktrees }): Promise<AddedWorktree> => {
      await checkBranchName(git, folder, branch);
      if (base?.startsWith("-")) throw invalid(`--base takes a commit or a branch, not ${JSON.stringify(base)}.`);
      const wanted = given === undefined ? undefined : resolvePath(context, given);
      const old = worktrees.find((each) => each.branch === branch);
      if (old) {
        const where = `The branch ${JSON.stringify(branch)} is checked out in ${printable(old.path, " ")}`;
        const [pane] = panesOf(context.session, old);
        if (old.isMissing) throw conflict(`${where}, which is missing.`, "`girih worktree remove` forgets it.");
        if (pane) throw conflict(`${where}, and open in tab ${pane.tabId}.`);
        if (old.isMain || base !== undefined || (wanted ?? old.path) !== old.path) throw conflict(`${where} already.`);
      } else {
        const place = wanted ?? usualFolder(main, branch);
        // The branches a/b and a-b have the same usual folder.
        if (worktrees.some(({ path }) => path === place))
          throw conflict(`${printable(place, " ")} is another worktree's folder.`, "Choose a folder with --path.");
        await addWorktree(git, folder, place, branch, base);
      }
      // Git gives the path with its links resolved, as the system gives a process's.
      const { path } = old ?? (await listWorktrees(git, folder)).find((each) => each.branch === branch)!;
      const tab = await newTab.run(contextAfterWait(context), { name: branch, cwd: path, purpose, noFocus, command });
      return { branch, path, created: !old, ...(tab as Opened) };
    }),
  print: (added, args) => (args.json ? JSON.stringify(added) : added.path),
});

export const worktreeList = defineAction({
  name: "worktree-list",
  summary: "List the repository's worktrees, with their tabs and the work that is only in them.",
  internal: true,
  readOnly: true,
  args: COMMON_ARGS,
  run: (context, { cwd }) =>
    inRepository(context, cwd, async ({ git, main, worktrees }): Promise<WorktreeInfo[]> => {
      const rows: WorktreeInfo[] = [];
      for (const worktree of worktrees) {
        const { branch, path, head, isMain, isMissing } = worktree;
        const { changes, unmerged } = await workIn(git, main, worktree);
        const work = { changed_files: changes.length, unmerged_commits: unmerged };
        const tab_id = panesOf(context.session, worktree)[0]?.tabId ?? null;
        rows.push({ branch, path, head, is_main: isMain, is_missing: isMissing, ...work, tab_id });
      }
      return rows;
    }),
  print(rows, args) {
    if (args.json) return json(rows);
    return table(rows, [
      {
        BRANCH: (row) => row.branch,
        TAB_ID: (row) => row.tab_id,
        CHANGED: (row) => (row.is_missing ? "missing" : row.changed_files),
        UNMERGED: (row) => (row.is_main ? null : row.unmerged_commits),
        PATH: (row) => row.path,
      },
    ]);
  },
});

function refuseToLose(name: string, { changes, unmerged }: Work): void {
  const files = changes.slice(0, MAX_NAMED_FILES).map((line) => line.slice("XY ".length));
  const more = changes.length > files.length ? `, and ${changes.length - files.length} more` : "";
  const losses = [
    ...(changes.length > 0 ? [`uncommitted or untracked files (${printable(files.join(", "), " ")}${more})`] : []),
    ...(unmerged > 0
      ? [`${unmerged === 1 ? "1 commit that is" : `${unmerged} commits that are`} not merged or pushed`]
      : []),
  ];
  if (losses.length === 0) return;
  const hint = "Commit the work and merge or push it, or give --force to remove the folder anyway.";
  throw conflict(`The worktree ${JSON.stringify(name)} has ${losses.join(", and ")}. Nothing was removed.`, hint);
}

function refuseAgentAtWork(session: Session, path: string): void {
  for (const pane of Object.values(session.panes).filter((each) => isIn(session, each, path))) {
    const { state } = activityOf(session, pane);
    const agent = pane.activity?.agent;
    if (agent !== undefined && (state === "working" || state === "blocked"))
      throw conflict(
        `${agent} is ${state} in pane ${pane.id}. Nothing was removed.`,
        "Let it finish, or give --force.",
      );
  }
}

async function refuseAgentElsewhere(session: Session, path: string): Promise<void> {
  const busy = (await session.peers.listAgents()).find(
    ({ agent, state, pane_cwd, foreground_cwd }) =>
      agent !== null &&
      (state === "working" || state === "blocked") &&
      [pane_cwd, foreground_cwd].some((folder) => `${folder}/`.startsWith(`${path}/`)),
  );
  if (!busy) return;
  const place = `pane ${busy.pane_id} of session "${busy.session}"`;
  throw conflict(`${busy.agent} is ${busy.state} in ${place}. Nothing was removed.`, "Let it finish, or give --force.");
}

export const worktreeRemove = defineAction({
  name: "worktree-remove",
  summary: "Delete a worktree and close its tab, unless it has uncommitted or unmerged work. The branch is kept.",
  internal: true,
  args: {
    branch: arg.path({ positional: true, required: true, help: "The worktree's branch, or its folder" }),
    force: arg.flag({ short: "f", help: "Remove it whatever it holds" }),
    ...COMMON_ARGS,
  },
  run: (context, { branch: name, force = false, cwd }) =>
    inRepository(context, cwd, async ({ git, main, worktrees }): Promise<RemovedWorktree> => {
      const { session } = context;
      const worktree =
        worktrees.find(({ branch }) => branch === name) ??
        worktrees.find(({ path }) => path === resolvePath(context, name)) ??
        worktrees.find(({ branch, path }) => branch === null && path === usualFolder(main, name));
      if (!worktree) {
        const message = `The repository has no worktree for ${JSON.stringify(name)}.`;
        throw new UserError({ code: "not_found", message, hint: "`girih worktree list` shows those that it has." });
      }
      const { branch, path, isMain } = worktree;
      if (isMain) throw conflict(`${printable(path, " ")} is the repository's own folder, which cannot be removed.`);
      if (!force) await refuseAgentElsewhere(session, path);
      if (!force) refuseToLose(name, await workIn(git, main, worktree));
      const panes = panesOf(session, worktree);
      if (!force) refuseAgentAtWork(session, path);
      await removeWorktree(git, main, path, force);
      const open = panes.filter((pane) => session.panes[pane.id] === pane);
      for (const pane of open) if (pane.id in session.panes) closePane(session, pane);
      return { branch, path, closed_panes: open.map(({ id }) => id) };
    }),
  print: (removed, args) => (args.json ? JSON.stringify(removed) : undefined),
});
