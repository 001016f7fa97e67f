import type { MouseEvent } from "../../../input/mouse.ts";
import type { Slot } from "../../../session/geometry/arrangement.ts";
import type { Desk, Gesture } from "./desk.ts";

/** A press with Alt. The left button toggles a pane and adds those it is dragged into; the right clears the group. */
export function pressToGroup(desk: Desk, { pane }: Slot, press: MouseEvent): Gesture | undefined {
  const { server, client } = desk;
  if (press.button === "right") {
    server.run(client, [{ name: "clear-group" }]);
    return undefined;
  }
  if (pane.selectable) desk.act("toggle-pane-in-group", pane);
  let last = pane;
  return {
    handle(event: MouseEvent): void {
      const entered = event.action === "move" ? desk.slotAt(event)?.pane : undefined;
      if (!entered || entered === last) return;
      last = entered;
      if (entered.selectable && !client.group.includes(entered.id)) desk.act("toggle-pane-in-group", entered);
    },
  };
}
