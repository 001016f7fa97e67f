/** A key that is not answered within this time is taken to have no echo. */
const TIMEOUT_MS = 10;
/** An echo that has been written still needs a core, to cross the PTY and be read. */
const PASSAGE_MS = 1.5;

/** A source that can go unread for a moment. */
export interface Flood {
  hold(held: boolean): void;
}

/**
 * Pauses floods between a key and its echo. An echo changes processes eight times, and each change queues for a core. A
 * flood that is not read blocks its program, which frees the cores.
 */
export class EchoPriority {
  isOn = false;
  /** When the present period of priority ends. */
  until = 0;
  /** The sources that have flooded since the last period of priority. */
  private readonly floods = new Set<Flood>();
  private since = 0;
  private restUntil = 0;

  /** Later keys do not lengthen a period, and an equal rest follows it, so a stream of keys starves nothing. */
  begin(now: number): void {
    if (this.isOn || now < this.restUntil) return;
    this.isOn = true;
    this.since = now;
    this.until = now + TIMEOUT_MS;
    if (this.floods.size > 0) for (const flood of this.floods) flood.hold(true);
  }

  answered(now: number): void {
    this.until = Math.min(this.until, now + PASSAGE_MS);
  }

  end(now: number): void {
    this.isOn = false;
    this.restUntil = now + (now - this.since);
    for (const flood of this.floods) this.spare(flood);
  }

  noteFlood(flood: Flood): void {
    this.floods.add(flood);
  }

  /** Resumes reading a source, until `noteFlood` is called for it again. */
  spare(flood: Flood): void {
    if (this.floods.delete(flood)) flood.hold(false);
  }
}
