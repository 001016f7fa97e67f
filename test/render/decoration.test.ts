import { expect, test } from "bun:test";
import fc from "fast-check";
import { FRAME_STYLES } from "../../src/config/options/options.ts";
import { decorate } from "../../src/session/geometry/decoration.ts";
import { rect } from "./support.ts";

const viewport = rect(0, 1, 80, 22);
const topLeft = rect(0, 1, 40, 11);
const place = (area, style, rest) =>
  decorate({ rect: area, viewport, style, floating: false, borderless: false, alone: false, listed: false, ...rest });

test("a box costs two rows and two columns, and a floating pane has one in every style", () => {
  const boxed = { decoration: { kind: "box" }, inner: rect(1, 2, 38, 9) };
  expect(place(topLeft, "full")).toEqual(boxed);
  expect(place(topLeft, "none", { floating: true })).toEqual(boxed);
});

test("lines are taken only from the sides that face a neighbour", () => {
  expect(place(topLeft, "none").inner).toEqual(rect(0, 1, 39, 10));
  expect(place(topLeft, "titles").inner).toEqual(rect(0, 2, 39, 9));
  expect(place(rect(40, 12, 40, 11), "titles").inner).toEqual(rect(40, 13, 40, 10));
});

test("a lone pane and the open member of a listed stack have no title row", () => {
  expect(place(viewport, "titles", { alone: true }).inner).toEqual(viewport);
  expect(place(viewport, "titles", { listed: true }).inner).toEqual(viewport);
});

test("the open member of a stack without a list has a title, and a line below only if it is the last", () => {
  expect(place(topLeft, "none", { stacked: { last: false } }).inner).toEqual(rect(0, 2, 39, 10));
  expect(place(topLeft, "none", { stacked: { last: true } }).inner).toEqual(rect(0, 2, 39, 9));
});

test("bars keep all their cells, and a borderless pane all but the lines it shares", () => {
  for (const style of FRAME_STYLES) {
    for (const bar of [rect(0, 0, 80, 1), rect(0, 23, 80, 2)]) {
      expect(place(bar, style, { borderless: true })).toEqual({ decoration: { kind: "bare" }, inner: bar });
    }
  }
  expect(place(topLeft, "full", { borderless: true }).inner).toEqual(topLeft);
  expect(place(topLeft, "titles", { borderless: true }).inner).toEqual(rect(0, 1, 39, 10));
});

test("a pane that has any cells keeps one for its content", () => {
  const small = fc.nat(4);
  fc.assert(
    fc.property(small, small, fc.constantFrom(...FRAME_STYLES), fc.boolean(), (columns, rows, style, floating) => {
      const { inner } = place(rect(0, 1, columns, rows), style, { floating });
      expect(inner.columns).toBeGreaterThanOrEqual(Math.min(columns, 1));
      expect(inner.rows).toBeGreaterThanOrEqual(Math.min(rows, 1));
      expect(inner.x + inner.columns).toBeLessThanOrEqual(columns);
      expect(inner.y + inner.rows).toBeLessThanOrEqual(1 + rows);
    }),
    { seed: 1, numRuns: 300 },
  );
});
