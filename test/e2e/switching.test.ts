import { describe, expect, test } from "bun:test";
import { ENTER_TTY, LEAVE_TTY } from "../../src/protocol/tty.ts";
import {
  crash,
  EXECUTABLE,
  eventually,
  type Home,
  keeperPid,
  type SessionOptions,
  startSession,
} from "../support/index.ts";
import { needsRelease } from "../support/needs.ts";
import { buildRelease } from "../support/release.ts";
import { startWeb } from "../support/web.ts";

const KEYS = `girih { keybinds { shared {
  bind "Alt 1" { SwitchSession "test"; }
  bind "Alt 2" { SwitchSession "other"; }
  bind "Alt 0" { SwitchSession last=true; }
}; }; }`;
const CLEAR = "\x1b[2J";

/** The sessions "test", with a client, and "other". */
async function startTwo(options: SessionOptions = {}) {
  const mux = await startSession({ ...options, files: { ".config/girih/config.kdl": KEYS } });
  await mux.home.run(["attach", "-b", "other"]);
  return mux;
}

const act = (home: Home, session: string, ...words: string[]) => home.run(["-s", session, "action", ...words]);

async function clientCounts(home: Home) {
  const sessions = JSON.parse((await home.run(["ls", "--json"])).stdout);
  return Object.fromEntries(sessions.map(({ name, clients }) => [name, clients]));
}

async function expectIn(screen: { type(text: string): void; waitFor(text: string): Promise<void> }, name: string) {
  const tag = crypto.randomUUID().slice(0, 6);
  screen.type(`echo ${tag}-$ZELLIJ_SESSION_NAME\r`);
  await screen.waitFor(`${tag}-${name}`);
}

describe.each([{}, { GIRIH_RELAY: "1" }])("within a server, with %j", (env) => {
  test("a switch neither resets nor clears the terminal, and keys in the same read follow it", async () => {
    await using mux = await startTwo({ env });
    await expectIn(mux, "test");
    const before = mux.screen.output.length;
    mux.type("echo a-$ZELLIJ_SESSION_NAME\r\x1b2echo b-$ZELLIJ_SESSION_NAME\r");
    await mux.waitFor("b-other");
    expect(mux.text()).not.toContain("a-test");
    mux.type("\x1b0echo c-$ZELLIJ_SESSION_NAME\r");
    await mux.waitFor(/a-test.*c-test/s);
    for (const sequence of [CLEAR, ENTER_TTY, LEAVE_TTY])
      expect(mux.screen.output.slice(before)).not.toContain(sequence);
    expect(await clientCounts(mux.home)).toEqual({ test: 1, other: 0 });
  });

  test("the client comes back to its new session after a crash, outlives its old one, and names the right one", async () => {
    await using mux = await startTwo({ env });
    await act(mux.home, "other", "new-tab");
    await mux.action("switch-session", "other", "--tab-position", "1");
    mux.resize(100, 30);
    await expectIn(mux, "other");
    await keeperPid(mux);
    await crash(mux);
    await expectIn(mux, "other");
    expect(await act(mux.home, "other", "switch-session", "--last")).toMatchObject({ status: 0 });
    await expectIn(mux, "test");
    mux.press("Alt 0");
    await mux.waitFor("(other)");
    await mux.home.run(["kill-session", "test"]);
    // A bare Esc is sent on by a timer, which must not have ended with the first session.
    mux.type("cat -v\r");
    mux.press("Esc");
    await mux.waitFor("^[");
    mux.press("Ctrl o", "d");
    await mux.waitFor('Detached from session "other".');
    expect(mux.screen.modes.alternateScreen).toBe(false);
  });
});

test("a client keeps its own options, and its keys wait while they are read", async () => {
  await using mux = await startTwo();
  const screen = mux.home.open(["attach", "test", "options", "--default-mode", "locked"]);
  await screen.waitForPrompt();
  screen.type("\x1b2echo b-$ZELLIJ_SESSION_NAME\r");
  await screen.waitFor("b-other");
  expect(screen.lines().at(-1)).not.toContain("PANE");
  expect(await clientCounts(mux.home)).toEqual({ test: 1, other: 1 });
});

test("the session manager switches in place", async () => {
  await using mux = await startTwo();
  mux.press("Ctrl o", "w");
  await mux.waitFor("other");
  mux.type("other");
  await mux.waitFor(/other.*other/s);
  const before = mux.screen.output.length;
  mux.type("\recho b-$ZELLIJ_SESSION_NAME\r");
  await mux.waitFor("b-other");
  expect(mux.screen.output.slice(before)).not.toContain(LEAVE_TTY);
});

test("--last follows a rename, resurrects a saved session, and refuses when there is none to go back to", async () => {
  await using mux = await startTwo();
  const last = (session: string) => act(mux.home, session, "switch-session", "--last");
  expect((await last("test")).stderr).toContain("has not been in another session");
  await mux.action("switch-session", "other");
  await mux.action("rename-session", "renamed");
  await last("other");
  await mux.waitFor("(renamed)");

  await act(mux.home, "other", "save-session");
  await mux.home.run(["kill-session", "other"]);
  await last("renamed");
  await mux.waitFor("(other)");
  await mux.home.run(["delete-session", "--force", "renamed"]);
  expect((await last("other")).stderr).toContain('"renamed", which this client came from, has ended');
  await expectIn(mux, "other");
});

