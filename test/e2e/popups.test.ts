import { expect, test } from "bun:test";
import { eventually, expectLayout, startHeadless, startSession } from "../support/index.ts";
import { crash } from "../support/recovery.ts";

const WITH_TOGGLE = { config: 'girih { keybinds { normal { bind "Alt t" { TogglePopup; }; }; }; }' };
/** Shows the control characters that it is sent. Its title has its command, which so must not say the word. */
const SHOW_KEYS = ["sh", "-c", "stty -icanon -echo -isig -ixon; echo re''ady; exec cat -v"];

test("a popup shows without the floating panes, knows where it came from, and gives the focus back", async () => {
  const bind = `bind "Alt x" { Popup { command "sh" "-c" "echo from $GIRIH_POPUP_FROM in $PWD; read x"; }; };`;
  await using mux = await startSession({ config: `girih { keybinds { normal { ${bind} }; }; }` });
  await mux.action("new-pane", "--floating", "--name", "afloat", "-x", "0", "-y", "1", "--width", "30");
  await mux.action("hide-floating-panes");
  await mux.action("new-pane", "--cwd", "/usr");
  mux.press("Alt x");
  await mux.waitFor("from terminal_2 in /usr");
  expect(mux.text()).not.toMatch(/afloat|PIN/);
  mux.type("\r");
  await mux.waitForGone("from terminal_2");
  mux.type("back");
  await eventually(async () => expect(await mux.action("dump-screen", "-p", "2")).toContain("back"));

  mux.press("Alt f", "Alt x");
  await mux.waitFor("from terminal_1");
  expect(mux.text()).toContain("afloat");
  mux.type("\r");
  await mux.waitForGone("from terminal_1");
  mux.type("floats");
  await eventually(async () => expect(await mux.action("dump-screen", "-p", "1")).toContain("floats"));
});

test("it takes every key but the prefix, and keeps them from a synced tab's other panes", async () => {
  await using mux = await startSession();
  await mux.action("toggle-active-sync-tab");
  await mux.action("popup", "--", ...SHOW_KEYS);
  await mux.waitFor("ready");
  mux.press("Ctrl n", "Ctrl p", "Ctrl g", "Ctrl q", "Alt n", "Ctrl b", "Ctrl b", "z", "Esc");
  await mux.waitFor("^N^P^G^Q^[n^Bz^[");
  expect(await mux.action("dump-screen", "-p", "0")).not.toContain("z");
  mux.press("Ctrl b", "x");
  await mux.waitFor("Still running");
  mux.press("y");
  await mux.waitForGone("ready");
  mux.press("Alt n");
  await expectLayout(mux, ["0 0,1 40x22", "2 40,1 40x22 *"]);
});

test("a script waits for the status, and never takes a popup that was closed or could not start for a success", async () => {
  await using mux = await startHeadless();
  const status = async (...words) => (await mux.run(["action", "popup", "--blocking", ...words])).status;
  expect(await status("--", "true")).toBe(0);
  expect(await status("--", "sh", "-c", "exit 7")).toBe(7);
  expect(await status("--", "sh", "-c", "girih action close-pane; sleep 60")).not.toBe(0);
  expect(await status("--", "no-such-program")).toBe(127);
  expect(await status("--height", "2", "--", "true")).toBe(2);
});

test("the scratch popup runs on while hidden, comes to any tab, and outlives its tab", async () => {
  await using mux = await startSession(WITH_TOGGLE);
  mux.press("Alt t");
  await mux.waitFor("│$");
  mux.type("kept=yes; echo one$kept\r");
  await mux.waitFor("oneyes");
  mux.press("Alt t");
  await mux.waitForGone("oneyes");
  await mux.action("new-tab");
  mux.press("Alt t");
  await mux.waitFor("oneyes");
  await mux.action("close-tab");
  await mux.waitForGone("oneyes");
  mux.press("Alt t");
  mux.resize(100, 42);
  await eventually(async () => expect((await mux.panes()).find(({ id }) => id === 1).pane_columns).toBe(80));
  mux.type("echo two$kept $(stty size)\r");
  await mux.waitFor("twoyes 30 78");
  await mux.action("toggle-pane-embed-or-floating");
  await expectLayout(mux, ["0 0,1 50x40", "1 50,1 50x40 *"]);
});

test("a popup steps aside while the focus is elsewhere, and comes back with it", async () => {
  await using mux = await startSession();
  await mux.action("popup", "--", ...SHOW_KEYS);
  await mux.waitFor("ready");
  await mux.action("new-pane");
  await mux.waitForGone("ready");
  mux.press("Alt h");
  await mux.waitFor("ready");
  mux.press("Ctrl n");
  await mux.waitFor("^N");
});

