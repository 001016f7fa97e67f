import { cleanLabel } from "../../config/layouts/pane-attributes.ts";
import { fitFloating } from "../../layout/floating.ts";
import type { Rect, Size } from "../../layout/rect.ts";
import type { Slot } from "../../session/geometry/arrangement.ts";
import type { Pane } from "../../session/state.ts";
import type { Box, OverlayRequest } from "../api/view.ts";

/** What a frame takes on each axis. */
const FRAME = 2;
const MARGIN_COLUMNS = 2;

export function overlayId({ name, configuration }: OverlayRequest): string {
  return `overlay ${name} ${Object.entries(configuration)}`;
}

/** The scene is made of panes, so an overlay has a pane of its own, which is not in the session's state. */
export function overlayPane(request: OverlayRequest): Pane {
  const id = overlayId(request);
  const program = { kind: "plugin", url: `girih:${request.name}`, configuration: request.configuration } as const;
  return { id, uid: id, tabId: -1, program, cwd: "/", attributes: {}, number: 0, selectable: false, focusedAt: 0 };
}

export function overlayRoom({ columns, rows }: Size): Size {
  return { columns: Math.max(0, columns - FRAME), rows: Math.max(0, rows - FRAME) };
}

/** Where an overlay's box lies, if it has one and there is room for it. */
export function placeOverlay(
  owner: Pane,
  box: Box | undefined,
  viewport: Rect,
  focused: Rect = viewport,
): Slot | undefined {
  if (!box || box.columns === 0 || box.rows === 0 || viewport.columns <= FRAME || viewport.rows <= FRAME)
    return undefined;
  const [columns, rows] = [box.columns + FRAME, box.rows + FRAME];
  const x = viewport.x + (box.side === "left" ? MARGIN_COLUMNS : viewport.columns - columns - MARGIN_COLUMNS);
  const corner =
    box.side === "pane"
      ? { x: focused.x + ((focused.columns - columns) >> 1), y: focused.y + ((focused.rows - rows) >> 1) }
      : { x, y: viewport.y + viewport.rows - rows };
  const rect = fitFloating({ ...corner, columns, rows }, viewport);
  const inner = { x: rect.x + 1, y: rect.y + 1, columns: rect.columns - FRAME, rows: rect.rows - FRAME };
  // A copy, since a background app's pane is the session's, and drawing changes no state.
  const pane = { ...owner, selectable: false, attributes: { name: cleanLabel(box.title) } };
  // Not `floating`, whose frames offer to pin the pane.
  return { pane, rect, inner, decoration: { kind: "box" }, floating: false, shown: true };
}
