import {
  byTag,
  dictionary,
  type Fields,
  flag,
  integer,
  list,
  nullable,
  oneOf,
  optional,
  record,
  type Shape,
  text,
  withDefault,
} from "../../../base/shape.ts";
import type { AboutPane, PaneAddress } from "../../../protocol/events.ts";
import { PANE_STATES } from "../../../protocol/info.ts";
import type { DifferMemory, PaneMemory } from "../../../session/events/differ-memory.ts";
import type { LoggedBody, LoggedEntry } from "../../../session/events/event-log.ts";
import type { ClosedPane } from "../../../session/panes/closed-panes.ts";
import type { WrittenLine } from "../../../session/text/lines.ts";

export type EventRecord = Omit<LoggedEntry, "body"> & { news: LoggedBody };
export type ClosedRecord = Omit<ClosedPane, "lines">;
export type ClosedTextRecord = Pick<ClosedPane, "mark"> & { lines: WrittenLine[] };

const aboutPane: Fields<AboutPane> = { pane_id: text, tab_id: integer, purpose: nullable(text) };
const address = optional(record<PaneAddress>({ session: text, pane_id: text }));
const status = nullable(integer);
const state = oneOf(...PANE_STATES);

const news = byTag<LoggedBody, "event">("event", {
  pane_opened: { ...aboutPane, title: text, moved_from: address },
  pane_title: { ...aboutPane, title: text },
  pane_closed: { ...aboutPane, moved_to: address },
  pane_exited: { ...aboutPane, exit_status: status },
  command_finished: { ...aboutPane, exit_status: status },
  pane_state: { ...aboutPane, state, previous: state, done: withDefault(flag, false) },
  pane_done: { ...aboutPane, done: flag },
  pane_cwd: { ...aboutPane, cwd: text },
  notification: { ...aboutPane, title: text, body: text },
  focus_changed: { ...aboutPane, client_id: nullable(integer) },
  tab_opened: { tab_id: integer, name: text },
  tab_closed: { tab_id: integer, name: text },
  tab_renamed: { tab_id: integer, name: text, previous: text },
  session_renamed: { name: text, previous: text },
  client_attached: { client_id: integer },
  client_detached: { client_id: integer },
  gap: {},
  session_ended: {},
});

export const eventRecord: Shape<EventRecord> = record<EventRecord>({
  news,
  mark: integer,
  time: integer,
  previousMark: integer,
});

export const closedRecord: Shape<ClosedRecord> = record<ClosedRecord>({
  id: text,
  mark: integer,
  purpose: optional(text),
  programKind: text,
  status,
  endedAt: integer,
  movedTo: address,
});

export const closedTextRecord: Shape<ClosedTextRecord> = record<ClosedTextRecord>({
  mark: integer,
  lines: list(record<WrittenLine>({ text, changedAt: integer })),
});

export const differRecord: Shape<DifferMemory> = record<DifferMemory>({
  clients: list(integer),
  panes: dictionary(
    record<PaneMemory>({ cwd: optional(text), attentionAt: optional(integer), endedAt: optional(integer) }),
  ),
});
