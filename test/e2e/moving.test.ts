import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { createHome, EXECUTABLE, eventually, type Home, type ListedPane } from "../support/index.ts";

async function succeed(home: Home, ...args: string[]) {
  const { status, stdout, stderr } = await home.run(args);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  return stdout.trim();
}

const act = (home: Home, session: string, ...args: string[]) => succeed(home, "-s", session, "action", ...args);

async function open(home: Home, ...names: string[]) {
  for (const name of names) await succeed(home, "attach", "-b", name);
}

async function terminals(home: Home, session: string): Promise<ListedPane[]> {
  return JSON.parse(await act(home, session, "list-panes", "--json")).filter(({ is_plugin }) => !is_plugin);
}

const sessions = async (home: Home) => JSON.parse(await succeed(home, "list-sessions", "--json"));
const names = async (home: Home) => (await sessions(home)).map(({ name }) => name).sort();
const identities = (panes: ListedPane[]) => panes.map(({ uid, pid }) => [uid, pid]);

/** What a command line prints in a pane's shell. */
async function ask(home: Home, session: string, pane: string, command: string) {
  const file = `answer-${crypto.randomUUID()}`;
  const line = `(${command}) > ~/${file}.part 2>&1; mv ~/${file}.part ~/${file}`;
  await act(home, session, "write-chars", "--pane-id", pane, "--submit", line);
  await eventually(() => existsSync(`${home.path}/${file}`));
  return home.read(file).trim();
}

