import type { Rect } from "../../layout/rect.ts";
import type { Slot } from "../geometry/arrangement.ts";
import type { Client, Pane } from "../state.ts";
import { hasMobileBars, mobileArea } from "./mobile.ts";

export type MobilePart = "bar" | "keys" | "menu";

const panes = new Map<MobilePart, Pane>();

/** Each part of the `mobile` plugin has a pane of its own, which is in no tab and never has the focus. */
export function mobilePartPane(part: MobilePart): Pane {
  return panes.getOrInsertComputed(part, () => {
    const id = `mobile ${part}`;
    const program = { kind: "plugin", url: "girih:mobile", configuration: { part } } as const;
    return { id, uid: id, tabId: -1, program, cwd: "/", attributes: {}, number: 0, selectable: false, focusedAt: 0 };
  });
}

export function isMobilePart(pane: Pane): boolean {
  return panes.values().some((part) => part === pane);
}

/** They lie in front of the client's pane, and so hide what it has outside the view. */
export function mobileBarSlots(client: Client): Slot[] {
  if (!hasMobileBars(client)) return [];
  const area = mobileArea(client);
  const bottom = area.y + area.rows;
  const places: [MobilePart, Rect][] = [
    ["bar", { ...area, y: 0, rows: area.y }],
    ["keys", { ...area, y: bottom, rows: client.size.rows - bottom }],
    ["menu", { ...area, rows: client.mobile?.menu ? area.rows : 0 }],
  ];
  return places
    .filter(([, rect]) => rect.rows > 0)
    .map(([part, rect]) => {
      const pane = mobilePartPane(part);
      return { pane, rect, inner: rect, decoration: { kind: "bare" }, floating: false, shown: true };
    });
}
