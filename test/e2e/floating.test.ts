import { expect, test } from "bun:test";
import { expectLayout, startHeadless, startSession } from "../support/index.ts";

const BARE = ["--layout-string", "layout"];

test("the floating key opens a shell in a box, then hides it and shows it again", async () => {
  await using mux = await startSession({ columns: 60, rows: 8, args: BARE });
  mux.press("Alt f");
  await mux.waitFor("│$");
  mux.type("hi");
  const shown = [
    "$",
    "",
    "               ┌ Pane #2 ────────── PIN [ ] ┐",
    "               │$ hi                        │",
    "               │                            │",
    "               └────────────────────────────┘",
  ];
  await mux.expectScreen(shown);
  mux.press("Alt f");
  await mux.expectScreen(["$"]);
  mux.press("Alt f");
  await mux.expectScreen(shown);
  mux.type("\x15exit\r");
  await mux.expectScreen(["$"]);
});

test("a pinned pane stays on top without the keyboard, and is no longer pinned once it has been tiled", async () => {
  await using mux = await startSession();
  mux.press("Alt f", "Ctrl p", "i");
  await mux.waitFor("PIN [+]");
  mux.press("Alt f");
  mux.type("below");
  await mux.waitFor(/^\$ below[\s\S]*PIN \[\+\]/m);
  mux.press("Alt f", "Ctrl p", "e");
  await expectLayout(mux, ["0 0,1 40x22", "1 40,1 40x22 *"]);
  mux.press("Ctrl p", "e");
  await mux.waitFor("PIN [ ]");
});

test("keys move and resize a floating pane, and the swap keys arrange the floating layer", async () => {
  await using mux = await startSession({ columns: 120, rows: 40 });
  mux.press("Alt f", "Alt n");
  await mux.waitFor("STAGGERED");
  mux.press("Ctrl h", "l", "Enter", "Ctrl n", "j", "Enter");
  await expectLayout(mux, ["0 0,1 120x38 *", "1 30,11 60x19", "2 42,13 60x21 *"]);
  await mux.action("next-swap-layout");
  await mux.action("next-swap-layout");
  await mux.waitFor("ENLARGED");
  await expectLayout(mux, ["0 0,1 120x38 *", "1 6,1 108x34", "2 6,2 108x34 *"]);
});

test("showing and hiding say by their status whether anything changed", async () => {
  await using mux = await startHeadless();
  const status = async (...words) => (await mux.run(["action", ...words])).status;
  expect(await status("show-floating-panes")).toBe(1);
  await mux.action("new-pane", "--floating");
  const statuses = [];
  for (const verb of ["show", "hide", "hide", "show"]) statuses.push(await status(`${verb}-floating-panes`));
  expect(statuses).toEqual([2, 0, 2, 0]);
  expect(await status("show-floating-panes", "--tab-id", "9")).toBe(3);
});

test("a script changes a floating pane's coordinates and frame, and keeps what it does not name", async () => {
  await using mux = await startSession({ columns: 20, rows: 6, args: BARE });
  await mux.action("new-pane", "-f", "-x", "2", "-y", "1", "--width", "12", "--height", "3");
  await mux.action("change-floating-pane-coordinates", "-p", "1", "-x", "25%", "--height", "4");
  const boxed = ["$", "     ┌ Pane #2 ─┐", "     │$         │", "     │          │", "     └──────────┘"];
  await mux.expectScreen(boxed);
  await mux.action("toggle-pane-borderless", "-p", "1");
  await mux.expectScreen(["$", "     $"]);
  await mux.action("set-pane-borderless", "-p", "1");
  await mux.expectScreen(boxed);
  expect((await mux.run(["action", "change-floating-pane-coordinates", "-p", "0", "-x", "1"])).status).toBe(1);
});

test("set-pane-color colours the calling pane until it is reset", async () => {
  await using mux = await startSession();
  const plain = mux.screen.cell(40, 10).background;
  mux.type("girih action set-pane-color --bg '#102030'\r");
  await mux.waitFor((screen) => screen.cell(40, 10).background !== plain);
  expect((await mux.panes())[0]).toMatchObject({ default_fg: null, default_bg: "#102030" });
  expect((await mux.run(["action", "set-pane-color", "--bg", "#102030"])).status).toBe(2);
  expect((await mux.run(["action", "set-pane-color", "-p", "0", "--bg", "teal"])).status).toBe(2);
  await mux.action("set-pane-color", "-p", "0", "--reset");
  await mux.waitFor((screen) => screen.cell(40, 10).background === plain);
});
