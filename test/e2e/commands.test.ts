import { expect, test } from "bun:test";
import { expectLayout, expectPaneText, expectTabs, startSession } from "../support/index.ts";

/** Counts its runs, and exits with the count. */
const files = { count: '#!/bin/sh\necho >> runs; n=$(($(wc -l < runs))); echo "run $n"; exit $n\n' };

test.each(["full", "titles", "none"])(
  "with %s frames a finished command shows its code and runs again",
  async (style) => {
    await using mux = await startSession({ files });
    await mux.action("set-pane-frame-style", style);
    await mux.action("new-pane", "--", "./count");
    await mux.waitFor("EXIT CODE: 1");
    mux.press("Enter");
    await mux.waitFor("EXIT CODE: 2");
    expect(mux.text()).not.toContain("run 1");
    mux.press("Alt h");
    mux.type("left");
    await mux.waitFor("$ left");
    expect(mux.text()).toContain("EXIT CODE: 2");
  },
);

test("a lone command in a tab with no bars shows its code too", async () => {
  const args = ["--layout-string", 'layout { pane command="./count"; }'];
  await using mux = await startSession({ files, args, ready: "EXIT CODE: 1" });
  expect(mux.text()).toContain("run 1");
});

test("Esc turns a finished command into a shell under its output, and Ctrl c closes one", async () => {
  await using mux = await startSession({ files });
  await mux.action("new-pane", "--", "./count");
  await mux.waitFor("EXIT CODE: 1");
  mux.press("Esc");
  await expectPaneText(mux, "1", /^run 1\n\$/);
  await mux.waitForGone("EXIT CODE");
  await mux.action("new-pane", "--", "./count");
  await mux.waitFor("EXIT CODE: 2");
  mux.press("Ctrl c");
  await expectLayout(mux, ["0 0,1 40x22", "1 40,1 40x22 *"]);
});

test("a suspended command names its keys and waits, and one that closes on exit leaves no pane", async () => {
  await using mux = await startSession({ columns: 120, files });
  await mux.action("new-pane", "--start-suspended", "--close-on-exit", "--", "./count");
  await mux.waitFor(/Waiting to run: \.\/count\n.*<ENTER> run/);
  expect(() => mux.home.read("runs")).toThrow();
  mux.press("Enter");
  await expectLayout(mux, ["0 0,1 120x22 *"]);
  expect(mux.home.read("runs")).toBe("\n");
});

test("a missing program ends with 127 even if it was to close, and runs once it is there", async () => {
  await using mux = await startSession({ columns: 120 });
  await mux.action("new-pane", "--close-on-exit", "--", "./later");
  await mux.waitFor(/EXIT CODE: 127[\s\S]*Command not found: \.\/later/);
  mux.home.write("later", "#!/bin/sh\necho here now; read line\n");
  mux.press("Enter");
  await mux.waitFor("here now");
});

test("an in-place pane hides the one that it replaces, which runs on and comes back", async () => {
  await using mux = await startSession();
  mux.type("under");
  await mux.waitFor("$ under");
  await mux.action("new-pane", "--in-place", "--close-on-exit", "--", "sh", "-c", "echo over; read line");
  await mux.waitForGone("$ under");
  expect((await mux.panes()).map((pane) => pane.is_suppressed)).toEqual([true, false]);
  mux.press("Enter");
  await mux.waitFor("$ under");
  await mux.action("new-pane", "--in-place", "--close-replaced-pane");
  await expectLayout(mux, ["2 0,1 80x22 *"]);
});

test("edit opens the editor on a file and a line, in a pane that closes with it", async () => {
  const vim = '#!/bin/sh\necho "got $*"; read line\n';
  await using mux = await startSession({ columns: 160, files: { vim }, env: { EDITOR: "./vim" } });
  expect(await mux.action("edit", "my notes", "--line-number", "7")).toBe("terminal_1\n");
  await mux.waitFor(/Editing: my notes[\s\S]*got \+7 .*\/my notes/);
  mux.press("Enter");
  await expectLayout(mux, ["0 0,1 160x22 *"]);
});

test("a layout whose editor is missing starts, and the pane says why", async () => {
  const args = ["--layout-string", 'layout { pane; pane edit="notes"; }'];
  await using mux = await startSession({ args, config: 'scrollback_editor "absent-editor"' });
  await mux.waitFor(/Cannot start the editor absent-editor/);
});

test("synced input reaches every terminal but those that are excluded or finished", async () => {
  const layout = 'layout { pane; pane; pane exclude_from_sync=true; pane command="./count"; }';
  await using mux = await startSession({ files, args: ["--layout-string", layout] });
  await mux.waitFor("EXIT CODE: 1");
  mux.press("Ctrl t", "s");
  mux.type("echo $((6*7))\r");
  for (const id of ["0", "1"]) await expectPaneText(mux, id, /42$/m);
  expect(await mux.action("dump-screen", "-p", "2")).not.toContain("echo");
  expect(mux.home.read("runs")).toBe("\n");
});

test("a pane breaks out to a new tab with its program, and back to the tab on the left", async () => {
  await using mux = await startSession();
  mux.press("Alt n");
  await mux.waitFor("│$");
  mux.type("mine");
  mux.press("Ctrl t", "b");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
  await mux.waitFor(/^\$ mine$[\s\S]*LOCK/m);
  mux.press("Ctrl t", "[");
  await expectTabs(mux, ["Tab #1 *"]);
  await mux.waitFor("│$ mine");
});
