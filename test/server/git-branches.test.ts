import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { readGitHead } from "../../src/os/files/git-head.ts";
import { crash, createHome, eventually, needs, startHeadless } from "../support/index.ts";
import { paneOf, report } from "./alerts/fleet.ts";

test.each([
  ["ref: refs/heads/feature/a\r\n", "feature/a"],
  ["ref: refs/heads/a\x1b[2Jb\n", "a[2Jb"],
  [`${"ab".repeat(32)}\n`, "abababa"],
  ["ref: refs/heads/.invalid\n", undefined],
  ["", undefined],
  ["nonsense", undefined],
])("a HEAD of %j is the branch %j", async (head, branch) => {
  await using home = createHome();
  const path = home.write("modules/m/HEAD", head);
  home.write("repo/.git", "gitdir: ../modules/m\r\n");
  expect(readGitHead(home.mkdir("repo/deep/down"))).toEqual({ path, branch });
});

describe.if(needs("git"))("git_branch", () => {
  test("follows checkouts, directories and worktrees, also after a crash, in the panes that report a state", async () => {
    await using mux = await startHeadless();
    const { home } = mux;
    const git = async (...args: string[]): Promise<string> => {
      const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
      const result = await home.run([...identity, ...args], { program: "git", cwd: "repo" });
      expect(result).toMatchObject({ status: 0 });
      return result.stdout.trim();
    };
    const shows = (branch: string | null) =>
      eventually(async () => expect((await paneOf(home, "test", 0)).git_branch).toBe(branch));
    const enter = (folder: string) => mux.action("write-chars", "-p", "0", `cd ${join(home.path, folder)}\n`);
    home.mkdir("repo/src");
    await enter("repo");
    await report(home, "test", 0, "idle");
    await git("init", "-b", "trunk");
    await shows("trunk");
    await git("commit", "--allow-empty", "-m", "first");
    await enter("repo/src");
    await git("checkout", "-b", "fix/login");
    await shows("fix/login");
    await crash(mux);
    await git("checkout", "--detach");
    await shows(await git("rev-parse", "--short=7", "HEAD"));
    await git("worktree", "add", "../tree", "-b", "apart");
    await enter("tree");
    await shows("apart");
    await git("-C", "../tree", "checkout", "trunk");
    await shows("trunk");
    await mux.action("set-pane-state", "--clear", "-p", "0");
    await shows(null);
  });
});
