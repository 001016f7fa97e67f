import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readlinkSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { createHome, eventually, type Home, startHeadless, startSession } from "../support/index.ts";

/** As most people run it: with no socket folder of their own. */
const USUAL = { ZELLIJ_SOCKET_DIR: undefined };
const LIVE = ".local/state/girih/live";

async function liveNames(home: Home, env = {}) {
  const sessions = JSON.parse((await home.run(["list-sessions", "--json"], { env })).stdout);
  return sessions.flatMap(({ name, exited }) => (exited ? [] : [name])).sort();
}

async function statusOf(home: Home, words: string, env = {}) {
  return (await home.run(words.split(" "), { env })).status;
}

async function firstTab(home: Home, session: string) {
  return (await home.run(["-s", session, "action", "query-tab-names"])).stdout.trim();
}

function sessionFiles(home: Home) {
  const files = readdirSync(home.path, { recursive: true, encoding: "utf8" });
  return files.filter((file) => /\.(sock|was|links)$|links-|(live|sockets)\/.*\.lock$/.test(file));
}

describe("finding a session", () => {
  const loseRuntimeFolder = (home: Home, folder = ".run") => {
    rmSync(`${home.path}/${folder}`, { recursive: true });
    return {};
  };
  const nextLogins: Record<string, (home: Home) => Record<string, string | undefined>> = {
    emptied: (home) => loseRuntimeFolder(home, ".run/girih"),
    removed: loseRuntimeFolder,
    unset: () => ({ XDG_RUNTIME_DIR: undefined }),
    different: (home) => ({ XDG_RUNTIME_DIR: home.mkdir(".run2") }),
  };

  test.each(Object.keys(nextLogins))("it is still there when the runtime folder is %s", async (change) => {
    await using mux = await startHeadless({ env: USUAL });
    const env = nextLogins[change]!(mux.home);

    expect(await liveNames(mux.home, env)).toEqual(["test"]);
    expect(await statusOf(mux.home, "action rename-tab found", env)).toBe(0);
    await (await mux.attach({ env })).waitFor("found");
    const second = mux.home.open(["--session", "test"], { env });
    await second.waitFor("already exists");
    expect(await statusOf(mux.home, "kill-session test", env)).toBe(0);
    expect(sessionFiles(mux.home)).toEqual([]);
  });

  test("its panes still run girih and zellij when the runtime folder has gone", async () => {
    await using mux = await startSession({ env: USUAL });
    loseRuntimeFolder(mux.home);
    mux.type("girih action rename-tab one && zellij action rename-tab two; echo status-$?\r");
    await mux.waitFor("status-0");
    expect(await firstTab(mux.home, "test")).toBe("two");
  });

  test("a dead socket in this login's folder does not hide a session started in another", async () => {
    await using mux = await startHeadless({ env: USUAL });
    await mux.home.cutPower();
    const env = { XDG_RUNTIME_DIR: mux.home.mkdir(".run2") };
    expect(await statusOf(mux.home, "attach -b test", env)).toBe(0);

    await mux.action("rename-tab", "second");
    await (await mux.attach()).waitFor("second");
  });

  test("of starts at once from different logins, one succeeds", async () => {
    await using home = createHome({ env: USUAL });
    const logins = ["a", "b", "c"].map((login) => ({ XDG_RUNTIME_DIR: home.mkdir(login) }));
    const statuses = await Promise.all(logins.map((env) => statusOf(home, "attach -b same", env)));
    expect(statuses.sort()).toEqual([0, 1, 1]);
  });

  test("sessions under different socket folders stay apart", async () => {
    await using mux = await startHeadless();
    for (const env of [{ ZELLIJ_SOCKET_DIR: mux.home.mkdir("other") }, USUAL]) {
      expect(await liveNames(mux.home, env)).toEqual([]);
      expect(await statusOf(mux.home, "attach -b test", env)).toBe(0);
    }
  });

  test("a state folder that cannot be written stops neither the session nor its panes' links", async () => {
    await using mux = await startSession({ files: { ".local/state": "not a folder" } });
    mux.type("zellij action rename-session other; echo status-$?\r");
    await mux.waitFor("status-0");
    expect(await liveNames(mux.home)).toEqual(["other"]);
  });
});

