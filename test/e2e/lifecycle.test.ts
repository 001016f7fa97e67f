import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, statSync } from "node:fs";
import {
  createHome,
  EXECUTABLE,
  eventually,
  killOutright,
  type Screen,
  startHeadless,
  startSession,
} from "../support/index.ts";

async function expectModesRestored(screen: Screen): Promise<void> {
  await screen.waitFor(({ modes }) => !modes.alternateScreen);
  expect(screen.cursor.visible).toBe(true);
  expect(screen.modes).toMatchObject({
    bracketedPasteMode: false,
    mouseTrackingMode: "none",
    sendFocusMode: false,
    wraparoundMode: true,
  });
}

describe.each([
  ["direct", {}],
  ["relayed", { GIRIH_RELAY: "1" }],
])("a %s terminal", (transport, env) => {
  test("finds its shell as it left it after detaching and attaching", async () => {
    await using session = await startSession({ env });
    session.type("kept=yes; echo one-$kept\r");
    await session.waitFor("one-yes");
    session.press("Ctrl o", "d");
    expect(await session.screen.exited).toBe(0);
    expect(session.text()).toContain('Detached from session "test".');

    const again = await session.attach({ columns: 100, rows: 30 });
    again.type("echo two-$kept; stty size\r");
    await again.waitFor(/one-yes.*two-yes.*2\d \d{2,3}/s);
  });

  test("is opened by the server only if it is direct", async () => {
    await using session = await startSession({ env });
    const { stdout } = await session.home.run(["-l", `/proc/${await session.serverPid()}/fd`], { program: "ls" });
    expect(/\/dev\/pts\/\d/.test(stdout)).toBe(transport === "direct");
  });

  type Way = (screen: Screen, pids: { client: number; server: number }) => unknown;
  test.each<[string, number, Way]>([
    ["a detach", 0, (screen) => screen.press("Ctrl o", "d")],
    ["a quit", 0, (screen) => screen.press("Ctrl q")],
    ["the last shell's exit", 0, (screen) => screen.type("exit\r")],
    ["SIGTERM to the client", 0, (_, { client }) => process.kill(client, "SIGTERM")],
    ["SIGHUP to the client", 0, (_, { client }) => process.kill(client, "SIGHUP")],
    ["SIGTERM to the server", 0, (_, { server }) => process.kill(server, "SIGTERM")],
    ["SIGKILL to the server and its keeper", 1, (_, { session }) => killOutright(session)],
  ])("is restored after %s", async (_, status, leave) => {
    await using session = await startHeadless({ env });
    const script = `was=$(stty -g); echo earlier; "$0" attach test; echo "status $?"; [ $was = $(stty -g) ] && echo same`;
    const screen = session.home.open(["-c", script, EXECUTABLE], { program: "/bin/sh" });
    await screen.waitForPrompt();
    const client = session.home.processes().find(({ command }) => command === `${EXECUTABLE} attach test`)!.pid;

    await leave(screen, { session, client, server: await session.serverPid() });

    await screen.waitFor(new RegExp(`earlier\n.*status ${status}\nsame`, "s"));
    await expectModesRestored(screen);
  });

  test("can be closed without ending the session", async () => {
    await using session = await startSession({ env });
    session.screen.close();
    await session.screen.exited;
    await eventually(async () => JSON.parse((await session.home.run(["ls", "--json"])).stdout)[0].clients === 0);
    await (await session.attach()).waitForPrompt();
  });
});

test("the server restores the terminal of a client that is killed", async () => {
  await using session = await startHeadless();
  const script = `was=$(stty -g); "$0" attach test; until [ $was = $(stty -g) ]; do sleep 0.02; done; echo same; read line`;
  const screen = session.home.open(["-c", script, EXECUTABLE], { program: "/bin/sh" });
  await screen.waitForPrompt();

  process.kill(session.home.processes().find(({ command }) => command === `${EXECUTABLE} attach test`)!.pid, "SIGKILL");

  await screen.waitFor("same");
  await expectModesRestored(screen);
});

