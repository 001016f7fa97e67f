import type { MouseEvent } from "../../../input/mouse.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import { LEAST_CELLS, positionFor, thumbOf } from "../../../session/view/scrollbar.ts";
import { contentCell, type Gesture, type MouseContext } from "./context.ts";

/** A press on a pane's content. On the thumb it takes hold of that, and elsewhere in its column brings it there first. */
export function pressScrollbar(context: MouseContext, slot: Slot, press: MouseEvent): Gesture | undefined {
  const { pane, inner } = slot;
  const thumb = thumbOf(context.client, context.screenOf(pane), inner);
  const { x, y } = contentCell(slot, press);
  if (!thumb || x !== inner.columns - 1) return undefined;
  const isOnThumb = y >= thumb.top && y < thumb.top + thumb.rows;
  const grip = isOnThumb ? y - thumb.top : thumb.rows >> 1;
  let lastRow = press.y;
  const follow = (row: number): void => {
    lastRow = row;
    const now = context.slotOf(pane)?.inner;
    const terminal = context.screenOf(pane)?.terminal;
    if (!now || !terminal || now.rows < LEAST_CELLS) return;
    const position = positionFor(row - now.y - grip, terminal.screenTop - terminal.firstRow, now.rows);
    context.act("scroll-to-position", pane, { position });
  };
  if (!isOnThumb) follow(press.y);
  return {
    handle(event: MouseEvent): void {
      if (event.y !== lastRow) follow(event.y);
    },
  };
}
