import { expect, test } from "bun:test";
import { defaultKeymap } from "../../../src/config/keys/default-keys.ts";
import { MODES } from "../../../src/config/keys/modes.ts";
import { MODE_TITLES } from "../../../src/ui/bars/hints.ts";
import { textWidth } from "../../../src/vt/width.ts";
import { openBar, withoutSgr } from "./bar-driver.ts";

const statusBar = (mode = {}, events = {}) => openBar("status-bar", { mode, ...events });
const to = (mode) => ({ name: "switch-mode", args: { mode } });
/** A keymap with these bindings and no others. */
const only = (bindings) =>
  Object.fromEntries(MODES.map((mode) => [mode, new Map(Object.entries(bindings[mode] ?? {}))]));

test("normal mode lists the keys that enter modes, shortened in steps", () => {
  const bar = statusBar();
  const withoutEssentials = (columns) => bar.text(columns).replace(/ +Alt n New Pane {2}Ctrl . . Help$/, " |");
  expect([140, 125, 120, 100, 80, 60, 45].map(withoutEssentials)).toEqual([
    " Ctrl +> <g> LOCK >> <p> PANE >> <t> TAB >> <n> RESIZE >> <h> MOVE >> <s> SEARCH >> <o> SESSION >> <q> QUIT > |",
    " Ctrl +> g LOCK >> p PANE >> t TAB >> n RESIZE >> h MOVE >> s SEARCH >> o SESSION >> q QUIT > |",
    " Ctrl +> g LOCK  p PANE  t TAB  n RESIZE  h MOVE  s SEARCH  o SESSION  q QUIT > |",
    " Ctrl +> g LOCK  p PANE  t TAB  s SEARCH  o SESSION  q QUIT > |",
    " Ctrl +> g LOCK >> p PANE >> t TAB >> q QUIT > |",
    " Ctrl +> g >> p >> t >> n >> h >> s >> o >> q >",
    "> NORMAL > Ctrl +> g  p  t  n  h  s  o  q >",
  ]);
  expect(bar.asked.SetSelectable).toBe(false);
});

test("with room, it adds keys that need no mode, and lights Floating while a floating pane has the focus", async () => {
  const bar = statusBar({}, { focus: { floating: true } });
  expect(bar.text(170)).toMatch(/ {2}Alt \+> <n> New Pane >> <f> Floating > Ctrl . . Help$/);
  expect(bar.text(200)).toContain("<n> New Pane >> <←↓↑→> Change Focus >> <+-> Resize >> <f> Floating >");
  expect(await bar.colorsAt(170, "n> New")).toEqual([124, 245]);
  expect(await bar.colorsAt(170, "Floating")).toEqual([16, 154]);
});

test("locked mode shows only the key that unlocks", async () => {
  const bar = statusBar({ mode: "locked" });
  expect(bar.text(200)).toBe(" Ctrl +> <g> LOCK >");
  expect(await bar.colorsAt(200, "LOCK")).toEqual([16, 154]);
});

test("another mode shows its own keys, and says when there are more", () => {
  expect(statusBar({ mode: "pane" }).text(80)).toBe(
    " Ctrl +> <p> PANE >> > n > New > ←↓↑→ > Move > x > Close > c > Rename > ...",
  );
  expect(statusBar({ mode: "resize" }).text(130)).toEndWith(
    "←↓↑→ > Increase to > HJKL > Decrease from > ENTER > Select pane >",
  );
  expect(statusBar({ mode: "renametab" }).text(80)).toBe("> RENAMING TAB >> > ENTER > When done > ESC > Cancel >");
});

test("rebound keys are shown as they are, and unbound actions not at all", () => {
  const keys = only({
    normal: { F2: [to("pane")], "Alt F7": [to("session")] },
    pane: {
      "Ctrl Shift x": [to("normal"), { name: "close-pane" }],
      m: [{ name: "new-pane" }, { name: "toggle-fullscreen" }],
      "Alt a": [{ name: "move-focus", args: { direction: "left" } }],
      "Alt d": [{ name: "move-focus", args: { direction: "right" } }],
    },
  });
  expect(statusBar({ keys }).text(80)).toBe("> <F2> PANE >> <Alt F7> SESSION >");
  expect(statusBar({ keys, mode: "pane" }).text(80)).toBe(
    "> PANE >> > Alt <a|d> > Change Focus > Ctrl Shift x > Close >",
  );
});

test("a keymap with only a prefix key shows that key", () => {
  expect(statusBar({ keys: only({ normal: { "Ctrl a": [to("tmux")] } }) }).text(80)).toBe(" Ctrl +> <a> TMUX >");
});

