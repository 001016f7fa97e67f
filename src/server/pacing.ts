/** Sustained output is drawn at most this often. */
const FRAME_MS = 16;
/** Large frames are spaced further, so that drawing a flood does not take the time needed to read it. */
const FLOOD_BYTES_PER_MS = 4096;
/** A flood that pauses this long has probably ended, and its last screen is drawn without waiting for the frame. */
const PAUSE_MS = 2;
/** Within one frame, a pane has this many reads, of this many bytes in all, drawn at once. */
const URGENT_READS = 4;
const URGENT_BYTES = 2048;

/** Tells a pane's echoes and prompts, which are drawn at once, from its sustained output, which is paced. */
export class OutputPace {
  private since = Number.NEGATIVE_INFINITY;
  private reads = 0;
  private bytes = 0;

  /** The pane has been given input, and whoever gave it is waiting for the answer. */
  expectEcho(): void {
    this.since = Number.NEGATIVE_INFINITY;
  }

  isUrgent(bytes: number, now: number = performance.now()): boolean {
    if (now - this.since >= FRAME_MS) {
      this.since = now;
      this.reads = 0;
      this.bytes = 0;
    }
    this.bytes += bytes;
    return ++this.reads <= URGENT_READS && this.bytes <= URGENT_BYTES;
  }
}

/** When to draw paced output, given the time and size of the last frame, and the time of the last output. */
export function frameDue(drawnAt: number, drawnBytes: number, printedAt: number): number {
  return Math.min(drawnAt + Math.max(FRAME_MS, drawnBytes / FLOOD_BYTES_PER_MS), printedAt + PAUSE_MS);
}

/** Those who are not typing are drawn for this long in one turn, and a step that has begun is finished. */
const TURN_MS = 0.2;
/** They get at most this part of the loop's time. */
const SHARE = 0.1;
/** The share of this much quiet is saved up, so that an occasional frame does not wait. */
const SAVED_MS = 30;
/** One slow frame, such as the first, holds the next ones up for no longer than this. */
const LONGEST_REST_MS = 250;
/** A key that is not answered within this time is taken to have no echo. */
const ECHO_PATIENCE_MS = 10;

/** The time that may go to drawing clients who are not typing. */
export class SpareTime {
  private restUntil = Number.NEGATIVE_INFINITY;
  private echoBy: number | undefined;

  /** Later keys do not lengthen the wait, so that a stream of them cannot shut everyone else out. */
  awaitEcho(now: number): void {
    this.echoBy ??= now + ECHO_PATIENCE_MS;
  }

  echoed(): void {
    this.echoBy = undefined;
  }

  /** When the next turn may start. */
  opensAt(now: number): number {
    if (this.echoBy !== undefined && this.echoBy <= now) this.echoed();
    return Math.max(this.restUntil, this.echoBy ?? now);
  }

  /** Accounts for the work of a turn that started at `start`. */
  spend(start: number, end: number): void {
    this.restUntil = Math.min(
      Math.max(this.restUntil, start - SAVED_MS) + (end - start) / SHARE,
      end + LONGEST_REST_MS,
    );
  }

  isTurnOver(start: number, now: number): boolean {
    return now - start >= TURN_MS;
  }
}
