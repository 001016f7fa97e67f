// What the finder is given of the sessions and folders. Only built-in plugins have it.

import type { PaneState } from "../../protocol/info.ts";

export interface PlacePane {
  id: string;
  title: string;
  tabId: number;
  tab: string;
  /** Its directory, if that is known. */
  folder?: string | undefined;
  /** Set if it runs an agent. */
  state: PaneState | undefined;
  /** When a client last came to it, in milliseconds since the epoch; 0 if none has. */
  usedAt: number;
}

export interface PlaceSession {
  name: string;
  status: "current" | "running" | "silent" | "exited";
  /** Where it was started, if that is known. */
  folder: string | undefined;
  /** In the order of the tabs. */
  panes: readonly PlacePane[];
}

export interface PlacesView {
  /** A watcher and a web client have only the session that they are in, and no folders. */
  sessions: readonly PlaceSession[];
  /** zoxide's, the most used first. */
  folders: readonly string[];
  /** Why there are no folders. */
  folderProblem: string | undefined;
  home: string;
  isConfined: boolean;
  /** The ids of the panes that the client has been in since it came to this session, from the one that it is in. */
  trail: readonly string[];
  /** The session that it came from. */
  lastSession: string | undefined;
}
