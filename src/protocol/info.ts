/** A tab as `list-tabs --json` prints it and plugins receive it. The keys and their order are Zellij's. */
export type TabInfo = {
  position: number;
  name: string;
  active: boolean;
  panes_to_hide: number;
  is_fullscreen_active: boolean;
  is_sync_panes_active: boolean;
  are_floating_panes_visible: boolean;
  other_focused_clients: number[];
  active_swap_layout_name: string | null;
  is_swap_layout_dirty: boolean;
  viewport_rows: number;
  viewport_columns: number;
  display_area_rows: number;
  display_area_columns: number;
  selectable_tiled_panes_count: number;
  selectable_floating_panes_count: number;
  tab_id: number;
  has_bell_notification: boolean;
  is_flashing_bell: boolean;
};

/**
 * What a session knows of a pane. Every list of panes derives from this: `list-panes`, the plugins', the session
 * manager's and the phone's. The keys and their order are Zellij's, and girih's own follow them.
 */
export type PaneDescription = {
  id: number;
  is_plugin: boolean;
  is_focused: boolean;
  is_fullscreen: boolean;
  is_floating: boolean;
  is_suppressed: boolean;
  title: string;
  exited: boolean;
  exit_status: number | null;
  is_held: boolean;
  pane_x: number;
  pane_content_x: number;
  pane_y: number;
  pane_content_y: number;
  pane_rows: number;
  pane_content_rows: number;
  pane_columns: number;
  pane_content_columns: number;
  cursor_coordinates_in_pane: [number, number] | null;
  terminal_command: string | null;
  plugin_url: string | null;
  is_selectable: boolean;
  index_in_pane_group: Record<string, number>;
  default_fg: string | null;
  default_bg: string | null;
  tab_id: number;
  tab_position: number;
  tab_name: string;
  uid: string;
  purpose: string | null;
  state: PaneState;
  state_source: StateSource | null;
  state_message: string | null;
  attention: boolean;
  /** The kind of agent that it runs. */
  agent: string | null;
  /** When `state` last changed, in ISO 8601. */
  state_since: string | null;
  /** It went from working to idle, and nobody has looked at it since. */
  done: boolean;
  /** The branch of its foreground directory, or the short commit id of a detached head. Null unless it is followed. */
  git_branch: string | null;
};

/** A pane as `list-panes --json` prints it, with what the system says of its processes. */
export type PaneInfo = PaneDescription & {
  pane_command?: string;
  pane_cwd?: string;
  pid: number | null;
  foreground_pid: number | null;
  foreground_command: string[] | null;
  foreground_cwd: string | null;
  /** The session's change counter when this was read. */
  mark: number;
};

/** The id by which actions name a pane, such as `terminal_1`. */
export function paneIdOf({ id, is_plugin }: Pick<PaneDescription, "id" | "is_plugin">): string {
  return `${is_plugin ? "plugin" : "terminal"}_${id}`;
}

/** A session as `list-sessions --json` prints it. */
export type SessionInfo = {
  name: string;
  exited: boolean;
  /** ISO 8601. */
  created_at: string;
  clients: number;
  server_pid: number | null;
  version: string | null;
  /** Absent unless it is shared. */
  web_clients_allowed?: boolean;
  /** How many of its clients and watchers come through the web server. Absent unless it is shared. */
  web_clients?: number;
  /** Present if read-only tokens may watch it. */
  web_watchable?: boolean;
  /** How many of them are watching. Absent unless they may. */
  web_watchers?: number;
  /** Present if `disable_session_metadata` keeps its tabs and panes out of lists of sessions. */
  metadata_disabled?: boolean;
};

/** The states that a hook, a rule or a progress report can give a pane. */
export const REPORTED_STATES = ["working", "blocked", "idle"] as const;
export type ReportedState = (typeof REPORTED_STATES)[number];
export const PANE_STATES = [...REPORTED_STATES, "exited", "unknown"] as const;
export type PaneState = (typeof PANE_STATES)[number];
export const STATE_SOURCES = ["exit", "report", "rule", "progress", "prompt", "process"] as const;
export type StateSource = (typeof STATE_SOURCES)[number];

/** The result of sending input: the pane, and the session's mark from just before the input. */
export type Sent = { pane_id: string; mark: number };
