// Keeps the event log and the record of closed panes in the journal, for the next server.

import { type Shape, ShapeError } from "../../base/shape.ts";
import type { Journal } from "../../os/ipc/journal.ts";
import type { Chronicle } from "../../session/events/chronicle.ts";
import { type LoggedEntry, MAX_EVENTS } from "../../session/events/event-log.ts";
import { MAX_CLOSED_PANES, MAX_WITH_TEXT } from "../../session/panes/closed-panes.ts";
import {
  type ClosedRecord,
  type ClosedTextRecord,
  closedRecord,
  closedTextRecord,
  eventRecord,
  toldRecord,
} from "./records/log.ts";

/** Of all the keys that are written here. There is a fixed number of them, so none is ever deleted. */
export const LOG_PREFIX = "log:";
const TOLD_KEY = `${LOG_PREFIX}told`;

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

  /** Those up to a mark, oldest first. */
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
  private readonly events: Ring<LoggedEntry>;
  private readonly closed: Ring<ClosedRecord>;
  private readonly texts: Ring<ClosedTextRecord>;
  private writtenMark = 0;
  private writtenTold = 0;

  constructor(
    private readonly journal: Store,
    private readonly chronicle: Chronicle,
  ) {
    this.events = new Ring(journal, "event", MAX_EVENTS, eventRecord);
    this.closed = new Ring(journal, "closed", MAX_CLOSED_PANES, closedRecord);
    this.texts = new Ring(journal, "text", MAX_WITH_TEXT, closedTextRecord);
  }

  get isDirty(): boolean {
    return this.chronicle.log.lastMark > this.writtenMark || this.chronicle.toldRevision !== this.writtenTold;
  }

  /** Call before the session is first settled, with the mark that its checkpoint has. It writes nothing. */
  restore(mark: number): void {
    const texts = new Map(this.texts.read(mark).map((each) => [each.mark, each.lines]));
    this.chronicle.restore({
      events: this.events.read(mark),
      closed: this.closed.read(mark).map((pane) => ({ ...pane, lines: texts.get(pane.mark) ?? [] })),
      told: readRecord(this.journal, TOLD_KEY, toldRecord),
    });
    this.writtenMark = this.chronicle.log.lastMark;
  }

  /** Call just before each write of the session's record. */
  write(): void {
    const { chronicle } = this;
    // A journal that was damaged has been cleared, and needs everything again.
    const [writtenMark, writtenTold] = this.journal.has(TOLD_KEY) ? [this.writtenMark, this.writtenTold] : [0, -1];
    // If there is no memory for them, they are not tried again and again.
    this.writtenMark = chronicle.log.lastMark;
    this.writtenTold = chronicle.toldRevision;
    const closed = chronicle.closed.after(writtenMark);
    this.events.append(chronicle.log.after(writtenMark));
    this.closed.append(closed.map(({ lines, ...pane }) => pane));
    this.texts.append(closed.map(({ mark, lines }) => ({ mark, lines: [...lines] })));
    if (writtenTold !== this.writtenTold) this.journal.put(TOLD_KEY, Buffer.from(JSON.stringify(chronicle.told())));
  }
}
