import { MAX_SESSION_IMAGE_BYTES } from "../limits.ts";

/** The memory that the images of all a session's panes share, whether they are whole or still arriving. */
export class ImageBudget {
  /** From the least recently used. */
  private readonly holdings = new Map<object, { bytes: number; evict: () => void }>();
  private total = 0;

  constructor(private readonly limit: number = MAX_SESSION_IMAGE_BYTES) {}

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
