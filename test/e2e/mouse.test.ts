import { expect, test } from "bun:test";
import { type AttachedSession, eventually, expectLayout, startSession } from "../support/index.ts";
import { mouseBytes } from "../support/keys.ts";

const LEFT = { x: 10, y: 10 };
const RIGHT = { x: 70, y: 10 };

/** Two panes side by side on 120x30, with the focus on the left. */
async function startSplit(config = "") {
  const mux = await startSession({ columns: 120, rows: 30, config });
  await mux.action("new-pane", "--direction", "right");
  await mux.action("move-focus", "left");
  await mux.waitFor((screen) => /\$ +│\$/.test(screen.text()) && screen.cursor.x === 2);
  return mux;
}

/** A floating pane of 40x10 at 20,5 over one tiled pane. */
async function startFloating(config = "") {
  const mux = await startSession({ columns: 120, rows: 30, config });
  await mux.action("new-pane", "--floating", "-x", "20", "-y", "5", "--width", "40", "--height", "10");
  await mux.waitFor("PIN [ ]");
  return mux;
}

/** Has the focused pane ask for every mouse event, and print what it gets. */
async function reportMouse(mux: AttachedSession) {
  mux.type("clear; printf '\\033[?1003h\\033[?1006h'; stty -icanon -echo; echo listen''ing; cat -v\r");
  await mux.waitFor("listening");
}

const focusedId = async (mux: AttachedSession) =>
  (await mux.panes()).findLast((pane) => pane.is_focused && !pane.is_plugin)?.id;
const expectFocus = (mux: AttachedSession, id: number) => eventually(async () => expect(await focusedId(mux)).toBe(id));

async function expectPlace(mux: AttachedSession, id: number, place: string) {
  await eventually(async () => {
    const pane = (await mux.panes()).find((each) => each.id === id && !each.is_plugin)!;
    expect(`${pane.pane_x},${pane.pane_y} ${pane.pane_columns}x${pane.pane_rows}`).toBe(place);
  });
}

/** Input is handled in order, so when this shows, all that was sent before it has had its effect. */
async function catchUp(mux: AttachedSession) {
  mux.type("zzz");
  await mux.waitFor("zzz");
}

