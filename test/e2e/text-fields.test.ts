import { expect, test } from "bun:test";
import { eventually, startSession } from "../support/index.ts";

test("renaming from the prefix replaces the name, and Esc brings the old one back", async () => {
  await using mux = await startSession();
  await mux.action("rename-tab", "old");
  mux.press("Ctrl b", ",", "n", "e", "w", "Enter");
  await eventually(async () => expect((await mux.tabs())[0]?.name).toBe("new"));
  mux.press("Ctrl b", ",", "Up", "2");
  await mux.waitFor("Tab name: new2");
  mux.press("Esc");
  await eventually(async () => expect((await mux.tabs())[0]?.name).toBe("new"));
});

test.each([
  ["Tab name:", ["Ctrl t", "r"]],
  ["Pane name:", ["Ctrl p", "c"]],
  ["Search:", ["Ctrl s", "s"]],
])("the field %s has a shell's keys and shows its cursor", async (label, keys) => {
  await using mux = await startSession({ columns: 80, rows: 24 });
  mux.press(...keys);
  mux.type("日本 logs");
  mux.press("Ctrl a", "Alt f", "Ctrl b", "x", "y", "Ctrl h");
  await mux.waitFor(`${label} 日x本 logs`);
  await eventually(() => expect(mux.screen.cursor).toMatchObject({ x: ` ${label} `.length + 3, y: 23, visible: true }));
});
