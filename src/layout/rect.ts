export interface Size {
  columns: number;
  rows: number;
}

/** Counted in cells from 0, at the top left. */
export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point, Size {}

export const DIRECTIONS = ["left", "right", "up", "down"] as const;
export type Direction = (typeof DIRECTIONS)[number];

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && x < rect.x + rect.columns && y >= rect.y && y < rect.y + rect.rows;
}