test("an unlock-first keymap is shown from its locked base", () => {
  const keys = only({
    locked: { "Ctrl g": [to("normal")], "Alt n": [{ name: "new-pane" }] },
    normal: { Enter: [to("locked")], "Ctrl g": [to("locked")], p: [to("pane")], "Ctrl q": [{ name: "quit" }] },
    pane: { p: [to("normal")], Enter: [to("locked")], x: [{ name: "close-pane" }, to("locked")] },
  });
  const shown = ["locked", "normal", "pane"].map((mode) => statusBar({ keys, baseMode: "locked", mode }).text(60));
  expect(shown).toEqual([
    " Ctrl +> <g> UNLOCK >                  Alt +> <n> New Pane >",
    "> <Ctrl g> UNLOCK >> <p> PANE >> <Ctrl q> QUIT >",
    "> <p> PANE >> > x > Close > ENTER > Select pane >",
  ]);
});

test("search and plugin keys get hints once they are bound", () => {
  const keys = only({
    scroll: {
      s: [to("entersearch"), { name: "search-input", args: { bytes: [0] } }],
      e: [{ name: "edit-scrollback" }],
    },
    search: {
      n: [{ name: "search", args: { direction: "down" } }],
      o: [{ name: "search-toggle-option", args: { option: "whole-word" } }],
    },
    session: { a: [{ name: "launch-or-focus-plugin", args: { url: "zellij:about", floating: true } }, to("normal")] },
  });
  expect(["scroll", "search", "session"].map((mode) => statusBar({ keys, mode }).text(80))).toEqual([
    "> SEARCH >> > s > Enter search term > e > Edit scrollback >",
    "> SEARCHING >> > n > Search down > o > Whole words >",
    "> SESSION >> > a > About >",
  ]);
});

test("a click on a hint does what its key does, but never quits", () => {
  const normal = statusBar();
  for (const text of ["PANE", "New Pane", "QUIT"]) normal.point("click", 160, text);
  expect(normal.ran).toEqual([to("pane"), { name: "new-pane" }]);

  const pane = statusBar({ mode: "pane" });
  for (const text of ["Close", "↑", "PANE"]) pane.point("click", 160, text);
  expect(pane.ran).toEqual(["x", "Up", "Ctrl p"].flatMap((key) => defaultKeymap().pane.get(key)));
});

test("a notice takes the hints' place until it is withdrawn", async () => {
  const bar = statusBar({}, { notice: { level: "error", text: "No room\nto split\x07 this pane" } });
  expect(bar.text(80)).toBe("> NORMAL >> ! > No room to split this pane");
  expect(bar.text(30)).toBe("> NORMAL >> ! > No room to sp…");
  expect(await bar.colorsAt(80, "!")).toEqual([255, 124]);
  bar.send("notice", { level: "info", text: "Copied" });
  expect(bar.text(80)).toBe("> NORMAL > Copied");
  bar.send("notice", undefined);
  expect(bar.text(80)).toContain("PANE");
});

test("an error in a file loses its folders before its message", () => {
  const text = '/home/ada/.config/girih/config.kdl:3:26: "Ctrl+a" is not a key.';
  const bar = statusBar({}, { notice: { level: "error", text } });
  expect(bar.text(100)).toBe(`> NORMAL >> ! > ${text}`);
  expect(bar.text(60)).toBe('> NORMAL >> ! > config.kdl:3:26: "Ctrl+a" is not a key.');
});

test.each(MODES)("in %s mode it fills its pane exactly, and names the mode when narrow", (mode) => {
  const notice = { level: "error", text: "界".repeat(40) };
  const bars = [statusBar({ mode }), statusBar({ mode, arrowFonts: false }), statusBar({ mode, keys: only({}) })];
  for (const bar of [...bars, statusBar({ mode }, { notice })]) {
    for (let columns = 1; columns <= 200; columns += columns < 62 ? 1 : 7) {
      const row = withoutSgr(bar.render(columns));
      expect(textWidth(row)).toBe(columns);
      if (columns < 60) expect(row).toContain(MODE_TITLES[mode].slice(0, columns));
    }
  }
});

test("help shows the keys that really lead to it, and a click opens it", () => {
  const help = { name: "launch-or-focus-plugin", args: { url: "zellij:key-list" } };
  const bar = statusBar({ keys: only({ normal: { "Ctrl a": [to("tmux")] }, tmux: { "?": [help] } }) });
  expect(bar.text(80)).toEndWith(" Ctrl a ? Help");
  bar.point("click", 80, "Help");
  expect(bar.ran).toEqual([help]);
});
