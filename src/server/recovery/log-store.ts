// Keeps the event log and the record of closed panes in the journal, for the next server.

import { type Shape, ShapeError } from "../../base/shape.ts";
import type { Journal } from "../../os/ipc/journal.ts";
import { MAX_EVENTS } from "../../session/events/event-log.ts";
import { MAX_CLOSED_PANES, MAX_WITH_TEXT } from "../../session/panes/closed-panes.ts";
import type { Session } from "../../session/state.ts";
import {
  type ClosedRecord,
  type ClosedTextRecord,
  closedRecord,
  closedTextRecord,
  differRecord,
  type EventRecord,
  eventRecord,
} from "./records/log.ts";

/** The prefix of all the keys that are written here. There is a fixed number of them, so none is ever deleted. */
export const LOG_PREFIX = "log:";
const MEMORY_KEY = `${LOG_PREFIX}told`;

type Store = Pick<Journal, "get" | "has" | "put">;

/** Undefined if it is missing or damaged, which costs readers a `gap` and no more. */
function readRecord<Value>(journal: Store, key: string, shape: Shape<Value>): Value | undefined {
  const bytes = journal.get(key);
  try {
    return bytes?.length ? shape(JSON.parse(bytes.toString()), { path: key, dropped: () => {} }) : undefined;
  } catch (error) {
    if (error instanceof ShapeError || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** The latest records of one kind. Each takes the key of the oldest, so a write costs the same however many there are. */
class Ring<Value extends { mark: number }> {
  private next = 0;
  /** The slots of records that the last server wrote for a checkpoint that it did not finish. */
  private uncommitted: number[] = [];

  constructor(
    private readonly journal: Store,
    private readonly name: string,
    private readonly size: number,
    private readonly shape: Shape<Value>,
  ) {}

  /** Returns the records up to `lastMark`, oldest first. */
  read(lastMark: number): Value[] {
    const found = Array.from({ length: this.size }, (_, slot) => slot).flatMap((slot) => {
      const value = readRecord(this.journal, this.keyOf(slot), this.shape);
      return value ? { slot, value } : [];
    });
    const kept = found.filter(({ value }) => value.mark <= lastMark).sort((a, b) => a.value.mark - b.value.mark);
    this.uncommitted = found.filter(({ value }) => value.mark > lastMark).map(({ slot }) => slot);
    this.next = ((kept.at(-1)?.slot ?? -1) + 1) % this.size;
    return kept.map(({ value }) => value);
  }

  append(values: readonly Value[]): void {
    for (const slot of this.uncommitted.splice(0)) this.journal.put(this.keyOf(slot), new Uint8Array());
    for (const value of values.slice(-this.size)) {
      this.journal.put(this.keyOf(this.next), Buffer.from(JSON.stringify(value)));
      this.next = (this.next + 1) % this.size;
    }
  }

  private keyOf(slot: number): string {
    return `${LOG_PREFIX}${this.name}:${slot}`;
  }
}

/**
 * Records are written just before the session's own, and count only up to the mark in that. So a server that dies
 * between the two leaves no event about a change that is lost.
 */
export class LogStore {
  private readonly events: Ring<EventRecord>;
  private readonly closed: Ring<ClosedRecord>;
  private readonly texts: Ring<ClosedTextRecord>;
  private writtenMark = 0;
  private writtenMemory = 0;

  constructor(
    private readonly journal: Store,
    private readonly session: Pick<Session, "eventLog" | "closedPanes" | "differ">,
  ) {
    this.events = new Ring(journal, "event", MAX_EVENTS, eventRecord);
    this.closed = new Ring(journal, "closed", MAX_CLOSED_PANES, closedRecord);
    this.texts = new Ring(journal, "text", MAX_WITH_TEXT, closedTextRecord);
  }

  get isDirty(): boolean {
    return (
      this.session.eventLog.lastMark > this.writtenMark || this.session.differ.memoryRevision !== this.writtenMemory
    );
  }

  /** Call before the session is first reconciled, with the mark that its checkpoint has. It writes nothing. */
  restore(mark: number): void {
    const texts = new Map(this.texts.read(mark).map((each) => [each.mark, each.lines]));
    const { eventLog, closedPanes, differ } = this.session;
    eventLog.restore(this.events.read(mark).map(({ news, ...entry }) => ({ ...entry, body: news })));
    closedPanes.restore(this.closed.read(mark).map((pane) => ({ ...pane, lines: texts.get(pane.mark) ?? [] })));
    differ.restore(readRecord(this.journal, MEMORY_KEY, differRecord));
    this.writtenMark = this.session.eventLog.lastMark;
  }

  /** Call just before each write of the session's record. */
  write(): void {
    const { eventLog, closedPanes, differ } = this.session;
    // A journal that was damaged has been cleared, and needs everything again.
    const [writtenMark, writtenMemory] = this.journal.has(MEMORY_KEY)
      ? [this.writtenMark, this.writtenMemory]
      : [0, -1];
    // Advance before writing, so that a write that fails for lack of memory is not retried for ever.
    this.writtenMark = eventLog.lastMark;
    this.writtenMemory = differ.memoryRevision;
    const closed = closedPanes.after(writtenMark);
    this.events.append(eventLog.after(writtenMark).map(({ body, ...entry }) => ({ ...entry, news: body })));
    this.closed.append(closed.map(({ lines, ...pane }) => pane));
    this.texts.append(closed.map(({ mark, lines }) => ({ mark, lines: [...lines] })));
    if (writtenMemory !== this.writtenMemory)
      this.journal.put(MEMORY_KEY, Buffer.from(JSON.stringify(differ.memory())));
  }
}