test("a click focuses a pane, and only the next one reaches its program", async () => {
  await using mux = await startSplit();
  await reportMouse(mux);
  mux.screen.click(RIGHT);
  await expectFocus(mux, 1);
  mux.screen.click({ x: 3, y: 6 });
  mux.screen.click(LEFT);
  await mux.waitFor(/^\^\[\[<0;11;9M\^\[\[<0;11;9m /m);
});

test("with mouse_click_through the focusing click reaches the program", async () => {
  await using mux = await startSplit("mouse_click_through true");
  await reportMouse(mux);
  mux.screen.click(RIGHT);
  mux.screen.click(LEFT);
  await mux.waitFor("^[[<0;11;9M^[[<0;11;9m");
  await expectFocus(mux, 0);
});

test("a program gets motion, every button, and a drag that leaves its pane", async () => {
  await using mux = await startSplit();
  await reportMouse(mux);
  mux.screen.hover(LEFT);
  mux.screen.drag(LEFT, RIGHT, { button: "right" });
  await mux.waitFor("^[[<35;11;9M^[[<2;11;9M^[[<34;59;9M^[[<2;59;9m");
});

test("a program hears of a release that the terminal never reported", async () => {
  await using mux = await startSplit();
  await reportMouse(mux);
  mux.type(mouseBytes("press", LEFT));
  mux.screen.hover({ x: 0, y: 2 });
  await mux.waitFor("^[[<0;11;9M^[[<0;11;9m^[[<35;1;1M");
});

test("the wheel scrolls the pane under the pointer without focusing it, or sends it arrows", async () => {
  await using mux = await startSplit();
  mux.type("seq 100\r");
  await mux.waitFor(/^100 /m);
  mux.screen.click(RIGHT);
  mux.screen.wheel(LEFT, "up");
  await mux.waitFor("SCROLL: 3/");
  await expectFocus(mux, 1);
  mux.type("printf '\\033[?1049h'; stty -icanon -echo; echo listen''ing; cat -v\r");
  await mux.waitFor("listening");
  mux.screen.wheel(RIGHT, "down");
  await mux.waitFor("^[[B^[[B^[[B");
});

test.each(["full", "titles", "none"])("borders can be dragged in the %s style, and the focus stays", async (style) => {
  await using mux = await startSplit();
  await mux.action("new-pane", "--direction", "down");
  await mux.action("set-pane-frame-style", style);
  mux.screen.drag({ x: 59, y: 5 }, { x: 39, y: 7 });
  await expectPlace(mux, 1, "40,1 80x28");
  mux.screen.drag({ x: 10, y: 14 }, { x: 12, y: 9 });
  await expectPlace(mux, 0, "0,1 40x9");
  await expectPlace(mux, 2, "0,10 40x19");
  await expectFocus(mux, 2);
});

test("a title row drags the border above it, and a click on it focuses", async () => {
  await using mux = await startSplit();
  await mux.action("new-pane", "--direction", "down");
  await mux.action("move-focus", "up");
  mux.screen.drag({ x: 10, y: 15 }, { x: 10, y: 20 });
  await expectPlace(mux, 2, "0,20 60x9");
  await expectFocus(mux, 0);
  mux.screen.click({ x: 10, y: 20 });
  await expectFocus(mux, 2);
});

test("a border stops at the least size without complaint, and follows the pointer back", async () => {
  await using mux = await startSplit();
  mux.type(mouseBytes("press", { x: 59, y: 5 }) + mouseBytes("drag", { x: 1, y: 5 }));
  mux.type(mouseBytes("drag", { x: 0, y: 5 }));
  await expectLayout(mux, ["0 0,1 5x28 *", "1 5,1 115x28"]);
  mux.type(mouseBytes("drag", { x: 29, y: 5 }));
  await mux.waitFor((screen) => screen.cell(29, 5).text === "│");
  expect(mux.text()).toContain("QUIT");
});

test("a click on a row of a stack opens that member", async () => {
  await using mux = await startSplit();
  mux.type("echo fir''st\r");
  await mux.waitFor("first");
  await mux.action("stack-panes", "0", "1");
  await mux.action("focus-pane-id", "1");
  await mux.waitForGone("first");
  mux.screen.click(mux.screen.find("Pane #1"));
  await mux.waitFor("first");
  await expectFocus(mux, 0);
});

test("dragging a floating frame moves the pane, as far as the viewport goes", async () => {
  await using mux = await startFloating();
  mux.screen.drag({ x: 25, y: 5 }, { x: 35, y: 8 });
  await expectPlace(mux, 1, "30,8 40x10");
  mux.screen.drag({ x: 69, y: 12 }, { x: 0, y: 0 });
  await expectPlace(mux, 1, "0,1 40x10");
});

test("with Ctrl, dragging a floating frame moves a side or a corner", async () => {
  await using mux = await startFloating();
  mux.screen.drag({ x: 20, y: 8 }, { x: 15, y: 2 }, { ctrl: true });
  await expectPlace(mux, 1, "15,5 45x10");
  mux.screen.drag({ x: 59, y: 14 }, { x: 69, y: 20 }, { ctrl: true });
  await expectPlace(mux, 1, "15,5 55x16");
});

test("a click on a tiled pane hides the floating ones, but for those pinned by a click", async () => {
  await using mux = await startFloating();
  mux.screen.click(RIGHT);
  await mux.waitForGone("PIN");
  mux.press("Alt f");
  await mux.waitFor("PIN [ ]");
  mux.screen.click(mux.screen.find("PIN"));
  mux.screen.click(RIGHT);
  await catchUp(mux);
  expect(mux.lines()[1]).toBe("$ zzz");
  mux.screen.click(mux.screen.find("PIN [+]"));
  await mux.waitForGone("PIN");
});

test("a pane that closes while it is dragged ends the drag quietly", async () => {
  await using mux = await startFloating();
  mux.type(mouseBytes("press", { x: 25, y: 5 }) + mouseBytes("drag", { x: 26, y: 5 }));
  await expectPlace(mux, 1, "21,5 40x10");
  await mux.action("close-pane");
  mux.type(mouseBytes("drag", LEFT) + mouseBytes("release", LEFT));
  await catchUp(mux);
});

test("Ctrl + wheel resizes the pane under the pointer, even as it shrinks away", async () => {
  await using mux = await startSplit();
  mux.screen.wheel(RIGHT, "up", { ctrl: true });
  await expectLayout(mux, ["0 0,1 54x28 *", "1 54,1 66x28"]);
  for (let notch = 0; notch < 3; notch++) mux.screen.wheel({ x: 55, y: 5 }, "down", { ctrl: true });
  await expectLayout(mux, ["0 0,1 72x28 *", "1 72,1 48x28"]);
});

test("with mouse_scroll_resize off, Ctrl + wheel goes to the program", async () => {
  await using mux = await startSplit("mouse_scroll_resize false");
  await reportMouse(mux);
  mux.screen.wheel(LEFT, "up", { ctrl: true });
  await mux.waitFor("^[[<80;11;9M");
});

test("Alt + click toggles a pane in the group, Alt + drag adds, and Alt + right click clears", async () => {
  await using mux = await startSplit();
  const titleColor = (title: string) => {
    const { x, y } = mux.screen.find(title);
    return mux.screen.cell(x, y).foreground;
  };
  const colors = () => ["Pane #1", "Pane #2"].map(titleColor);
  const [focused, plain] = colors();
  const marked = (left: boolean, right: boolean) =>
    mux.waitFor(() => (colors()[0] !== focused) === left && (colors()[1] !== plain) === right);
  const [left, right] = [
    { x: 30, y: 3 },
    { x: 90, y: 3 },
  ];
  mux.screen.click(right, { alt: true });
  await marked(false, true);
  mux.screen.click(right, { alt: true });
  await marked(false, false);
  mux.screen.drag(left, right, { alt: true });
  await marked(true, true);
  mux.screen.click(left, { alt: true, button: "right" });
  await marked(false, false);
});

test("without advanced_mouse_actions, hovering shows nothing and Alt + click goes to the program", async () => {
  await using mux = await startSplit("advanced_mouse_actions false");
  await reportMouse(mux);
  mux.screen.hover(RIGHT);
  await mux.action("write-chars", "mark");
  await mux.waitFor("mark");
  mux.screen.click(LEFT, { alt: true });
  await mux.waitFor("^[[<8;11;9M");
  expect(mux.screen.output).not.toContain("group");
});

test.each(["full", "titles"])("hovering shows a hint in the %s style, until the next key", async (style) => {
  await using mux = await startSplit();
  await mux.action("set-pane-frame-style", style);
  mux.screen.hover(RIGHT);
  await mux.waitFor("Alt <Click> group");
  mux.screen.hover({ x: 59, y: 5 });
  await mux.waitFor("<Drag> resize");
  mux.screen.hover(LEFT);
  await mux.waitForGone(/<Drag>|<Click>/);
  mux.screen.hover(RIGHT);
  await mux.waitFor("<Click>");
  mux.type("x");
  await mux.waitForGone("<Click>");
});

test("moving about within a pane draws nothing more", async () => {
  await using mux = await startSplit();
  mux.screen.hover(RIGHT);
  await mux.waitFor("<Click>");
  await mux.action("write-chars", "a");
  await mux.waitFor("$ a");
  const before = mux.screen.output.length;
  for (let x = 61; x < 120; x++) mux.screen.hover({ x, y: 12 });
  await mux.action("write-chars", "b");
  await mux.waitFor("$ ab");
  expect(mux.screen.output.length - before).toBeLessThan(40);
});

test("with mouse_hover_tips off, hovering only highlights", async () => {
  await using mux = await startSplit("mouse_hover_tips false");
  const { x, y } = mux.screen.find("Pane #2");
  const plain = mux.screen.cell(x, y).foreground;
  mux.screen.hover(RIGHT);
  await mux.waitFor((screen) => screen.cell(x, y).foreground !== plain);
  expect(mux.text()).not.toContain("<Click>");
});

test("with mouse_hover_effects off, hovering shows nothing", async () => {
  await using mux = await startSplit("mouse_hover_effects false");
  await reportMouse(mux);
  mux.screen.hover(RIGHT);
  await mux.action("write-chars", "mark");
  await mux.waitFor("mark");
  await catchUp(mux);
  expect(mux.screen.output).not.toContain("group");
});

test("focus_follows_mouse focuses on hover, but leaves the floating panes shown", async () => {
  await using mux = await startSplit("focus_follows_mouse true");
  mux.screen.hover(RIGHT);
  await expectFocus(mux, 1);
  mux.press("Alt f");
  await mux.waitFor(/PIN \[ \].*\n.*│\$/);
  mux.screen.hover({ x: 2, y: 3 });
  await catchUp(mux);
  expect(mux.text()).toMatch(/PIN \[ \].*\n.*│\$ zzz/);
});

test("with mouse_mode off, the terminal is not asked for the mouse and a stray click does nothing", async () => {
  await using mux = await startSplit("mouse_mode false");
  expect(mux.screen.modes.mouseTrackingMode).toBe("none");
  mux.screen.click(RIGHT);
  await catchUp(mux);
  await expectFocus(mux, 0);
});
