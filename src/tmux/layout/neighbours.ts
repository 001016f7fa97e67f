import { ACROSS, axisOf, endOf, signOf, startOf } from "../../layout/axis.ts";
import type { Direction, Rect, Size } from "../../layout/rect.ts";

/** Whether a cell lies next to another in a direction. Beyond the window's edge lies its far side. */
export function isNeighbour(window: Size, from: Rect, other: Rect, direction: Direction): boolean {
  const axis = axisOf(direction);
  const [first, second] = signOf(direction) > 0 ? [from, other] : [other, from];
  const across = ACROSS[axis];
  return (
    (endOf(first, axis) + 1) % (window[axis] + 1) === startOf(second, axis) &&
    startOf(other, across) <= endOf(from, across) &&
    endOf(other, across) > startOf(from, across)
  );
}
