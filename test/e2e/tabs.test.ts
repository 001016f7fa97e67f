import { expect, test } from "bun:test";
import { eventually, expectLayout, expectPaneText, expectTabs, startSession } from "../support/index.ts";

test("tabs are opened, chosen, moved, renamed and closed from the keyboard", async () => {
  await using mux = await startSession();
  mux.press("Ctrl t", "n", "Ctrl t", "n");
  await expectTabs(mux, ["Tab #1", "Tab #2", "Tab #3 *"]);
  mux.press("Ctrl t", "l");
  await expectTabs(mux, ["Tab #1 *", "Tab #2", "Tab #3"]);
  mux.press("2", "Ctrl t", "Tab", "Tab", "r", "d", "b", "Enter", "Alt i");
  await expectTabs(mux, ["db *", "Tab #1", "Tab #3"]);
  mux.press("Alt i", "Ctrl t", "r", "o", "o", "p", "s");
  await mux.waitFor(/Tab #1.*Tab #3.*oops/);
  mux.press("Esc");
  await expectTabs(mux, ["Tab #1", "Tab #3", "db *"]);

  // Closing goes back to the tab shown before.
  mux.press("x");
  await expectTabs(mux, ["Tab #1 *", "Tab #3"]);
  mux.type("exit\r");
  await expectTabs(mux, ["Tab #3 *"]);
  mux.press("Ctrl t", "x");
  expect(await mux.screen.exited).toBe(0);
});

test("the tab bar answers clicks and the wheel", async () => {
  await using mux = await startSession();
  const { screen } = mux;
  screen.click(screen.find("+"));
  await mux.waitFor("Tab #2");
  const [first, second] = [screen.find("Tab #1"), screen.find("Tab #2")];
  const active = screen.cell(second.x, 0).background;
  expect(screen.cell(first.x, 0).background).not.toBe(active);
  screen.click(first);
  await mux.waitFor(() => screen.cell(first.x, 0).background === active);
  screen.wheel(first, "up");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
});

test("moving the focus past the edge enters the next tab from that side", async () => {
  await using mux = await startSession();
  mux.press("Ctrl p", "r", "Ctrl t", "n", "Alt l");
  await expectLayout(mux, ["0 0,1 40x22 *", "1 40,1 40x22"]);
  mux.press("Alt h", "Alt h");
  await expectLayout(mux, ["0 0,1 40x22", "1 40,1 40x22 *"]);
});

test("a pane keeps running as it is broken out to a tab and moved back, and a synced tab types into all", async () => {
  await using mux = await startSession();
  mux.press("Ctrl p", "r");
  mux.type("kept=yes\r");
  mux.press("Ctrl t", "b");
  await expectTabs(mux, ["Tab #1", "Tab #2 *"]);
  await expectLayout(mux, ["1 0,1 80x22 *"]);
  mux.press("Ctrl t", "[", "Ctrl t", "s");
  await mux.waitFor("Tab #1 (SYNC)");
  await expectTabs(mux, ["Tab #1 *"]);
  mux.type("echo got-$kept-\r");
  await expectPaneText(mux, "0", "got--");
  await expectPaneText(mux, "1", "got-yes-");
});

test("each client has its own mode, focus and tab, and a tab fits the clients that view it", async () => {
  await using mux = await startSession({ columns: 120, rows: 30 });
  mux.press("Ctrl p", "r");
  await mux.waitFor("Pane #2");
  const other = await mux.attach({ columns: 100, rows: 20 });
  const sizes = async () => (await mux.tabs()).map((tab) => `${tab.display_area_columns}x${tab.display_area_rows}`);
  expect(await sizes()).toEqual(["100x20"]);

  other.press("Ctrl p", "h");
  await other.waitFor("Rename");
  await mux.waitFor(/FOCUSED USER.*MY FOCUS/);
  mux.type("echo from-$((1+1))\r");
  await other.waitFor("from-2");
  await expectPaneText(mux, "1", "from-2");

  other.press("Ctrl t", "n");
  await eventually(async () => expect(await sizes()).toEqual(["120x30", "100x20"]));
  await other.waitForGone("from-2");
  expect(await mux.action("list-clients")).toMatch(/^1 +terminal_1 .*\n2 +terminal_2 /m);

  other.press("Ctrl o", "d");
  expect(await other.exited).toBe(0);
  await expectTabs(mux, ["Tab #1 *", "Tab #2"]);
});
