import { expect, test } from "bun:test";
import { arrangeAs, equalise, setLength, splitExactly } from "../../src/layout/index.ts";
import { cells, columns, done, geometry, percent, rows, SCREEN, stack, tiled, widths, withBars } from "./support.ts";

const THREE = tiled(columns("a", "b", "c"));

test("the next pane gives way first, so widths set from left to right all hold", () => {
  const first = done(setLength(THREE, SCREEN, "a", "columns", 30));
  expect(widths(first)).toEqual([30, 50, 40]);
  expect(widths(setLength(first, SCREEN, "b", "columns", 70))).toEqual([30, 70, 20]);
  expect(widths(setLength(first, SCREEN, "b", "columns", 100))).toEqual([15, 100, 5]);
});

test("a fixed pane is passed over, and a length that cannot be had is refused with those that can", () => {
  const tiling = tiled(columns("a", cells(20, "b"), "c"));
  expect(widths(setLength(tiling, SCREEN, "a", "columns", 80))).toEqual([80, 20, 20]);
  expect(setLength(tiling, SCREEN, "a", "columns", 96).refused).toBe(
    "The pane cannot be 96 columns wide: it can be from 5 to 95.",
  );
  expect(setLength(tiling, SCREEN, "b", "columns", 30).refused).toEndWith("it can be only 20.");
  expect(setLength(tiling, SCREEN, "a", "rows", 30).refused).toBe(
    "The pane cannot be 30 rows high: it can be only 40.",
  );
});

test("a sized split takes from the pane that is split, and then from the others", () => {
  expect(widths(splitExactly(THREE, SCREEN, "b", "new", "right", 10))).toEqual([40, 30, 10, 40]);
  expect(widths(splitExactly(THREE, SCREEN, "b", "new", "left", 60))).toEqual([40, 60, 5, 15]);
});

test("equalising counts the panes inside a split, and leaves bars and fixed panes alone", () => {
  const nested = tiled(columns(percent(10, "a"), rows(columns("b", "c"), "d")));
  expect(widths(equalise(nested, SCREEN))).toEqual([40, 40, 40, 80]);
  const area = { ...SCREEN, frozen: new Set(["tree"]) };
  const beside = tiled(columns(percent(10, "tree"), cells(20, "a"), percent(20, "b"), "c"));
  expect(widths(equalise(beside, area), area)).toEqual([10, 20, 45, 45]);
});

test("the arrangements take stacks apart and keep the bars", () => {
  const tiling = tiled(withBars(columns(cells(20, "a"), stack("b", "c"))));
  const as = (name, size) => Object.values(geometry(arrangeAs(tiling, SCREEN, name, "b", size)));
  expect(as("even-horizontal")).toEqual(["40x38 at 0,1", "40x38 at 40,1", "40x38 at 80,1"]);
  expect(as("even-vertical")).toEqual(["120x13 at 0,1", "120x13 at 0,14", "120x12 at 0,27"]);
  expect(as("main-horizontal")).toEqual(["120x23 at 0,1", "60x15 at 0,24", "60x15 at 60,24"]);
  expect(as("main-vertical", 80)).toEqual(["80x38 at 0,1", "40x19 at 80,1", "40x19 at 80,20"]);
  expect(as("tiled")).toEqual(["60x19 at 0,1", "60x19 at 60,1", "120x19 at 0,20"]);
  expect(arrangeAs(tiling, { ...SCREEN, rows: 14 }, "even-vertical", "a").refused).toBe(
    "The tab has 3 tiled panes, and even-vertical has room for 2.",
  );
});
