import { describe, expect, test } from "bun:test";
import { defaultFloatingSwaps, defaultTiledSwaps } from "../../src/layout/default-swaps.ts";
import { placeFloating } from "../../src/layout/floating.ts";
import { arrangeTiles, entriesFor } from "../../src/layout/swap-layouts.ts";
import {
  cells,
  columns,
  geometry,
  heights,
  membersOf,
  rows,
  SCREEN,
  show,
  stack,
  widths,
  withBars,
} from "./support.ts";

const runs = (slot, id) => slot === id;

test("entries are tried by kind and then by number, and a repeated constraint keeps the last", () => {
  const entries = [
    { constraint: { kind: "any" }, layout: "any" },
    { constraint: { kind: "exact", panes: 4 }, layout: "exact 4" },
    { constraint: { kind: "exact", panes: 5 }, layout: "exact 5" },
    { constraint: { kind: "min", panes: 4 }, layout: "min 4" },
    { constraint: { kind: "min", panes: 2 }, layout: "min 2" },
    { constraint: { kind: "min", panes: 5 }, layout: "min 5" },
    { constraint: { kind: "max", panes: 10 }, layout: "replaced" },
    { constraint: { kind: "max", panes: 4 }, layout: "max 4" },
    { constraint: { kind: "max", panes: 3 }, layout: "max 3" },
    { constraint: { kind: "max", panes: 10 }, layout: "max 10" },
  ];
  const tried = entriesFor({ name: "mixed", entries }, 4).map((entry) => entry.layout);
  expect(tried).toEqual(["max 4", "max 10", "min 2", "min 4", "exact 4", "any"]);
});

describe("arranging", () => {
  test("a slot takes the pane that runs its program, and the others fill in order", () => {
    expect(Object.keys(geometry(arrangeTiles(columns("", "htop", ""), ["htop", "a", "b"], runs, SCREEN)))).toEqual([
      "a",
      "htop",
      "b",
    ]);
  });

  test("surplus panes go among the siblings of a bare rest, or into its container", () => {
    expect(widths(arrangeTiles(columns("", { rest: true }), [..."abc"], runs, SCREEN))).toEqual([40, 40, 40]);
    expect(widths(arrangeTiles(columns("", { rest: true, split: "rows" }), [..."abc"], runs, SCREEN))).toEqual([
      60, 60, 60,
    ]);
    expect(membersOf(arrangeTiles(stack("", { rest: true }), [..."abc"], runs, SCREEN), "a")).toEqual([..."abc"]);
  });

  test("surplus slots are dropped", () => {
    expect(geometry(arrangeTiles(withBars(columns("", rows("", ""))), ["a", "status", "tabs"], runs, SCREEN))).toEqual({
      a: "120x38 at 0,1",
    });
  });

  test("a shell is not put where a closed bar was", () => {
    expect(heights(arrangeTiles(withBars({ rest: true }), ["a", "b", "c", "status"], runs, SCREEN))).toEqual([
      13, 13, 13,
    ]);
  });

  test("a layout without room for every pane is not used", () => {
    expect(arrangeTiles(columns("", ""), [..."abc"], runs, SCREEN)).toBeUndefined();
    expect(arrangeTiles(rows(cells(40, ""), ""), [..."ab"], runs, SCREEN)).toBeUndefined();
    expect(arrangeTiles({ rest: true, stacked: true }, [..."abc"], runs, { ...SCREEN, rows: 5 })).toBeUndefined();
  });
});

describe("the default swap layouts", () => {
  function arranged(name, shells) {
    const swap = defaultTiledSwaps("", withBars, 2).find((layout) => layout.name === name);
    const [entry] = entriesFor(swap, shells + 2);
    return entry && arrangeTiles(entry.layout, ["tabs", "status", ..."abcdefghijk".slice(0, shells)], runs, SCREEN);
  }

  test.each([
    ["vertical", 2, [60, 60], [38, 38]],
    ["vertical", 3, [60, 60, 60], [38, 19, 19]],
    ["vertical", 4, Array(4).fill(60), [38, 13, 13, 12]],
    ["vertical", 5, Array(5).fill(60), [38, 10, 10, 9, 9]],
    ["vertical", 6, Array(6).fill(60), [19, 19, 10, 10, 9, 9]],
    ["vertical", 7, Array(7).fill(40), [38, 10, 10, 9, 9, 19, 19]],
    ["horizontal", 2, [120, 120], [19, 19]],
    ["horizontal", 4, [120, 40, 40, 40], Array(4).fill(19)],
    ["stacked", 3, [120, 120, 120], [1, 1, 36]],
    ["half-stacked", 3, [60, 60, 60], [38, 1, 37]],
  ])("%s with %d shells", (name, shells, expectedWidths, expectedHeights) => {
    expect(widths(arranged(name, shells))).toEqual(expectedWidths);
    expect(heights(arranged(name, shells))).toEqual(expectedHeights);
  });

  test("each has its limits", () => {
    expect([arranged("vertical", 11), arranged("stacked", 1), arranged("half-stacked", 2)]).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test.each([
    ["staggered", 3, []],
    ["enlarged", 2, ["108x34 at 6,1", "108x34 at 6,2"]],
    ["spread", 1, ["60x19 at 60,19"]],
    ["spread", 2, ["54x19 at 1,9", "54x19 at 60,9"]],
    ["spread", 3, ["54x17 at 33,20", "54x19 at 1,1", "54x19 at 60,1"]],
    ["spread", 4, ["54x17 at 1,20", "54x17 at 60,20", "54x17 at 1,1", "54x17 at 60,1"]],
  ])("%s with %d floating panes", (name, count, expected) => {
    const [entry] = entriesFor(
      defaultFloatingSwaps().find((layout) => layout.name === name),
      count,
    );
    const viewport = { x: 0, y: 1, columns: 120, rows: 38 };
    expect(entry.layout.slice(0, count).map((slot) => show(placeFloating(slot, viewport, [])))).toEqual(expected);
  });
});