describe("a move", () => {
  test("is named by a wait on several panes, and repeats no exit", async () => {
    await using home = createHome();
    await open(home, "a", "b");
    await act(home, "a", "new-pane", "--block-until-exit", "--", "true");
    await act(home, "a", "new-pane");
    await act(home, "a", "move-pane-to-session", "b", "-p", "1");
    await act(home, "a", "move-pane-to-session", "b", "-p", "2");

    const waited = await home.run(["-s", "a", "wait", "-p", "0", "2", "--text", "never", "--timeout", "50ms"]);
    await act(home, "b", "close-pane", "-p", "1");
    const events = await home.run(["-s", "b", "events", "-p", "1", "--since", "0"]);

    expect(waited.stderr).toContain('Pane terminal_2 has moved to session "b"');
    expect(events.stdout).toContain("moved_from");
    expect(events.stdout).not.toContain("pane_exited");
  });

  test("keeps a pane's process, history and uid, and tells both sessions' events", async () => {
    await using home = createHome();
    await open(home, "a", "b");
    await act(home, "a", "new-pane");
    await ask(home, "a", "0", "seq 1000 1200 > /dev/tty");
    const [before] = await terminals(home, "a");

    const moved = JSON.parse(await act(home, "a", "move-pane-to-session", "b", "-p", "0", "--json"));

    expect(moved).toMatchObject({ session: "b", tab_id: 0, pane_id: "terminal_1", uid: before.uid });
    expect((await terminals(home, "b"))[1]).toMatchObject({ uid: before.uid, pid: before.pid });
    expect((await terminals(home, "a")).map(({ id }) => id)).toEqual([1]);
    expect(await act(home, "b", "dump-screen", "--full", "-p", "1")).toContain("1000\n1001\n");
    expect(await ask(home, "b", "1", "echo $GIRIH_PANE_UID")).toBe(before.uid);
    const left = await home.run(["-s", "a", "events", "--since", "0", "-p", "0"]);
    expect(left.stdout).toContain('"moved_to":{"session":"b","pane_id":"terminal_1"}');
    expect(left.status).toBe(5);
    await act(home, "b", "close-pane", "-p", "1");
    expect(await succeed(home, "-s", "b", "events", "--since", "0", "-p", "1")).toContain(
      '"moved_from":{"session":"a","pane_id":"terminal_0"}',
    );
  });

  test("keeps a tab's layout, with its stacked, floating, covered and held panes", async () => {
    await using home = createHome();
    await open(home, "a", "b");
    await act(home, "a", "new-tab", "--name", "work");
    await act(home, "a", "new-pane", "--stacked");
    await act(home, "a", "new-pane", "--in-place", "--", "sleep", "1000");
    await act(home, "a", "new-pane", "--floating", "--block-until-exit", "--", "sh", "-c", "echo run >> ~/runs");
    const shape = async (session: string) =>
      (await terminals(home, session))
        .filter(({ tab_name }) => tab_name === "work")
        .map(({ uid, pid, is_floating, is_suppressed, exited, pane_rows, pane_y }) => [
          [uid, pid],
          [is_floating, is_suppressed, exited, pane_rows, pane_y],
        ]);
    const before = await shape("a");

    expect(await act(home, "a", "move-tab-to-session", "b")).toBe("1");

    expect(before.length).toBe(4);
    expect(await shape("b")).toEqual(before);
    expect(await act(home, "a", "query-tab-names")).toBe("Tab #1");
    await act(home, "b", "send-keys", "-p", "4", "Enter");
    await eventually(() => home.read("runs") === "run\nrun\n");
    await act(home, "b", "close-pane", "-p", "3");
    expect((await terminals(home, "b")).filter(({ is_suppressed }) => is_suppressed)).toEqual([]);
  });

  test("that cannot be done changes nothing, and names the cause", async () => {
    await using home = createHome();
    await open(home, "a", "gone");
    await act(home, "gone", "save-session");
    await succeed(home, "kill-session", "gone");
    await succeed(home, "--max-panes", "1", "attach", "-b", "full");
    await home.run(["attach", "-b", "apart"], { env: { XDG_DATA_HOME: home.mkdir("other-data") } });
    await act(home, "a", "new-pane");
    const before = await Promise.all(["a", "full"].map(async (name) => identities(await terminals(home, name))));

    const causes = {
      a: "already",
      nowhere: "no session named",
      gone: "has exited",
      full: "--max-panes",
      apart: "another server",
    };
    for (const action of ["move-pane-to-session", "move-tab-to-session"])
      for (const [target, cause] of Object.entries(causes)) {
        const { status, stderr } = await home.run(["-s", "a", "action", action, target]);
        expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
      }

    expect(await Promise.all(["a", "full"].map(async (name) => identities(await terminals(home, name))))).toEqual(
      before,
    );
  });

  test("is refused by a tab with no room, unless the pane floats", async () => {
    await using home = createHome({ config: "stacked_resize false\nauto_layout false" });
    await open(home, "a");
    const screen = home.open(["-s", "tiny"], { columns: 20, rows: 12 });
    await eventually(() => terminals(home, "tiny"));
    let count = 1;
    while ((await home.run(["-s", "tiny", "action", "new-pane"])).status === 0) count++;

    const { status, stderr } = await home.run(["-s", "a", "action", "move-pane-to-session", "tiny"]);

    expect([status, stderr]).toEqual([1, expect.stringContaining("Nothing was moved")]);
    expect((await terminals(home, "tiny")).length).toBe(count);
    screen.resize(80, 24);
    expect(await act(home, "a", "move-pane-to-session", "tiny", "--floating")).toStartWith("terminal_");
  });

  test("fails whatever waits on the pane, and says where it went", async () => {
    await using home = createHome();
    await open(home, "a", "b");
    const blocked = home.run(["-s", "a", "run", "--block-until-exit", "--", "sleep", "1000"]);
    await eventually(async () => (await terminals(home, "a")).length === 2);
    const subscriber = home.open(["-s", "a", "subscribe", "-p", "1", "--format", "json"], { columns: 400 });
    const waiting = home.run(["-s", "a", "wait", "-p", "1", "--exit", "--state", "exited"]);
    await subscriber.waitFor("pane_update");

    await act(home, "a", "move-pane-to-session", "b", "-p", "1");

    const failure = { status: 5, stderr: expect.stringContaining('moved to session "b", where it is terminal_1') };
    for (const outcome of [blocked, waiting]) expect(await outcome).toMatchObject(failure);
    expect(await home.run(["-s", "a", "wait", "-p", "1", "--quiet", "1ms"])).toMatchObject(failure);
    await subscriber.waitFor('moved to session "b"');
  });

  test("leaves the pane in one save", async () => {
    await using home = createHome();
    await open(home, "a", "b");
    await act(home, "a", "new-pane", "--name", "traveller");
    await act(home, "a", "save-session");

    await act(home, "a", "move-pane-to-session", "b");
    await succeed(home, "kill-all-sessions", "--yes");
    await open(home, "a", "b");

    expect(await act(home, "a", "list-panes")).not.toContain("traveller");
    expect(await act(home, "b", "list-panes")).toContain("traveller");
  });

  test("with no target is refused to a script from whose pane a person has moved the focus", async () => {
    await using home = createHome();
    await open(home, "b");
    const screen = home.open(["-s", "a"]);
    await screen.waitForPrompt();
    screen.press("Alt n");
    await eventually(async () => (await terminals(home, "a")).length === 2);

    expect(await ask(home, "a", "0", "girih action move-pane-to-session b; echo $?")).toEndWith("\n4");
    expect((await terminals(home, "b")).length).toBe(1);
  });

  test("of the last tab ends the session, leaves no save, and takes its client along", async () => {
    await using home = createHome();
    await open(home, "b");
    const screen = home.open(["-s", "a"]);
    await eventually(() => act(home, "a", "new-pane"));
    await act(home, "a", "save-session");
    await screen.waitFor("(a)");

    screen.type("girih action move-tab-to-session b; echo status=$?\r");

    await screen.waitFor("(b)");
    await screen.waitFor("status=0");
    await eventually(async () => expect(await names(home)).toEqual(["b"]));
    expect((await terminals(home, "b")).length).toBe(3);
  });
});

