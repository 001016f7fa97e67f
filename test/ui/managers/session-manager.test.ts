import { describe, expect, test } from "bun:test";
import { type AttachedSession, createHome, eventually, type Home, startSession } from "../../support/index.ts";
import { startInOtherServer } from "../../support/servers.ts";

const SIZE = { columns: 160, rows: 44 };

async function listed(home: Home): Promise<{ name: string; exited: boolean; clients: number; server_pid: number }[]> {
  return JSON.parse((await home.run(["list-sessions", "--json"])).stdout);
}

function expectSessions(home: Home, expected: Record<string, number | "exited">) {
  return eventually(async () => {
    const sessions = await listed(home);
    const found = sessions.map(({ name, exited, clients }) => [name, exited ? "exited" : clients]);
    expect(Object.fromEntries(found)).toEqual(expected);
  });
}

async function addSessions(home: Home, live: string[], exited: string[] = []) {
  for (const name of [...live, ...exited]) await home.run(["attach", "-b", name]);
  for (const name of exited) await home.run(["kill-session", name]);
}

async function openManager(mux: AttachedSession, ...more: string[]) {
  await mux.action("launch-or-focus-plugin", "--floating", ...more, "session-manager");
  await mux.waitFor(/test +current/);
}

describe("the session manager", () => {
  test("lists running and exited sessions, and goes to the one that is searched for", async () => {
    await using mux = await startSession(SIZE);
    await addSessions(mux.home, ["cedar", "maple"], ["willow"]);
    await openManager(mux);
    await mux.waitFor(/cedar +1 tab, 1 pane +created just now/);
    await mux.waitFor(/willow +exited/);
    mux.type("ced");
    await mux.waitForGone("maple");
    mux.press("Enter");
    await expectSessions(mux.home, { test: 0, cedar: 1, maple: 0, willow: "exited" });
    expect((await mux.panes()).filter((pane) => pane.is_plugin)).toEqual([]);
  });

  test("resurrects a session", async () => {
    await using mux = await startSession(SIZE);
    await addSessions(mux.home, [], ["willow"]);
    await openManager(mux);
    await mux.waitFor("willow");
    mux.type("willow\r");
    await expectSessions(mux.home, { test: 0, willow: 1 });
  });

  test("starts a session with a chosen layout in a chosen folder", async () => {
    const files = { ".config/girih/layouts/two.parts.kdl": 'layout { tab name="left"; tab name="right"; }' };
    await using mux = await startSession({ ...SIZE, files, config: "" });
    const folder = mux.home.mkdir("project");
    await openManager(mux);
    mux.type("fresh\r");
    await mux.waitFor("two.parts");
    mux.type("two\t~/nowhere\r");
    await mux.waitFor("Cannot start in");
    mux.press("Ctrl u");
    mux.type("~/project\r");
    await expectSessions(mux.home, { test: 0, fresh: 1 });
    const { stdout } = await mux.home.run(["-s", "fresh", "action", "list-panes", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject([
      { tab_name: "left", pane_cwd: folder },
      { tab_name: "right", pane_cwd: folder },
    ]);
  });

  test("shows a pane that becomes blocked in another session, and a click goes to it", async () => {
    await using mux = await startSession(SIZE);
    await addSessions(mux.home, ["agents"]);
    const act = (...words: string[]) => mux.home.run(["-s", "agents", "action", ...words]);
    await act("new-tab", "--name", "review", "--no-focus");
    await openManager(mux);
    await mux.waitFor(/agents +2 tabs/);
    expect((await act("set-pane-state", "blocked", "--pane-id", "1", "--message", "Allow the edit?")).stderr).toBe("");
    await mux.waitFor(/review › .*blocked +Allow the edit\?/);
    const { x, y } = mux.screen.find("review ›");
    mux.type(`\x1b[<0;${x + 1};${y + 1}M\x1b[<0;${x + 1};${y + 1}m`.repeat(2));
    await expectSessions(mux.home, { test: 0, agents: 1 });
    await eventually(async () => expect((await act("current-tab-info")).stdout).toContain("name: review"));
  });

  test("goes to a tab of the current session", async () => {
    await using mux = await startSession(SIZE);
    await mux.action("new-tab", "--name", "logs", "--no-focus");
    await openManager(mux);
    mux.press("Right");
    await mux.waitFor(/ {3}logs +1 pane/);
    mux.press("End", "Enter");
    await eventually(async () => expect((await mux.tabs()).find((tab) => tab.active)?.name).toBe("logs"));
  });

  test("asks before it kills or deletes", async () => {
    await using mux = await startSession(SIZE);
    await addSessions(mux.home, ["cedar"]);
    await openManager(mux);
    await mux.waitFor("> cedar");
    mux.press("Delete");
    await mux.waitFor('End session "cedar"');
    mux.type("n");
    await mux.waitForGone("End session");
    await expectSessions(mux.home, { test: 1, cedar: 0 });
    mux.press("Delete", "y");
    await mux.waitFor(/> cedar +exited/);
    mux.press("Delete", "y");
    await mux.waitForGone(/cedar +exited/);
    await expectSessions(mux.home, { test: 1 });
  });

  test("kills all the others, and deletes all that have exited", async () => {
    await using mux = await startSession(SIZE);
    await addSessions(mux.home, ["cedar", "maple"]);
    await openManager(mux);
    await mux.waitFor(/maple.*cedar/s);
    mux.press("Ctrl d", "y");
    await mux.waitFor(/(cedar|maple) +exited.*(cedar|maple) +exited/s);
    await expectSessions(mux.home, { test: 1, cedar: "exited", maple: "exited" });
    mux.press("End", "Ctrl d", "y");
    await expectSessions(mux.home, { test: 1 });
  });

  test("renames and saves the current session, and disconnects the others", async () => {
    await using mux = await startSession(SIZE);
    await addSessions(mux.home, ["cedar"]);
    await openManager(mux);
    await mux.attach(SIZE);
    await mux.waitFor("2 clients");
    mux.press("Ctrl x", "y", "Ctrl a");
    await mux.waitFor("The session is saved.");
    mux.press("Ctrl r");
    mux.type("cedar\r");
    await mux.waitFor(/already|taken/);
    mux.type("s\r");
    await mux.waitFor(/cedars +current/);
    await expectSessions(mux.home, { cedars: 1, cedar: 0 });
  });

  test("lists a stopped server as such, without holding up the rest", async () => {
    await using mux = await startSession(SIZE);
    await addSessions(mux.home, ["cedar"]);
    await startInOtherServer(mux.home, "frozen");
    const pid = (await listed(mux.home)).find(({ name }) => name === "frozen")!.server_pid;
    process.kill(pid, "SIGSTOP");
    try {
      await openManager(mux);
      await mux.waitFor(/cedar +1 tab/);
      await mux.waitFor(/frozen +not answering/);
      mux.type("frozen\r");
      await mux.waitFor("is not answering");
    } finally {
      process.kill(pid, "SIGCONT");
    }
    await mux.waitFor(/frozen +1 tab/);
    expect(mux.text()).not.toContain("exited");
  });

  test("has a screen for each kind with multi_screen, where tabs are searched too", async () => {
    await using mux = await startSession(SIZE);
    await addSessions(mux.home, [], ["willow"]);
    await mux.action("rename-tab", "notes");
    await openManager(mux, "--configuration", "multi_screen=true");
    expect(mux.text()).not.toContain("willow");
    mux.type("notes");
    await mux.waitFor("test › notes");
    mux.press("Ctrl c", "Tab");
    await mux.waitFor(/willow +exited/);
  });

  test("the welcome screen starts a session and leaves none of its own, in a small window too", async () => {
    await using home = createHome({});
    const screen = home.open(["-l", "welcome"], { columns: 34, rows: 9 });
    await screen.waitFor("Welcome to girih");
    screen.type("first\r");
    await screen.waitFor("> default");
    screen.press("Enter");
    await screen.waitForPrompt();
    await expectSessions(home, { first: 1 });
  });
});