test("ending a session leaves no process and no socket, even if a program ignores the hang-up", async () => {
  await using session = await startSession();
  const socket = `${session.home.path}/.sockets/girih/test.sock`;
  expect(statSync(socket).mode & 0o777).toBe(0o600);
  session.type("trap '' HUP; echo deaf-$?; exec sleep 600\r");
  await session.waitFor("deaf-0");

  expect((await session.home.run(["kill-session", "test"])).status).toBe(0);

  await eventually(() => expect(session.home.processes()).toEqual([]));
  expect(existsSync(socket)).toBe(false);
});

test("the socket of a killed server neither counts as a session nor blocks its name", async () => {
  // A save, which may or may not be written in time, would leave an exited session of that name.
  await using session = await startHeadless({ config: "session_serialization false" });
  await killOutright(session);
  await eventually(async () => (await session.run(["action", "list-panes"])).stderr.includes("no session named"));

  expect((await session.home.run(["attach", "-b", "test"])).status).toBe(0);
  expect(await session.tabs()).toHaveLength(1);
});

test("of several starts at once under one name, one succeeds", async () => {
  await using home = createHome();
  const starts = await Promise.all([1, 2, 3].map(() => home.run(["attach", "-b", "same"])));
  expect(starts.map(({ status }) => status).sort()).toEqual([0, 1, 1]);
});

test.each([
  ["no terminal", [], {}, /needs a terminal/],
  ["an unknown session", ["attach", "nowhere"], {}, /no session named "nowhere"/],
  ["a missing shell", ["attach", "-b", "test"], { SHELL: "/no/shell" }, /Cannot start the shell \/no\/shell/],
  ["a socket path that is too long", ["attach", "-b", "n".repeat(90)], {}, /limit is 10\d.*ZELLIJ_SOCKET_DIR/s],
  ["a missing config file", ["--config", "absent.kdl", "attach", "-b", "test"], {}, /absent\.kdl/],
  ["a broken config file", ["--config", "broken.kdl", "attach", "-b", "test"], {}, /broken\.kdl/],
])("%s is refused by name, and nothing is left running", async (_, args, env, message) => {
  await using home = createHome({ env });
  home.write("broken.kdl", "keybinds {\n");

  const { status, stderr } = await home.run(args);

  expect(stderr).toMatch(message);
  expect(status).toBeGreaterThan(0);
  await eventually(() => expect(home.processes()).toEqual([]));
});

test("a socket folder that others can enter is refused", async () => {
  await using home = createHome();
  chmodSync(home.mkdir(".sockets/girih"), 0o755);
  expect(await home.run(["attach", "-b", "test"])).toMatchObject({ status: 1, stderr: expect.stringMatching(/700/) });
});

test("a session started in a window of one cell works once the window has grown", async () => {
  await using session = await startSession({ columns: 1, rows: 1, ready: ({ modes }) => modes.alternateScreen });
  for (const [columns, rows] of [
    [2, 3],
    [1, 1],
    [80, 24],
  ] as const)
    session.resize(columns, rows);
  await session.waitFor("Tab #1");
  session.type("echo $((6 * 7))\r");
  await session.waitFor("42");
});

test("a new shell whose directory has been deleted starts in the nearest one above", async () => {
  await using session = await startSession({ files: { "kept/gone/file": "" } });
  session.type('cd kept/gone; rm -r "$PWD"; echo removed-$?\r');
  await session.waitFor("removed-0");
  await session.action("new-pane");
  session.type('echo "in $(pwd)."\r');
  await session.waitFor(`in ${session.home.path}/kept.`);
});

test("the config file chooses the shell and the length of history", async () => {
  await using session = await startSession({
    config: 'default_shell "./counter"\nscroll_buffer_size 100',
    files: { counter: "#!/bin/sh\nseq 1000; exec sh\n" },
  });
  const rows = (await session.action("dump-screen", "--full")).trimEnd().split("\n");
  const { pane_content_rows } = (await session.panes()).find((pane) => !pane.is_plugin)!;
  expect(rows).toHaveLength(100 + Number(pane_content_rows));
  expect(rows.at(-2)).toBe("1000");
});
