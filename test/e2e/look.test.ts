// girih's own look, which other tests turn off.

import { expect, test } from "bun:test";
import { crash, createHome, eventually, needs, OWN_LOOK, startSession } from "../support/index.ts";

const ARROW = "\ue0b0";
const NO_BARS = ["--layout-string", "layout { pane; }"];

const start = (options = {}, env = {}) => startSession({ ...options, env: { ...OWN_LOOK, ...env } });

test.each([
  ["xterm-256color", "", false],
  ["xterm-kitty", "", true],
  ["xterm-256color", "simplified_ui false", true],
  ["xterm-kitty", "simplified_ui true", false],
])("in %s with the config %p, there are arrows: %p", async (TERM, config, hasArrows) => {
  await using mux = await start({ config }, { TERM });
  await mux.waitFor("1 ~");
  expect(mux.text().includes(ARROW)).toBe(hasArrows);
});

test("each client gets the colours and glyphs of its own terminal", async () => {
  await using mux = await start({}, { TERM: "xterm-kitty" });
  const basic = await mux.attach({ env: { TERM: "xterm", COLORTERM: undefined } });
  const fillOf = (screen) => screen.cell(screen.find("1 ~").x, 0).background;
  await basic.waitFor("1 ~");
  expect([fillOf(mux.screen), fillOf(basic), basic.text().includes(ARROW)]).toEqual(["#2f66b0", 4, false]);

  mux.type("\x1b]11;rgb:0000/0000/0000\x1b\\\x1b[?997;1n");
  await eventually(() => expect(fillOf(mux.screen)).toBe("#82aee8"));
  mux.type("\x1b[?997;2n");
  await eventually(() => expect(fillOf(mux.screen)).toBe("#2660ab"));
  expect(fillOf(basic)).toBe(4);
});

test("a tab is called after its directory or program until it is named, and scripts are told as before", async () => {
  await using mux = await start({ files: { "api/serve.sh": "#!/bin/sh\nread line\n" } });
  mux.type("cd api\r");
  await mux.waitFor(" 1 api ");
  mux.type("./serve.sh\r");
  await mux.waitFor(" 1 serve ");
  expect((await mux.tabs())[0]!.name).toBe("Tab #1");
  expect((await mux.panes()).find((pane) => !pane.is_plugin)!.title).toBe("Pane #1");
  await crash(mux);
  mux.type("\r");
  await mux.waitFor(" 1 api ");

  await mux.action("rename-tab", "mine");
  mux.type("cd; echo moved$?\r");
  await mux.waitFor("moved0");
  await mux.action("new-tab");
  await mux.waitFor(/1 mine +2 ~ /);
});

test("a program's title counts, and a stock prompt's does not", async () => {
  await using mux = await start();
  mux.type("printf '\\033]2;Fix the tests\\007'\r");
  await mux.waitFor(" 1 Fix the tests ");
  mux.type("printf '\\033]2;me@box: ~\\007'; cat\r");
  await mux.waitFor(" 1 cat ");
});

test.if(needs("fish"))("fish's own titles do not count", async () => {
  await using mux = await start({ files: { "api/file": "" }, ready: "Welcome" }, { SHELL: Bun.which("fish") });
  mux.type("cd api\r");
  await mux.waitFor(" 1 api ");
  mux.type("cat -u\r");
  await mux.waitFor(/ 1 cat +\+/);
});

test("the toast, the sidebar and the session manager use the names of another session", async () => {
  await using mux = await start({ columns: 120 });
  await mux.home.run(["attach", "-b", "other"], { cwd: mux.home.mkdir("site") });
  const other = (...args) => mux.home.run(["--session", "other", "action", ...args]);
  await other("write-chars", "cat\n");
  await eventually(async () => expect((await other("list-panes", "--json")).stdout).toContain('"cat"'));
  await mux.action("toggle-sidebar");
  await other("set-pane-state", "blocked", "--pane-id", "0");
  await mux.waitFor("▲ cat");
  await mux.waitFor("other › cat");
  await mux.action("toggle-sidebar");
  await mux.action("launch-or-focus-plugin", "session-manager", "--floating");
  await mux.waitFor("Session:");
  await mux.waitFor("cat › cat");
  expect(mux.text()).not.toMatch(/(Tab|Pane) #/);
});

test("titles are on the lines between panes, which meet and can be dragged", async () => {
  await using mux = await start({ columns: 30, rows: 10, args: NO_BARS });
  await mux.action("new-pane", "--direction", "down", "--name", "low");
  await mux.action("move-focus", "up");
  await mux.action("new-pane", "--direction", "right", "--name", "side");
  await mux.expectScreen([
    "─ ~ ──────────┬─ side ────────",
    "$             │$",
    "              │",
    "              │",
    "              │",
    "─ low ────────┴───────────────",
    "$",
    "",
    "",
    "",
  ]);
  mux.resize(30, 20);
  await eventually(() => expect(mux.lines()[10]).toStartWith("─ low "));
  mux.type("\x1b[<0;21;11M\x1b[<32;21;13M\x1b[<0;21;13m");
  await eventually(() => expect(mux.lines()[12]).toStartWith("─ low "));
});

test("a pane keeps its own line above one that has no title", async () => {
  const layout = "layout { pane; pane borderless=true; }";
  await using mux = await start({ columns: 10, rows: 8, args: ["--layout-string", layout] });
  await mux.expectScreen(["─ ~ ──────", "$", "", "──────────", "$", "", "", ""]);
});

test.each([
  ["", [4, 4]],
  ["compact_titles false", [3, 4]],
  ['look "zellij"', [3, 4]],
])("with the config %p, a split of ten rows leaves %j", async (config, rows) => {
  await using mux = await start({ rows: 10, args: NO_BARS, config });
  await mux.action("new-pane", "--direction", "down");
  expect((await mux.panes()).filter((pane) => !pane.is_plugin).map((pane) => pane.pane_content_rows)).toEqual(rows);
});

test("the config overrides GIRIH_LOOK, and a wrong value is refused", async () => {
  await using mux = await startSession({ config: 'look "girih"', env: { GIRIH_LOOK: "zellij" } });
  await mux.waitFor(" 1 ~ ");
  await using home = createHome({ env: { GIRIH_LOOK: "tmux" } });
  const { status, stderr } = await home.run(["attach", "-b", "other"]);
  expect([status === 0, stderr]).toEqual([false, expect.stringContaining('GIRIH_LOOK is "tmux"')]);
});

test("selected text keeps the terminal's own foreground on a light background", async () => {
  await using mux = await start({ args: NO_BARS });
  mux.type("\x1b]11;rgb:ffff/ffff/ffff\x1b\\cedar");
  await mux.waitFor("cedar");
  mux.type("\x1b[<0;3;1M\x1b[<32;7;1M");
  await eventually(() => expect(mux.screen.cell(3, 0)).toMatchObject({ foreground: "default", background: "#b4cff5" }));
});

test("the finder does not colour the lines beside it", async () => {
  await using mux = await start();
  await mux.action("new-pane", "--direction", "right");
  mux.press("Alt g");
  await mux.waitFor("Find:");
  const { x, y } = mux.screen.find("┬");
  expect(mux.screen.cell(x, y).foreground).toBe("#7b8089");
});
