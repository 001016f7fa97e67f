// Where an image lies among the cells, and the arithmetic for cropping it.

import type { AnchoredPosition } from "../screen/state.ts";
import type { Picture, PixelRect, PlacedPicture } from "./view.ts";

/** Cells. Rows are absolute. */
export interface Box {
  row: number;
  column: number;
  columns: number;
  rows: number;
}

/** Where a picture lies, as in `PlacedPicture`. Cropping leaves fractions of pixels in `source`. */
export interface Geometry extends Box {
  source: PixelRect;
  left: number;
  top: number;
  width: number;
  height: number;
}

/** A placement that takes no cells itself, and is shown by Unicode placeholders. Its box starts at 0, 0. */
export interface VirtualPlacement extends Geometry {
  id: number;
}

export interface Image {
  readonly picture: Picture;
  /** As the kitty protocol names it. An image with no id lasts only while it is placed. */
  readonly id: number;
  readonly number: number;
  readonly placements: Set<Placement>;
  virtual: VirtualPlacement[];
}

export interface Placement extends Geometry, AnchoredPosition {
  readonly image: Image;
  readonly id: number;
  readonly z: number;
  /** For Sixel, row by row: 1 for each cell of the box that still shows the image. */
  shown: Uint8Array | undefined;
}

export function intersect(one: Box, other: Box): Box | undefined {
  const row = Math.max(one.row, other.row);
  const rows = Math.min(one.row + one.rows, other.row + other.rows) - row;
  const column = Math.max(one.column, other.column);
  const columns = Math.min(one.column + one.columns, other.column + other.columns) - column;
  return rows > 0 && columns > 0 ? { row, column, columns, rows } : undefined;
}

/** The rows `[from, to)`, at any width. */
export function band(from: number, to: number): Box {
  return { row: from, rows: to - from, column: 0, columns: Number.POSITIVE_INFINITY };
}

/** The part of a picture that lies in a box. */
export function crop(whole: Geometry, within: Box): Geometry | undefined {
  const box = intersect(whole, within);
  if (!box) return undefined;
  const left = whole.left - (box.column - whole.column);
  const top = whole.top - (box.row - whole.row);
  const width = Math.min(left + whole.width, box.columns) - Math.max(left, 0);
  const height = Math.min(top + whole.height, box.rows) - Math.max(top, 0);
  if (width <= 0 || height <= 0) return undefined;
  const across = whole.source.width / whole.width;
  const down = whole.source.height / whole.height;
  const source = {
    x: whole.source.x + Math.max(-left, 0) * across,
    y: whole.source.y + Math.max(-top, 0) * down,
    width: width * across,
    height: height * down,
  };
  return { ...box, source, left: Math.max(left, 0), top: Math.max(top, 0), width, height };
}

export function geometryOf({ row, column, columns, rows, source, left, top, width, height }: Geometry): Geometry {
  return { row, column, columns, rows, source, left, top, width, height };
}

export function toPlaced(picture: Picture, geometry: Geometry, z: number, textErases: boolean): PlacedPicture {
  const exact = geometry.source;
  const x = Math.min(Math.round(exact.x), picture.width - 1);
  const y = Math.min(Math.round(exact.y), picture.height - 1);
  const width = Math.max(1, Math.min(Math.round(exact.x + exact.width), picture.width) - x);
  const height = Math.max(1, Math.min(Math.round(exact.y + exact.height), picture.height) - y);
  return { ...geometryOf(geometry), source: { x, y, width, height }, picture, z, textErases };
}

/** The index in `shown` of a cell of the box. */
export function cellIndex(box: Box, row: number, column: number): number {
  return (row - box.row) * box.columns + column - box.column;
}

/** The cells that a Sixel image still shows, as few boxes: runs, joined with like runs in the row above. */
export function shownBoxes(box: Box, shown: Uint8Array): Box[] {
  const boxes: Box[] = [];
  const lastAt = new Map<number, Box>();
  for (let row = box.row; row < box.row + box.rows; row++) {
    const cells = shown.subarray(cellIndex(box, row, box.column), cellIndex(box, row + 1, box.column));
    for (let start = cells.indexOf(1); start >= 0; ) {
      const gap = cells.indexOf(0, start);
      const end = gap < 0 ? cells.length : gap;
      const above = lastAt.get(start);
      if (above?.columns === end - start && above.row + above.rows === row) {
        above.rows++;
      } else {
        const run = { row, column: box.column + start, columns: end - start, rows: 1 };
        boxes.push(run);
        lastAt.set(start, run);
      }
      start = cells.indexOf(1, end);
    }
  }
  return boxes;
}