describe("attach, typed in a pane", () => {
  test("switches the client that is looking at it, also to a session that it starts", async () => {
    await using mux = await startTwo();
    const watcher = mux.home.open(["watch", "test"]);
    await watcher.waitFor("(test)");
    mux.type("girih attach other; echo status-$?\r");
    await mux.waitFor("(other)");
    await watcher.waitFor("status-0");
    expect(await clientCounts(mux.home)).toEqual({ test: 0, other: 1 });
    mux.type("girih attach -c third\r");
    await mux.waitFor("(third)");
    expect(await clientCounts(mux.home)).toEqual({ test: 0, other: 0, third: 1 });
  });

  test.each([
    "girih attach --nest other",
    "girih attach other options --simplified-ui true",
    "girih run -- girih attach other",
  ])("nests with `%s`, and that client cannot switch to the session around it", async (line) => {
    await using mux = await startTwo();
    mux.type(`${line}\r`);
    await mux.waitFor("is running in this pane");
    expect((await act(mux.home, "other", "switch-session", "test")).stderr).toContain('inside session "test"');
    expect(await clientCounts(mux.home)).toEqual({ test: 1, other: 1 });
  });

  test("nests if nobody is looking at the pane", async () => {
    await using mux = await startTwo();
    await mux.action("new-tab");
    await mux.action("write-chars", "--pane-id", "terminal_0", "girih attach other\r");
    await eventually(async () => (await clientCounts(mux.home)).other === 1);
    expect(await clientCounts(mux.home)).toEqual({ test: 1, other: 1 });
  });
});

test("a web client switches in place to a shared session, and stays where it is if the other is private", async () => {
  await using mux = await startTwo();
  await mux.action("share-session");
  const client = await (await startWeb(mux.home)).connect("test");
  await expectIn(client, "test");
  expect((await act(mux.home, "test", "switch-session", "other")).stderr).toContain("is not shared on the web");
  await expectIn(client, "test");

  await act(mux.home, "other", "share-session");
  client.type("\x1b2");
  await expectIn(client, "other");
  await client.waitForControl("SwitchedSession", (control) => control.new_session_name === "other");
  await keeperPid(mux);
  await crash(mux);
  await eventually(async () => (await clientCounts(mux.home)).other === 1);
  await expectIn(client, "other");
  client.type("\x1b0");
  await expectIn(client, "test");
});

test.if(needsRelease())("a client of the release switches by attaching again", async () => {
  await using mux = await startTwo();
  const screen = mux.home.open(["attach", "test"], { program: await buildRelease() });
  await screen.waitForPrompt();
  screen.press("Alt 2");
  await screen.waitFor("(other)");
  await expectIn(screen, "other");
  expect(screen.output).toContain(LEAVE_TTY);
});

test("between servers, --last goes back and forth, and attach nests", async () => {
  await using mux = await startTwo();
  await mux.home.run([EXECUTABLE, "attach", "-b", "apart"], { program: "nice" });
  await mux.action("switch-session", "apart");
  await mux.waitFor("(apart)");
  mux.press("Alt 0");
  await mux.waitFor("(test)");
  mux.press("Alt 0");
  await mux.waitFor("(apart)");
  await expectIn(mux, "apart");
  expect(mux.screen.output).toContain(LEAVE_TTY);
  mux.type("girih attach other\r");
  await mux.waitFor("is running in this pane");
});

test("a switch to a session with another config shows what a new client would see", async () => {
  await using mux = await startTwo();
  const options = ["--theme", "dracula", "--mouse-mode", "false", "--default-layout", "compact"];
  await mux.home.run(["attach", "-b", "plain", "options", ...options]);
  await act(mux.home, "plain", "new-pane", "--", "sh", "-c", "printf '\\033[41m漢字\\033[m'; seq 3; cat");
  mux.type("seq -s 漢 500\r");
  await mux.waitFor("500");
  await mux.action("switch-session", "plain");
  await mux.waitFor("漢字1");
  const switched = [mux.screen.picture(), mux.screen.modes, mux.screen.cursor];
  mux.press("Ctrl o", "d");
  await mux.screen.exited;
  const fresh = mux.home.open(["attach", "plain"]);
  await eventually(() => expect([fresh.picture(), fresh.modes, fresh.cursor]).toEqual(switched));
});

test("a phone stays one through a switch", async () => {
  await using mux = await startTwo();
  for (const session of ["test", "other"]) await act(mux.home, session, "share-session");
  const client = await (await startWeb(mux.home)).connect("test");
  client.send({ type: "DescribeDevice", is_phone: true, wants_mobile: null });
  const isMobileIn = (name: string) =>
    client.waitForControl("MobileState", ({ payload }) => payload.session_name === name && payload.is_mobile);
  await isMobileIn("test");
  client.type("\x1b2");
  await isMobileIn("other");
  await expectIn(client, "other");
});
