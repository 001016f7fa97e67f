import type { Direction, Rect } from "./rect.ts";
import type { Axis } from "./template.ts";

export const AXES: readonly Axis[] = ["rows", "columns"];

export const ACROSS = { rows: "columns", columns: "rows" } as const;

export const OPPOSITE = { left: "right", right: "left", up: "down", down: "up" } as const;

export function axisOf(direction: Direction): Axis {
  return direction === "left" || direction === "right" ? "columns" : "rows";
}

/** 1 if coordinates grow in that direction, else -1. */
export function signOf(direction: Direction): 1 | -1 {
  return direction === "right" || direction === "down" ? 1 : -1;
}

export function startOf(rect: Rect, axis: Axis): number {
  return axis === "rows" ? rect.y : rect.x;
}

/** One past the last cell. */
export function endOf(rect: Rect, axis: Axis): number {
  return startOf(rect, axis) + rect[axis];
}

/** Where one side of a rectangle lies. Rectangles that touch agree on it. */
export function edgeOf(rect: Rect, side: Direction): number {
  return (signOf(side) > 0 ? endOf : startOf)(rect, axisOf(side));
}

export function withSpan(rect: Rect, axis: Axis, start: number, length: number): Rect {
  const { x, y, columns, rows } = rect;
  return axis === "rows" ? { x, y: start, columns, rows: length } : { x: start, y, columns: length, rows };
}

export function overlapOn(axis: Axis, a: Rect, b: Rect): boolean {
  return Math.max(startOf(a, axis), startOf(b, axis)) < Math.min(endOf(a, axis), endOf(b, axis));
}

export function isEmpty(rect: Rect): boolean {
  return rect.columns === 0 || rect.rows === 0;
}