describe("keys", () => {
  test.each([
    ["Ctrl p", "pane", "Tab #1"],
    ["Ctrl t", "tab", "Tab #1\nTab #2"],
  ])("%s and m choose a session for the %s", async (mode, what, tabs) => {
    await using home = createHome();
    await open(home, "b");
    const screen = home.open(["-s", "a"]);
    await eventually(() => act(home, "a", "new-tab"));
    await screen.waitFor("Tab #2");
    const { uid } = (await terminals(home, "a"))[1];

    screen.press(mode, "m");
    await screen.waitFor(`Move this ${what} to another session`);
    await screen.waitFor("<ENTER> Move this");
    screen.press("Enter");

    await screen.waitFor('Moved to session "b"');
    expect((await terminals(home, "b"))[1].uid).toBe(uid);
    expect(await act(home, "b", "query-tab-names")).toBe(tabs);
    expect(await act(home, "b", "list-panes")).not.toContain("Session Manager");
  });

  test("the session manager moves the last pane, and the client goes with it", async () => {
    await using home = createHome();
    await open(home, "b");
    const screen = home.open(["-s", "a"]);
    await screen.waitForPrompt();

    screen.press("Ctrl o", "w");
    await screen.waitFor("Move there");
    screen.press("Ctrl v", "p");

    await screen.waitFor("(b)");
    await eventually(async () => expect(await names(home)).toEqual(["b"]));
    expect(await act(home, "b", "list-clients")).toContain("terminal_1");
  });
});

describe("a command in a moved pane", () => {
  test("acts on that pane, whatever has become of its old session, and after a crash and an upgrade", async () => {
    await using home = createHome();
    await open(home, "a", "b", "c");
    await act(home, "a", "new-pane");
    await act(home, "a", "move-pane-to-session", "b", "-p", "0");
    const expectFound = async (title: string) => {
      const line = `girih action rename-pane -p $ZELLIJ_PANE_ID ${title} && girih action set-pane-state blocked`;
      expect(await ask(home, "b", "1", line)).toBe("");
      const [other, moved] = await terminals(home, "b");
      expect(moved.title).toBe(title);
      expect(other.title).not.toBe(title);
    };

    await expectFound("while-a-runs");
    await succeed(home, "delete-session", "--force", "a");
    await expectFound("after-a-ended");
    await open(home, "a");
    await expectFound("with-a-new-a");
    process.kill((await sessions(home))[0].server_pid, "SIGKILL");
    await eventually(() => terminals(home, "b"));
    await expectFound("after-a-crash");
    await succeed(home, "upgrade-session", "--all");
    await expectFound("after-an-upgrade");
    await succeed(home, "delete-session", "--force", "a");
    await home.run(["attach", "-b", "a"], { env: { XDG_DATA_HOME: home.mkdir("other-data") } });
    await expectFound("with-a-in-another-server");

    await ask(
      home,
      "b",
      "1",
      "girih -s a action rename-tab by-flag; ZELLIJ_SESSION_NAME=c girih action rename-tab by-name",
    );
    const tabs = await Promise.all(["a", "b", "c"].map((name) => act(home, name, "query-tab-names")));
    expect(tabs).toEqual(["by-flag", "Tab #1", "by-name"]);
    expect(await ask(home, "b", "1", "girih ls -n | grep current")).toStartWith("b ");
  });

  test("keeps its shims until the last session that has such a pane ends", async () => {
    await using home = createHome();
    await open(home, "a", "b", "c");
    const shim = await ask(home, "a", "0", "command -v girih");
    await act(home, "a", "move-pane-to-session", "b");
    await act(home, "b", "move-tab-to-session", "c");
    await eventually(async () => expect(await names(home)).toEqual(["c"]));

    expect(await ask(home, "c", "2", `${shim} action query-tab-names`)).toBe("Tab #1\nTab #2");
    await succeed(home, "kill-session", "c");
    expect(existsSync(shim)).toBe(false);
  });

  test("through MCP reaches the pane's session", async () => {
    await using home = createHome();
    await open(home, "a", "b");
    await act(home, "a", "new-pane");
    await act(home, "a", "move-pane-to-session", "b", "-p", "0");
    const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "list_panes", arguments: {} } };
    const input = home.write("call.json", `${JSON.stringify(call)}\n`);

    expect(await ask(home, "b", "1", `${EXECUTABLE} mcp < ${input}`)).toContain((await terminals(home, "b"))[0].uid);
  });
});
