import { expect, test } from "bun:test";
import { MODES } from "../../../src/config/keys/modes.ts";
import { QUIT_ANSWERS } from "../../../src/session/focus/questions.ts";
import { textWidth } from "../../../src/vt/width.ts";
import { openBar, tabsNamed, withoutSgr } from "./bar-driver.ts";

const tabs = tabsNamed(["edit", "logs"], 1);
const compact = (events = {}) => openBar("compact-bar", { tabs, ...events });
const classic = (events = {}) => openBar("status-bar", { configuration: { classic: "true" }, rows: 2, ...events });
const rowsOf = (bar, columns) =>
  bar
    .text(columns)
    .split("\n")
    .map((row) => row.trimEnd());
const QUESTION = { text: "vim is still running. Quit?", answers: QUIT_ANSWERS };

test("the compact bar shows the session, the mode and the tabs", async () => {
  expect(compact().text(80)).toBe(" girih (work) NORMAL > edit >> logs >");
  const locked = compact({ mode: { mode: "locked", hideSessionName: true } });
  expect(locked.text(80)).toBe(" girih LOCKED > edit >> logs >");
  expect(await locked.colorsAt(80, "LOCKED")).not.toEqual(await compact().colorsAt(80, "NORMAL"));
});

test("a narrow compact bar keeps the mode and the active tab", () => {
  const bar = compact({ mode: { mode: "resize", sessionName: "a-rather-long-session-name" } });
  for (let columns = 12; columns < 80; columns++) expect(bar.text(columns)).toMatch(/RESIZE.*logs/);
});

test("the compact bar names its tooltip key, or says that there is no such key", () => {
  expect(compact({ configuration: { tooltip: "f1" } }).text(80)).toEndWith(" F1 > Tooltip >");
  expect(compact({ configuration: { tooltip: "F99" } }).text(80)).toEndWith('tooltip: no key is named "F99"');
});

test("a notice shares a row with the tabs if both fit", () => {
  const bar = compact({ notice: { level: "info", text: "Text copied to the clipboard" } });
  expect(bar.text(70)).toBe(" girih (work) NORMAL > edit >> logs >    Text copied to the clipboard");
  expect(bar.text(32)).toBe(" Text copied to the clipboard");
});

test("a hover hint takes the swap layout's place", () => {
  const swapped = tabsNamed(["a"], 0, [{ swapLayout: "vertical" }]);
  const bar = openBar("tab-bar", { tabs: swapped, hint: "Drag to resize this pane" });
  expect(bar.text(60)).toMatch(/\+ > +Drag to resize this pane$/);
  expect(bar.text(42)).toEndWith("Drag to resize t…");
});

test.each(["tab-bar", "status-bar", "compact-bar"])("%s keeps a question's answers in sight", (name) => {
  const bar = openBar(name, { tabs, question: QUESTION });
  expect([80, 60, 30].map(bar.text)).toEqual([
    "> ? > vim is still running. Quit?  y > quit > d > detach > Esc > cancel >",
    " vim is still running. Quit?  y quit  d detach  Esc cancel",
    " vim is still running… y/d/Esc",
  ]);
});

test("the classic bar has the modes above, and a tip or the mode's keys below", async () => {
  expect(rowsOf(classic(), 110)).toEqual([
    " Ctrl +> <g> LOCK >> <p> PANE >> <t> TAB >> <n> RESIZE >> <h> MOVE >> <s> SEARCH >> <o> SESSION >> <q> QUIT >",
    " Tip: Alt + <n> New Pane / Alt + <←↓↑→> Change Focus / Alt + <+-> Resize / Alt + <f> Floating",
  ]);
  const [modes, hints] = rowsOf(classic({ mode: { mode: "pane" } }), 110);
  expect(modes).toContain("<p> PANE >> <t> TAB");
  expect(hints).toStartWith(" <n> New / <←↓↑→> Move / <x> Close");
  expect(rowsOf(classic({ mode: { mode: "locked" } }), 110)[1]).toBe(" -- INTERFACE LOCKED --");
  expect(rowsOf(classic({ mode: { mode: "renametab" } }), 110)[0]).toBe("> RENAMING TAB >");
});

test("a click in the classic bar's second row runs that hint", () => {
  const bar = classic({ mode: { mode: "pane" } });
  bar.send("mouse", { action: "click", x: rowsOf(bar, 110)[1].indexOf("Close"), y: 1 });
  expect(bar.ran[0]).toEqual({ name: "close-pane" });
});

test("search and copy mode list their keys", () => {
  const text = (mode) => openBar("status-bar", { mode: { mode } }).text(300);
  expect(text("scroll")).toMatch(/s > Enter search term.* e > Edit scrollback > v > Select text/);
  expect(text("entersearch")).toMatch(/ENTER > When done > ESC > Cancel/);
  expect(text("search")).toMatch(/n > Search down > p > Search up > c > Case sensitive.* r > Regex > v > Select text/);
  expect(text("copy")).toStartWith(
    "> COPY >> > v > Select > ENTER > Copy > ESC > Cancel > ←↓↑→ > Move > V > Select lines",
  );
});

test("while panes are marked, the status bar shows the keys that mark more", () => {
  const bar = openBar("status-bar", { group: { size: 1, marking: false } });
  expect(bar.text(160)).toEndWith("Alt +> <p> Toggle >> <Shift p> Follow Focus >");
});

test.each(MODES)("in %s mode the compact and classic bars fill their panes exactly", (mode) => {
  const notice = { level: "error", text: "界".repeat(20) };
  for (const events of [{}, { notice }, { question: { ...QUESTION, text: notice.text } }, { hint: notice.text }]) {
    const bars = [compact, classic].map((open) => open({ ...events, mode: { mode } }));
    for (let columns = 1; columns <= 130; columns += 3) {
      const rows = bars.flatMap((bar) => withoutSgr(bar.render(columns)).split("\n"));
      expect(rows.map(textWidth)).toEqual([columns, columns, columns]);
    }
  }
});