test("another client neither sees a popup nor loses its keys, and finds it there when its owner has gone", async () => {
  await using mux = await startSession();
  await mux.action("new-pane");
  const other = await mux.attach();
  mux.type(`girih action popup -b -- sh -c 'echo asking$?; read x; exit 3'; echo status$?\r`);
  await mux.waitFor("asking0");
  other.press("Alt h");
  other.type("mine");
  await other.waitFor("$ mine");
  expect(other.text()).not.toContain("asking0");
  expect(mux.text()).toContain("asking0");
  mux.press("Ctrl b", "d");
  await eventually(async () => expect((await mux.action("list-clients")).trim().split("\n")).toHaveLength(2));
  other.press("Alt l");
  await other.waitFor("asking0");
  other.type("\r");
  await other.waitFor("status3");
});

test("popups and a script's wait survive a crash of the server", async () => {
  await using mux = await startSession(WITH_TOGGLE);
  mux.press("Alt t");
  await mux.waitFor("│$");
  mux.type(`girih action popup -b --height 5 -- sh -c 'echo asking$?; read x; exit 3'; echo status$?\r`);
  await mux.waitFor("asking0");
  await crash(mux);
  await mux.waitFor("crashed");
  mux.type("\r");
  await mux.waitFor("status3");
  mux.press("Alt t");
  await mux.waitForGone("status3");
});

test("a command that fails leaves its last words in the bar", async () => {
  await using mux = await startSession();
  await mux.action("popup", "--", "sh", "-c", "echo not a repository; exit 4");
  await mux.waitFor("sh exited with status 4: not a repository");
});

test("a popup is resized without ending fullscreen under it, and its history opens over it", async () => {
  await using mux = await startSession({
    config: 'scrollback_editor "sh editor"',
    files: { editor: 'cat "$1"; read x' },
  });
  await mux.action("new-pane");
  await mux.action("toggle-fullscreen");
  await mux.action("popup", "--", ...SHOW_KEYS);
  await mux.waitFor("ready");
  await mux.action("resize", "--width", "40");
  await mux.action("resize", "increase", "down", "--cells", "2");
  expect((await mux.panes()).filter(({ is_plugin }) => !is_plugin).slice(1)).toMatchObject([
    { is_fullscreen: true },
    { pane_columns: 40, pane_rows: 19, is_floating: true, is_suppressed: false },
  ]);
  await mux.action("edit-scrollback");
  await mux.waitFor(/EDITING SCROLLBACK.*\n.*ready/);
  mux.type("\r");
  await mux.waitForGone("EDITING");
  mux.press("Ctrl n");
  await mux.waitFor("^N");
});

test("the prefix toggles the scratch popup and its fullscreen, and the frame says how to leave", async () => {
  await using mux = await startSession();
  mux.press("Ctrl b", "`");
  await mux.waitFor("<Ctrl b> <`> hide");
  expect(mux.text()).not.toContain("PANE");
  mux.press("Ctrl b", "z");
  await mux.waitFor(/^┌ scratch.*┐$/m);
  mux.press("Ctrl b", "`");
  await mux.waitForGone("scratch");
  await mux.waitFor("PANE");
});

test("autolock does not take away the key that hides a popup", async () => {
  await using mux = await startSession({ config: `autolock "cat"\n${WITH_TOGGLE.config}` });
  await mux.action("toggle-popup", "--", "cat");
  await mux.waitFor(/<Alt t> hide[\s\S]*LOCK/);
  mux.press("Alt t");
  await mux.waitForGone("scratch");
  await mux.waitFor("PANE");
});

test("the buffer picker and the palette act on the scratch popup that they were opened from", async () => {
  await using mux = await startSession();
  await mux.action("set-buffer", "rowan");
  mux.press("Ctrl b", "`");
  await mux.waitFor("<Ctrl b> <`> hide");
  mux.press("Ctrl b", "=");
  await mux.waitFor("Paste:");
  mux.press("Enter");
  await mux.waitForGone("Paste:");
  await mux.waitFor("rowan");
  expect(await mux.action("dump-screen", "-p", "0")).not.toContain("rowan");
  expect(await mux.action("dump-screen", "-p", "1")).toContain("rowan");

  mux.press("Ctrl b", ":");
  await mux.waitFor("Run:");
  mux.type("rename-pane alder\r");
  await mux.waitForGone("Run:");
  await eventually(async () => expect(await mux.action("list-panes")).toMatch(/terminal_1 .*alder/));
});

test.each([
  ["the unlock-first preset", 'keybind_preset "unlock-first"', ["Ctrl g", "p", "x"]],
  ["no prefix", 'keybinds { unbind "Ctrl b"; }', ["Ctrl p", "x"]],
])("with %s, keys still close a popup", async (_, config, keys) => {
  await using mux = await startSession({ config: `${config}\nconfirm_close false` });
  await mux.action("popup", "--", ...SHOW_KEYS);
  await mux.waitFor("ready");
  mux.press(...keys);
  await mux.waitForGone("ready");
});
