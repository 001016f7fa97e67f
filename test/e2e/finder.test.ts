import { expect, test } from "bun:test";
import { chmodSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { type AttachedSession, eventually, startSession } from "../support/index.ts";
import { startWeb } from "../support/web.ts";

const WINDOW = { columns: 100, rows: 30 };

/** Types at once, so it also shows that no key is lost on the way. */
async function expectIn(mux: AttachedSession, place: string): Promise<void> {
  const mark = crypto.randomUUID().slice(0, 6);
  mux.type(`echo ${mark} $ZELLIJ_SESSION_NAME:$ZELLIJ_PANE_ID\r`);
  await mux.waitFor(`${mark} ${place}`);
}

async function start(mux: AttachedSession, name: string): Promise<void> {
  expect((await mux.home.run(["attach", "-b", name])).stderr).toBe("");
}

test("Enter goes back to the last pane, tab or session, and a name goes to any", async () => {
  await using mux = await startSession(WINDOW);
  await start(mux, "other");
  await start(mux, "third");
  await mux.action("new-pane");
  await mux.action("new-tab", "--name", "build");
  mux.press("Alt g", "Enter");
  await expectIn(mux, "test:1");
  mux.press("Alt g", "Enter");
  await expectIn(mux, "test:2");
  mux.press("Alt g", ..."oth", "Enter");
  await expectIn(mux, "other:0");
  mux.press("Alt g", "Enter");
  await expectIn(mux, "test:2");
  mux.press("Ctrl b", "Shift l");
  await expectIn(mux, "other:0");
  mux.press("Ctrl b", "w", ..."bui", "Enter");
  await expectIn(mux, "test:2");
  mux.press("Ctrl b", "s", "Ctrl n", "Enter");
  await expectIn(mux, "third:0");
});

test("only its own client sees it, it takes a paste, and Esc leaves all as it was", async () => {
  await using mux = await startSession(WINDOW);
  await start(mux, "secret");
  const watcher = mux.home.open(["watch", "test"], WINDOW);
  await watcher.waitFor(/\S/);
  const before = await mux.panes();
  mux.press("Alt g");
  await mux.waitFor("secret");
  mux.paste("secr\n");
  await mux.waitFor("Find: secr");
  expect((await mux.panes()).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
  await mux.action("write-chars", "#seen");
  await watcher.waitFor("#seen");
  expect(watcher.text()).not.toContain("secr");
  mux.press("Esc");
  await mux.waitForGone("Find:");
  expect(mux.text()).not.toContain("secr");
});

test("a folder opens a session there, finds it again, and never takes another folder's", async () => {
  await using mux = await startSession(WINDOW);
  const [one, two] = ["one", "two"].map((name) => realpathSync(dirname(mux.home.write(`${name}/api/file`, ""))));
  const goTo = async (folder: string, name: string): Promise<void> => {
    mux.press("Alt g");
    mux.type(`${folder}\r`);
    await eventually(async () => expect(mux.lines()[0]).toContain(`(${name})`));
  };
  await goTo("~/one/api", "api");
  await mux.waitForPrompt();
  mux.type("pwd -P\r");
  await mux.waitFor(one!);
  await goTo(`${two}/`, "two-api");
  await goTo(one!, "api");
  await goTo(two!, "two-api");
  await mux.home.run(["-s", "api", "action", "save-session"]);
  await mux.home.run(["kill-session", "api"]);
  mux.home.write("three/api/file", "");
  await goTo("~/three/api", "three-api");
  await goTo(one!, "api");
  mux.press("Alt g");
  mux.type("/no/such\r");
  await mux.waitFor('Cannot start in "/no/such"');
});

test("zoxide's folders are listed, and its failure is shown", async () => {
  await using mux = await startSession(WINDOW);
  const program = mux.home.write("tools/zoxide", '#!/bin/sh\n[ "$*" = "query --list" ] && cat "$HOME/known"\n');
  chmodSync(program, 0o755);
  const env = { PATH: `${dirname(program)}:${process.env.PATH}` };
  const screen = mux.home.open(["--session", "zed"], { ...WINDOW, env });
  await screen.waitForPrompt();
  screen.press("Alt g", "Shift Tab");
  await screen.waitFor("zoxide exited with status 1");
  screen.press("Ctrl c");
  mux.home.write("known", `${dirname(mux.home.write("src/my shop/file", ""))}\n`);
  screen.press("Alt g", ..."shop", "Enter");
  await screen.waitFor("(my-shop)");
});

test("a pane's number focuses it, and another key only puts the numbers away", async () => {
  await using mux = await startSession(WINDOW);
  await mux.action("new-pane", "-d", "right");
  await mux.action("new-pane", "-d", "down");
  mux.press("Ctrl b", "q");
  await mux.waitFor(/ {3}3$/m);
  mux.press("2");
  await expectIn(mux, "test:1");
  mux.press("Ctrl b", "q", "x");
  await expectIn(mux, "test:1");
  await mux.action("focus-pane-number", "1");
  await expectIn(mux, "test:0");
  expect((await mux.run(["action", "focus-pane-number", "4"])).stderr).toContain("numbered 1 to 3");
});

test("it goes to a session of another server, and back", async () => {
  await using mux = await startSession(WINDOW);
  await mux.home.run(["attach", "-b", "far"], { env: { XDG_CACHE_HOME: `${mux.home.path}/elsewhere` } });
  const listed: { server_pid: number }[] = JSON.parse((await mux.home.run(["list-sessions", "--json"])).stdout);
  expect(new Set(listed.map(({ server_pid }) => server_pid)).size).toBe(2);
  await mux.action("new-pane");
  mux.press("Alt g", ..."far", "Enter");
  await mux.waitFor("(far)");
  await expectIn(mux, "far:0");
  mux.press("Alt g", "Enter");
  await mux.waitFor("(test)");
  await expectIn(mux, "test:1");
});

test("a web client's lists only its own session, and offers no folder", async () => {
  await using mux = await startSession(WINDOW);
  await start(mux, "secret");
  await mux.action("share-session");
  const client = await (await startWeb(mux.home)).connect("test", WINDOW);
  await eventually(() => expect(client.text()).toContain("(test)"));
  mux.press("Alt g");
  await mux.waitFor("secret");
  client.type("\x1bg");
  await eventually(() => expect(client.text()).toContain("here"));
  expect(client.text()).not.toMatch(/secret|Folders/);
  client.type("/no/such");
  await eventually(() => expect(client.text()).toContain("Nothing matches."));
});

test("it can be used and closed in a window of any size", async () => {
  await using mux = await startSession(WINDOW);
  mux.press("Alt g");
  await mux.waitFor("Find:");
  for (const size of [1, 2, 3, 5]) {
    mux.resize(size, size);
    mux.press("x");
    await mux.action("list-tabs");
  }
  mux.resize(WINDOW.columns, WINDOW.rows);
  await mux.waitFor("Find: xxxx");
  mux.press("Ctrl c");
  await expectIn(mux, "test:0");
});

test("a typed path is completed from the disk, and a pane is found by the directory that it has gone to", async () => {
  await using mux = await startSession(WINDOW);
  mux.home.write("code/tools/deep/file", "");
  mux.home.write("code/today", "");
  mux.type("cd ~/code/tools/deep; echo went-$?\r");
  await mux.waitFor("went-0");
  mux.press("Alt g");
  await mux.waitFor(/> test .*code\/tools\/deep/);
  mux.type("~/co\tto\r");
  await eventually(async () => expect(mux.lines()[0]).toContain("(tools)"));
  mux.press("Alt g");
  await mux.waitFor(/> test .*code\/tools\/deep/);
});
