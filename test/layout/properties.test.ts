import { expect, test } from "bun:test";
import fc from "fast-check";
import * as layout from "../../src/layout/index.ts";
import { DIRECTIONS } from "../../src/layout/rect.ts";
import { mapTemplate } from "../../src/layout/template.ts";
import { cells, columns, done, geometry, heights, rows, SCREEN, tiled, widths, withBars } from "./support.ts";

const RUNS = { seed: 20261225, numRuns: 150 };

const between = (min, max) => fc.integer({ min, max });
const areas = fc
  .record({
    size: fc.oneof(fc.tuple(between(1, 12), between(1, 12)), fc.tuple(between(60, 200), between(24, 60))),
    stackList: fc.boolean(),
  })
  .map(({ size: [columns, rows], stackList }) => ({ ...SCREEN, columns, rows, stackList }));

const OPERATIONS = {
  split: ({ tiling, area, id, fresh, direction }) => layout.split(tiling, area, id, fresh, direction),
  open: ({ tiling, area, id, fresh, flag }) =>
    layout.placeAutomatically(tiling, area, id, fresh, { stackedResize: flag }),
  stackOnto: ({ tiling, area, id, fresh }) => layout.stackOnto(tiling, area, id, fresh),
  close: ({ tiling, area, id, other }) => (id === other ? { refused: "" } : layout.remove(tiling, area, id)),
  stack: ({ tiling, area, id, other }) => layout.stackTogether(tiling, area, [id, other]),
  swap: ({ tiling, id, other }) => layout.swap(tiling, id, other),
  expand: ({ tiling, id }) => layout.expand(tiling, id),
  resize: ({ tiling, area, id, flag, direction }) =>
    layout.resize(tiling, area, id, flag ? "increase" : "decrease", direction),
  resizeAll: ({ tiling, area, id, flag }) => layout.resize(tiling, area, id, flag ? "increase" : "decrease", undefined),
  grow: ({ tiling, area, id }) => layout.stackedResize(tiling, area, id),
  shrink: ({ tiling, area, id }) => layout.stackedShrink(tiling, area, id),
  drag: ({ tiling, area, id, direction, distance }) => layout.moveEdge(tiling, area, id, direction, distance),
  width: ({ tiling, area, id, distance }) => layout.setLength(tiling, area, id, "columns", 25 + distance),
  sizedSplit: ({ tiling, area, id, fresh, direction, distance }) =>
    layout.splitExactly(tiling, area, id, fresh, direction, Math.abs(distance)),
  equalise: ({ tiling, area }) => layout.equalise(tiling, area),
  arrange: ({ tiling, area, id, distance }) => layout.arrangeAs(tiling, area, layout.ARRANGEMENTS.at(distance % 5), id),
};
const ADDING = ["split", "sizedSplit", "open", "stackOnto"];

const steps = fc.array(
  fc.record({
    name: fc.constantFrom("split", "split", "split", "close", ...Object.keys(OPERATIONS)),
    picks: fc.tuple(fc.nat(), fc.nat()),
    direction: fc.constantFrom(...DIRECTIONS),
    flag: fc.boolean(),
    distance: between(-20, 20),
    window: fc.option(areas, { nil: undefined, freq: 2 }),
  }),
  { maxLength: 40, size: "max" },
);

/** Layout files of any shape. Unless `blanks`, every split has a flexible child, so that the panes cover the tab. */
function templates(blanks) {
  const size = fc.oneof(
    fc.constant(undefined),
    fc.record({ percent: between(1, 60) }),
    fc.record({ cells: between(1, 30) }),
  );
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof({ maxDepth: 3 }, tie("leaf"), tie("split"), tie("split")),
    leaf: fc.constantFrom({ pane: "" }, { pane: "" }, { stack: [{ pane: "" }, { pane: "" }] }),
    split: fc
      .tuple(fc.constantFrom("rows", "columns"), fc.array(fc.tuple(size, tie("node")), { minLength: 1, maxLength: 3 }))
      .map(([split, parts]) => ({
        split,
        children: parts.map(([size, child], index) => {
          const mayBeFixed = blanks || (index > 0 && !child.children);
          return size?.cells && !mayBeFixed ? child : { ...child, size };
        }),
      })),
  }));
  return node.map((template) => {
    let count = 0;
    return withBars(mapTemplate(template, () => `slot${count++}`));
  });
}

/** Runs the steps, calling `check` at the start and after each one that is not refused. */
function play(template, series, check) {
  let tiling = tiled(template);
  let area = SCREEN;
  const expected = new Set(layout.paneIds(tiling));
  check(tiling, area, expected);
  for (const [index, { name, picks, window, ...choices }] of series.entries()) {
    area = window ?? area;
    const ids = layout.readingOrder(tiling, area);
    const [id, other] = picks.map((pick) => ids[pick % ids.length]);
    const fresh = `new${index}`;
    const result = OPERATIONS[name]({ tiling, area, id, other, fresh, ...choices });
    if (result === "fullscreen" || layout.isRefusal(result)) continue;
    if (ADDING.includes(name)) expected.add(fresh);
    if (name === "close") expected.delete(id);
    tiling = result;
    check(tiling, area, expected);
  }
  return tiling;
}

/** How many panes or titles cover each cell. */
function coverage(tiling, area) {
  const counts = new Uint8Array(area.columns * area.rows);
  for (const { rect, stack } of layout.place(tiling, area).values()) {
    for (const { x, y, columns, rows } of stack?.open && stack.titleRow ? [rect, stack.titleRow] : [rect]) {
      const margins = [x, y, columns, rows, area.columns - x - columns, area.rows - y - rows];
      expect(margins.every((margin) => Number.isInteger(margin) && margin >= 0)).toBe(true);
      for (let row = y; row < y + rows; row++) {
        for (let column = x; column < x + columns; column++) counts[row * area.columns + column]++;
      }
    }
  }
  return counts;
}

