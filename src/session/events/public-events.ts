// Translates the bus's events into the JSON of `girih events`.

import type { AboutPane } from "../../protocol/events.ts";
import type { Pane } from "../model.ts";
import type { SessionEvent } from "./bus.ts";
import type { LoggedBody } from "./event-log.ts";

const MAX_NOTIFICATION_BYTES = 4096;

function clip(text: string): string {
  return Buffer.from(text).toString("utf8", 0, MAX_NOTIFICATION_BYTES);
}

function about({ id, tabId, attributes }: Pane): AboutPane {
  return { pane_id: id, tab_id: tabId, purpose: attributes.purpose ?? null };
}

/** Undefined for an event that scripts do not see. */
export function toPublicEvent(event: SessionEvent): LoggedBody | undefined {
  switch (event.type) {
    case "session_ended":
      return { event: event.type };
    case "session_renamed":
      return { event: event.type, name: event.name, previous: event.previous };
    case "tab_opened":
    case "tab_closed":
      return { event: event.type, tab_id: event.tabId, name: event.name };
    case "tab_renamed":
      return { event: event.type, tab_id: event.tabId, name: event.name, previous: event.previous };
    case "client_attached":
    case "client_detached":
      return { event: event.type, client_id: event.clientId };
    case "pane_opened":
      return { event: event.type, ...about(event.pane), title: event.title, moved_from: event.movedFrom };
    case "pane_title":
      return { event: event.type, ...about(event.pane), title: event.title };
    case "pane_closed":
      return { event: event.type, ...about(event.pane), moved_to: event.movedTo };
    case "pane_exited":
    case "command_finished":
      return { event: event.type, ...about(event.pane), exit_status: event.status };
    case "pane_cwd":
      return { event: event.type, ...about(event.pane), cwd: event.cwd };
    case "pane_state":
      return {
        event: event.type,
        ...about(event.pane),
        state: event.state,
        previous: event.previous,
        done: event.done,
      };
    case "pane_done":
      return { event: event.type, ...about(event.pane), done: event.done };
    case "notification":
      return { event: event.type, ...about(event.pane), title: clip(event.title), body: clip(event.body) };
    case "focus_changed":
      return { event: event.type, ...about(event.pane), client_id: event.clientId };
    default:
      return undefined;
  }
}
