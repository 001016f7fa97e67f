/** Put in by scripts/compile-page.ts: where each run of code points of one width starts, and that width. */
declare const WIDTH_RUNS: { starts: number[]; widths: (0 | 1 | 2)[] };

/** Only named by a part of vt/ that the bundle leaves out. */
declare const Bun: { stringWidth(text: string): number };

interface Navigator {
  /** Chromium's, and only in a secure context. */
  readonly keyboard?: { lock(): Promise<void> };
}
