import { expect, test } from "bun:test";
import { eventually, expectLayout, expectPaneText, startSession } from "../support/index.ts";

const WINDOW = { columns: 120, rows: 42 };

test("panes are split, focused, resized, moved and closed from the keyboard", async () => {
  await using mux = await startSession(WINDOW);
  mux.press("Ctrl p", "r", "Ctrl p", "d");
  await expectLayout(mux, ["0 0,1 60x40", "1 60,1 60x20", "2 60,21 60x20 *"]);

  // Of two neighbours, the one used last gets the focus.
  mux.press("Alt h", "Alt l", "Alt k", "Alt h", "Alt l");
  await expectLayout(mux, ["0 0,1 60x40", "1 60,1 60x20 *", "2 60,21 60x20"]);

  mux.press("Ctrl n", "h", "j");
  await expectLayout(mux, ["0 0,1 54x40", "1 54,1 66x22 *", "2 54,23 66x18"]);
  mux.press("H", "J", "Ctrl h", "h", "Enter");
  await expectLayout(mux, ["0 60,1 60x20", "1 0,1 60x40 *", "2 60,21 60x20"]);
  mux.type("stty size\r");
  await mux.waitFor("39 59");

  mux.press("Ctrl p", "x");
  await expectLayout(mux, ["0 0,1 120x20 *", "2 0,21 120x20"]);
  mux.type("exit\r");
  await expectLayout(mux, ["2 0,1 120x40 *"]);
  mux.type("exit\r");
  expect(await mux.screen.exited).toBe(0);
});

test("new panes share the right column evenly, and close up when one goes", async () => {
  await using mux = await startSession({ columns: 120, rows: 38 });
  mux.press("Alt n", "Alt n", "Alt n");
  await expectLayout(mux, ["0 0,1 60x36", "1 60,1 60x12", "2 60,13 60x12", "3 60,25 60x12 *"]);
  await mux.action("close-pane", "--pane-id", "2");
  await expectLayout(mux, ["0 0,1 60x36", "1 60,1 60x18", "3 60,19 60x18 *"]);

  mux.press("Ctrl p", "p");
  await expectLayout(mux, ["0 0,1 60x36 *", "1 60,1 60x18", "3 60,19 60x18"]);
  mux.press(";");
  await expectLayout(mux, ["0 0,1 60x36", "1 60,1 60x18", "3 60,19 60x18 *"]);
  mux.screen.click({ x: 80, y: 5 });
  await expectLayout(mux, ["0 0,1 60x36", "1 60,1 60x18 *", "3 60,19 60x18"]);
});

test("a new pane starts in the focused pane's directory, and a split with no room says so", async () => {
  await using mux = await startSession({ columns: 100, rows: 12, files: { "work/notes": "" } });
  mux.type("cd work; ls\r");
  await mux.waitFor("notes");
  mux.press("Ctrl p", "d");
  mux.type("pwd\r");
  await expectPaneText(mux, "1", `${mux.home.path}/work`);
  mux.press("Ctrl p", "d");
  await mux.waitFor("no room to split");
  expect(await mux.panes()).toHaveLength(2);
});

test("fullscreen follows the focus, and leaves the layout as it was", async () => {
  await using mux = await startSession(WINDOW);
  mux.press("Ctrl p", "r", "Ctrl n", "h", "Ctrl p", "f");
  await mux.waitFor("Tab #1 (FULLSCREEN)");
  expect(mux.text()).not.toContain("Pane #1");
  mux.press("Alt h");
  await expectLayout(mux, ["0 0,1 120x40 *", "1 54,1 66x40"]);
  mux.press("Ctrl p", "F");
  await mux.waitForGone("Tab #1");
  await expectLayout(mux, ["0 0,0 120x42 *", "1 54,1 66x40"]);
  mux.press("Ctrl p", "F");
  await expectLayout(mux, ["0 0,1 54x40 *", "1 54,1 66x40"]);
  mux.press("Ctrl p", "f", "Ctrl p", "d");
  await expectLayout(mux, ["0 0,1 54x20", "1 54,1 66x40", "2 0,21 54x20 *"]);
});

test("growing a pane with no direction ends in fullscreen, and shrinking retraces the steps", async () => {
  await using mux = await startSession(WINDOW);
  mux.press("Ctrl p", "r", "Alt +");
  await expectLayout(mux, ["0 0,1 24x40", "1 24,1 96x40 *"]);
  mux.press("Alt +", "Alt +");
  await mux.waitFor("(FULLSCREEN)");
  mux.press("Alt -", "Alt -", "Alt -");
  await expectLayout(mux, ["0 0,1 60x40", "1 60,1 60x40 *"]);
});

test("a rename shows each key, Enter keeps it, Esc undoes it, and the program cannot overwrite it", async () => {
  await using mux = await startSession(WINDOW);
  mux.press("Ctrl p", "r");
  mux.type("printf '\\033]2;own%s\\007' -title\r");
  await mux.waitFor("own-title");
  mux.press("Ctrl p", "c");
  await mux.waitFor("Enter name...");
  mux.type("日本x\x7f logs");
  await mux.waitFor("日本 logs");
  mux.press("Enter", "Ctrl p", "c", "o", "o", "p", "s");
  await mux.waitFor("oops");
  mux.press("Esc");
  await mux.waitFor("日本 logs");
  mux.press("Enter");
  mux.type("printf '\\033]2;later\\007'; echo $((6*7))\r");
  await mux.waitFor("42");
  expect((await mux.panes())[1]?.title).toBe("日本 logs");
});

test("nothing closes in a tiny window, and the proportions return with the room", async () => {
  await using mux = await startSession(WINDOW);
  mux.press("Ctrl p", "r", "Ctrl p", "d", "Ctrl n", "h", "Enter");
  const layout = ["0 0,1 54x40", "1 54,1 66x20", "2 54,21 66x20 *"];
  await expectLayout(mux, layout);
  for (const [columns, rows] of [
    [2, 1],
    [1, 1],
    [7, 4],
  ] as const) {
    mux.resize(columns, rows);
    await eventually(async () => (await mux.tabs())[0]?.display_area_columns === columns);
    expect(await mux.panes()).toHaveLength(3);
  }
  mux.resize(WINDOW.columns, WINDOW.rows);
  await expectLayout(mux, layout);
  await mux.waitFor(/Pane #1.*Pane #2[\s\S]*Pane #3/);
});
