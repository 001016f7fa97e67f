import type { EventBody } from "../../protocol/events.ts";
import type { Scheduler } from "../scheduler.ts";

export const MAX_EVENTS = 1000;

export interface Entry {
  body: EventBody;
  mark: number;
  /** Milliseconds since the epoch. */
  time: number;
}

/** A snapshot is made for one reader, and is never logged. */
export type LoggedBody = Exclude<EventBody, { event: "snapshot" }>;

export interface LoggedEntry extends Entry {
  body: LoggedBody;
  /** The mark of the event before, which shows whether any is missing. */
  previousMark: number;
}

/** The last events of a session. Readers keep only a mark, so a slow one costs no memory. */
export class EventLog {
  /** Every event after this mark is still here. */
  completeAfter = 0;
  readonly listeners = new Set<() => void>();
  /** The last event is `session_ended`. */
  hasEnded = false;
  private entries: LoggedEntry[] = [];

  constructor(private readonly session: { mark: number; readonly scheduler: Pick<Scheduler, "requestTurn"> }) {}

  get lastMark(): number {
    return this.entries.at(-1)?.mark ?? this.completeAfter;
  }

  /** Takes over an earlier server's events, back to the latest that is missing. */
  restore(entries: readonly LoggedEntry[]): void {
    this.entries = entries.slice(entries.findLastIndex((entry, at) => entry.previousMark !== entries[at - 1]?.mark));
    this.completeAfter = this.entries[0]?.previousMark ?? this.session.mark;
  }

  /** Gives an event a mark of its own, and the time. */
  stamp(body: EventBody): Entry {
    return { body, mark: ++this.session.mark, time: Date.now() };
  }

  add(body: LoggedBody): void {
    if (this.entries.push({ ...this.stamp(body), body, previousMark: this.lastMark }) > MAX_EVENTS)
      this.completeAfter = Math.max(this.completeAfter, this.entries.shift()!.mark);
    this.hasEnded ||= body.event === "session_ended";
    // The log is part of the checkpoint.
    this.session.scheduler.requestTurn();
    for (const listener of this.listeners) listener();
  }

  after(mark: number): LoggedEntry[] {
    return this.entries.slice(this.entries.findLastIndex((entry) => entry.mark <= mark) + 1);
  }
}
