// What passes between the web server and a browser or a remote terminal. The names are Zellij's, so that either
// program's `attach` can reach the other's server. Each side ignores fields and types that it does not know.

export const COOKIE_NAME = "session_token";
/** What comes before the secret in a login link. */
export const LINK_FRAGMENT = "#login=";
/** What a cookie's value may hold. */
export const COOKIE_VALUE = /^[\x21\x23-\x2b\x2d-\x3a\x3c-\x5b\x5d-\x7e]{1,1024}$/;
/** The WebSocket close code that tells a client not to reconnect by itself. */
export const CLOSE_NO_RECONNECT = 4001;
/** The close reasons. A terminal takes any but `detached` and `quit` for an error, and prints it. */
export const CLOSE_REASONS = {
  detached: "You are detached. The session goes on.",
  quit: "The session has ended.",
  unshared: "The session is no longer shared on the web.",
  unwatchable: "The session is no longer open to watchers.",
  disconnected: "Another client has disconnected you. The session goes on.",
  moved: "What you were watching has moved to another session.",
  renamed: "The session has been renamed, and your token does not cover its new name.",
  loggedOut: "You have logged out.",
  revoked: "The token has been revoked.",
  expired: "The token has expired.",
} as const;

/** Said to a client that is coming back to a session which has ended meanwhile. */
export const SESSION_GONE = "The session is no longer running.";
/** A client that numbers its input sends `Ping` this often, and gives the link up after this many beats of silence. */
export const BEAT_MS = 1000;
export const MAX_SILENT_BEATS = 4;

export const MAX_LOGIN_BYTES = 4 * 1024;
export const MAX_CONTROL_BYTES = 64 * 1024;
export const MAX_INPUT_FRAME_BYTES = 1024 * 1024;
export const MAX_WEB_CELLS = 1000;
export const MAX_WEB_CLIENTS = 64;

/** How the page's terminal looks. The theme has xterm.js's names, and colours in CSS. */
export type PageConfig = {
  font: string;
  theme: Record<string, string>;
  cursor_blink: boolean;
  cursor_style?: string;
  cursor_inactive_style?: string;
  mac_option_is_meta: boolean;
  font_size?: number;
};

/** The answer to `POST /session`. */
export type Admission = {
  web_client_id: string;
  is_read_only: boolean;
  session_name: string;
  config: PageConfig;
  /** girih's own: the terminal socket's query may have `stream`, `offset` and `follows`, and `Ping` is answered. */
  counts_input?: boolean;
};

/** How many panes are blocked, are done or want attention. `done` is absent if none is. */
export type AttentionCounts = { blocked?: number; done?: number; attention?: number };

/** The answer to `GET /session-list`. `is_read_only` is girih's own. */
export type SessionList = { sessions: ListedSession[]; is_read_only: boolean };

/** `exited`, `blocked`, `done` and `attention` are girih's own. */
export type ListedSession = AttentionCounts & {
  name: string;
  /** girih's own: it stays the same when the session is renamed. */
  session_id?: string;
  web_clients_allowed: boolean;
  /** girih's own: read-only tokens may watch it. */
  watchable?: boolean;
  /** girih's own: how many of them are watching. Absent if none is. */
  watchers?: number;
  tab_count: number;
  pane_count: number;
  connected_clients: number;
  creation_secs_ago: number;
  exited?: boolean;
};

export type MobilePane = {
  tab_position: number;
  pane_id: number;
  is_plugin: boolean;
  title: string;
  is_floating: boolean;
  last_activity_secs_ago: number;
  /** As in `list-panes`. */
  state: string;
  state_message: string | null;
  /** The text of a blocked agent's dialog. */
  dialog?: string;
  done: boolean;
  attention: boolean;
};

/** Only girih's own page is sent this. */
export type MobileState = {
  session_name: string;
  active_pane: { pane_id: number; is_plugin: boolean; tab_position: number } | null;
  tabs: { position: number; name: string; active: boolean; tab_id: number }[];
  panes: MobilePane[];
  /** The web server fills it in. */
  sessions: ListedSession[];
  render_prefs: { single_pane: boolean; fit: boolean };
  /** Whether the page is to show its mobile view. */
  is_mobile: boolean;
  /** girih's own: the session takes `SwitchSession`. One that has not been upgraded would ignore it. */
  can_switch?: boolean;
};

