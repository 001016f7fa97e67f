// A server's descriptors must fit in its keeper and in the next server too, or a crash would strand every session.

import { failed } from "../base/errors.ts";
import { openFileLimit } from "../os/process/limits.ts";

/** The runtime's own, the journal, the arena, the file workers, and what starting the next server takes. */
const BASE = 48;
/** Two sockets and their locks. */
const PER_SESSION = 4;
/** Its PTY, and a watch on its process. */
const PER_PANE = 2;

type Sessions = ReadonlyMap<string, { readonly panes: { readonly terminals: { readonly size: number } } }>;

function needed(sessions: Sessions): number {
  return sessions.values().reduce((sum, { panes }) => sum + PER_SESSION + PER_PANE * panes.terminals.size, BASE);
}

/** Half of the limit is left for the sessions that are there to grow in. */
export function hasRoomForSession(sessions: Sessions): boolean {
  return sessions.size === 0 || needed(sessions) < openFileLimit() / 2;
}

/** Call with the pane counted. A session's first pane is never refused here. */
export function checkRoomForPane(sessions: Sessions): void {
  const limit = openFileLimit();
  if (needed(sessions) <= Math.max(limit, BASE + PER_SESSION + PER_PANE)) return;
  throw failed(
    `Cannot open a pane: too many open files for the limit of ${limit}.`,
    "Close some panes, or start the session with a higher hard limit (`ulimit -Hn`).",
  );
}