describe.if(process.platform === "linux")("on Linux", () => {
  test("a long name works in deep folders", async () => {
    await using home = createHome();
    const name = "n".repeat(70);
    const env = { ZELLIJ_SOCKET_DIR: home.mkdir("s".repeat(60)), XDG_STATE_HOME: home.mkdir("t".repeat(120)) };
    await home.open(["--session", name], { env }).waitForPrompt();
    expect(await statusOf(home, "action rename-tab deep", env)).toBe(0);

    rmSync(env.ZELLIJ_SOCKET_DIR, { recursive: true });
    expect(await liveNames(home, env)).toEqual([name]);
    await home.open(["attach", name], { env }).waitForPrompt();
  });

  test("the next boot clears this host's leavings, and not those of a host that shares the home", async () => {
    await using mux = await startHeadless();
    await mux.home.cutPower();
    const live = `${mux.home.path}/${LIVE}`;
    const note = `${live}/${readdirSync(live).find((entry) => entry.startsWith("host-"))}`;
    renameSync(`${live}/${readlinkSync(note)}`, `${live}/lastboot`);
    rmSync(note);
    symlinkSync("lastboot", note);
    const elsewhere = mux.home.write(`${LIVE}/otherhost/default/next.lock`, "");

    expect(await statusOf(mux.home, "attach -b next")).toBe(0);
    expect([`${live}/lastboot`, elsewhere].map((path) => existsSync(path))).toEqual([false, true]);
  });
});

describe("rename-session", () => {
  test("the new name is listed, shown and given to new panes, and the log follows", async () => {
    await using mux = await startSession({ files: { ".local/state/girih/logs/test.log": "earlier\n" } });
    await mux.action("rename-session", "work");

    expect(await liveNames(mux.home)).toEqual(["work"]);
    await mux.waitFor("(work)");
    await mux.action("new-pane", "--", "sh", "-c", "echo in-$ZELLIJ_SESSION_NAME");
    await mux.waitFor("in-work");
    expect(readdirSync(`${mux.home.path}/.local/state/girih/logs`)).not.toContain("test.log");
    expect(mux.home.read(".local/state/girih/logs/work.log")).toBe("earlier\n");
  });

  test("a running pane reaches the session by its old name, whatever becomes of the runtime folder", async () => {
    await using mux = await startSession();
    await mux.action("rename-session", "second");
    rmSync(`${mux.home.path}/.sockets`, { recursive: true });
    await mux.action("rename-session", "third");

    mux.type("zellij action rename-tab reached; echo status-$?\r");
    await mux.waitFor("status-0");
    expect(await firstTab(mux.home, "third")).toBe("reached");
    expect(await statusOf(mux.home, "kill-session third")).toBe(0);
    expect(sessionFiles(mux.home)).toEqual([]);
  });

  test("a name that is taken or cannot be used is refused, and nothing changes", async () => {
    await using mux = await startHeadless();
    await mux.home.run(["attach", "-b", "live"]);
    await mux.home.run(["attach", "-b", "saved"]);
    await mux.home.run(["-s", "saved", "action", "save-session"]);
    await mux.home.run(["kill-session", "saved"]);
    const before = sessionFiles(mux.home);

    const statuses = { live: 4, saved: 4, "a/b": 2, " ": 2, "\x1b[m": 2, ["n".repeat(300)]: 1, test: 0 };
    for (const [name, status] of Object.entries(statuses))
      expect([name, (await mux.run(["action", "rename-session", name])).status]).toEqual([name, status]);
    expect(sessionFiles(mux.home)).toEqual(before);
  });

  test("a session can go back to an old name", async () => {
    await using mux = await startHeadless();
    await mux.action("rename-session", "away");
    await mux.action("rename-session", "test");
    expect(await liveNames(mux.home)).toEqual(["test"]);
    expect(await firstTab(mux.home, "away")).toBe("Tab #1");
  });

  test("a new session may take an old name, and keeps it when the renamed one ends", async () => {
    await using mux = await startHeadless();
    await mux.action("rename-tab", "first");
    await mux.action("rename-session", "renamed");
    await mux.home.open(["--session", "test"]).waitForPrompt();

    expect([await firstTab(mux.home, "test"), await firstTab(mux.home, "renamed")]).toEqual(["Tab #1", "first"]);
    await mux.home.run(["kill-session", "renamed"]);
    expect(await liveNames(mux.home)).toEqual(["test"]);
  });

  test("only the last 32 old names are kept", async () => {
    await using mux = await startHeadless();
    for (let count = 1; count <= 33; count++) await statusOf(mux.home, `action rename-session name${count}`);
    expect([await firstTab(mux.home, "test"), await firstTab(mux.home, "name1")]).toEqual(["", "Tab #1"]);
  });

  test("both names outlast a crash of the server, and are freed at the end", async () => {
    await using mux = await startSession();
    const server = await mux.serverPid();
    await mux.action("rename-session", "work");
    await eventually(() => mux.home.processes().some(({ command }) => command.includes("--keeper")));
    process.kill(server, "SIGKILL");

    await eventually(async () => (await firstTab(mux.home, "test")) === "Tab #1");
    expect(await liveNames(mux.home)).toEqual(["work"]);
    expect(await statusOf(mux.home, "kill-session work")).toBe(0);
    expect(sessionFiles(mux.home)).toEqual([]);
  });
});
