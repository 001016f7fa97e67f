import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { eventually, expectTabs, PROJECT_ROOT, startSession } from "../../support/index.ts";
import { grant, writePlugin } from "../../support/plugin.ts";

const STORE = ".local/share/girih/permissions.json";
const WANTED = ["ReadApplicationState", "RunCommands"];
const ASKING = `import * as girih from "girih/plugin";
  let [answer, tabs] = ["none", "none"];
  export function load() {
    girih.subscribe(["TabUpdate"]);
    girih.requestPluginPermissions(${JSON.stringify(WANTED)});
  }
  export function update({ type, data }) {
    if (type === "PermissionRequestResult") answer = data;
    if (type === "TabUpdate") tabs = data.length;
    return true;
  }
  export const render = () => "answer " + answer + ", tabs " + tabs;`;
const BAR = `layout { default_tab_template { children; pane size=1 borderless=true { plugin location="file:plugins/plugin.ts"; }; }; }`;

async function openAsking(mux, prepare = (_path) => {}) {
  const url = writePlugin(mux.home, ASKING, { permissions: [] });
  const path = url.slice("file:".length);
  prepare(path);
  await mux.action("launch-plugin", "--floating", url);
  return path;
}

test("a yes is stored, and not asked for again", async () => {
  await using mux = await startSession({ columns: 160 });
  const path = await openAsking(mux);
  await mux.waitFor("Run any command, as you (RunCommands)");
  mux.press("y");
  await mux.waitFor("answer true, tabs 1");
  await eventually(() => expect(JSON.parse(mux.home.read(STORE))).toEqual({ format: 1, plugins: { [path]: WANTED } }));
  await mux.action("new-tab", "--initial-plugin", `file:${path}`);
  await mux.waitFor("answer true, tabs 2");
});

test("a no withholds the events, and stands in for what Zellij was told", async () => {
  await using mux = await startSession();
  const path = await openAsking(mux, (file) => grant(mux.home, file, ["ReadApplicationState"]));
  await mux.waitFor("Allow? (y/n)");
  mux.press("n");
  await mux.waitFor("answer false");
  await eventually(() => expect(JSON.parse(mux.home.read(STORE)).plugins).toEqual({ [path]: [] }));
  await mux.action("new-tab", "--no-focus");
  await mux.action("reload-plugin", "--pane-id", "plugin_2");
  await mux.waitFor("Allow? (y/n)");
  mux.press("n");
  await mux.waitFor("answer false, tabs none");
});

test("permissions in format 1 are read", async () => {
  await using mux = await startSession();
  const stored = readFileSync(`${PROJECT_ROOT}/test/fixtures/permissions-1.json`, "utf8");
  await openAsking(mux, (path) => mux.home.write(STORE, stored.replace("PLUGIN_PATH", path)));
  await mux.waitFor("answer true, tabs 1");
});

test("a store that cannot be read is left alone, and the answer holds for the session", async () => {
  await using mux = await startSession({ columns: 160 });
  await openAsking(mux, () => mux.home.write(STORE, '{"format": 9}'));
  await mux.waitFor("Allow? (y/n)");
  mux.press("y");
  await mux.waitFor("answer true, tabs 1");
  await mux.waitFor("is not in format 1");
  expect(mux.home.read(STORE)).toBe('{"format": 9}');
});

test("a bar that asks leaves the keys to the shell, and one answer serves every tab", async () => {
  await using mux = await startSession({ files: { "plugins/plugin.ts": ASKING }, args: ["--layout-string", BAR] });
  await mux.waitFor("Click to answer.");
  mux.type("echo y$((6 * 7))\r");
  await mux.waitFor("y42");
  await mux.action("new-tab");
  await mux.waitForGone("y42");
  await mux.waitFor("Click to answer.");
  mux.press("Alt j");
  await mux.waitForGone("Click to answer.");
  mux.press("y");
  await mux.waitFor("answer true, tabs 2");
  await mux.action("go-to-tab", "1");
  await mux.waitFor("y42");
  await mux.waitFor("answer true, tabs 2");
  await eventually(async () => expect((await mux.panes()).filter((pane) => pane.is_plugin)).toEqual([]));
});

