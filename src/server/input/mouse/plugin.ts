import type { MouseEvent } from "../../../input/mouse.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import { contentCell, type Gesture, type MouseContext } from "./context.ts";

/** Tells a plugin of a press, and for the left button of the drag and the release that follow it. */
export function pressPlugin(context: MouseContext, slot: Slot, press: MouseEvent): Gesture | undefined {
  const { pane } = slot;
  if (press.button === "right") context.tellPlugin(pane, "right-click", contentCell(slot, press));
  if (press.button !== "left") return undefined;
  context.tellPlugin(pane, "click", contentCell(slot, press));
  return {
    handle(event: MouseEvent): void {
      const now = context.runtime.isEnding ? undefined : context.slotOf(pane);
      if (!now || event.button !== "left") return;
      context.tellPlugin(pane, event.action === "release" ? "release" : "drag", contentCell(now, event));
    },
  };
}

export function turnOverPlugin(context: MouseContext, slot: Slot, event: MouseEvent): void {
  const { button } = event;
  if (button === "up" || button === "down" || button === "left" || button === "right")
    context.tellPlugin(slot.pane, `wheel-${button}`, contentCell(slot, event));
}
