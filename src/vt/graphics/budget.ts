import { MAX_SESSION_IMAGE_BYTES } from "../limits.ts";

const COLLECT_AFTER_BYTES = 48 << 20;

/** The memory that the images of all a session's panes share, whether they are whole or still arriving. */
export class ImageBudget {
  /** From the least recently used. */
  private readonly holdings = new Map<object, { bytes: number; evict: () => void }>();
  private total = 0;
  private garbage = 0;

  /** Left to itself, the collector lets garbage grow as large as what is kept, so it is prompted with `collect`. */
  constructor(
    private readonly limit: number = MAX_SESSION_IMAGE_BYTES,
    private readonly collect?: () => void,
  ) {}

  get bytes(): number {
    return this.total;
  }

  /** Counts `bytes` for a holder, in place of what it had, and evicts others until all fits. */
  hold(holder: object, bytes: number, evict: () => void): void {
    this.release(holder);
    for (const [oldest, holding] of this.holdings) {
      if (this.total + bytes <= this.limit) break;
      this.release(oldest);
      holding.evict();
    }
    this.holdings.set(holder, { bytes, evict });
    this.total += bytes;
    // Decoding leaves about as much behind as it keeps.
    this.garbage += bytes;
    if (this.garbage < COLLECT_AFTER_BYTES) return;
    this.garbage = 0;
    this.collect?.();
  }

  touch(holder: object): void {
    const holding = this.holdings.get(holder);
    if (!holding) return;
    this.holdings.delete(holder);
    this.holdings.set(holder, holding);
  }

  release(holder: object): void {
    this.total -= this.holdings.get(holder)?.bytes ?? 0;
    this.holdings.delete(holder);
  }
}
