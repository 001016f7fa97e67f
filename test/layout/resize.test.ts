import { describe, expect, test } from "bun:test";
import { isRefusal, moveEdge, resize, split, stackedResize, stackedShrink } from "../../src/layout/index.ts";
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

const pair = tiled(withBars(columns("a", "b")));

describe("with a direction", () => {
  test("an edge moves by 5% of the tab", () => {
    expect(widths(resize(pair, SCREEN, "a", "increase", "right"))).toEqual([66, 54]);
    expect(widths(resize(pair, SCREEN, "a", "decrease", "right"))).toEqual([54, 66]);
    const three = tiled(columns("a", rows(columns("b", "c"), "d")));
    expect(widths(resize(three, SCREEN, "c", "increase", "left"))).toEqual([60, 24, 36, 60]);
  });

  test.each(GRIDS)("either inner edge of one pane moves alone in a grid of %s", (_, grid) => {
    expect(geometry(resize(grid, SCREEN, "a", "increase", "right"))).toEqual({
      ...geometry(grid),
      a: "66x20 at 0,0",
      b: "54x20 at 66,0",
    });
    expect(geometry(resize(grid, SCREEN, "a", "increase", "down"))).toEqual({
      ...geometry(grid),
      a: "60x22 at 0,0",
      c: "60x18 at 0,22",
    });
  });

  test("panes aligned on the edge come along", () => {
    const tiling = tiled(columns(rows("a", "b", percent(50, "c")), rows("d", "e")));
    expect(geometry(resize(tiling, SCREEN, "a", "increase", "right"))).toEqual({
      ...geometry(tiling),
      a: "66x10 at 0,0",
      b: "66x10 at 0,10",
      d: "54x20 at 66,0",
    });
  });

  test("the middle of a 3x3 grid moves just one neighbour", () => {
    const grid = tiled(rows(columns(..."abc"), columns(..."def"), columns(..."ghi")));
    expect(geometry(resize(grid, SCREEN, "e", "increase", "up"))).toEqual({
      ...geometry(grid),
      b: "40x12 at 40,0",
      e: "40x15 at 40,12",
    });
  });

  test("increasing into the border or a bar pulls in the opposite edge", () => {
    expect(widths(resize(pair, SCREEN, "a", "increase", "left"))).toEqual([54, 66]);
    expect(heights(resize(tiled(withBars(rows("a", "b"))), SCREEN, "a", "increase", "up"))).toEqual([17, 21]);
    expect(isRefusal(resize(pair, SCREEN, "a", "increase", "up"))).toBe(true);
  });

  test("a fixed pane blocks it", () => {
    expect(resize(tiled(columns("a", cells(20, "b"))), SCREEN, "a", "increase", "right").refused).toContain("fixed");
  });

  test("it stops before a pane, or a stack, gets too small", () => {
    expect(resize(tiled(rows("a", percent(15, "b"))), SCREEN, "a", "increase", "down").refused).toContain("no room");
    expect(isRefusal(resize(tiled(rows("a", percent(20, stack(..."bcde")))), SCREEN, "a", "increase", "down"))).toBe(
      true,
    );
  });
});

describe("without a direction", () => {
  test.each(GRIDS)("the cross in a grid of %s moves as one", (_, grid) => {
    const grown = resize(grid, SCREEN, "a", "increase", undefined);
    expect(geometry(grown)).toEqual({ a: "66x22 at 0,0", b: "54x22 at 66,0", c: "66x18 at 0,22", d: "54x18 at 66,22" });
    expect(geometry(resize(grown, SCREEN, "a", "decrease", undefined))).toEqual(geometry(grid));
  });

  test("the one side that can move does", () => {
    expect(widths(resize(pair, SCREEN, "b", "increase", undefined))).toEqual([54, 66]);
  });
});

describe("stacked resize", () => {
  test("takes 30%, then folds the neighbour into a stack, then goes fullscreen", () => {
    const wider = stackedResize(pair, SCREEN, "a");
    expect(widths(wider)).toEqual([96, 24]);
    const folded = stackedResize(wider, SCREEN, "a");
    expect(geometry(folded)).toEqual({ a: "120x37 at 0,1", b: "120x1 at 0,38" });
    expect(stackedResize(folded, SCREEN, "a")).toBe("fullscreen");
  });

  test("tries above before the sides", () => {
    const taller = stackedResize(GRIDS[0][1], SCREEN, "d");
    expect(geometry(taller)).toMatchObject({ b: "60x8 at 60,0", c: "60x20 at 0,20", d: "60x32 at 60,8" });
    expect(membersOf(stackedResize(taller, SCREEN, "d"), "d")).toEqual(["b", "d"]);
  });

  test("leaves a fixed neighbour alone", () => {
    expect(stackedResize(tiled(columns(cells(20, "a"), "b")), SCREEN, "b")).toBe("fullscreen");
  });

  test("shrinking lets one pane out of the stack", () => {
    const tiling = stackedShrink(tiled(stack(..."abcd")), SCREEN, "d");
    expect(geometry(tiling).a).toBe("120x10 at 0,0");
    expect(membersOf(tiling, "d")).toEqual(["b", "c", "d"]);
    expect(isOpen(tiling, "d")).toBe(true);
  });

  test("shrinking a plain pane gives up 30%, or else 5%", () => {
    const narrow = stackedShrink(pair, SCREEN, "a");
    expect(widths(narrow)).toEqual([24, 96]);
    expect(widths(stackedShrink(narrow, SCREEN, "a"))).toEqual([18, 102]);
  });
});

describe("dragging", () => {
  test("moves an edge by exactly that many cells, and no other edge", () => {
    let tiling = tiled(columns(..."abcdefg"));
    for (let step = 1; step <= 10; step++) {
      tiling = done(moveEdge(tiling, SCREEN, "c", "left", 1));
      expect(widths(tiling)).toEqual([18, 17 - step, 17 + step, 17, 17, 17, 17]);
    }
  });

  test("stops at the least size", () => {
    const dragged = moveEdge(pair, SCREEN, "a", "right", -500);
    expect(widths(dragged)).toEqual([5, 115]);
    expect(isRefusal(moveEdge(dragged, SCREEN, "a", "right", -1))).toBe(true);
  });
});

test("changes start from what is shown when the percentages have been dropped", () => {
  const tiling = tiled(rows(percent(1, "a"), columns(percent(10, "b"), "c")));
  expect(heights(resize(tiling, SCREEN, "a", "increase", "down"))).toEqual([22, 18, 18]);
  expect(heights(split(tiling, SCREEN, "a", "d", "down"))).toEqual([10, 10, 20, 20]);
  expect(geometry(moveEdge(tiling, SCREEN, "a", "down", 1)).b).toBe("60x19 at 0,21");
});
