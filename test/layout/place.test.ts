import { describe, expect, test } from "bun:test";
import { neighbours, place, readingOrder } from "../../src/layout/index.ts";
import {
  cells,
  columns,
  geometry,
  heights,
  percent,
  rows,
  SCREEN,
  show,
  stack,
  tiled,
  widths,
  withBars,
} from "./support.ts";

const LISTED = { ...SCREEN, stackList: true };
const open = (pane) => ({ pane, expanded: true });

describe("sizes round as in Zellij", () => {
  test.each([
    ["3 rows", rows(..."abc"), [14, 13, 13]],
    ["3 rows between bars", withBars(rows(..."abc")), [13, 13, 12]],
    ["4 rows between bars", withBars(rows(..."abcd")), [10, 10, 9, 9]],
    ["70% and an unsized row between bars", withBars(rows(percent(70, "a"), "b")), [27, 11]],
    ["a stack with its middle open", stack("a", open("b"), "c"), [1, 38, 1]],
    ["fixed rows that leave the rest blank", rows(cells(5, "a"), cells(5, "b")), [5, 5]],
  ])("%s", (_, template, expected) => {
    expect(heights(tiled(template))).toEqual(expected);
  });

  const after30 = (b, c) => columns(percent(30, "a"), percent(70, columns(percent(b, "b"), percent(c, "c"))));
  test.each([
    ["7 columns", columns(..."abcdefg"), [18, 17, 17, 17, 17, 17, 17]],
    ["a percentage of what fixed columns leave", columns(percent(33, "a"), cells(10, "b"), "c"), [36, 10, 74]],
    ["the last takes a shortfall", columns(percent(20, "a"), percent(20, "b")), [24, 96]],
    ["80% and 80%", columns(percent(80, "a"), percent(80, "b")), [24, 96]],
    ["70% and 40%", columns(percent(70, "a"), percent(40, "b")), [72, 48]],
    ["nothing left for a column", columns(percent(70, "a"), percent(30, "b"), "c"), [40, 40, 40]],
    ["an excess inside a container", after30(50, 50), [36, 24, 60]],
    ["too great an excess inside a container", after30(80, 20), [60, 30, 30]],
    ["a percentage of the tab, not of the parent", columns("a", columns(percent(25, "b"), "c")), [60, 30, 30]],
  ])("%s", (_, template, expected) => {
    expect(widths(tiled(template))).toEqual(expected);
  });

  test("a line is rounded as a whole, through the containers on it", () => {
    const tiling = tiled(withBars(rows(columns(rows("a", "b"), "side"), columns(rows("c", "d"), "other"))));
    expect(heights(tiling)).toEqual([10, 10, 20, 9, 9, 18]);
  });

  test("a percentage that comes to no cell has all of them dropped, until there is room", () => {
    const tiling = tiled(rows(percent(1, "a"), "b"));
    expect(heights(tiling)).toEqual([20, 20]);
    expect(heights(tiling, { ...SCREEN, rows: 100 })).toEqual([1, 99]);
  });
});

describe("layouts that do not fit", () => {
  test("fixed sizes larger than the screen shrink, and the bars stay", () => {
    const tiling = tiled(withBars(rows(cells(100, "a"), cells(50, "b"), "c")));
    expect(heights(tiling)).toEqual([24, 13, 1]);
    expect(show(place(tiling, SCREEN).get("status").rect)).toBe("120x1 at 0,39");
  });

  test("unsized children share a fixed container equally", () => {
    expect(heights(tiled(rows(cells(11, rows("a", "b")), "c")))).toEqual([6, 5, 29]);
  });

  test("the only cell goes to a shell, not to a bar", () => {
    expect(geometry(tiled(withBars("a")), { ...SCREEN, columns: 1, rows: 1 })).toEqual({ a: "1x1 at 0,0" });
  });
});

describe("stacks", () => {
  const tiling = tiled(stack("a", open("b"), "c"));

  test("the last member is open unless another is chosen", () => {
    expect(heights(tiled(stack(..."abc")))).toEqual([1, 1, 38]);
  });

  test("titles lie above and below the open pane", () => {
    expect(geometry(tiling)).toEqual({ a: "120x1 at 0,0", b: "120x38 at 0,1", c: "120x1 at 0,39" });
    expect(place(tiling, SCREEN).get("b").stack.titleRow).toBeUndefined();
  });

  test("a list has every title above the open pane", () => {
    expect(geometry(tiling, LISTED)).toEqual({ a: "120x1 at 0,0", b: "120x37 at 0,3", c: "120x1 at 0,2" });
    expect(place(tiling, LISTED).get("b").stack).toEqual({
      titleRow: { x: 0, y: 1, columns: 120, rows: 1 },
      open: true,
      members: ["a", "b", "c"],
      whole: { x: 0, y: 0, columns: 120, rows: 40 },
    });
  });

  test("short of rows, the titles furthest from the open pane go first", () => {
    const tall = tiled(stack("a", "b", "c", open("d"), "e", "f"));
    expect(heights(tall, { ...SCREEN, rows: 6 })).toEqual([0, 0, 1, 4, 1, 0]);
    expect(heights(tall, { ...LISTED, rows: 1 })).toEqual([0, 0, 0, 1, 0, 0]);
  });
});

describe("finding panes", () => {
  const tiling = tiled(withBars(columns("a", rows("b", stack("s", open("t"), "u")))));

  test.each([
    ["a", "right", ["b", "t"]],
    ["a", "left", []],
    ["a", "up", []],
    ["b", "down", ["s"]],
    ["s", "up", ["b"]],
    ["t", "up", ["s"]],
    ["t", "down", ["u"]],
    ["u", "down", []],
    ["u", "left", ["a"]],
    ["unknown", "left", []],
  ])("from %s going %s", (id, direction, expected) => {
    expect(neighbours(tiling, SCREEN, id, direction)).toEqual(expected);
  });

  test("a listed stack is entered at its open pane", () => {
    expect(neighbours(tiling, LISTED, "b", "down")).toEqual(["t"]);
  });

  test("panes that meet only at a corner are not neighbours", () => {
    expect(neighbours(tiled(columns(rows("a", "c"), rows("b", "d"))), SCREEN, "a", "right")).toEqual(["b"]);
  });

  test("reading order goes by position and leaves out the bars", () => {
    const grid = tiled(withBars(columns(rows("a", stack("c", "d")), rows("b", "e"))));
    expect(readingOrder(grid, SCREEN)).toEqual([..."abcde"]);
  });
});
