import { expect, test } from "bun:test";
import { createHome, expectPaneText, expectTabs, startHeadless } from "../support/index.ts";
import { writePlugin } from "../support/plugin.ts";

const WINDOW = { columns: 100, rows: 40 };
const EDITOR = { files: { editor: '#!/bin/sh\necho "editing $*"; cat' }, config: 'scrollback_editor "./editor"' };

test.each([["run", "--", "cat"], ["edit", "notes"], ["plugin", "--", "about"], ["action new-pane"]])(
  "%s places, pins and unframes a floating pane",
  async (command, ...rest) => {
    await using mux = await startHeadless({ ...WINDOW, ...EDITOR });
    const flags = "--floating --x 3 --y 4 --width 80 --height 30 --pinned true --borderless true".split(" ");
    expect(await mux.run([...command.split(" "), ...flags, ...rest])).toMatchObject({ status: 0 });
    expect((await mux.panes()).find((pane) => pane.is_floating)).toMatchObject({
      pane_x: 3,
      pane_y: 4,
      pane_content_columns: 80,
      pane_content_rows: 30,
    });
    expect(await mux.action("dump-layout")).toMatch(/pinned[= ]true/);
  },
);

test("--near-current-pane opens beside the caller, wherever the focus is", async () => {
  await using mux = await startHeadless(WINDOW);
  await mux.action("new-tab");
  const env = { ZELLIJ_SESSION_NAME: "test", ZELLIJ_PANE_ID: "0", GIRIH: "1" };
  const { stdout } = await mux.run(["run", "--near-current-pane", "--json", "--", "cat"], { env });
  expect(JSON.parse(stdout).tab_id).toBe(0);
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
});

test("new-tab --initial-file opens the editor", async () => {
  await using mux = await startHeadless({ ...WINDOW, ...EDITOR });
  const opened = JSON.parse(await mux.action("new-tab", "--initial-file", "notes", "--json"));
  await expectPaneText(mux, opened.pane_id, `editing ${mux.home.path}/notes`);
});

test("override-layout can keep what has no place, and leave the other tabs alone", async () => {
  await using mux = await startHeadless(WINDOW);
  await mux.action("new-tab");
  await mux.action("new-pane");
  await mux.action("new-pane", "--plugin", "about");
  const override = (...flags) =>
    mux.action("override-layout", "--layout-string", "layout { pane; }", "--apply-only-to-active-tab", ...flags);
  const kinds = async () => (await mux.panes()).map((pane) => `${pane.tab_id} ${pane.is_plugin ? "plugin" : "shell"}`);

  await override("--retain-existing-terminal-panes", "--retain-existing-plugin-panes");
  expect((await kinds()).sort()).toEqual(["0 shell", "1 plugin", "1 shell", "1 shell"]);
  await override("--retain-existing-plugin-panes");
  expect((await kinds()).sort()).toEqual(["0 shell", "1 plugin", "1 shell"]);
  await override();
  expect(await kinds()).toEqual(["0 shell", "1 shell"]);
});

test("a pipe says where the plugin that it starts goes, and what it is given", async () => {
  await using mux = await startHeadless({ ...WINDOW, files: { "work/marker": "" } });
  const url = writePlugin(
    mux.home,
    `import { listFolder } from "girih/plugin";
     let name;
     export const load = (configuration) => { name = configuration.name; };
     export const render = () => name + " sees " + JSON.stringify(listFolder("/host"));`,
  );
  const start = async (name, ...flags) => {
    const naming = ["--plugin-configuration", `name=${name}`, "--plugin-title", name];
    await mux.action("pipe", "--plugin", url, ...naming, ...flags, "--", "x");
    return (await mux.panes()).find(({ title }) => title === name)!;
  };

  const tiled = await start("tiled", "--floating-plugin", "false", "--plugin-cwd", "work");
  expect(tiled).toMatchObject({ is_floating: false, pane_x: 50 });
  await expectPaneText(mux, `plugin_${tiled.id}`, /tiled sees .*marker/);
  expect(await start("over", "--in-place-plugin", "true")).toMatchObject({ is_floating: false, pane_x: 50 });
  expect(await start("usual")).toMatchObject({ is_floating: true });
});

test("attach --index chooses among the sessions, oldest first", async () => {
  await using home = createHome();
  for (const name of ["older", "newer"]) await home.run(["attach", "--create-background", name]);
  await home.open(["attach", "--index", "1"]).waitFor("(newer)");
  expect(await home.run(["attach", "--index", "2"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("index 2"),
  });
});
