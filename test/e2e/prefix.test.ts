import { expect, test } from "bun:test";
import {
  type AttachedSession,
  crash,
  eventually,
  expectLayout,
  expectTabs,
  type Screen,
  startSession,
} from "../support/index.ts";

const PREFIX = 'prefix "Ctrl a"\n';
const statusBar = (pattern: RegExp) => (screen: Screen) => pattern.test(screen.lines().at(-1)!);

async function showKeys(mux: AttachedSession): Promise<void> {
  mux.type("stty raw -echo; echo ready-$?; cat -v\r");
  await mux.waitFor("ready-0");
}

test.each([
  ["at the top level", PREFIX],
  ["in the girih block", `girih { ${PREFIX} }`],
  ["while locked", `${PREFIX} default_mode "locked"`],
  ["with the unlock-first preset", `${PREFIX} keybind_preset "unlock-first"`],
  ["with the defaults cleared", `${PREFIX} keybinds clear-defaults=true {}`],
])("the prefix works %s, twice sends it, and Ctrl b is free", async (_, config) => {
  await using mux = await startSession({ config });
  await showKeys(mux);
  mux.press("Ctrl a", "c", "Ctrl a", "c", "Ctrl a", "1", "Ctrl a", "l");
  await expectTabs(mux, ["Tab #1", "Tab #2", "Tab #3 *"]);
  mux.press("Ctrl a", "l", "Ctrl a", "Ctrl a", "Ctrl b", "z");
  await mux.waitFor("^A^Bz");
});

test("what starts in locked mode ends there", async () => {
  await using mux = await startSession({ config: PREFIX });
  await showKeys(mux);
  mux.press("Ctrl g", "Ctrl a", "z", "Ctrl p", "Ctrl a", ",", "v", "Enter", "Ctrl t");
  await mux.waitFor("^P^T");
  mux.press("Ctrl a", ",", "w", "Esc");
  await expectTabs(mux, ["v *"]);
  await mux.waitForGone("RENAMING");
  mux.press("x", "Ctrl n");
  await mux.waitFor("^P^Tx^N");
});

test("the prefix returns to a mode, unless the focus has moved", async () => {
  await using mux = await startSession({ config: PREFIX });
  mux.press("Ctrl p", "Ctrl a", "r", "r");
  await expectLayout(mux, ["0 0,1 40x22", "1 40,1 40x22 *"]);
  mux.press("Ctrl p", "Ctrl a", ";");
  mux.type("echo x$((6*7))\r");
  await mux.waitFor("x42");
});

test("copy mode keeps its selection through the prefix, and twice is its own key", async () => {
  await using mux = await startSession({ config: `${PREFIX} copy_mode_keys "emacs"` });
  mux.type("echo one two");
  await mux.waitFor("one two");
  mux.press("Ctrl a", "[", "Ctrl Space", "Ctrl a", "r", "Ctrl a", "Ctrl a", "Alt w");
  await eventually(async () => expect((await mux.run(["action", "show-buffer"])).stdout).toContain("$ echo one two"));
});

test("resizing repeats without the prefix, until another key", async () => {
  await using mux = await startSession({ config: PREFIX });
  mux.press("Ctrl a", "%", "Ctrl a", "Ctrl Left", "Ctrl Left", "Alt Left", "Ctrl Right");
  await expectLayout(mux, ["0 0,1 34x22", "1 34,1 46x22 *"]);
  await showKeys(mux);
  mux.press("Ctrl Left");
  await mux.waitFor("^[[1;5D");
});

test("panes are swapped, rotated and broken out, and a tab is closed", async () => {
  await using mux = await startSession({ config: PREFIX });
  mux.press("Ctrl a", "%", "Ctrl a", '"', "Ctrl a", "{");
  await expectLayout(mux, ["0 0,1 40x22", "1 40,12 40x11", "2 40,1 40x11 *"]);
  mux.press("Ctrl a", "}", "Ctrl a", "Ctrl o");
  await expectLayout(mux, ["0 40,12 40x11", "1 0,1 40x22", "2 40,1 40x11 *"]);
  mux.press("Ctrl a", "Alt o");
  await expectLayout(mux, ["0 0,1 40x22", "1 40,1 40x11", "2 40,12 40x11 *"]);
  mux.press("Ctrl a", "!");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
  mux.press("Ctrl a", "&");
  await expectTabs(mux, ["Tab #1 *"]);
});