/** The only links that a page opens. */
export const WEB_LINK = /^https?:\/\//i;

/**
 * `character`, `word` and `line` select between two cells of the window, in the pane at the first. `link` is the link at
 * that cell, `pane` all that its pane has in view, and `focused` the same of the focused pane.
 */
export const QUERY_UNITS = ["character", "word", "line", "link", "pane", "focused"] as const;
type Cell = { x: number; y: number };
export type TextQuery = { unit: (typeof QUERY_UNITS)[number]; from: Cell; to: Cell };
/** `cells` has a run for each row of the window that the text is on. */
export type PaneText = { text: string; cells: (Cell & { columns: number })[]; links: string[] };

/** The control messages that the web server forwards to the session unchanged. */
export type SessionControl =
  | { type: "SoftKeyboardVisibilityChanged"; visible: boolean }
  | { type: "NestedSessionFrameFromHost"; payload_bytes: number[] }
  | { type: "FocusPane"; pane_id: number; is_plugin: boolean }
  | { type: "NewPaneInTab"; tab_id: number }
  | { type: "NewTab" }
  | { type: "SetMobileRenderPreferences"; single_pane: boolean; fit: boolean }
  /** girih's own: the page's device detection, and the user's override if any. It subscribes to `MobileState`. */
  | { type: "DescribeDevice"; is_phone: boolean; wants_mobile?: boolean | null }
  /** girih's own: closes a pane. The page has asked its user. */
  | { type: "ClosePane"; pane_id: number; is_plugin: boolean }
  /** girih's own. */
  | { type: "Detach" }
  /** girih's own: moves the view of a phone or a watcher over what is larger than it, in cells. */
  | { type: "Pan"; columns: number; rows: number }
  /** girih's own: takes the client to another session, over the same sockets. */
  | { type: "SwitchSession"; name: string }
  /** girih's own: it is answered by `Text`, with the same id. */
  | ({ type: "ReadText"; id: number } & TextQuery)
  /** girih's own: copies what is selected in the focused pane, if anything is. */
  | { type: "CopySelection" }
  /** girih's own: focuses the pane that has this uid, in whichever tab it is. */
  | { type: "GoToPane"; uid: string }
  /** girih's own: the page has turned dark or light. */
  | { type: "SetDark"; dark: boolean };

/** It is sent as `payload`, beside `web_client_id`. */
export type ClientControl =
  | SessionControl
  | { type: "Ping" }
  | { type: "TerminalResize"; rows: number; cols: number }
  | {
      type: "TerminalMetrics";
      cell_pixel_width: number;
      cell_pixel_height: number;
      text_area_pixel_width: number;
      text_area_pixel_height: number;
    };

export type ServerControl =
  | ({ type: "SetConfig" } & PageConfig)
  | { type: "QueryTerminalSize" }
  | ({ type: "Text"; id: number } & PaneText)
  | { type: "LogError"; lines: string[] }
  /** Also sent when the session is renamed. */
  | { type: "SwitchedSession"; new_session_name: string }
  /** These four are girih's own, and go only to a client that has named an input stream. */
  | { type: "Attached"; session_id?: string | undefined }
  | { type: "InputResumed"; offset: number; is_intact: boolean }
  | { type: "InputTaken"; offset: number }
  /** `received` is how many bytes have come on the terminal socket. It is absent while that is not being read. */
  | { type: "Pong"; received?: number }
  | { type: "SetSoftKeyboard"; on: boolean }
  | { type: "MobileState"; payload: MobileState };

/** The running session that a client was in, whatever it is called by now. */
export function findAgain(sessions: readonly ListedSession[], name: string, id?: string): ListedSession | undefined {
  const running = sessions.filter((each) => !each.exited && (id === undefined || each.session_id === id));
  return (
    running.find((each) => each.name === name) ?? (id !== undefined && running.length === 1 ? running[0] : undefined)
  );
}
