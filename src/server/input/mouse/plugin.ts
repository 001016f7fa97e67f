import type { MouseEvent } from "../../../input/mouse.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import { contentCell, type Desk, type Gesture } from "./desk.ts";

/** Tells a plugin of a press, and for the left button of the drag and the release that follow it. */
export function pressPlugin(desk: Desk, slot: Slot, press: MouseEvent): Gesture | undefined {
  const { pane } = slot;
  if (press.button === "right") desk.tellPlugin(pane, "right-click", contentCell(slot, press));
  if (press.button !== "left") return undefined;
  desk.tellPlugin(pane, "click", contentCell(slot, press));
  return {
    handle(event: MouseEvent): void {
      const now = desk.server.isEnding ? undefined : desk.slotOf(pane);
      if (!now || event.button !== "left") return;
      desk.tellPlugin(pane, event.action === "release" ? "release" : "drag", contentCell(now, event));
    },
  };
}

export function turnOverPlugin(desk: Desk, slot: Slot, event: MouseEvent): void {
  const { button } = event;
  if (button === "up" || button === "down" || button === "left" || button === "right")
    desk.tellPlugin(slot.pane, `wheel-${button}`, contentCell(slot, event));
}
