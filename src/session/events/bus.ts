// The one vocabulary of events. Those that `girih events` prints have the same names here. The event log and the
// plugin API subscribe to the bus, and translate for their own readers.

import type { UserError } from "../../base/errors.ts";
import type { ActionCall } from "../../protocol/action-call.ts";
import type { PaneAddress } from "../../protocol/events.ts";
import type { PaneState } from "../../protocol/info.ts";
import type { Client, Pane } from "../model.ts";
import type { ProcessInfo } from "../process-info.ts";

/** Emitted by the code in which they happen. */
type DirectEvent =
  /** The session has been reconciled after a change. */
  | { type: "session_changed" }
  | { type: "session_ended" }
  /** A terminal pane's program has been started, or started again. */
  | { type: "pane_started"; pane: Pane }
  /** The launcher that was started has become the pane's program. */
  | { type: "pane_launched"; pane: Pane }
  /** Comes for every read of a flood, so a listener must do next to nothing with it. */
  | { type: "pane_output"; pane: Pane }
  /** The process watch has looked at a terminal pane, as it does a few times after each input and output. */
  | { type: "pane_inspected"; pane: Pane; process: ProcessInfo }
  /** A program has set its title or reported its directory, perhaps to what it was already. */
  | { type: "pane_reported"; pane: Pane }
  /** Comes before the pane is held or closed, with its last output on its screen. With `failure`, it never started. */
  | { type: "pane_exited"; pane: Pane; status: number | null; failure?: UserError }
  /** Comes just before the pane and its screen go, so a listener can still read both. With `movedTo`, they go there. */
  | { type: "pane_closed"; pane: Pane; movedTo?: PaneAddress | undefined }
  /** The pane that is about to open comes from another session. */
  | { type: "pane_arriving"; pane: Pane; movedFrom: PaneAddress }
  | { type: "command_finished"; pane: Pane; status: number | null }
  | { type: "notification"; pane: Pane; title: string; body: string }
  /** A client has pressed a key, or used the mouse. */
  | { type: "client_input"; client: Client }
  /** A client's key has run an action. */
  | { type: "key_action"; client: Client; call: ActionCall }
  | { type: "text_copied"; client: Client; destination: "command" | "primary" | "system" }
  | { type: "copy_failed"; client: Client }
  /** A web client's on-screen keyboard has come or gone. */
  | { type: "soft_keyboard"; client: Client; isVisible: boolean }
  /** A setting was to be saved in the config file. */
  | { type: "config_saved"; file: string | undefined; succeeded: boolean };

/** Emitted by the differ, which compares the session with what it was, so that no action has to emit them. */
export type DiffEvent =
  | { type: "session_renamed"; name: string; previous: string }
  | { type: "tab_opened" | "tab_closed"; tabId: number; name: string }
  | { type: "tab_renamed"; tabId: number; name: string; previous: string }
  | { type: "pane_opened"; pane: Pane; title: string; movedFrom?: PaneAddress | undefined }
  | { type: "pane_title"; pane: Pane; title: string }
  | { type: "pane_cwd"; pane: Pane; cwd: string }
  | { type: "pane_state"; pane: Pane; state: PaneState; previous: PaneState; done: boolean }
  | { type: "pane_done"; pane: Pane; done: boolean }
  /** The panes of the tabs that have changed, after the events about them. A server that takes over starts with all. */
  | { type: "panes_changed"; panes: readonly Pane[] }
  /** The client is null while nobody is attached. */
  | { type: "focus_changed"; pane: Pane; clientId: number | null }
  | { type: "client_attached" | "client_detached"; clientId: number };

export type SessionEvent = DirectEvent | DiffEvent;

/** Everything that happens in a session goes through this. */
export interface EventBus {
  /** Calls back with all that happens, until the function that it returns is called. */
  subscribe(listener: (event: SessionEvent) => void): () => void;
  emit(event: SessionEvent): void;
}