test("a background plugin comes up to ask, and then outlives that tab", async () => {
  await using mux = await startSession({
    files: { "plugins/plugin.ts": `${ASKING}\nexport function pipe() { throw new Error("still here"); }` },
    config: 'load_plugins { "file:plugins/plugin.ts"; }',
    ready: "Allow? (y/n)",
  });
  mux.press("y");
  await mux.waitForGone("Allow? (y/n)");
  await mux.action("new-tab", "--name", "second");
  await mux.action("close-tab", "--tab-id", "0");
  await expectTabs(mux, ["second *"]);
  await mux.action("pipe", "--", "anyone?");
  await mux.waitFor("still here");
});

test("a plugin that takes events and never asks is asked for", async () => {
  await using mux = await startSession();
  const source = ASKING.replace(/girih.requestPlugin.*/, "").replace(
    '() => "answer',
    '() => tabs === "none" ? "" : "answer',
  );
  await mux.action("launch-plugin", writePlugin(mux.home, source, { permissions: [] }));
  await mux.waitFor("Allow? (y/n)");
  mux.press("y");
  await mux.waitFor("tabs 1");
});

test("a word that was meant for the shell does not answer a question that has taken the focus", async () => {
  await using mux = await startSession();
  await mux.action("launch-plugin", "--background", writePlugin(mux.home, ASKING, { permissions: [] }));
  await mux.waitFor("Allow? (y/n)");
  mux.type("python");
  await eventually(() => {
    mux.press("n");
    return mux.home.read(STORE);
  });
  expect(mux.home.read(STORE)).not.toContain("RunCommands");
});

test("a yes does not count for what was added to the question a moment before", async () => {
  await using mux = await startSession();
  const source = `import * as girih from "girih/plugin";
    export const load = () => girih.subscribe(["TabUpdate"]);
    export const pipe = () => girih.requestPluginPermissions(["RunCommands"]);`;
  await mux.action("launch-plugin", "--floating", writePlugin(mux.home, source, { permissions: [] }));
  await mux.waitFor("Allow? (y/n)");
  await mux.action("pipe", "--", "now");
  mux.press("y");
  await eventually(() => {
    mux.press("n");
    return mux.home.read(STORE);
  });
  expect(mux.home.read(STORE)).not.toContain("RunCommands");
});

test("a background plugin that asks while it closes stays closed", async () => {
  await using mux = await startSession();
  const source = `import * as girih from "girih/plugin";
    export function load() {
      girih.subscribe(["BeforeClose"]);
      girih.closeSelf();
      girih.requestPluginPermissions(["RunCommands"]);
    }
    export const update = () => console.log("goodbye");`;
  await mux.action("launch-plugin", "--background", writePlugin(mux.home, source, { permissions: [] }));
  await eventually(() => mux.home.log().includes("goodbye"));
  expect((await mux.panes()).filter((pane) => pane.plugin_url?.startsWith("file:"))).toEqual([]);
});

test("a plugin that never asks gains each permission that it comes to need, and keeps the others", async () => {
  await using mux = await startSession({ columns: 160 });
  const source = `import * as girih from "girih/plugin";
    export const load = () => girih.subscribe(["TabUpdate", "Key"]);
    export const render = () => "ready";
    export function update({ type }) {
      try { if (type === "Key") girih.newTab(); } catch {}
      return true;
    }`;
  const url = writePlugin(mux.home, source, { permissions: ["ReadApplicationState"] });
  await mux.action("launch-plugin", "--in-place", url);
  await mux.waitFor("ready");
  mux.press("t");
  await mux.waitFor("asks for permission: ChangeApplicationState.");
  mux.press("y");
  await mux.waitForGone("Allow?");
  await eventually(() =>
    expect(Object.values(JSON.parse(mux.home.read(STORE)).plugins)).toEqual([
      ["ReadApplicationState", "ChangeApplicationState"],
    ]),
  );
});
