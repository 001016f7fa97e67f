import { invalid } from "../base/errors.ts";
import type { PaneInfo, PaneState, TabInfo } from "./info.ts";

export const EVENT_TYPES = [
  "snapshot",
  "gap",
  "pane_opened",
  "pane_closed",
  "pane_exited",
  "pane_state",
  "pane_done",
  "pane_title",
  "pane_cwd",
  "command_finished",
  "notification",
  "tab_opened",
  "tab_closed",
  "tab_renamed",
  "focus_changed",
  "client_attached",
  "client_detached",
  "session_renamed",
  "session_ended",
] as const;

export type EventType = (typeof EVENT_TYPES)[number];

export type AboutPane = { pane_id: string; tab_id: number; purpose: string | null };

/** A pane in another session, as it was called at the time of a move. */
export type PaneAddress = { session: string; pane_id: string };

/** The fields of a pane event, other than those that identify the pane. An exit status is null if it is not known. */
export type PaneEventBody =
  | { event: "pane_opened"; title: string; moved_from?: PaneAddress | undefined }
  | { event: "pane_title"; title: string }
  | { event: "pane_closed"; moved_to?: PaneAddress | undefined }
  | { event: "pane_exited" | "command_finished"; exit_status: number | null }
  | { event: "pane_state"; state: PaneState; previous: PaneState; done: boolean }
  | { event: "pane_done"; done: boolean }
  | { event: "pane_cwd"; cwd: string }
  | { event: "notification"; title: string; body: string }
  /** The client is null while nobody is attached. */
  | { event: "focus_changed"; client_id: number | null };

export type EventBody =
  | (PaneEventBody & AboutPane)
  | { event: "snapshot"; tabs: TabInfo[]; panes: PaneInfo[] }
  | { event: "tab_opened" | "tab_closed"; tab_id: number; name: string }
  | { event: "tab_renamed"; tab_id: number; name: string; previous: string }
  | { event: "session_renamed"; name: string; previous: string }
  | { event: "client_attached" | "client_detached"; client_id: number }
  /** After a gap, in which events were lost, comes a new snapshot. */
  | { event: "gap" | "session_ended" };

const OF_PANE = ["pane_id", "tab_id", "purpose"] as const;

type FieldsOf<Type, Body = EventBody> = Body extends { event: infer Types }
  ? Type extends Types
    ? keyof Body
    : never
  : never;

/** The plain fields of each event that happens in a session. A command in the config is chosen by them and given them. */
export const EVENT_FIELDS: { [Type in Exclude<EventType, "snapshot" | "gap">]: readonly FieldsOf<Type>[] } = {
  pane_opened: [...OF_PANE, "title"],
  pane_closed: OF_PANE,
  pane_exited: [...OF_PANE, "exit_status"],
  pane_state: [...OF_PANE, "state", "previous", "done"],
  pane_done: [...OF_PANE, "done"],
  pane_title: [...OF_PANE, "title"],
  pane_cwd: [...OF_PANE, "cwd"],
  command_finished: [...OF_PANE, "exit_status"],
  notification: [...OF_PANE, "title", "body"],
  tab_opened: ["tab_id", "name"],
  tab_closed: ["tab_id", "name"],
  tab_renamed: ["tab_id", "name", "previous"],
  focus_changed: [...OF_PANE, "client_id"],
  client_attached: ["client_id"],
  client_detached: ["client_id"],
  session_renamed: ["name", "previous"],
  session_ended: [],
};

/** A line of `girih events`. Marks rise, and the time is in ISO 8601. */
export type LoggedEvent = EventBody & { mark: number; time: string };

/** With `--all-sessions`, each pane, event or result names its session. */
export type InSession<Value> = Value & { session: string };

/** A line of `girih events --all-sessions`. The events of a silent session start once it answers. */
export type AllSessionsEvent = InSession<LoggedEvent | { event: "session_silent"; time: string }>;

/** A line of `girih subscribe --format json`. */
export type PaneDelivery =
  | { event: "pane_update"; pane_id: string; viewport: string[]; scrollback: string[] | null; is_initial: boolean }
  | { event: "pane_closed"; pane_id: string; moved_to?: PaneAddress | undefined };

/** Refuses the arguments of a `wait` that has nothing to wait for. */
export function requireCondition({ text, regex, exit, quiet, state, done, attention }: Record<string, unknown>): void {
  if ((text ?? regex ?? quiet ?? state) === undefined && !exit && !done && !attention)
    throw invalid("Say what to wait for: --text, --regex, --exit, --quiet, --state, --done or --attention.");
}

/** What `girih wait --json` prints. */
export type Waited = {
  pane_id: string;
  matched: "text" | "regex" | "exit" | "quiet" | "state" | "done" | "attention";
  line: string | null;
  exit_status: number | null;
  state: PaneState;
  mark: number;
};
