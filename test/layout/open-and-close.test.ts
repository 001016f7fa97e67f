import { describe, expect, test } from "bun:test";
import {
  expand,
  isRefusal,
  paneIds,
  placeAutomatically,
  remove,
  replace,
  split,
  stackOnto,
  stackTogether,
  swap,
} from "../../src/layout/index.ts";
import {
  cells,
  columns,
  done,
  GRIDS,
  geometry,
  heights,
  isOpen,
  membersOf,
  percent,
  rows,
  SCREEN,
  stack,
  tiled,
  widths,
  withBars,
} from "./support.ts";

describe("splitting", () => {
  test.each([
    ["right", { a: "60x38 at 0,1", new: "60x38 at 60,1" }],
    ["left", { a: "60x38 at 60,1", new: "60x38 at 0,1" }],
    ["down", { a: "120x19 at 0,1", new: "120x19 at 0,20" }],
    ["up", { a: "120x19 at 0,20", new: "120x19 at 0,1" }],
  ])("%s halves the pane", (direction, expected) => {
    expect(geometry(split(tiled(withBars("a")), SCREEN, "a", "new", direction))).toEqual(expected);
  });

  test("other panes keep their size", () => {
    expect(widths(split(tiled(columns("a", "b")), SCREEN, "b", "c", "right"))).toEqual([60, 30, 30]);
  });

  test("takes 10 cells on that axis", () => {
    expect(heights(split(tiled("a"), { ...SCREEN, rows: 10 }, "a", "b", "down"), { ...SCREEN, rows: 10 })).toEqual([
      5, 5,
    ]);
    expect(split(tiled("a"), { ...SCREEN, rows: 9 }, "a", "b", "down").refused).toContain("no room");
  });

  test("a fixed pane is split only across its fixed size, and a bar never", () => {
    const tiling = tiled(withBars(columns(cells(30, "a"), "b")));
    expect(split(tiling, SCREEN, "a", "c", "right").refused).toContain("fixed");
    expect(geometry(split(tiling, SCREEN, "a", "c", "down")).c).toBe("30x19 at 0,20");
    expect(isRefusal(split(tiling, SCREEN, "tabs", "c", "right"))).toBe(true);
  });

  test("a stack is split as one pane", () => {
    expect(widths(split(tiled(stack("a", "b")), SCREEN, "a", "c", "right"))).toEqual([60, 60, 60]);
  });

  test("an unknown pane is refused", () => {
    expect(split(tiled("a"), SCREEN, "gone", "b", "down").refused).toContain("not tiled");
  });
});

describe("a pane with no direction", () => {
  const add = (tiling, focused, id, stackedResize = true, area = SCREEN) =>
    placeAutomatically(tiling, area, focused, id, { stackedResize });

  test("goes below while the focused pane is tall, then beside it, then into a stack", () => {
    const two = add(tiled(withBars("a")), "a", "b");
    expect(geometry(two).b).toBe("120x19 at 0,20");
    const three = add(two, "b", "c");
    expect(geometry(three).c).toBe("60x19 at 60,20");
    const five = add(add(three, "c", "d"), "d", "e");
    expect(membersOf(five, "e")).toEqual(["c", "d", "e"]);
    expect(isOpen(five, "e")).toBe(true);
  });

  test("follows the shape of the terminal's cells", () => {
    expect(widths(add(tiled("a"), "a", "b", true, { ...SCREEN, cellRatio: 2 }))).toEqual([60, 60]);
  });

  test("splits the largest pane without stacked_resize", () => {
    expect(geometry(add(tiled(columns(percent(30, "a"), "b")), "a", "c", false)).c).toBe("84x20 at 36,20");
  });

  test("goes elsewhere when the focused stack is full", () => {
    const tiling = tiled(rows(percent(15, stack(..."abc")), "d"));
    expect(membersOf(add(tiling, "c", "e"), "e")).toBeUndefined();
  });

  test("is refused once every pane would be under 5 by 5", () => {
    const small = { ...SCREEN, columns: 10, rows: 10 };
    const four = ["b", "c", "d"].reduce((tiling, id) => done(add(tiling, "a", id, false, small)), tiled("a"));
    expect([...widths(four, small), ...heights(four, small)]).toEqual(Array(8).fill(5));
    expect(add(four, "a", "e", false, small).refused).toContain("no room");
  });
});

