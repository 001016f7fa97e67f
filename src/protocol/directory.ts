// The messages with which a server lists its sessions and reports changes to subscribers.

import type { PaneDescription, SessionInfo, TabInfo } from "./info.ts";

/** What tabs and terminal panes are called on screen, by their ids. */
export type Labels = { tabs: Record<number, string>; panes: Record<string, string> };

/** What the finder orders and matches by. */
export type SessionUsage = {
  /** Where the session was started. */
  folder: string;
  /** By uid. When a client last came to each pane that one has been in, in milliseconds since the epoch. */
  used_at: Record<string, number>;
  /** By uid. Each pane's directory. */
  pane_folders?: Record<string, string>;
};

/** A running session and what is in it. One that does not answer has no version, tabs or panes. */
export type SessionEntry = SessionInfo & {
  tabs: TabInfo[];
  panes: PaneDescription[];
  labels?: Labels;
  /** The session shows only the welcome screen. This is known even if its tabs and panes are withheld. */
  is_welcome_only: boolean;
  /** Absent if its tabs and panes are withheld, or if it was not reported by its server. */
  usage?: SessionUsage;
};

/** An item of the answer to `Follow`. The first ones bring an entry for each name, and later ones only those that have changed. */
export type SessionsUpdate = { names: string[]; changed: SessionEntry[] };

/** Sent to a server's own socket. It is answered with the `SessionInfo` of each of its sessions. */
export interface ListSessions {
  type: "sessions";
  id: number;
}

/**
 * Sent to a server's own socket. It is answered with a `SessionsUpdate` after each change, until the connection closes.
 */
export interface Follow {
  type: "follow";
  id: number;
}

const WELCOME_PLUGIN = /^((zellij|girih):session-manager|welcome-screen)$/;

/** Withholds the tabs and panes of a session that has `disable_session_metadata`. */
export function sessionEntry(
  info: SessionInfo,
  tabs: TabInfo[],
  panes: PaneDescription[],
  labels?: Labels,
): SessionEntry {
  const selectable = panes.filter((pane) => pane.is_selectable);
  const is_welcome_only =
    selectable.length > 0 && selectable.every((pane) => WELCOME_PLUGIN.test(pane.plugin_url ?? ""));
  return {
    ...info,
    ...(info.metadata_disabled ? { tabs: [], panes: [] } : { tabs, panes, ...(labels && { labels }) }),
    is_welcome_only,
  };
}

/** Answered with the name of the session that has the pane, if the server has it. */
export interface FindPane {
  type: "find-pane";
  id: number;
  uid: string;
}

/** Answered with a `ConversationHolder` for each pane whose agent holds one of the conversations. */
export interface FindConversation {
  type: "find-conversation";
  id: number;
  conversations: readonly string[];
}

export type ConversationHolder = { session: string; id: string; uid: string };
