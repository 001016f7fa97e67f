import { describe, expect, test } from "bun:test";
import { copyFileSync, existsSync, readlinkSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { linkTarget } from "../../src/os/files/symlinks.ts";
import { EXECUTABLE, eventually, needs, type Session, startHeadless, startSession } from "../support/index.ts";

/** The variables that a pane opened now is given. */
async function variablesOf(mux: Session): Promise<Record<string, string>> {
  const file = `${mux.home.path}/${crypto.randomUUID()}`;
  await mux.action("new-tab");
  await mux.action("new-pane", "--", "sh", "-c", 'env >"$0.part"; mv "$0.part" "$0"', file);
  await eventually(() => existsSync(file));
  const lines = mux.home.read(file).split("\n");
  return Object.fromEntries(lines.map((line) => line.split(/=(.*)/)));
}

test("attaching refreshes the listed variables for new panes, and removes those that the client lacks", async () => {
  await using mux = await startHeadless({ env: { DISPLAY: ":0", WAYLAND_DISPLAY: "old", OTHER: "old" } });
  expect(await variablesOf(mux)).toMatchObject({ DISPLAY: ":0", WAYLAND_DISPLAY: "old" });

  await mux.attach({ env: { DISPLAY: undefined, WAYLAND_DISPLAY: "new", SSH_CONNECTION: "a b", OTHER: "new" } });

  const variables = await variablesOf(mux);
  expect(variables).toMatchObject({ WAYLAND_DISPLAY: "new", SSH_CONNECTION: "a b", OTHER: "old" });
  expect(Object.keys(variables)).not.toContainAnyValues(["DISPLAY", "SSH_AUTH_SOCK"]);
});

test("update_environment chooses the variables, and the config's env has the last word", async () => {
  const config = 'update_environment "OTHER" "FIXED" "constructor"\nenv { FIXED "config"; }';
  await using mux = await startHeadless({ config, env: { DISPLAY: ":0", SSH_AUTH_SOCK: "/own/agent" } });
  await mux.attach({ env: { DISPLAY: ":1", OTHER: "new", FIXED: "client" } });
  const expected = { DISPLAY: ":0", SSH_AUTH_SOCK: "/own/agent", OTHER: "new", FIXED: "config" };
  expect(await variablesOf(mux)).toMatchObject(expected);
});

test("a watcher changes nothing, and when the latest client leaves the one before it counts again", async () => {
  await using mux = await startSession({ env: { DISPLAY: ":0" } });
  await mux.home.open(["watch", "test"], { env: { DISPLAY: ":1" } }).waitFor(/\S/);
  expect((await variablesOf(mux)).DISPLAY).toBe(":0");

  const latest = await mux.attach({ env: { DISPLAY: ":2" } });
  expect((await variablesOf(mux)).DISPLAY).toBe(":2");
  latest.press("Ctrl o", "d");
  await latest.waitFor("Detached");
  expect((await variablesOf(mux)).DISPLAY).toBe(":0");
});

describe("the SSH agent", () => {
  test.if(needs("ssh-agent", "ssh-add", "ssh-keygen"))("an old shell reaches that of the latest login", async () => {
    await using mux = await startHeadless({ env: { ZELLIJ_SOCKET_DIR: undefined } });
    const logIn = async (name: string) => {
      const env = { SSH_AUTH_SOCK: `${mux.home.path}/${name}.agent` };
      const script = `ssh-agent -a "$SSH_AUTH_SOCK" && ssh-keygen -q -t ed25519 -N '' -C key-$0 -f $0 && ssh-add $0`;
      expect((await mux.home.run(["-c", script, name], { program: "/bin/sh", env })).status).toBe(0);
      return mux.attach({ env, columns: 120 });
    };
    const first = await logIn("first");
    await mux.action("new-tab");
    first.type("ssh-add -l\r");
    await first.waitFor("key-first");

    rmSync(`${mux.home.path}/.run`, { recursive: true });
    await mux.action("rename-session", "renamed");
    await logIn("second");
    first.type("ssh-add -l\r");
    await first.waitFor("key-second");
  });

  test("panes have the link from the start, and it goes with the session", async () => {
    await using mux = await startHeadless({ env: { SSH_AUTH_SOCK: "/gone/agent" } });
    const link = (await variablesOf(mux)).SSH_AUTH_SOCK!;
    expect(readlinkSync(link)).toBe("/gone/agent");
    await mux.home.run(["kill-session", "test"]);
    expect(() => readlinkSync(link)).toThrow("ENOENT");
  });

  test("a client whose agent is the link itself, or leads to it, makes no loop", async () => {
    await using mux = await startHeadless();
    const agent = mux.home.write("agent", "");
    await mux.attach({ env: { SSH_AUTH_SOCK: agent } });
    const link = (await variablesOf(mux)).SSH_AUTH_SOCK!;
    const usersLink = `${mux.home.path}/own-link`;
    symlinkSync(link, usersLink);

    for (const SSH_AUTH_SOCK of [link, usersLink, link]) {
      await mux.attach({ env: { SSH_AUTH_SOCK } });
      await eventually(() => linkTarget(link) === agent);
      if (SSH_AUTH_SOCK === usersLink) rmSync(agent);
    }
  });

  test("the link is never too long for ssh to connect to", async () => {
    await using mux = await startHeadless();
    const env = { XDG_STATE_HOME: mux.home.mkdir("s".repeat(100)), SSH_AUTH_SOCK: "/gone/agent" };
    const screen = mux.home.open(["--session", "deep"], { env });
    await screen.waitForPrompt();
    screen.type(`[ \${#SSH_AUTH_SOCK} -le 103 ] && readlink "$SSH_AUTH_SOCK"\r`);
    await screen.waitFor("/gone/agent");
  });
});

test("the girih that panes run follows an upgrade to another path", async () => {
  await using mux = await startHeadless();
  const link = `${(await variablesOf(mux)).PATH!.split(":")[0]}/girih`;
  expect(mux.home.read(link)).toContain(realpathSync(EXECUTABLE));
  const program = `${mux.home.path}/newer`;
  copyFileSync(EXECUTABLE, program);

  expect(await mux.home.run(["upgrade-session", "test"], { program })).toMatchObject({ status: 0 });
  expect(mux.home.read(link)).toContain(program);
});