describe("closing", () => {
  test.each(GRIDS)("the neighbour at the side fills the space in a grid of %s", (_, grid) => {
    expect(geometry(remove(grid, SCREEN, "d"))).toEqual({ a: "60x20 at 0,0", b: "60x20 at 60,0", c: "120x20 at 0,20" });
    expect(geometry(remove(grid, SCREEN, "a")).b).toBe("120x20 at 0,0");
  });

  test("left comes before right, and above before below", () => {
    expect(widths(remove(tiled(columns(..."abc")), SCREEN, "b"))).toEqual([80, 40]);
    expect(heights(remove(tiled(rows(..."abcd")), SCREEN, "b"))).toEqual([20, 10, 10]);
  });

  test("several neighbours that line a side all grow", () => {
    expect(widths(remove(tiled(columns("a", rows("b", "c"))), SCREEN, "a"))).toEqual([120, 120]);
  });

  test("a neighbour that overhangs the side does not", () => {
    expect(geometry(remove(tiled(columns("a", rows("b", "c"))), SCREEN, "b")).c).toBe("60x40 at 60,0");
  });

  test("fixed panes and bars keep their size", () => {
    expect(heights(remove(tiled(withBars(rows("a", cells(5, "b"), "c"))), SCREEN, "a"))).toEqual([5, 33]);
  });

  test("a fixed pane grows rather than leave a hole", () => {
    expect(geometry(remove(tiled(withBars(rows("a", cells(5, "b")))), SCREEN, "a"))).toEqual({ b: "120x38 at 0,1" });
  });

  test("the last of several fixed panes fills the tab", () => {
    const tiling = tiled(withBars(rows(cells(5, "a"), cells(5, "b"))));
    expect(geometry(remove(tiling, SCREEN, "a"))).toEqual({ b: "120x38 at 0,1" });
  });

  test("the last pane leaves the bars, or nothing", () => {
    expect(paneIds(remove(tiled(withBars("a")), SCREEN, "a"))).toEqual(["tabs", "status"]);
    expect(paneIds(remove(tiled("a"), SCREEN, "a"))).toEqual([]);
  });

  test("the open member of a stack opens its neighbour, and a stack of one is a plain pane", () => {
    const two = remove(expand(tiled(stack(..."abc")), "b"), SCREEN, "b");
    expect(isOpen(two, "c")).toBe(true);
    expect(membersOf(remove(two, SCREEN, "c"), "a")).toBeUndefined();
  });
});

describe("stacking", () => {
  test("a stack of n takes n + 3 rows", () => {
    const low = { ...SCREEN, rows: 5 };
    const two = done(stackOnto(tiled("a"), low, "a", "b"));
    expect(heights(two, low)).toEqual([1, 4]);
    expect(stackOnto(two, low, "a", "c").refused).toContain("no room");
  });

  test("panes gather where the first one is, from the tab or from outside it", () => {
    const tiling = stackTogether(tiled(columns(..."abc")), SCREEN, ["c", "a", "a", "floater"]);
    expect(membersOf(tiling, "c")).toEqual(["c", "a", "floater"]);
    expect(geometry(tiling)).toMatchObject({ b: "80x40 at 0,0", floater: "40x38 at 80,2" });
  });

  test("a bar is never stacked", () => {
    expect(stackTogether(tiled(withBars("a")), SCREEN, ["a", "status"]).refused).toContain("bar");
  });
});

describe("moving", () => {
  const tiling = tiled(columns(percent(25, "a"), stack("b", "c")));

  test("swapped panes exchange places", () => {
    expect(geometry(swap(tiling, "a", "c"))).toEqual({ c: "30x40 at 0,0", b: "90x1 at 30,0", a: "90x39 at 30,1" });
  });

  test("a pane moved within its stack stays open", () => {
    expect(geometry(swap(tiling, "c", "b"))).toMatchObject({ c: "90x39 at 30,0", b: "90x1 at 30,39" });
  });

  test("a replacement takes the same place", () => {
    expect(geometry(replace(tiling, "c", "editor")).editor).toBe(geometry(tiling).c);
  });
});
