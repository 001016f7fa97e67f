import type { News } from "../protocol/events.ts";
import type { Session } from "./state.ts";

const MAX_EVENTS = 1000;

export interface Entry {
  news: News;
  mark: number;
  /** Milliseconds since the epoch. */
  time: number;
}

/** The last events of a session. Readers keep only a mark, so a slow one costs no memory. */
export class EventLog {
  /** Every event after this mark is still here. */
  completeAfter = 0;
  readonly listeners = new Set<() => void>();
  private readonly entries: Entry[] = [];

  constructor(private readonly session: Session) {}

  /** Gives news a mark of its own, and the time. */
  stamp(news: News): Entry {
    return { news, mark: ++this.session.mark, time: Date.now() };
  }

  add(news: News): void {
    if (this.entries.push(this.stamp(news)) > MAX_EVENTS)
      this.completeAfter = Math.max(this.completeAfter, this.entries.shift()!.mark);
    for (const listener of this.listeners) listener();
  }

  after(mark: number): Entry[] {
    return this.entries.slice(this.entries.findLastIndex((entry) => entry.mark <= mark) + 1);
  }
}
