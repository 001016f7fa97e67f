import { expect, test } from "bun:test";
import { type Screen, startSession } from "../support/index.ts";

const betweenBars = (lines: string[]) => (screen: Screen) => Bun.deepEquals(screen.lines().slice(1, -1), lines);

test("the frame key steps through titles, none and full", async () => {
  await using mux = await startSession({ columns: 30, rows: 6 });
  await mux.waitFor(betweenBars(["$", "", "", ""]));
  mux.press("Ctrl p", "r");
  const titles = ["    Pane #1   │    Pane #2", "$             │$", "              │", "              │"];
  await mux.waitFor(betweenBars(titles));
  mux.press("Ctrl p", "z");
  await mux.waitFor(betweenBars(["$             │$", "              │", "              │", "              │"]));
  mux.press("Ctrl p", "z");
  await mux.waitFor(
    betweenBars([
      "┌ Pane #1 ────┐┌ Pane #2 ────┐",
      "│$            ││$            │",
      "│             ││             │",
      "└─────────────┘└─────────────┘",
    ]),
  );
  await mux.action("set-pane-frame-style", "titles");
  await mux.waitFor(betweenBars(titles));
});

test("the focused frame has its own colour, and another outside the base mode", async () => {
  await using mux = await startSession();
  await mux.action("set-pane-frame-style", "full");
  mux.press("Ctrl p", "r");
  await mux.waitFor("Pane #2");
  const [left, right] = [0, 79].map((x) => () => mux.screen.cell(x, 5).foreground);
  const [plain, focused] = [left!(), right!()];
  expect(focused).not.toBe(plain);
  mux.press("Alt h");
  await mux.waitFor(() => left!() === focused && right!() === plain);
  mux.press("Ctrl n");
  await mux.waitFor(() => left!() !== focused && left!() !== plain);
});

test("a lone pane's title stands in for its tab's name, and control characters in names stay off the terminal", async () => {
  await using mux = await startSession();
  await mux.action("rename-pane", "alone");
  await mux.waitFor((screen) => screen.lines()[0]!.includes("alone"));
  await mux.action("rename-tab", "a\x1b[5nb");
  await mux.action("new-pane", "--", "sh", "-c", "read line", "c\x1b[5n\nd");
  await mux.waitFor(/a\[5nb[\s\S]*read line/);
  const listings = (await mux.action("list-panes", "--all")) + (await mux.action("list-clients"));
  expect(mux.screen.output + listings).not.toContain("\x1b[5n");
});
