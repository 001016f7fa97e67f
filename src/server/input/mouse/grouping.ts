import type { MouseEvent } from "../../../input/mouse.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import type { Gesture, MouseContext } from "./context.ts";

/** A press with Alt. The left button toggles a pane and adds those it is dragged into; the right clears the group. */
export function pressToGroup(context: MouseContext, { pane }: Slot, press: MouseEvent): Gesture | undefined {
  const { runtime, client } = context;
  if (press.button === "right") {
    runtime.run(client, [{ name: "clear-group" }]);
    return undefined;
  }
  if (pane.selectable) context.act("toggle-pane-in-group", pane);
  let last = pane;
  return {
    handle(event: MouseEvent): void {
      const entered = event.action === "move" ? context.slotAt(event)?.pane : undefined;
      if (!entered || entered === last) return;
      last = entered;
      if (entered.selectable && !client.group.includes(entered.id)) context.act("toggle-pane-in-group", entered);
    },
  };
}
