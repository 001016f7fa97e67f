import { expect, test } from "bun:test";
import { eventually, expectTabs, startHeadless, startSession } from "../support/index.ts";

const WASM = "file:/nowhere/zjstatus.wasm";
const withPlugin = (attributes) => [
  "--layout-string",
  `layout {\npane ${attributes} { plugin location="${WASM}"; }\npane\n}`,
];
const plugins = async (mux) => (await mux.panes()).filter((pane) => pane.is_plugin);

test.each([1, 2])("a bar of %d rows that cannot load says why, takes no focus and keeps no tab open", async (rows) => {
  await using mux = await startSession({ args: withPlugin(`size=${rows} borderless=true`) });
  await mux.waitFor("no plugin");
  expect(mux.lines()[0]).toStartWith("There is no plugin at /nowhere/zjstatus.wasm.");
  expect(await plugins(mux)).toEqual([]);
  mux.type("exit\r");
  expect(await mux.screen.exited).toBe(0);
});

test("a taller borderless pane that cannot load can be focused and closed", async () => {
  await using mux = await startSession({ args: withPlugin("size=8 borderless=true") });
  await mux.waitFor("Esc or Ctrl c closes this pane.");
  mux.press("Alt k", "Esc");
  await mux.waitForGone("no plugin");
});

test.each([
  [WASM, "There is no plugin at /nowhere/zjstatus.wasm.", "Esc"],
  ["zellij:nothing", 'no built-in plugin "nothing"', "Esc"],
  ["compact-bat", 'no plugin alias "compact-bat". Did you mean "compact-bar"?', "Ctrl c"],
])("%s shows why it cannot load, until it is closed", async (url, reason, key) => {
  await using mux = await startSession({ columns: 160 });
  expect(await mux.action("launch-plugin", "--floating", url)).toBe("plugin_2\n");
  await mux.waitFor(reason);
  mux.press(key);
  await mux.waitForGone(reason);
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
});

test("a plugin opened in place gives the pane back", async () => {
  await using mux = await startSession();
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
  await mux.action("launch-plugin", "--in-place", WASM);
  await mux.waitFor("There is no plugin");
  await mux.waitForGone("42");
  mux.press("Esc");
  await mux.waitFor("42");
});

test("a shell under a bar comes back when the last other pane of its tab closes", async () => {
  await using mux = await startHeadless();
  const { pid } = (await mux.panes()).find((pane) => !pane.is_plugin);
  await mux.action("launch-plugin", "--in-place", "compact-bar");
  const other = await mux.action("new-pane", "--floating");

  await mux.action("close-pane", "--pane-id", other.trim());

  expect((await mux.panes()).filter((pane) => !pane.is_plugin)).toMatchObject([{ pid, is_suppressed: false }]);
});

test.each([
  ["that the layout has", 'layout { tab { pane command="cat"; }; tab { pane command="cat"; }; }'],
  ["that the layout lacks", 'layout { tab { pane command="cat"; }; }'],
])("a shell under a plugin is retained as any other is, in a tab %s", async (_, layout) => {
  await using mux = await startHeadless({ files: { "new.kdl": layout } });
  await mux.action("new-tab");
  const { pid } = (await mux.panes()).find((pane) => !pane.is_plugin && pane.tab_id === 1);
  await mux.action("launch-plugin", "--in-place", "about");

  await mux.action("override-layout", "new.kdl", "--retain-existing-terminal-panes");

  expect((await mux.panes()).find((pane) => pane.pid === pid)).toMatchObject({ tab_id: 1 });
});

test("launch-plugin opens a new pane each time, where it is told to", async () => {
  await using mux = await startHeadless({ columns: 120, rows: 40 });
  await mux.action("new-tab", "--no-focus");
  await mux.action("launch-plugin", "--no-focus", WASM);
  await mux.action("launch-plugin", "--tab-id", "1", "--floating", WASM);
  expect(await plugins(mux)).toMatchObject([
    { tab_id: 0, is_floating: false, is_focused: false, plugin_url: WASM },
    { tab_id: 1, is_floating: true },
  ]);
});

test("a running plugin is focused only if its URL and configuration are the same", async () => {
  await using mux = await startHeadless({ config: `plugins { mine location="${WASM}" { a "1"; }; }` });
  const open = (...args) => mux.action("launch-or-focus-plugin", "--floating", ...args);
  const first = await open("--configuration", "a=1,b=x=y", WASM);
  await mux.action("new-tab");
  expect(await open("--configuration", "b=x=y", "mine")).toBe(first);
  await expectTabs(mux, ["Tab #1 *", "Tab #2"]);
  expect(await open("mine")).not.toBe(first);

  await mux.action("go-to-tab", "2");
  expect(await open("--move-to-focused-tab", "--configuration", "b=x=y,a=1", WASM)).toBe(first);
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
  expect((await plugins(mux)).map((pane) => pane.tab_id)).toEqual([0, 1]);
});

test("a key opens a plugin once", async () => {
  const config = `keybinds { normal { bind "Alt y" { LaunchOrFocusPlugin "${WASM}" { floating true; }; }; }; }`;
  await using mux = await startSession({ config });
  mux.press("Alt y", "Alt f", "Alt y");
  await mux.waitFor("There is no plugin at");
  await eventually(async () => expect(await plugins(mux)).toMatchObject([{ is_floating: true }]));
});

test("configuration that is not pairs is refused", async () => {
  await using mux = await startHeadless();
  const { status, stderr } = await mux.run(["action", "launch-plugin", "--configuration", "a=1,b", WASM]);
  expect(status).toBe(2);
  expect(stderr).toContain("--configuration takes pairs such as key=value");
});

test("a plugin that becomes a bar in a tab that nobody has seen changes that tab at once", async () => {
  const plugin = `import { readFile, setSelectable } from "girih/plugin";
    export function load() {
      setInterval(() => setSelectable(readFile("/host/role") !== "bar"), 20);
    }`;
  const layout = `layout {
    tab { pane size=1 borderless=true { plugin location="tab-bar"; }; pane; }
    tab { pane size=3 { plugin location="file:late.ts"; }; pane name="juniper"; }
  }`;
  await using mux = await startSession({
    files: { "late.ts": plugin, role: "pane" },
    args: ["--layout-string", layout],
  });
  await mux.waitFor("Tab #2");
  // A shell's change of state lays every tab out.
  await eventually(async () => (await mux.panes()).every((pane) => pane.is_plugin || pane.state === "idle"));

  mux.home.write("role", "bar");

  await mux.waitFor("juniper");
  expect(mux.lines()[0]).not.toContain("Tab #2");
});

test("a borderless plugin that would be as low as a bar only with a line under it is a pane", async () => {
  const layout = `layout { pane size=3 borderless=true { plugin location="file:low.ts"; }; pane; }`;
  await using mux = await startSession({
    files: { "low.ts": 'export const render = ({ rows }) => "rows: " + rows;' },
    args: ["--layout-string", layout],
  });

  await mux.waitFor("rows: 2");

  expect(await plugins(mux)).toMatchObject([{ is_selectable: true }]);
});
