// One session, changed as tmux and as girih in turn, with terminals attached.

import { expect, test } from "bun:test";
import { eventually } from "../support/index.ts";
import { createTmux, type Tmux } from "../support/tmux.ts";

async function action(tmux: Tmux, session: string, ...words: string[]) {
  const { status, stdout, stderr } = await tmux.home.run(["-s", session, "action", ...words]);
  expect([status, stderr]).toEqual([0, ""]);
  return stdout.trimEnd();
}

const windows = async (tmux: Tmux) => (await tmux.ok("lsw", "-a", "-F", "#S:#I#F #W")).split("\n");
const running = async (tmux: Tmux) => (await tmux.home.run(["ls", "--short"])).stdout.trim().split("\n").sort();
const echoing = (word: string) => `echo ${word}; exec cat`;

test("girih sees tmux's windows as tabs, in the order of their indexes", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "-n", "first", ";", "neww", "-t", ":9", "-n", "last", ";", "neww", "-n", "mid");
  expect(await action(tmux, "a", "query-tab-names")).toBe("first\nmid\nlast");
  await tmux.ok("swapw", "-s", ":0", "-t", ":9", ";", "renamew", "-t", ":1", "middle", ";", "rename", "b");
  await eventually(async () => expect(await running(tmux)).toEqual(["b"]) ?? true);
  expect(await action(tmux, "b", "query-tab-names")).toBe("last\nmiddle\nfirst");
});

test("tmux sees what girih's actions do", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "-n", "first");
  await action(tmux, "a", "new-tab", "--name", "second");
  await action(tmux, "a", "new-pane");
  expect(await windows(tmux)).toEqual(["a:0- first", "a:1* second"]);
  expect(await tmux.ok("lsp", "-F", "#D #{pane_active}")).toBe("%1 0\n%2 1");
  await action(tmux, "a", "rename-tab", "other");
  await action(tmux, "a", "move-tab", "left");
  await action(tmux, "a", "rename-session", "b");
  expect(await windows(tmux)).toEqual(["b:0* other", "b:1- first"]);
  await action(tmux, "b", "close-tab");
  expect(await windows(tmux)).toEqual(["b:1* first"]);
});

test("a pane that girih moves to another session keeps its id and options", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", ";", "new", "-d", "-s", "b", ";", "set", "-p", "-t", "%0", "@k", "v");
  await action(tmux, "a", "move-pane-to-session", "b");
  expect(await tmux.ok("display", "-p", "-t", "%0", "#S #{@k} #{window_panes}")).toBe("b v 2");
  expect(await tmux.ok("ls", "-F", "#S")).toBe("b");
});

test("a program starts in a login shell, with the session's environment and its own ids", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "-e", "OF_SESSION=s", ";", "neww", "-e", "OF_PANE=p", "-c", "/usr");
  await tmux.ok("send", 'echo "$0 $TMUX_PANE $OF_SESSION$OF_PANE $PWD $(echo $TMUX | cut -d, -f3)" >~/said', "Enter");
  await eventually(() => tmux.home.read("said") === "-sh %1 sp /usr 0\n");
});

test("the terminals of a group choose their windows apart, and can show the same one", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", echoing("ZERO"), ";", "neww", echoing("ONE"));
  const [a, b] = [tmux.open(["attach", "-t", "a"]), tmux.open(["new", "-t", "a", "-s", "b"])];
  await Promise.all([a.waitFor("ONE"), b.waitFor("ZERO")]);
  await tmux.ok("selectw", "-t", "b:1");
  await b.waitFor("ONE");
  b.type("typed");
  await a.waitFor("typed");
  await tmux.ok("kill-session", "-t", "=a");
  await a.waitFor("[exited]");
  b.type(" still");
  await b.waitFor("typed still");
  await eventually(async () => (await running(tmux)).join() === "b");
});

test("a terminal follows its session to a linked window, also when its last own window exits", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", echoing("OF-A"), ";", "new", "-d", "-s", "b", echoing("OF-B"));
  await tmux.ok("linkw", "-d", "-s", "a:0", "-t", "b:1");
  const screen = tmux.open(["attach", "-t", "b"]);
  await screen.waitFor("OF-B");
  await tmux.ok("next", "-t", "b");
  await screen.waitFor("OF-A");
  await tmux.ok("next", "-t", "b");
  await screen.waitFor("OF-B");
  screen.press("Ctrl d");
  await screen.waitFor("OF-A");
  expect(await tmux.ok("lsc", "-F", "#{client_session}")).toBe("b");
  await tmux.ok("kill-session", "-t", "=a");
  screen.type("alive");
  await screen.waitFor("alive");
  await eventually(async () => (await running(tmux)).join() === "b");
});

test("two sessions of one window each can swap them", async () => {
  await using tmux = createTmux();
  await tmux.ok("new", "-d", "-s", "a", "-n", "x", ";", "new", "-d", "-s", "b", "-n", "y");
  await tmux.ok("swapw", "-s", "a:0", "-t", "b:0");
  expect(await windows(tmux)).toEqual(["a:0* y", "b:0* x"]);
  await eventually(async () => (await action(tmux, "a", "query-tab-names")) === "y");
  await eventually(async () => (await action(tmux, "b", "query-tab-names")) === "x");
});
