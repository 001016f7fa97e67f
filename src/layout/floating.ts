import { ACROSS, AXES, axisOf, edgeOf, endOf, OPPOSITE, overlapOn, signOf, startOf, withSpan } from "./axis.ts";
import { DIRECTIONS, type Direction, type Rect } from "./rect.ts";
import type { Change } from "./resize.ts";
import { type Axis, cellsOf, type Extent } from "./template.ts";
import { MIN_PANE_CELLS } from "./tiling.ts";

/** Percentages are of the viewport's size. Positions count from the corner of the tab, bars included. */
export interface FloatingGeometry {
  x?: Extent;
  y?: Extent;
  width?: Extent;
  height?: Extent;
}

export function geometryOf({ x, y, columns, rows }: Rect): FloatingGeometry {
  return { x: { cells: x }, y: { cells: y }, width: { cells: columns }, height: { cells: rows } };
}

const MOVE_STEP = { columns: 10, rows: 5 };
const RESIZE_STEP = { columns: 5, rows: 2 };
const CASCADE_STEP = 2;

/** Where a new floating pane goes. With no geometry at all it is staggered so as not to hide one of `others`. */
export function placeFloating(geometry: FloatingGeometry, viewport: Rect, others: readonly Rect[]): Rect {
  const [x, columns] = spanOf(geometry.x, geometry.width, viewport, "columns");
  const [y, rows] = spanOf(geometry.y, geometry.height, viewport, "rows");
  const rect = fitFloating({ x, y, columns, rows }, viewport);
  if (geometry.x || geometry.y || geometry.width || geometry.height) return rect;
  const isFree = (place: Rect): boolean => !others.some((other) => other.x === place.x && other.y === place.y);
  return cascade(rect, viewport).find(isFree) ?? rect;
}

function spanOf(position: Extent | undefined, size: Extent | undefined, viewport: Rect, axis: Axis): [number, number] {
  const room = viewport[axis];
  const length = Math.max(1, cellsOf(size ?? { percent: 50 }, room));
  const margin = size ? Math.floor((room - length) / 2) : Math.round(room / 4);
  return [position ? cellsOf(position, room) : startOf(viewport, axis) + margin, length];
}

/** Places down the diagonal from the centre, and then from each corner inwards at a third of the viewport's size. */
function cascade(centre: Rect, viewport: Rect): Rect[] {
  const size = { columns: Math.floor(viewport.columns / 3), rows: Math.floor(viewport.rows / 3) };
  const [left, right] = [viewport.x + CASCADE_STEP, endOf(viewport, "columns") - size.columns - CASCADE_STEP];
  const [top, bottom] = [viewport.y + CASCADE_STEP, endOf(viewport, "rows") - size.rows - CASCADE_STEP];
  const isUsable = (rect: Rect): boolean =>
    AXES.every(
      (axis) =>
        (rect[axis] >= MIN_PANE_CELLS || rect[axis] === centre[axis]) &&
        startOf(rect, axis) >= startOf(viewport, axis) &&
        endOf(rect, axis) <= endOf(viewport, axis),
    );
  const diagonal = (first: Rect, across: number, down: number): Rect[] => {
    const places: Rect[] = [];
    for (let rect = first; isUsable(rect); rect = { ...rect, x: rect.x + across, y: rect.y + down }) places.push(rect);
    return places;
  };
  return [
    ...diagonal(centre, CASCADE_STEP, CASCADE_STEP),
    ...diagonal({ x: left, y: top, ...size }, CASCADE_STEP, CASCADE_STEP),
    ...diagonal({ x: right, y: top, ...size }, -CASCADE_STEP, CASCADE_STEP),
    ...diagonal({ x: left, y: bottom, ...size }, CASCADE_STEP, -CASCADE_STEP),
    ...diagonal({ x: right, y: bottom, ...size }, -CASCADE_STEP, -CASCADE_STEP),
  ];
}

/**
 * Cuts a pane to the viewport's size and moves it inside. The caller keeps the original, so the pane regains its size
 * when there is room.
 */
export function fitFloating(rect: Rect, viewport: Rect): Rect {
  return AXES.reduce((fitted, axis) => {
    const length = Math.min(rect[axis], viewport[axis]);
    const start = Math.max(startOf(viewport, axis), Math.min(startOf(rect, axis), endOf(viewport, axis) - length));
    return withSpan(fitted, axis, start, length);
  }, rect);
}

/** Sets the sides and lengths that `geometry` gives, and keeps the others. */
export function changeFloating(rect: Rect, viewport: Rect, geometry: FloatingGeometry): Rect {
  const { x = { cells: rect.x }, y = { cells: rect.y } } = geometry;
  const { width = { cells: rect.columns }, height = { cells: rect.rows } } = geometry;
  return placeFloating({ x, y, width, height }, viewport, []);
}

export function moveFloating(rect: Rect, viewport: Rect, direction: Direction): Rect {
  const axis = axisOf(direction);
  const shown = fitFloating(rect, viewport);
  const start = startOf(shown, axis) + signOf(direction) * MOVE_STEP[axis];
  return fitFloating(withSpan(shown, axis, start, shown[axis]), viewport);
}

/** Moves one side by `cells` or a step or, with no direction, every side by half a step. */
export function resizeFloating(
  rect: Rect,
  viewport: Rect,
  change: Change,
  direction: Direction | undefined,
  cells?: number,
): Rect {
  const shown = fitFloating(rect, viewport);
  const sign = change === "increase" ? 1 : -1;
  if (!direction) {
    const halfStep = (side: Direction): number => sign * Math.floor(RESIZE_STEP[axisOf(side)] / 2);
    return DIRECTIONS.reduce((resized, side) => moveFloatingEdge(resized, viewport, side, halfStep(side)), shown);
  }
  const step = cells ?? RESIZE_STEP[axisOf(direction)];
  // Pushing against the border pulls the opposite side after it.
  const blocked = sign > 0 && edgeOf(shown, direction) === edgeOf(viewport, direction);
  return moveFloatingEdge(shown, viewport, blocked ? OPPOSITE[direction] : direction, blocked ? -step : sign * step);
}

/** Drags one side outwards by `cells`, or inwards if negative, as far as the viewport and the least size allow. */
export function moveFloatingEdge(rect: Rect, viewport: Rect, side: Direction, cells: number): Rect {
  const axis = axisOf(side);
  const shown = fitFloating(rect, viewport);
  const outwards = Math.abs(edgeOf(viewport, side) - edgeOf(shown, side));
  const inwards = Math.max(0, shown[axis] - MIN_PANE_CELLS);
  const growth = Math.max(-inwards, Math.min(outwards, cells));
  return withSpan(shown, axis, startOf(shown, axis) - (signOf(side) > 0 ? 0 : growth), shown[axis] + growth);
}

/** Of the panes level with this one, the nearest whose corner lies in that direction. */
export function floatingNeighbour(
  rects: ReadonlyMap<string, Rect>,
  id: string,
  direction: Direction,
): string | undefined {
  const from = rects.get(id);
  if (!from) return undefined;
  const axis = axisOf(direction);
  const distance = (rect: Rect): number => signOf(direction) * (startOf(rect, axis) - startOf(from, axis));
  const drift = (rect: Rect): number => Math.abs(startOf(rect, ACROSS[axis]) - startOf(from, ACROSS[axis]));
  return [...rects]
    .filter(([, rect]) => distance(rect) > 0 && overlapOn(ACROSS[axis], rect, from))
    .sort(([, a], [, b]) => distance(a) - distance(b) || drift(a) - drift(b))[0]?.[0];
}
