import { expect, test } from "bun:test";
import { expectLayout, expectPaneText, startSession } from "../support/index.ts";

const STACK = 'layout { pane stacked=true { pane command="false"; pane name="two" focus=true; pane name="three"; }; }';

function startStack(list: boolean) {
  const config = `stacked_pane_list ${list}`;
  return startSession({ columns: 40, rows: 7, config, args: ["--layout-string", STACK] });
}

const LIST = ["                │ false │  [ 1 ]", "              > │ two   │", "                │ three │"];
const RULED = [
  "──────── false  [ EXIT CODE: 1 ] ───────",
  "────────────────── two ─────────────────",
  "$",
  "",
  "",
  "",
  "───────────────── three ────────────────",
];
const BOX = [
  "┌ two ─────────────────────────────────┐",
  "│$                                     │",
  "│                                      │",
  "└──────────────────────────────────────┘",
];

test.each([
  ["titles", true, [...LIST, "$"]],
  ["none", true, [...LIST, "$"]],
  ["full", true, [...LIST, ...BOX]],
  ["titles", false, RULED],
  ["none", false, RULED],
  [
    "full",
    false,
    [
      "┌ false ─── [ EXIT CODE: 1 ] ──────────┐",
      ...BOX.toSpliced(2, 0, BOX[2]),
      "└ three ───────────────────────────────┘",
    ],
  ],
])("a stack with %s frames and stacked_pane_list %p", async (style, list, screen) => {
  await using mux = await startStack(list);
  await mux.action("set-pane-frame-style", style);
  await mux.expectScreen(screen);
});

test("up and down open other members, moving reorders them, and a stack of one is a plain pane", async () => {
  await using mux = await startStack(true);
  mux.press("Alt j");
  await mux.waitFor(/> │ three │\n\$/);
  mux.type("third");
  await mux.waitFor(/> │ three │\n\$ third/);
  mux.press("Ctrl h", "k", "Enter");
  await mux.waitFor(/> │ three │\n +│ two +│\n\$ third/);
  mux.press("Ctrl p", "x");
  await mux.waitFor(/false.*\[ 1 \]\n +> │ two/);
  mux.press("Alt k", "Ctrl c");
  await mux.expectScreen(["$"]);
});

test("a closed member keeps running at the size that it has when it is open", async () => {
  await using mux = await startSession();
  mux.press("Ctrl p", "s");
  await mux.waitFor("> │ Pane #2");
  await mux.action("write-chars", "-p", "0", "stty size\n");
  await expectPaneText(mux, "0", /^20 80$/m);
  expect(mux.text()).not.toContain("20 80");
});

test("growing a pane folds its neighbour into a stack and ends in fullscreen, and shrinking retraces it", async () => {
  await using mux = await startSession({ rows: 42 });
  await mux.action("new-pane", "--direction", "down");
  const steps = [
    ["0 0,1 80x20", "1 0,21 80x20 *"],
    ["0 0,1 80x8", "1 0,9 80x32 *"],
    ["0 0,1 80x1", "1 0,3 80x38 *"],
  ];
  for (const step of steps) {
    await expectLayout(mux, step);
    mux.press("Alt +");
  }
  await mux.waitFor("FULLSCREEN");
  for (const step of steps.toReversed()) {
    mux.press("Alt -");
    await expectLayout(mux, step);
  }
});
