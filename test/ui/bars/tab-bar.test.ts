import { expect, test } from "bun:test";
import fc from "fast-check";
import { themeFromPalette } from "../../../src/config/themes/theme.ts";
import { ansiColor, DEFAULT_COLOR, rgbColor } from "../../../src/vt/color.ts";
import { textWidth } from "../../../src/vt/width.ts";
import { openBar, tabsNamed, withoutSgr } from "./bar-driver.ts";

const tabBar = (events) => openBar("tab-bar", events);
const numbered = (count) => Array.from({ length: count }, (_, index) => `Tab #${index + 1}`);
const goTo = (index) => ({ name: "go-to-tab", args: { index } });

test("shows the session and its tabs with the active one lit, and takes no focus", async () => {
  const bar = tabBar({ tabs: tabsNamed(["edit", "logs"], 1) });
  expect(bar.text(80)).toBe(" girih (work) > edit >> logs >> + >");
  expect(await bar.colorsAt(80, "edit")).toEqual([16, 245]);
  expect(await bar.colorsAt(80, "logs")).toEqual([16, 154]);
  expect(bar.asked.SetSelectable).toBe(false);
});

test("without arrow glyphs, neighbouring tabs differ in colour", async () => {
  const bar = tabBar({ tabs: tabsNamed(["one", "two", "six"], 2), mode: { arrowFonts: false, hideSessionName: true } });
  expect(bar.text(80)).toBe(" girih  one  two  six  +");
  expect(await bar.colorsAt(80, "one")).not.toEqual(await bar.colorsAt(80, "two"));
});

test.each([
  [rgbColor(1, 2, 3), 0x010203],
  [ansiColor(3), 3],
  [ansiColor(12), 12],
  [DEFAULT_COLOR, -1],
])("draws in the theme's colour %d", async (color, shown) => {
  const bar = tabBar({ tabs: tabsNamed(["one"]), mode: { theme: themeFromPalette(() => color) } });
  expect(await bar.colorsAt(80, "one")).toEqual([shown, shown]);
});

test("marks fullscreen, sync and a bell, and gives each other client a block in its colour", async () => {
  const extras = [{ isFullscreen: true }, { isSynced: true, hasBell: true }, { otherClients: [1, 2] }];
  const bar = tabBar({ tabs: tabsNamed(["a", "b", "c"], 0, extras) });
  expect(bar.text(80)).toBe(" girih (work) > a (FULLSCREEN) >> b (SYNC) [!] >> c [  ]>> + >");
  expect(await bar.colorsAt(80, " ]")).toEqual([16, 45]);
});

test("tabs that do not fit fold into counts, which lead to the nearest of them", () => {
  const bar = tabBar({ tabs: tabsNamed(numbered(9), 4) });
  expect(bar.text(60)).toBe(" girih (work) > ← +3 >> Tab #4 >> Tab #5 >> Tab #6 >> +3 → >");
  bar.point("click", 60, "←");
  bar.point("click", 60, "→");
  expect(bar.ran).toEqual([goTo(3), goTo(7)]);
});

test("the active tab is shown at every width that its name fits in", () => {
  const bar = tabBar({ tabs: tabsNamed(numbered(30), 16), mode: { sessionName: "a-rather-long-session-name" } });
  for (let columns = 7; columns < 120; columns++) expect(bar.text(columns)).toContain("Tab #17");
});

test("a click selects a tab or opens one, and elsewhere does nothing", () => {
  const bar = tabBar({ tabs: tabsNamed(["世界", "logs"]) });
  for (const text of ["girih", "世界", "logs", "+"]) bar.point("click", 80, text);
  expect(bar.ran).toEqual([goTo(2), { name: "new-tab" }]);
});

test("the wheel steps through the tabs and stops at the ends", () => {
  const ran = [0, 1].map((active) => {
    const bar = tabBar({ tabs: tabsNamed(["a", "b"], active) });
    for (const action of ["wheel-up", "wheel-down"]) bar.point(action, 80, "girih");
    return bar.ran;
  });
  expect(ran).toEqual([[{ name: "go-to-next-tab" }], [{ name: "go-to-previous-tab" }]]);
});

test("a tab lights up under the pointer, and moving within it draws nothing again", async () => {
  const bar = tabBar({ tabs: tabsNamed(["edit", "logs"]) });
  expect(bar.point("hover", 80, "logs")).toBe(true);
  expect(bar.point("hover", 80, "gs")).toBe(false);
  expect(await bar.colorsAt(80, "logs")).toEqual([16, 255]);
  expect(bar.point("leave", 80, "logs")).toBe(true);
  expect(await bar.colorsAt(80, "logs")).toEqual([16, 245]);
});

test("the swap layout is named at the right unless that is turned off", () => {
  const tabs = tabsNamed(["a"], 0, [{ swapLayout: "vertical" }]);
  expect(tabBar({ tabs }).text(50)).toBe(" girih (work) > a >> + >     Alt <[]> > VERTICAL >");
  expect(tabBar({ tabs, configuration: { hide_swap_layout_indication: "true" } }).text(50)).toEndWith("+ >");
});

test("a pane's marks appear only when it has no title row of its own", async () => {
  const focus = { untitled: true, scroll: { position: 2, total: 40 }, held: { status: 1 } };
  const withFocus = (changes) => tabBar({ tabs: tabsNamed(["a"]), focus: { ...focus, ...changes } });
  expect(withFocus({}).text(80)).toEndWith(" [ SCROLL: 2/40 ] [ EXIT CODE: 1 ]");
  expect(withFocus({}).text(20)).toBe("> a >    2/40 EXIT 1");
  expect(await withFocus({}).colorsAt(80, "EXIT")).toEqual([124, 16]);
  expect(withFocus({ held: "waiting" }).text(80)).toEndWith("[ WAITING TO RUN ]");
  expect(withFocus({ untitled: false }).text(80)).toEndWith("+ >");
});

test("control characters in names are left out", () => {
  const bar = tabBar({ tabs: tabsNamed(["a\x1b[31m\n\u009bb"]), mode: { sessionName: "x\x07\u202ey" } });
  expect(bar.text(80)).toBe(" girih (xy) > a[31mb >> + >");
});

test("fills its pane exactly, whatever the names and the width", () => {
  const name = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: fc.constantFrom(..."a界😀\u0301"), size: "medium" }),
  );
  const names = fc.array(name, { maxLength: 12 });
  const property = fc.property(
    names,
    name,
    fc.nat(11),
    fc.integer({ min: 1, max: 150 }),
    fc.boolean(),
    (labels, sessionName, active, columns, arrowFonts) => {
      const extras = { [active]: { swapLayout: sessionName, otherClients: [3] } };
      const focus = { untitled: active % 2 === 0, held: { status: null } };
      const bar = tabBar({ tabs: tabsNamed(labels, active, extras), mode: { sessionName, arrowFonts }, focus });
      const row = withoutSgr(bar.render(columns));
      expect(textWidth(row)).toBe(columns);
      expect(row).not.toMatch(/\p{Cc}/u);
    },
  );
  fc.assert(property, { seed: 4, numRuns: 400 });
});
