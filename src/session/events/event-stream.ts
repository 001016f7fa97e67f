// The stream behind `girih events`.

import { integer, optional, record, type Shape, text } from "../../base/shape.ts";
import type { EventBody, EventType, LoggedEvent } from "../../protocol/events.ts";
import { leadingClient, requirePane } from "../lookup.ts";
import { paneMoved } from "../panes/closed-panes.ts";
import type { PaneId, Session } from "../state.ts";
import { describeTab, inspectPanes } from "../view/describe.ts";
import type { Entry } from "./event-log.ts";
import { Sender, type Sink } from "./sink.ts";

/** Events that are filtered out move the cursor too, or it would fall off the end of the log. */
const SKIPS_BETWEEN_CURSORS = 100;

export interface EventFilter {
  types?: readonly EventType[];
  paneId?: PaneId;
  since?: number;
}

/** The mark up to which the log has been read, and the pane that a purpose was found to mean. */
export type EventCursor = { mark: number; paneId?: PaneId | undefined };

export const eventCursor: Shape<EventCursor> = record<EventCursor>({ mark: integer, paneId: optional(text) });

function snapshotOf(session: Session, paneId: PaneId | undefined): EventBody {
  const tabs = session.tabs.map((tab) => describeTab(session, leadingClient(session), tab));
  const panes = inspectPanes(session);
  if (paneId === undefined) return { event: "snapshot", tabs, panes };
  const pane = session.panes[paneId];
  return {
    event: "snapshot",
    tabs: tabs.filter(({ tab_id }) => tab_id === pane?.tabId),
    panes: panes.filter(({ uid }) => uid === pane?.uid),
  };
}

function isWanted(body: EventBody, { types, paneId }: EventFilter): boolean {
  if (types && !types.includes(body.event)) return false;
  return paneId === undefined || ("pane_id" in body ? body.pane_id === paneId : body.event === "session_ended");
}

/** Sends a snapshot and then events, until the session ends, or the one pane that was asked about has closed. */
export function streamEvents(
  session: Session,
  filter: EventFilter,
  sink: Sink<LoggedEvent>,
  resumed?: EventCursor,
): Promise<undefined> {
  const { paneId, since } = filter;
  const { eventLog: log, closedPanes: closed } = session;
  const isClosed = (): boolean => paneId !== undefined && closed.find(paneId) !== undefined;
  if (paneId !== undefined && !isClosed()) requirePane(session, paneId);
  /** The mark up to which the log has been read. */
  let position = resumed?.mark ?? 0;
  let skipped = 0;

  const send = ({ body, mark, time }: Entry): void => {
    // A reader that is cut off between a gap and its snapshot is still owed the snapshot.
    if (body.event !== "gap") position = mark;
    const cursor: EventCursor = { mark: position, paneId };
    sender.send(Object.assign({ event: body.event, mark, time: new Date(time).toISOString() }, body), cursor);
  };
  const skipAhead = (): void => {
    send(log.stamp({ event: "gap" }));
    send(log.stamp(snapshotOf(session, paneId)));
    if (log.hasEnded && isWanted({ event: "session_ended" }, filter)) send(log.stamp({ event: "session_ended" }));
  };
  const sender = new Sender(sink, () => {
    if (position < log.completeAfter) skipAhead();
    for (const entry of log.after(position)) {
      if (!sender.hasRoom) return;
      if (isWanted(entry.body, filter)) send(entry);
      else if (++skipped % SKIPS_BETWEEN_CURSORS === 0) sink.setCursor({ mark: entry.mark, paneId });
      position = entry.mark;
    }
    const movedTo = paneId === undefined ? undefined : closed.find(paneId)?.movedTo;
    if (movedTo) sender.fail(paneMoved(paneId!, movedTo));
    else if (log.hasEnded || isClosed()) sender.finish();
  });

  if (!resumed) {
    // A mark from the future is one from before the session was resurrected.
    const isForeign = since !== undefined && since > session.mark;
    const first = log.stamp(snapshotOf(session, paneId));
    // Before a replay the snapshot has the mark that was asked for, so that marks rise and a reader can resume from any of them.
    send(since === undefined || isForeign ? first : { ...first, mark: since });
    if (isForeign) skipAhead();
  }
  const listener = (): void => sender.flush();
  log.listeners.add(listener);
  sender.cleanUp.defer(() => log.listeners.delete(listener));
  sender.flush();
  return sender.finished;
}
