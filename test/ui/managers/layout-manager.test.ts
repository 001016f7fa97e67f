import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { type AttachedSession, eventually, startSession } from "../../support/index.ts";

const FOLDER = ".config/girih/layouts";
const FILES = {
  [`${FOLDER}/work.kdl`]: 'layout { tab name="code" { pane; pane name="tests"; }; tab name="logs"; }',
  [`${FOLDER}/faulty.kdl`]: "layout {\n  pane colour=1\n}",
};

async function startManager(env?: Record<string, string>) {
  const mux = await startSession({ columns: 160, rows: 44, config: "", files: FILES, env });
  await mux.action("launch-or-focus-plugin", "--floating", "zellij:layout-manager");
  await mux.waitFor(/work +2 tabs, 3 panes/);
  return mux;
}

async function manage(mux: AttachedSession, name = "") {
  mux.type(name);
  mux.press("Esc");
  await mux.waitFor("Manage layouts");
}

function expectTabNames(mux: AttachedSession, names: string[]) {
  return eventually(async () => expect((await mux.tabs()).map(({ name }) => name)).toEqual(names));
}

function expectFiles(mux: AttachedSession, names: string[]) {
  return eventually(() => expect(readdirSync(mux.home.mkdir(FOLDER)).sort()).toEqual(names));
}

describe("the layout manager", () => {
  test("opens a layout's tabs, and closes", async () => {
    await using mux = await startManager();
    mux.type("wor");
    await mux.waitFor("code: shell, tests");
    mux.press("Enter");
    await expectTabNames(mux, ["Tab #1", "code", "logs"]);
    expect((await mux.panes()).filter((pane) => pane.is_plugin)).toEqual([]);
  });

  test("applies a layout over the session, and asks before terminals are lost", async () => {
    await using mux = await startManager();
    mux.type("work");
    mux.press("Alt w", "t", "t", "Enter");
    await mux.waitFor("Close the terminals");
    mux.press("n", "t", "t", "Enter");
    await expectTabNames(mux, ["code", "logs"]);
    const panes = await mux.panes();
    expect(panes.filter((pane) => pane.is_plugin)).toEqual([]);
    expect(panes.map(({ id }) => id)).toContain(0);
  });

  test("says why a layout does not load, and sees it mended", async () => {
    await using mux = await startManager();
    mux.type("faulty\r");
    await mux.waitFor("pane colour=1");
    mux.press("Esc");
    await mux.waitFor(/faulty +does not load/);
    mux.home.write(`${FOLDER}/faulty.kdl`, "layout { pane; }");
    await mux.waitFor(/faulty +1 tab, 1 pane/);
    expect(mux.text()).not.toContain("does not load");
  });

  test("saves the session without itself, and asks before replacing a layout", async () => {
    await using mux = await startManager();
    await mux.action("rename-tab", "mine");
    await manage(mux);
    mux.press("n");
    await mux.waitFor("mine: shell");
    mux.press("Ctrl u");
    mux.type("../work\r");
    await mux.waitFor("cannot name a layout");
    mux.press("Ctrl u");
    mux.type("work\r");
    await mux.waitFor('Replace layout "work"?');
    expect(mux.home.read(`${FOLDER}/work.kdl`)).toContain("code");
    mux.press("y");
    await mux.waitFor(/> work +1 tab, 1 pane/);
    expect(mux.home.read(`${FOLDER}/work.kdl`)).not.toContain("layout-manager");
    await expectFiles(mux, ["faulty.kdl", "work.kdl"]);
  });

  test("imports a pasted layout only if it loads", async () => {
    await using mux = await startManager();
    await manage(mux);
    mux.press("i");
    await mux.waitFor("Paste a layout");
    mux.paste("layout {\r  window\r}");
    await mux.waitFor("layout:2:3");
    mux.paste('layout {\r  tab name="pasted"\r}');
    await mux.waitFor("pasted: shell");
    mux.type("gift\r");
    await mux.waitFor("> gift");
    expect(mux.home.read(`${FOLDER}/gift.kdl`)).toBe('layout {\n  tab name="pasted"\n}');
  });

  test("renames a layout, and deletes it when told twice", async () => {
    await using mux = await startManager();
    await manage(mux, "work");
    mux.type("rshop\r");
    await mux.waitFor("> workshop");
    mux.press("Delete");
    await mux.waitFor('Delete layout "workshop"');
    await expectFiles(mux, ["faulty.kdl", "workshop.kdl"]);
    mux.press("y");
    await expectFiles(mux, ["faulty.kdl"]);
  });

  test("edits a layout in its own place, and comes back", async () => {
    await using mux = await startManager({ EDITOR: "sed -i s/logs/edited/" });
    await manage(mux, "work");
    mux.press("e");
    await mux.waitFor("edited: shell");
    expect(mux.home.read(`${FOLDER}/work.kdl`)).toContain("edited");
  });
});
