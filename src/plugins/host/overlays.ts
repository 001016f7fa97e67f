import { fitFloating } from "../../layout/floating.ts";
import type { Rect } from "../../layout/rect.ts";
import type { Slot } from "../../session/geometry/arrangement.ts";
import type { Pane } from "../../session/state.ts";
import type { OverlayRequest } from "../api/api.ts";
import type { Instance } from "./instance.ts";

/** What a frame takes on each axis. */
const FRAME = 2;
const MARGIN_COLUMNS = 2;

export function overlayId({ name, configuration }: OverlayRequest): string {
  return `overlay ${name} ${Object.entries(configuration)}`;
}

/** The scene is made of panes, so an overlay has one of its own. The session never hears of it. */
export function overlayPane(request: OverlayRequest): Pane {
  const id = overlayId(request);
  const program = { kind: "plugin", url: `girih:${request.name}`, configuration: request.configuration } as const;
  return { id, uid: id, tabId: -1, program, cwd: "/", attributes: {}, number: 0, selectable: false, focusedAt: 0 };
}

/** Where an overlay's box lies, if it has one and there is room for it. */
export function placeOverlay(instance: Instance, viewport: Rect, focused: Rect = viewport): Slot | undefined {
  if (viewport.columns <= FRAME || viewport.rows <= FRAME) return undefined;
  const box = instance.box({ columns: viewport.columns - FRAME, rows: viewport.rows - FRAME });
  if (!box) return undefined;
  const [columns, rows] = [box.columns + FRAME, box.rows + FRAME];
  const x = viewport.x + (box.side === "left" ? MARGIN_COLUMNS : viewport.columns - columns - MARGIN_COLUMNS);
  const corner =
    box.side === "pane"
      ? { x: focused.x + ((focused.columns - columns) >> 1), y: focused.y + ((focused.rows - rows) >> 1) }
      : { x, y: viewport.y + viewport.rows - rows };
  const rect = fitFloating({ ...corner, columns, rows }, viewport);
  const inner = { x: rect.x + 1, y: rect.y + 1, columns: rect.columns - FRAME, rows: rect.rows - FRAME };
  const { pane } = instance;
  pane.attributes.name = box.title;
  // Not `floating`, whose frames offer to pin the pane.
  return { pane, rect, inner, decoration: { kind: "box" }, floating: false, shown: true };
}
