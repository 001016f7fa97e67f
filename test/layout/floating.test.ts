import { expect, test } from "bun:test";
import {
  fitFloating,
  floatingNeighbour,
  moveFloating,
  placeFloating,
  resizeFloating,
} from "../../src/layout/floating.ts";
import { show } from "./support.ts";

const VIEWPORT = { x: 0, y: 1, columns: 120, rows: 38 };
const first = placeFloating({}, VIEWPORT, []);

function open(count, viewport = VIEWPORT) {
  const rects = [];
  while (rects.length < count) rects.push(placeFloating({}, viewport, rects));
  return rects.map(show);
}

test("the first pane is half the viewport, centred, and the next are staggered", () => {
  expect(open(3)).toEqual(["60x19 at 30,11", "60x19 at 32,13", "60x19 at 34,15"]);
});

test("panes go on from the corners when the diagonal is used up", () => {
  expect(open(6).at(-1)).toBe("40x12 at 2,3");
  expect(new Set(open(30)).size).toBe(30);
});

test("there is always a place, even in one cell", () => {
  expect(open(2, { x: 0, y: 0, columns: 1, rows: 1 })).toEqual(["1x1 at 0,0", "1x1 at 0,0"]);
});

test.each([
  [
    "percentages round down",
    { x: { percent: 10 }, y: { percent: 10 }, width: { percent: 33 }, height: { percent: 85 } },
    "39x32 at 12,3",
  ],
  ["a size with no position is centred", { width: { cells: 20 }, height: { cells: 10 } }, "20x10 at 50,15"],
  ["a missing size is half the viewport", { x: { cells: 0 }, y: { cells: 0 } }, "60x19 at 0,1"],
  [
    "an overflow is cut and moved inside",
    { x: { cells: 100 }, y: { cells: 9 }, height: { cells: 99 } },
    "60x38 at 60,1",
  ],
])("%s", (_, geometry, expected) => {
  expect(show(placeFloating(geometry, VIEWPORT, [first]))).toBe(expected);
});

test("a pane fits a tiny viewport and is itself again in a large one", () => {
  expect(show(fitFloating(first, { x: 0, y: 0, columns: 2, rows: 1 }))).toBe("2x1 at 0,0");
  expect(fitFloating(first, VIEWPORT)).toEqual(first);
});

test("keys move a pane by 10 columns or 5 rows, up to the border", () => {
  expect(show(moveFloating(first, VIEWPORT, "right"))).toBe("60x19 at 40,11");
  expect(show(moveFloating(first, VIEWPORT, "up"))).toBe("60x19 at 30,6");
  expect(show(moveFloating({ ...first, y: 3 }, VIEWPORT, "up"))).toBe("60x19 at 30,1");
});

test.each([
  ["increase", "left", "65x19 at 25,11"],
  ["increase", "down", "60x21 at 30,11"],
  ["decrease", "up", "60x17 at 30,13"],
  ["increase", undefined, "64x21 at 28,10"],
  ["decrease", undefined, "56x17 at 32,12"],
])("resizing: %s %s", (change, direction, expected) => {
  expect(show(resizeFloating(first, VIEWPORT, change, direction))).toBe(expected);
});

test("increasing into the border pulls in the opposite side", () => {
  expect(show(resizeFloating({ ...first, x: 0 }, VIEWPORT, "increase", "left"))).toBe("55x19 at 0,11");
});

test("a pane shrinks no further than 5 by 5", () => {
  expect(show(resizeFloating({ x: 9, y: 9, columns: 6, rows: 5 }, VIEWPORT, "decrease", undefined))).toBe(
    "5x5 at 10,9",
  );
});

test("focus goes to the nearest pane that is level", () => {
  const at = (x, y) => ({ x, y, columns: 20, rows: 10 });
  const rects = new Map(Object.entries({ a: at(0, 0), far: at(50, 0), near: at(30, 5), below: at(10, 25) }));
  expect(floatingNeighbour(rects, "a", "right")).toBe("near");
  expect(floatingNeighbour(rects, "a", "down")).toBe("below");
  expect(floatingNeighbour(rects, "a", "left")).toBeUndefined();
});