test("any series of changes and window sizes keeps every pane and tiles the tab exactly", () => {
  const property = fc.property(templates(false), steps, (template, series) => {
    play(template, series, (tiling, area, expected) => {
      expect(layout.paneIds(tiling).sort()).toEqual([...expected].sort());
      expect(coverage(tiling, area).every((count) => count === 1)).toBe(true);
    });
  });
  fc.assert(property, RUNS);
});

test("panes never overlap, even in layouts that leave blanks", () => {
  const property = fc.property(templates(true), steps, (template, series) => {
    play(template, series, (tiling, area) => expect(coverage(tiling, area).every((count) => count <= 1)).toBe(true));
  });
  fc.assert(property, RUNS);
});

test("bars and fixed panes keep their size where there is room", () => {
  const property = fc.property(steps, (series) => {
    const area = { ...SCREEN, frozen: new Set([...SCREEN.frozen, "tree"]) };
    const inArea = series.map((step) => ({ ...step, window: area }));
    const placed = layout.place(
      play(withBars(columns(cells(20, "tree"), rows("a", "b"))), inArea, () => {}),
      area,
    );
    expect(placed.get("tabs").rect).toEqual({ x: 0, y: 0, columns: 120, rows: 1 });
    expect(placed.get("status").rect).toEqual({ x: 0, y: 39, columns: 120, rows: 1 });
    expect(placed.get("tree").rect).toEqual({ x: 0, y: 1, columns: 20, rows: 38 });
  });
  fc.assert(property, RUNS);
});

test("the geometry survives a 1x1 window and being saved as JSON", () => {
  const property = fc.property(templates(true), steps, (template, series) => {
    const tiling = play(template, series, () => {});
    const before = geometry(tiling);
    expect(Object.keys(geometry(tiling, { ...SCREEN, columns: 1, rows: 1 }))).toEqual(Object.keys(before));
    expect(geometry(JSON.parse(JSON.stringify(tiling)))).toEqual(before);
  });
  fc.assert(property, RUNS);
});

test("a written layout, read and written again, is the same", () => {
  const property = fc.property(templates(true), steps, areas, (template, series, area) => {
    const written = layout.templateOf(
      play(template, series, () => {}),
      area,
    );
    expect(layout.templateOf(layout.tilingFrom(written), area)).toEqual(written);
  });
  fc.assert(property, RUNS);
});

const roomy = fc.record({ columns: between(60, 200), rows: between(24, 60) }).map((size) => ({ ...SCREEN, ...size }));
/** What a user can make of one pane between the bars, in a window that stays the same. */
const worked = fc.tuple(steps, roomy).map(([series, area]) => {
  const inArea = series.map((step) => ({ ...step, window: area }));
  const tiling = play(withBars("a"), inArea, () => {});
  return { tiling, area, ids: layout.readingOrder(tiling, area) };
});

function tileRect(tiling, area, id) {
  const { rect, stack } = layout.place(tiling, area).get(id);
  return stack?.whole ?? rect;
}

test("every length in a pane's stated range is had exactly, at no cost on the other axis, and no other is", () => {
  const property = fc.property(worked, fc.nat(), fc.boolean(), ({ tiling, area, ids }, pick, isWidth) => {
    const [axis, across] = isWidth ? ["columns", "rows"] : ["rows", "columns"];
    const id = ids[pick % ids.length];
    const { least, most } = layout.lengthRange(tiling, area, id, axis);
    for (const length of [least, most, least + (pick % (most - least + 1))]) {
      const result = done(layout.setLength(tiling, area, id, axis, length));
      expect(tileRect(result, area, id)[axis]).toBe(length);
      for (const other of ids) {
        const [before, after] = [tileRect(tiling, area, other), tileRect(result, area, other)];
        expect(after[across]).toBe(before[across]);
        expect(after[axis]).toBeGreaterThanOrEqual(Math.min(5, before[axis]));
      }
    }
    for (const length of [least - 1, most + 1])
      expect(layout.setLength(tiling, area, id, axis, length).refused).toEndWith(` ${most}.`);
  });
  fc.assert(property, RUNS);
});

test("an arrangement shows every pane at a usable size between the bars, or says how many fit", () => {
  const property = fc.property(worked, fc.constantFrom(...layout.ARRANGEMENTS), ({ tiling, area, ids }, name) => {
    const result = layout.arrangeAs(tiling, area, name, ids.at(-1));
    if (layout.isRefusal(result)) {
      expect(Number(/room for (\d+)/.exec(result.refused)[1])).toBeLessThan(ids.length);
      return;
    }
    const placed = layout.place(result, area);
    expect(placed.get("status").rect).toEqual({ x: 0, y: area.rows - 1, columns: area.columns, rows: 1 });
    for (const id of ids) expect(Math.min(placed.get(id).rect.rows, placed.get(id).rect.columns)).toBeGreaterThan(4);
    if (!name.startsWith("even")) return;
    for (const lengths of [widths(result, area), heights(result, area)])
      expect(Math.max(...lengths) - Math.min(...lengths)).toBeLessThan(2);
  });
  fc.assert(property, RUNS);
});

test("equalising keeps the order of the panes, and a second time changes nothing", () => {
  const property = fc.property(worked, ({ tiling, area }) => {
    const result = layout.equalise(tiling, area);
    fc.pre(!layout.isRefusal(result));
    expect(layout.paneIds(result)).toEqual(layout.paneIds(tiling));
    expect(geometry(layout.equalise(result, area), area)).toEqual(geometry(result, area));
  });
  fc.assert(property, RUNS);
});
