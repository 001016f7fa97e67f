import { expect, test } from "bun:test";
import { expectLayout, expectTabs, type Screen, startSession } from "../support/index.ts";

const statusBar = (pattern: RegExp) => (screen: Screen) => pattern.test(screen.lines().at(-1)!);
const NORMAL = statusBar(/LOCK.*PANE.*TAB.*QUIT.*New Pane.*Help/);

test("the status bar follows each mode, and Enter, Esc or the mode's own key leaves it", async () => {
  await using mux = await startSession({ columns: 120 });
  const modes = {
    "Ctrl p": /PANE.*New.*Close/,
    "Ctrl t": /TAB.*New.*Rename/,
    "Ctrl n": /RESIZE.*Increase/,
    "Ctrl h": /MOVE.*Next/,
    "Ctrl s": /SEARCH.*Scroll/,
    "Ctrl o": /SESSION.*Detach/,
  };
  for (const [key, hints] of Object.entries(modes)) {
    for (const leave of ["Enter", "Esc", key]) {
      mux.press(key);
      await mux.waitFor(statusBar(hints));
      mux.press("y", leave);
      await mux.waitFor(NORMAL);
    }
  }
  // None of those keys reached the shell.
  mux.type("echo $((6*7))\r");
  await mux.waitFor("\n$ echo $((6*7))\n42\n");
});

test("locked mode passes on every key but its own", async () => {
  await using mux = await startSession();
  mux.type("stty raw -echo; echo ready-$?; cat -v\r");
  await mux.waitFor("ready-0");
  mux.press("Ctrl g", "Ctrl p", "Ctrl q", "Ctrl t", "Alt n", "Enter");
  await mux.waitFor("^P^Q^T^[n^M");
  await mux.waitFor(statusBar(/LOCK\W*$/));
  mux.press("Ctrl g", "Ctrl b", "Ctrl b", "!");
  await mux.waitFor("^M^B!");
  await mux.waitFor(NORMAL);
});

test("tmux mode has tmux's keys", async () => {
  await using mux = await startSession();
  mux.press("Ctrl b");
  await mux.waitFor(statusBar(/TMUX/));
  mux.press("%", "Ctrl b", '"', "Ctrl b", "Left");
  await expectLayout(mux, ["0 0,1 40x22 *", "1 40,1 40x11", "2 40,12 40x11"]);
  mux.press("Ctrl b", "x", "Ctrl b", "z");
  await expectLayout(mux, ["1 0,1 80x11", "2 0,1 80x22 *"]);
  mux.press("Ctrl b", "c", "Ctrl b", ",", "v", "i", "Enter", "Ctrl b", "p");
  await expectTabs(mux, ["Tab #1 *", "vi"]);
  mux.press("Ctrl b", "d");
  expect(await mux.screen.exited).toBe(0);
  await expectTabs(mux, ["Tab #1 *", "vi"]);
});

test.each([
  ["an unbound key", "", "e"],
  ["a binding that names no mode", "", "o"],
  ["a click", "", "\x1b[<0;5;5M\x1b[<0;5;5m"],
  ["a paste", "", "\x1b[200~\x1b[201~"],
  ["a key after Shift and a release", 'keybinds { tmux { bind "E" {}; }; }', "\x1b[98;5:3u\x1b[57441;2u\x1b[101;2u"],
  ["the key after one that repeats", 'keybinds { tmux { bind "e" { SwitchToMode "Tmux"; }; }; }', "eey"],
])("the prefix ends with %s", async (_, config, input) => {
  await using mux = await startSession({ config });
  mux.type(`\x02${input}echo x$((6*7))\r`);
  await mux.waitFor("$ echo x$((6*7))\nx42\n");
});

test("a prefix that is pressed in locked mode goes back there", async () => {
  await using mux = await startSession({ config: 'keybinds { locked { bind "Ctrl a" { SwitchToMode "Tmux"; }; }; }' });
  mux.type("stty raw -echo; echo ready-$?; cat -v\r");
  await mux.waitFor("ready-0");
  mux.press("Ctrl g", "Ctrl a", "e", "Ctrl p");
  await mux.waitFor("^P");
});

test("switch-mode reaches every client, and Ctrl q ends the session for all", async () => {
  await using mux = await startSession();
  const other = await mux.attach();
  await mux.action("switch-mode", "resize");
  for (const screen of [mux.screen, other]) await screen.waitFor(statusBar(/Increase/));
  mux.press("Ctrl q");
  expect(await Promise.all([mux.screen.exited, other.exited])).toEqual([0, 0]);
});
