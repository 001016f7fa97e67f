import { expect, test } from "bun:test";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { eventually, startSession } from "../support/index.ts";

/** A stand-in with a known editor's name, which saves its arguments and the file, then waits for Enter. */
const EDITOR = 'printf "%s\\n" "$@" > "$HOME/arguments"; cp "$2" "$HOME/seen"; echo editor is up; read -r _';
const OPTIONS = { columns: 60, rows: 12, files: { vim: EDITOR }, env: { EDITOR: "sh vim" } };

test("the editor opens in the pane's place at the viewed line, and the pane returns when it exits", async () => {
  await using mux = await startSession(OPTIONS);
  mux.type("printf '%0100d\\n' 0; seq 100\r");
  await mux.waitFor("\n100\n$");
  mux.press("Ctrl s", "PageUp", "e");
  await mux.waitFor(/EDITING SCROLLBACK[\s\S]*editor is up/);
  const [line, file] = mux.home.read("arguments").split("\n");
  const seen = mux.home.read("seen").split("\n");
  expect([seen[1], seen[Number(line) - 1], seen.at(-2)]).toEqual(["0".repeat(100), "83", "$"]);
  expect(statSync(file!).mode & 0o077).toBe(0);
  mux.press("Enter");
  await mux.waitFor("\n83\n");
  await eventually(() => !existsSync(file!));
});

test("--ansi keeps colours, and --no-focus leaves the focus on another pane", async () => {
  await using mux = await startSession(OPTIONS);
  mux.type("printf '\\033[31mred\\033[0m\\n'\r");
  await mux.waitFor("\nred");
  await mux.action("new-pane");
  await mux.action("edit-scrollback", "--pane-id", "0", "--ansi", "--no-focus");
  await mux.waitFor("editor is up");
  expect(mux.home.read("seen")).toMatch(/\x1b\[[\d;]*31mred\x1b\[0m/);
  expect((await mux.panes()).filter((pane) => pane.is_focused).map((pane) => pane.id)).toEqual([1]);
});

test("an editor that is missing is named, and the pane and no file stay", async () => {
  await using mux = await startSession({ config: 'scrollback_editor "no-such-editor"' });
  const { status, stderr } = await mux.run(["action", "edit-scrollback"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("no-such-editor")]);
  expect((await mux.panes()).filter((pane) => !pane.is_plugin)).toHaveLength(1);
  const left = readdirSync(join(mux.home.path, ".tmp"));
  expect(left.filter((name) => name.endsWith(".txt"))).toEqual([]);
});
