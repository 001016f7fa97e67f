import type { Slicer } from "./text/slices.ts";

/** Runs work later, or a slice at a time. */
export interface Scheduler {
  /** Runs something once, later. The function that it returns cancels that. */
  after(milliseconds: number, run: () => void): () => void;
  /** Says that the session has work for the end of the turn. */
  requestTurn(): void;
  readonly slicer: Slicer;
}
