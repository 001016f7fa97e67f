import { expect, test } from "bun:test";
import { type AttachedSession, expectLayout, expectTabs, startSession } from "../support/index.ts";
import { mouseBytes } from "../support/keys.ts";

const RIGHT = { button: "right" } as const;
const MIDDLE = { x: 10, y: 10 };

async function choose(mux: AttachedSession, label: string) {
  await mux.waitFor(label);
  mux.screen.click(mux.screen.find(label));
  await mux.waitForGone(label);
}

test("a right click opens a pane's menu, and a click runs an entry", async () => {
  await using mux = await startSession();
  mux.screen.click(MIDDLE, RIGHT);
  await choose(mux, "Split right");
  await expectLayout(mux, ["0 0,1 40x22", "1 40,1 40x22 *"]);
  mux.screen.click(MIDDLE, RIGHT);
  await choose(mux, "Close pane");
  await expectLayout(mux, ["1 0,1 80x22 *"]);
});

test("the button can be held and released on an entry, and a click in a corner chooses nothing", async () => {
  await using mux = await startSession();
  mux.screen.click({ x: 79, y: 22 }, RIGHT);
  await mux.waitFor("Close pane");
  mux.screen.click(MIDDLE);
  await mux.waitForGone("Close pane");
  mux.type(mouseBytes("press", MIDDLE, RIGHT));
  await mux.waitFor("Split down");
  const entry = mux.screen.find("Split down");
  mux.type(mouseBytes("drag", entry, RIGHT) + mouseBytes("release", entry, RIGHT));
  await expectLayout(mux, ["0 0,1 80x11", "1 0,12 80x11 *"]);
});

test("keys open and work a menu, and none of them reaches the pane", async () => {
  await using mux = await startSession();
  mux.press("Ctrl b", ">", "z", "Down", "Enter");
  await expectLayout(mux, ["0 0,1 80x11", "1 0,12 80x11 *"]);
  mux.press("Ctrl b", "<", "r");
  mux.type("logs\r");
  await expectTabs(mux, ["logs *"]);
  mux.press("Ctrl b", ">", "q");
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor(/\$ echo .*\n42/);
  expect(await mux.action("dump-screen", "--pane-id", "0")).not.toContain("z");
});

test("a tab's menu acts on the tab that was clicked, and asks before it ends a program", async () => {
  await using mux = await startSession();
  await mux.action("rename-tab", "first");
  mux.type("echo sta''rted; sleep 100\r");
  await mux.waitFor("started");
  await mux.action("new-tab", "--name", "second");
  await mux.waitFor("second");
  mux.screen.click(mux.screen.find("first"), RIGHT);
  await choose(mux, "Close tab");
  await mux.waitFor("Still running: sleep");
  mux.press("y");
  await expectTabs(mux, ["second *"]);
});

test("a program that takes the mouse keeps its right click, and its frame has the menu", async () => {
  await using mux = await startSession({ config: 'pane_frame_style "full"' });
  mux.type("printf '\\033[?1000h\\033[?1006h'; stty -icanon -echo; echo listen''ing; cat -v\r");
  await mux.waitFor("listening");
  mux.screen.click(MIDDLE, RIGHT);
  await mux.waitFor("^[[<2;10;9M^[[<2;10;9m");
  expect(mux.text()).not.toContain("Close pane");
  mux.screen.click({ x: 0, y: 10 }, RIGHT);
  await mux.waitFor("Close pane");
});

test("a menu goes with its pane, and can be turned off for the mouse", async () => {
  await using mux = await startSession({ config: "right_click_menu false" });
  await mux.action("new-pane");
  await mux.action("open-pane-menu");
  await mux.waitFor("Close pane");
  await mux.action("close-pane", "--pane-id", "1");
  await mux.waitForGone("Close pane");
  mux.screen.click(MIDDLE, RIGHT);
  mux.screen.click({ x: 10, y: 0 }, RIGHT);
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
});

test("in a low window a menu scrolls to its selected entry", async () => {
  await using mux = await startSession({ rows: 5 });
  mux.press("Ctrl b", ">");
  await mux.waitFor("Split right");
  mux.press("End");
  await mux.waitFor("Close pane");
});

const THUMB_COLOR = 154;
const thumbRows = ({ screen }: AttachedSession) =>
  Array.from({ length: 22 }, (_, y) => y + 1).filter((y) => screen.cell(79, y).background === THUMB_COLOR);

test("a scrolled pane has a scrollbar, which the mouse drags to either end", async () => {
  await using mux = await startSession();
  mux.type("seq 200\r");
  await mux.waitFor(/^200 *\n\$/m);
  expect(thumbRows(mux)).toEqual([]);
  mux.screen.wheel(MIDDLE, "up");
  await mux.waitFor(() => thumbRows(mux).join() === "21,22");
  mux.screen.drag({ x: 79, y: 21 }, { x: 60, y: 0 });
  await mux.waitFor("$ seq 200");
  expect(thumbRows(mux)).toEqual([1, 2]);
  mux.screen.click({ x: 79, y: 12 });
  await mux.waitFor(/^100 *$/m);
  expect(thumbRows(mux)).toEqual([11, 12]);
  mux.screen.drag({ x: 79, y: 11 }, { x: 79, y: 23 });
  await mux.waitFor(/^200 *\n\$/m);
  expect(thumbRows(mux)).toEqual([]);
});

test("scrolling to the bottom from the menu gives the keys back to the pane", async () => {
  await using mux = await startSession();
  mux.type("seq 200\r");
  await mux.waitFor(/^200 *\n\$/m);
  mux.press("Ctrl s", "k");
  mux.screen.click(MIDDLE, RIGHT);
  await choose(mux, "Scroll to bottom");
  mux.type("echo $((6 * 111))\r");
  await mux.waitFor("666");
});

test("the scrollbar can be turned off", async () => {
  await using mux = await startSession({ config: "scrollbar false" });
  mux.type("seq 200\r");
  await mux.waitFor(/^200 *\n\$/m);
  mux.screen.wheel(MIDDLE, "up");
  await mux.waitForGone(/^200 *$/m);
  expect(thumbRows(mux)).toEqual([]);
});
