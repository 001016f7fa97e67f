import { CTRL } from "../../../input/key.ts";
import type { MouseEvent } from "../../../input/mouse.ts";
import { axisOf, edgeOf } from "../../../layout/axis.ts";
import { contains, DIRECTIONS, type Direction, type Point } from "../../../layout/rect.ts";
import { pinRectOf } from "../../../render/renderer.ts";
import { arrange, type Slot } from "../../../session/geometry/arrangement.ts";
import { outlineOf } from "../../../session/geometry/dragging.ts";
import { dockedColumns } from "../../../session/sidebar.ts";
import { buildScene } from "../../../session/view/build-scene.ts";
import { type Gesture, isOnStackRow, isSameCell, type MouseContext } from "./context.ts";

/** The sides of a pane that can be dragged from a cell of its frame: two at a corner. */
export function sidesAt(context: MouseContext, slot: Slot, point: Point): Direction[] {
  const { tab } = context.view;
  if (tab.fullscreen?.paneId === slot.pane.id) return [];
  const { inner, floating, pane } = slot;
  const onRow = isOnStackRow(slot, point);
  const touched = {
    left: point.x < inner.x,
    right: point.x >= inner.x + inner.columns,
    up: !onRow && point.y < inner.y,
    down: !onRow && point.y >= inner.y + inner.rows,
  };
  const sides = DIRECTIONS.filter((side) => touched[side]);
  if (floating || sides.length === 0) return sides;
  const outline = outlineOf(context.runtime.session, tab, pane);
  const { viewport } = arrange(context.runtime.session, tab);
  return sides.filter((side) => edgeOf(outline, side) !== edgeOf(viewport, side));
}

/** A press of the left button on a frame, a line, a title or a row of a stack. */
export function pressFrame(context: MouseContext, slot: Slot, press: MouseEvent): Gesture | undefined {
  const { pane, floating, rect } = slot;
  if (floating && isOnPin(context, press)) {
    context.act("toggle-pane-pinned", pane);
    return undefined;
  }
  const sides = sidesAt(context, slot, press);
  // The line between tiled panes is both of theirs, so dragging it leaves the focus alone.
  if (floating || sides.length === 0) context.focus(pane);
  if (sides.length === 0 || !pane.selectable) return undefined;
  if (floating && !(press.modifiers & CTRL)) {
    const pan = context.view.arrangement.panning?.pan ?? { x: 0, y: 0 };
    const docked = dockedColumns(context.runtime.session, context.client, context.view.tab);
    const [left, top] = [rect.x + pan.x - docked, rect.y + pan.y];
    return drag(context, slot, press, ({ x, y }) => {
      context.act("drag-floating-pane", pane, { x: Math.max(0, left + x), y: Math.max(0, top + y) });
    });
  }
  const outline = outlineOf(context.runtime.session, context.view.tab, pane);
  return drag(context, slot, press, ({ x, y }) => {
    for (const side of sides) {
      const to = edgeOf(outline, side) + (axisOf(side) === "columns" ? x : y);
      context.act("drag-pane-edge", pane, { side, to: Math.max(0, to) });
    }
  });
}

/** `follow` gets the offset from the press, so that a frame that was held back catches up. No motion is a click. */
function drag(context: MouseContext, { pane }: Slot, press: Point, follow: (offset: Point) => void): Gesture {
  let last: Point | undefined;
  return {
    handle(event: MouseEvent): void {
      if (!context.view.arrangement.slots.has(pane.id)) return;
      if (!isSameCell(event, last ?? press)) {
        last = event;
        follow({ x: event.x - press.x, y: event.y - press.y });
      } else if (!last && event.action === "release") {
        context.focus(pane);
      }
    },
  };
}

function isOnPin({ runtime, client, view }: MouseContext, point: Point): boolean {
  const drawn = buildScene(runtime.session, client, view.arrangement).panes.findLast(({ rect }) =>
    contains(rect, point),
  );
  const pin = drawn && pinRectOf(drawn);
  return pin !== undefined && contains(pin, point);
}
