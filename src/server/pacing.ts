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
