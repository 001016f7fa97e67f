import { expect, test } from "bun:test";
import { join } from "node:path";
import { readAction } from "../../../src/plugins/zellij/action.ts";
import { type AttachedSession, eventually, startSession } from "../../support/index.ts";
import { grant } from "../../support/plugin.ts";
import { writeWasmPlugin } from "../../support/wasm.ts";
import { Driver } from "../command-driver.ts";
import { command } from "../wire.ts";

const WIDE = { columns: 160, rows: 30 };

/** A session with the driver out of sight, so that the first terminal fills the tab. */
async function driven(mux: AttachedSession) {
  const driver = await new Driver(mux).open();
  await driver.send("Subscribe", ["ActionComplete", "CommandPaneOpened", "CommandPaneExited"]);
  await driver.send("HideSelf");
  await mux.waitForGone("driver");
  await mux.waitForPrompt();
  const run = (name: string, args: object, context = {}) =>
    driver.send("RunAction", { action: { name, args }, context });
  return { driver, run };
}

test("a plugin clicks and turns the wheel as the user would", async () => {
  await using mux = await startSession(WIDE);
  const { run } = await driven(mux);
  mux.type("seq 1000 1100\r");
  await mux.waitFor(/1100\s+\$/);
  await run("turn-wheel", { direction: "up", x: 5, y: 5 });
  await mux.waitForGone(/1099/);

  await mux.action("new-tab", "--name", "other");
  await mux.waitFor("other");
  for (const action of ["press", "release"])
    await run("use-mouse", { action, button: "left", ...mux.screen.find("Tab #1") });
  await eventually(async () => expect((await mux.tabs()).map(({ active }) => active)).toEqual([true, false]));
});

test("the mouse is refused where the user has turned it off", async () => {
  await using mux = await startSession({ config: "mouse_mode false" });
  const { stderr } = await mux.run(["action", "turn-wheel", "--direction", "up", "--x", "1", "--y", "1"]);
  expect(stderr).toContain("The mouse is turned off.");
});

test("a command that an action opens near the plugin is in its tab, and the plugin hears how it ends", async () => {
  await using mux = await startSession(WIDE);
  const driver = await new Driver(mux).open();
  await driver.send("Subscribe", ["CommandPaneExited"]);
  await mux.action("new-tab");
  const action = { name: "run", args: { command: ["sh", "-c", "exit 3"], nearCurrentPane: true } };
  await driver.send("RunAction", { action, context: { job: "a" } });
  const exited = await driver.event("CommandPaneExited");
  expect(exited).toEqual({ paneId: "terminal_2", exitCode: 3, context: { job: "a" } });
  expect((await mux.panes()).find(({ id, is_plugin }) => id === 2 && !is_plugin)).toMatchObject({ tab_id: 0 });
});

test("a plugin switches the mode of all clients", async () => {
  await using mux = await startSession(WIDE);
  const path = join(mux.home.path, "lock.wasm");
  const lockAll = readAction(Uint8Array.of(8, 4, 42, 2, 8, 1));
  grant(mux.home, path);
  const url = writeWasmPlugin(path, ({ send, print }) => ({
    load: [command("RequestPluginPermissions", ["RunActionsAsUser"]), command("Subscribe", ["Key"])].map(send).join(""),
    // The first event is the answer to its request.
    update: `(if (global.get $isAnswered) (then ${send(command("RunAction", { action: lockAll, context: {} }))}))
      (global.set $isAnswered (i32.const 1))`,
    fields: "(global $isAnswered (mut i32) (i32.const 0))",
    render: print("ready"),
  }));
  const other = await mux.attach(WIDE);
  await mux.action("plugin", url);
  await mux.action("close-pane", "--pane-id", "terminal_0");
  for (const screen of [mux, other]) for (const text of ["ready", "PANE"]) await screen.waitFor(text);
  mux.press("x");
  for (const screen of [mux, other]) await screen.waitForGone("PANE");
  await eventually(() => expect(other.text()).toContain("LOCK"));
});

test.each([
  ["NewTab", { cwd: "gone" }],
  ["OpenTerminal", { file: { path: "gone" } }],
])("%s in a folder that is missing opens a shell nearby, and the user is told", async (name, payload) => {
  await using mux = await startSession(WIDE);
  const { driver } = await driven(mux);
  await driver.send(name, payload);
  await mux.waitFor("Cannot start in");
  expect(await driver.send("GetPaneCwd", "terminal_1")).toBe(driver.folder);
});

test("a command in a folder that is missing does not run, and says so in its pane and to the plugin", async () => {
  await using mux = await startSession(WIDE);
  const { driver } = await driven(mux);
  await driver.send("OpenCommandPane", { command: { path: "true", cwd: "gone" } });
  await mux.waitFor("Cannot run true: no such directory");
  expect(await driver.event("CommandPaneExited")).toMatchObject({ exitCode: 127 });
});

test("the user sees why a plugin could not open a layout or a session", async () => {
  await using mux = await startSession(WIDE);
  const { driver } = await driven(mux);
  await driver.attempt("SwitchSession", { name: "next", cwd: "gone" });
  await mux.waitFor("Cannot start in");
  await driver.attempt("NewTabsWithLayout", "layout { pain; }");
  await eventually(() => expect(mux.text()).toContain("pain"));
});
