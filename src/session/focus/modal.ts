// A modal is a built-in plugin in a box that one client sees, and that takes all its input. It is no pane of a tab, so
// it moves nobody's focus, and neither watchers nor other clients see it.

import type { Rect } from "../../layout/rect.ts";
import type { Slot } from "../geometry/arrangement.ts";
import { mobileArea } from "../mobile/mobile.ts";
import type { Client, Pane } from "../state.ts";

const [MOST_COLUMNS, MOST_ROWS] = [110, 28];
/** A window that is at least this large shows a margin of the tab around the box. */
const [ROOMY_COLUMNS, ROOMY_ROWS] = [60, 16];
const MARGIN = 2;

export function openModal(client: Client, name: string, title: string, configuration: Record<string, string>): void {
  const id = `modal ${name}`;
  const program = { kind: "plugin", url: `girih:${name}`, configuration } as const;
  const attributes = { name: title };
  client.modal = { id, uid: id, tabId: -1, program, cwd: "/", attributes, number: 0, selectable: false, focusedAt: 0 };
}

export function modalSlot(client: Client, pane: Pane): Slot {
  const area = mobileArea(client);
  const columns = Math.min(MOST_COLUMNS, area.columns - (area.columns >= ROOMY_COLUMNS ? 2 * MARGIN : 0));
  const rows = Math.min(MOST_ROWS, area.rows - (area.rows >= ROOMY_ROWS ? 2 * MARGIN : 0));
  const rect: Rect = {
    x: area.x + ((area.columns - columns) >> 1),
    y: area.y + ((area.rows - rows) >> 1),
    columns,
    rows,
  };
  if (columns < 3 || rows < 3)
    return { pane, rect, inner: rect, decoration: { kind: "bare" }, floating: false, shown: true };
  const inner = { x: rect.x + 1, y: rect.y + 1, columns: columns - 2, rows: rows - 2 };
  // Not `floating`, whose frames offer to pin the pane.
  return { pane, rect, inner, decoration: { kind: "box" }, floating: false, shown: true };
}
