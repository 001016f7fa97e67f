/** Sustained output is drawn at most this often. */
const FRAME_MS = 16;
/** Large frames are spaced further, so that drawing a flood does not take the time needed to read it. */
const FLOOD_BYTES_PER_MS = 4096;
/** Output that has not paused from one frame to the next is too fast to read, and its frames are this much rarer. */
const CONTINUOUS_SPACING = 3;
/** A flood that pauses this long has probably ended, and its last screen is drawn without waiting for the frame. */
const PAUSE_MS = 2;
/** Within one frame, a pane has this many reads, of this many bytes in all, drawn at once. */
const URGENT_READS = 4;
const URGENT_BYTES = 2048;
/** For this long after input, a few short reads are drawn at once even behind a flood: the prompt after Ctrl-C. */
const ANSWER_MS = 30;
const ANSWER_READS = 8;
const ANSWER_BYTES = 256;

/** Tells a pane's echoes and prompts, which are drawn at once, from its sustained output, which is paced. */
export class OutputPace {
  private since = Number.NEGATIVE_INFINITY;
  private reads = 0;
  private bytes = 0;
  private answers = 0;
  private answerBy = 0;

  /** The pane has been given input, and whoever gave it is waiting for the answer. */
  expectEcho(now: number = performance.now()): void {
    this.since = Number.NEGATIVE_INFINITY;
    this.answers = ANSWER_READS;
    this.answerBy = now + ANSWER_MS;
  }

  isUrgent(bytes: number, now: number = performance.now()): boolean {
    if (now - this.since >= FRAME_MS) {
      this.since = now;
      this.reads = 0;
      this.bytes = 0;
    }
    this.bytes += bytes;
    if (++this.reads <= URGENT_READS && this.bytes <= URGENT_BYTES) return true;
    return bytes <= ANSWER_BYTES && now < this.answerBy && this.answers-- > 0;
  }
}

/** When to draw paced output, given the time and size of the last frame, and the time of the last output. */
export function frameDue(
  drawnAt: number,
  drawnBytes: number,
  printedAt: number,
  isContinuous: boolean = false,
): number {
  const spacing = Math.max(FRAME_MS, drawnBytes / FLOOD_BYTES_PER_MS) * (isContinuous ? CONTINUOUS_SPACING : 1);
  return Math.min(drawnAt + spacing, printedAt + PAUSE_MS);
}

export function hasPaused(printedAt: number, now: number): boolean {
  return now - printedAt >= PAUSE_MS;
}

/** Clients that are not typing are drawn for this long in one turn, and a step that has begun is finished. */
const TURN_MS = 0.2;
/** They get at most this part of the loop's time. */
const SHARE = 0.1;
/** The share that goes unused is saved up over this long, so that an occasional frame does not wait. */
const SAVED_MS = 30;
/** One slow frame, such as the first, holds the next ones up for no longer than this. */
const LONGEST_REST_MS = 250;

/** The time that may go to drawing clients who are not typing. */
export class SpareTime {
  /** When the next turn may start. */
  opensAt: number = Number.NEGATIVE_INFINITY;

  /** Accounts for the work of a turn that started at `start`. */
  spend(start: number, end: number): void {
    this.opensAt = Math.min(Math.max(this.opensAt, start - SAVED_MS) + (end - start) / SHARE, end + LONGEST_REST_MS);
  }

  isTurnOver(start: number, now: number): boolean {
    return now - start >= TURN_MS;
  }
}