test("( and ) go round the sessions, and i says where the client is", async () => {
  await using mux = await startSession({ config: PREFIX });
  const config = mux.home.write("other.kdl", PREFIX);
  for (const name of ["alpha", "zulu"]) await mux.home.run(["--config", config, "attach", "-b", name]);
  for (const [key, name] of [
    [")", "zulu"],
    [")", "alpha"],
    ["(", "zulu"],
  ] as const) {
    mux.press("Ctrl a", key);
    await mux.waitFor((screen) => screen.lines()[0]!.includes(name));
  }
  mux.press("Ctrl a", "i");
  await mux.waitFor(statusBar(/zulu › Tab #1 › terminal_0, \d\d:\d\d/));
});

test("$ and ' ask for a session's name and a tab's number, also while locked", async () => {
  await using mux = await startSession({ config: `${PREFIX} default_mode "locked"` });
  mux.press("Ctrl a", "c", "Ctrl a", "'");
  await mux.waitFor("index:");
  mux.press("1", "Enter");
  await expectTabs(mux, ["Tab #1 *", "Tab #2"]);
  mux.press("Ctrl a", "$");
  await mux.waitFor("name:");
  mux.type("work\r");
  await mux.waitFor((screen) => screen.lines()[0]!.includes("work"));
});

test("? lists the keys", async () => {
  await using mux = await startSession({ config: PREFIX });
  mux.press("Ctrl a", "?");
  await mux.waitFor("Find:");
  mux.type(" pane");
  mux.press("Ctrl a", "Ctrl a");
  mux.type("break");
  await mux.waitFor(/Ctrl a › ! +break pane/);
  mux.press("Enter");
  await mux.waitForGone("Find:");
});

const OWN_KEYS = `${PREFIX} girih { keybinds {
  mode "tabs" { bind "n" { NewTab; }; bind "h" { GoToPreviousTab; }; bind "o" { SwitchToMode "once"; }; }
  mode "once" one_key=true { bind "a" { WriteChars "once"; }; }
  tmux { bind "T" { SwitchToMode "tabs"; }; bind "g g" { WriteChars "gg"; }; }
  normal { bind "Ctrl x Ctrl f" { WriteChars "found"; }; bind "Ctrl x 4 F" { WriteChars "deep"; }; }
}; }`;

test("a mode of the user's own is shown, lasts through a crash, and leads back", async () => {
  await using mux = await startSession({ config: OWN_KEYS, columns: 120 });
  await showKeys(mux);
  mux.press("Ctrl g", "Ctrl a", "T", "n", "x", "h");
  await expectTabs(mux, ["Tab #1 *", "Tab #2"]);
  await mux.waitFor(statusBar(/TABS.* n .*new tab.* h .*go to previous tab.* o .*once mode/));
  mux.press("Enter", "Ctrl p");
  await mux.waitFor(/^\s*\^P$/m);
  mux.press("Ctrl a", "T");
  await mux.waitFor(statusBar(/TABS/));
  await crash(mux);
  mux.press("o", "a", "a", "Ctrl t");
  await mux.waitFor("^Poncea^T");
});

test("a sequence is shown and run, and one that goes astray reaches the pane", async () => {
  await using mux = await startSession({ config: OWN_KEYS, columns: 120 });
  await showKeys(mux);
  mux.press("Ctrl x");
  await mux.waitFor(statusBar(/Ctrl x.*Ctrl f .*write chars found.*4 F .*deep/));
  mux.press("Ctrl f", "Ctrl x", "4", "F", "Ctrl x", "4", "e", "Ctrl a", "g", "g", "Ctrl a", "g", "x", "Ctrl x");
  await mux.waitFor("founddeep^X4egg");
  await mux.waitFor(statusBar(/found/));
  mux.press("Esc");
  await mux.waitForGone(statusBar(/found/));
  mux.press(".");
  await mux.waitFor("founddeep^X4egg.");
  expect((await mux.run(["action", "enter-mode", "tbas"])).stderr).toContain('no mode "tbas"');
});
