// Where people have been, by which the finder orders its list.

import type { Client, Pane } from "../state.ts";

/** Enough to reach past the managers and popups that have come and gone. */
const MAX_TRAIL = 16;

/** An attached client's focus has come to a pane. */
export function noteVisit(client: Client, pane: Pane): void {
  pane.usedAt = Date.now();
  client.trail = [pane.id, ...(client.trail ?? []).filter((id) => id !== pane.id)].slice(0, MAX_TRAIL);
}
