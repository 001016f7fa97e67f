import { describe, expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { needs, type Session, startHeadless } from "../support/index.ts";
import { STAND_IN_FILES, standInPath } from "../support/stand-in-agent.ts";

const GITCONFIG = "[user]\nname = A\nemail = a@example.com\n[status]\nshowUntrackedFiles = no\n";

async function git(session: Session, cwd: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await session.home.run(args, { program: "git", cwd });
  if (status !== 0) throw new Error(stderr);
  return stdout.trim();
}

async function startInRepository(): Promise<Session> {
  const session = await startHeadless({
    files: { ...STAND_IN_FILES, ".gitconfig": GITCONFIG, "my app/src/file": "one\n" },
  });
  await git(session, "my app", "init", "-q", "-b", "main");
  await git(session, "my app", "add", ".");
  await git(session, "my app", "commit", "-qm", "First");
  return session;
}

function worktree(session: Session, ...args: string[]) {
  return session.run(["worktree", ...args], { cwd: "my app/src" });
}

async function tabNames(session: Session): Promise<string[]> {
  return (await session.tabs()).slice(1).map(({ name }) => name);
}

describe.if(needs("git"))("girih worktree", () => {
  test("adds a branch in a tab of its name, lists it and removes it", async () => {
    await using session = await startInRepository();
    const path = `${session.home.path}/my app.worktrees/fix-login`;
    expect(await worktree(session, "add", "fix/login")).toEqual({ status: 0, stdout: `${path}\n`, stderr: "" });
    expect(await tabNames(session)).toEqual(["fix/login"]);
    const { stdout } = await session.run(["exec", "-p", "1", "--", "pwd; git branch --show-current"]);
    expect(stdout).toBe(`${path}\nfix/login\n`);
    expect(JSON.parse((await worktree(session, "list", "--json")).stdout)).toMatchObject([
      { branch: "main", is_main: true, tab_id: null },
      { branch: "fix/login", path, tab_id: 1, changed_files: 0, unmerged_commits: 0 },
    ]);
    expect((await worktree(session, "add", "fix/login")).status).toBe(4);
    const sameFolder = await worktree(session, "add", "fix-login");
    expect(sameFolder).toMatchObject({ status: 4, stderr: expect.stringContaining("--path") });

    await session.action("close-tab", "--tab-id", "1");
    const again = await worktree(session, "add", "fix/login", "--json", "--", "sleep", "100");
    expect(JSON.parse(again.stdout)).toMatchObject({ path, created: false });
    expect(await worktree(session, "remove", "fix/login")).toEqual({ status: 0, stdout: "", stderr: "" });
    expect([existsSync(path), await tabNames(session)]).toEqual([false, []]);
    expect(await git(session, "my app", "branch", "--list", "fix/login")).toBe("fix/login");
  });

  test("refuses to lose untracked, uncommitted or unmerged work", async () => {
    await using session = await startInRepository();
    const folder = "my app.worktrees/work";
    const expectRefusal = async (reason: string) => {
      const { status, stderr } = await worktree(session, "remove", "work");
      expect([status, stderr]).toEqual([4, expect.stringContaining(reason)]);
      expect(await tabNames(session)).toEqual(["work"]);
    };
    await worktree(session, "add", "work");
    session.home.write(`${folder}/notes`, "new");
    await expectRefusal("notes");
    await git(session, folder, "add", "notes");
    await expectRefusal("notes");
    await git(session, folder, "commit", "-qm", "Notes");
    await expectRefusal("1 commit that is not merged");
    await git(session, "my app", "merge", "-q", "work");
    await git(session, folder, "switch", "-q", "--detach");
    await git(session, folder, "commit", "-qm", "Detached", "--allow-empty");
    await expectRefusal("1 commit that is not merged");
    await git(session, folder, "switch", "-q", "work");
    session.home.write(`${folder}/src/file`, "two\n");
    await expectRefusal("src/file");
    expect((await worktree(session, "remove", "work", "--force")).status).toBe(0);
    expect(existsSync(`${session.home.path}/${folder}`)).toBe(false);
  });

  test("refuses to take the folder from an agent at work", async () => {
    await using session = await startInRepository();
    await worktree(session, "add", "work", "--", standInPath(session.home), "HOLD");
    await session.run(["wait", "-p", "1", "--text", "standin is working"]);
    expect(await worktree(session, "remove", "work")).toMatchObject({
      status: 4,
      stderr: expect.stringContaining("standin is working"),
    });
    await session.action("send-keys", "-p", "1", "Ctrl g");
    await session.run(["wait", "-p", "1", "--state", "idle"]);
    expect((await worktree(session, "remove", "work")).status).toBe(0);
  });

  test("refuses also when that agent's tab has another name", async () => {
    await using session = await startInRepository();
    await worktree(session, "add", "work", "--", standInPath(session.home), "HOLD");
    await session.run(["wait", "-p", "1", "--text", "standin is working"]);
    await session.action("rename-tab", "--tab-id", "1", "urgent");
    expect((await worktree(session, "remove", "work")).status).toBe(4);
  });

  test("refuses to take the folder from an agent at work in another session", async () => {
    await using session = await startInRepository();
    await session.home.run(["attach", "-b", "other"]);
    await worktree(session, "add", "work", "--", standInPath(session.home), "HOLD");
    await session.run(["wait", "-p", "1", "--text", "standin is working"]);
    const remove = () => session.home.run(["-s", "other", "worktree", "remove", "work"], { cwd: "my app" });
    expect(await remove()).toMatchObject({ status: 4, stderr: expect.stringContaining('of session "test"') });
    await session.action("send-keys", "-p", "1", "Ctrl g");
    await session.run(["wait", "-p", "1", "--state", "idle"]);
    expect((await remove()).status).toBe(0);
  });

  test("adds many at once, tracks a remote's branch, and forgets a deleted folder", async () => {
    await using session = await startInRepository();
    await git(session, "my app", "remote", "add", "origin", ".");
    await git(session, "my app", "update-ref", "refs/remotes/origin/a", "HEAD");
    const added = await Promise.all([..."abcdef"].map((branch) => worktree(session, "add", branch, "--no-focus")));
    expect(added.map(({ status, stderr }) => `${status}${stderr}`)).toEqual(Array(6).fill("0"));
    expect(await git(session, "my app", "rev-parse", "--abbrev-ref", "a@{upstream}")).toBe("origin/a");
    rmSync(`${session.home.path}/my app.worktrees/b`, { recursive: true });
    expect((await worktree(session, "list")).stdout).toMatch(/^b {2}\d {2}missing/m);
    expect((await worktree(session, "remove", "b")).status).toBe(0);
    expect((await tabNames(session)).sort()).toEqual([..."acdef"]);
  });

  test("says what is wrong with a request, and opens no tab", async () => {
    await using session = await startInRepository();
    const statusOf = async (...args: string[]) => (await worktree(session, ...args)).status;
    for (const name of ["a b", "../up", "@{-1}", "HEAD"]) expect(await statusOf("add", name)).toBe(2);
    expect(await statusOf("add", "main")).toBe(4);
    expect(await statusOf("add", "new", "--base", "nothing")).toBe(1);
    expect(await statusOf("remove", "main", "--force")).toBe(4);
    expect(await statusOf("remove", "nothing")).toBe(3);
    expect((await session.run(["worktree", "list"])).stderr).toContain("not a git repository");
    const { stderr } = await session.run(["worktree", "list"], { env: { PATH: "/nowhere" } });
    expect(stderr).toContain("git was not found");
    expect(await tabNames(session)).toEqual([]);
  });
});
