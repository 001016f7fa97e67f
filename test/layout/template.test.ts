import { describe, expect, test } from "bun:test";
import { resize, templateOf } from "../../src/layout/index.ts";
import { leavesOf, mapTemplate } from "../../src/layout/template.ts";
import { cells, columns, GRIDS, percent, rows, SCREEN, stack, tiled, withBars } from "./support.ts";

test("panes are listed and converted in file order", () => {
  const template = columns(percent(20, "a"), rows(stack("b", "c"), { rest: true }));
  expect(leavesOf(template)).toEqual(["a", "b", "c"]);
  expect(mapTemplate(template, (id) => id + id)).toEqual(
    columns(percent(20, "aa"), rows(stack("bb", "cc"), { rest: true })),
  );
});

describe("writing a tiling back", () => {
  const written = (template) => templateOf(tiled(template), SCREEN);

  test("flattens nested splits and states percentages of the tab", () => {
    expect(written(withBars(columns("a", columns("b", "c"))))).toEqual(
      withBars(columns(percent(50, "a"), percent(25, "b"), percent(25, "c"))),
    );
  });

  test.each([
    ["fixed sizes", rows(cells(10, columns(cells(7, "a"), "b")), "c")],
    ["the open member of a stack", stack("a", { pane: "b", expanded: true }, "c")],
    ["shares that no whole percentage states", columns(..."abcdefg")],
    ["a blank remainder", rows(cells(5, "a"))],
    ["more panes than there are percentages", columns(...Array.from({ length: 110 }, (_, index) => `p${index}`))],
    ["no panes", rows()],
  ])("keeps %s", (_, template) => {
    expect(written(template)).toEqual(template);
  });

  test("follows the geometry, not the order of the splits", () => {
    expect(templateOf(resize(GRIDS[0][1], SCREEN, "a", "increase", "down"), SCREEN)).toEqual(
      columns(
        percent(50, rows(percent(55, "a"), percent(45, "c"))),
        percent(50, rows(percent(50, "b"), percent(50, "d"))),
      ),
    );
  });
});
