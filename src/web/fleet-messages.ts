// What `/ws/fleet` sends to the page, which sends nothing back.

import type { FleetSession } from "../plugins/api/fleet.ts";
import type { ListedSession, SessionList } from "../protocol/web.ts";

/** A message comes at least this often, so that the page can tell a quiet link from a dead one. */
export const FLEET_BEAT_MS = 2000;

/** `agents` is absent unless the login can open the session and type in it. */
export type FleetEntry = ListedSession & { agents?: FleetSession };

export type FleetState = Pick<SessionList, "is_read_only"> & {
  /** The running ones oldest first, and then the exited. */
  sessions: FleetEntry[];
  /** By uid, the text of each blocked pane's dialog. */
  dialogs: Record<string, string>;
};

/** `now` is the server's time, which panes' times are measured against. `state` comes when it has changed. */
export type FleetMessage = { now: number; state?: FleetState };
