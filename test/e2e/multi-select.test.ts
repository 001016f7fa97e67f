import { expect, test } from "bun:test";
import { eventually, expectTabs, startSession } from "../support/index.ts";

const BOX = "Multiple Pane Select";

/** Three panes, of which these are marked. The last has the focus. */
async function withMarked(...ids) {
  const mux = await startSession({ columns: 120, rows: 30 });
  for (const _ of [1, 2]) await mux.action("new-pane");
  for (const id of ids) await mux.action("toggle-pane-in-group", "--pane-id", `${id}`);
  if (ids.length > 0) await mux.waitFor(`(${ids.length} SELECTED PANE`);
  return mux;
}

async function expectPanes(mux, read, wanted) {
  await eventually(async () => expect((await mux.panes()).map(read)).toEqual(wanted));
  await mux.waitForGone(BOX);
}

test("marking a pane opens the box, and unmarking it closes the box", async () => {
  await using mux = await withMarked();
  mux.press("Alt p");
  await mux.waitFor("GROUP ACTIONS (1 SELECTED PANE)");
  expect(mux.text()).toContain(BOX);
  expect(mux.text()).toContain("<b> - break out, <s> - stack, <c> - close");
  mux.press("Alt p");
  await mux.waitForGone(BOX);
});

test("Tab moves the box, other typing is held back, and Esc cancels", async () => {
  await using mux = await withMarked(0);
  const column = () =>
    mux
      .lines()
      .find((line) => line.includes(BOX))
      ?.indexOf(BOX);
  expect(column()).toBeLessThan(10);
  mux.press("x", "Tab");
  await mux.waitFor(() => column() > 60);
  mux.press("Esc");
  await mux.waitForGone(BOX);
  mux.type("echo $((6 * 7))\r");
  await mux.waitFor("42");
});

test("marking follows the focus, and a mode's own keys still work", async () => {
  await using mux = await withMarked();
  mux.press("Alt Shift p", "Ctrl p", "h", "l");
  await mux.waitFor("(2 SELECTED PANES)");
  await expectTabs(mux, ["Tab #1 *"]);
});

test("a key typed straight after marking reaches the box", async () => {
  await using mux = await withMarked();
  mux.type("\x1bpc");
  await expectPanes(mux, (pane) => pane.id, [0, 1]);
});

test("b breaks the group out to a new tab", async () => {
  await using mux = await withMarked(0, 2);
  mux.press("b");
  await expectPanes(mux, (pane) => `${pane.id} in ${pane.tab_id}`, ["1 in 0", "0 in 1", "2 in 1"]);
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
});

test("l and r move the group sideways, opening a tab at the end of the bar", async () => {
  await using mux = await withMarked(0, 1);
  mux.press("l");
  await expectTabs(mux, ["Tab #2 *", "Tab #1"]);
  mux.press("Alt p", "r");
  await expectTabs(mux, ["Tab #2", "Tab #1 *"]);
  await expectPanes(mux, (pane) => `${pane.id} in ${pane.tab_id}`, ["0 in 1", "1 in 0", "2 in 0"]);
});

test("s stacks the group, even from other tabs and layers", async () => {
  await using mux = await withMarked(0);
  await mux.action("new-tab");
  await mux.action("toggle-pane-in-group", "--pane-id", (await mux.action("new-pane", "--floating")).trim());
  await mux.waitFor("(2 SELECTED PANES)");
  mux.press("s");
  const place = (pane) => `${pane.id} in ${pane.tab_id} at ${pane.pane_x}`;
  await expectPanes(mux, place, ["0 in 0 at 0", "1 in 0 at 60", "2 in 0 at 60", "4 in 0 at 0", "3 in 1 at 0"]);
});

test("f floats the group and e embeds it", async () => {
  await using mux = await withMarked(0, 1);
  mux.press("f");
  await expectPanes(mux, (pane) => pane.is_floating, [true, true, false]);
  mux.press("Alt p", "e");
  await expectPanes(mux, (pane) => pane.is_floating, [true, false, false]);
});

test("the last tiled pane stays when all are floated, and the bar says why", async () => {
  await using mux = await withMarked(0, 1, 2);
  mux.press("f");
  await mux.waitFor("The only tiled pane of a tab cannot float.");
  await expectPanes(mux, (pane) => pane.is_floating, [true, true, false]);
});

test("closing every pane ends the session", async () => {
  await using mux = await withMarked(0, 1, 2);
  mux.press("c");
  expect(await mux.screen.exited).toBe(0);
});

test("a closed pane leaves the group", async () => {
  await using mux = await withMarked(0, 1);
  await mux.action("close-pane", "--pane-id", "0");
  await mux.waitFor("(1 SELECTED PANE)");
  await mux.action("close-pane", "--pane-id", "1");
  await mux.waitForGone(BOX);
});

test("another client sees no box and can type", async () => {
  await using mux = await withMarked(0);
  const other = await mux.attach({ columns: 120, rows: 30 });
  other.type("echo $((6 * 7))\r");
  await other.waitFor("42");
  expect(other.text()).not.toContain(BOX);
  expect(mux.text()).toContain(BOX);
});

test("the box survives a window that is too small for it", async () => {
  await using mux = await withMarked(0);
  mux.resize(20, 6);
  await mux.waitForGone("break right");
  mux.resize(120, 30);
  await mux.waitFor("<r> - break right");
});

test("an operation with nothing marked is refused", async () => {
  await using mux = await withMarked();
  expect(await mux.run(["action", "close-group"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("No panes are marked"),
  });
});
