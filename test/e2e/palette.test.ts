import { expect, test } from "bun:test";
import { type AttachedSession, eventually, startSession } from "../support/index.ts";

async function open(mux: AttachedSession): Promise<void> {
  await mux.waitForGone("Run:");
  mux.press("Ctrl b", ":");
  await mux.waitFor("Run:");
}

test("it opens on useful things, runs a line with arguments, and then opens on that", async () => {
  await using mux = await startSession({ columns: 100, rows: 30 });
  const tabIs = (name: string) => eventually(async () => expect((await mux.tabs())[0]?.name).toBe(name));
  await open(mux);
  await mux.waitFor("> open-finder");
  mux.type("rename-tab --nonsense\r");
  await mux.waitFor("Unknown flag --nonsense");
  mux.press("Ctrl u");
  mux.type("rename-tab 'my build'\r");
  await tabIs("my build");
  await mux.action("rename-tab", "other");
  await open(mux);
  await mux.waitFor("> rename-tab 'my build'");
  mux.press("Enter");
  await tabIs("my build");
});

test("words that are no arguments still find a binding", async () => {
  await using mux = await startSession({ columns: 100, rows: 30 });
  await open(mux);
  mux.type("new-pane down\r");
  await eventually(async () => expect((await mux.panes()).filter((pane) => !pane.is_plugin)).toHaveLength(2));
});

test("the words of an action's name are not taken for a shorter one's argument", async () => {
  await using mux = await startSession({ columns: 100, rows: 30 });
  await open(mux);
  mux.type("edit scroll");
  await mux.waitFor("Run: edit scroll");
  expect(mux.text()).toContain("> edit-scrollback");
  mux.press("Ctrl u");
  mux.type("paste buffer");
  await mux.waitFor("> paste-buffer");
});

test("opened on an action, it asks for the argument at once, and Esc closes it", async () => {
  await using mux = await startSession({ columns: 100, rows: 30 });
  mux.press("Ctrl b", "$");
  await mux.waitFor("name:");
  mux.press("Esc");
  await mux.waitForGone("Command Palette");
  mux.press("Ctrl b", "$", ..."shop", "Enter");
  await mux.waitFor("(shop)");
});

test("it does not ask for an argument that a flag stands in for", async () => {
  await using mux = await startSession({ columns: 100, rows: 30 });
  await mux.action("new-pane", "-d", "right");
  await open(mux);
  mux.type("resize --width 30\r");
  const widths = async () => (await mux.panes()).filter((pane) => !pane.is_plugin).map((pane) => pane.pane_columns);
  await eventually(async () => expect(await widths()).toEqual([70, 30]));
});

test("it and the command line say what a command of tmux is called", async () => {
  await using mux = await startSession({ columns: 100, rows: 30 });
  await open(mux);
  mux.type("rename-window build");
  await mux.waitFor("tmux's rename-window is rename-tab here.");
  mux.press("Enter");
  await mux.waitFor("Run: rename-tab build");
  mux.press("Enter");
  await eventually(async () => expect((await mux.tabs())[0]?.name).toBe("build"));
  expect((await mux.run(["split-window"])).stderr).toContain("`girih action new-pane`");
  expect((await mux.run(["action", "save-buffer"])).stderr).toContain("`girih action show-buffer`");
  expect((await mux.run(["list-buffers"])).stderr).toContain("`girih action list-buffers`");
});
