/** Work that grows with a pane's history is written as a generator, and run here a slice at a time. */

import { failed } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { collectAll } from "../../base/heap.ts";

/** It yields after each step of a fraction of a millisecond. To wait, as for a slow reader, it yields a promise. */
export type Work<Result> = Generator<Eventual<void>, Result, void>;

/** How much of a turn of the loop all of a session's jobs get together. */
const SLICE_MS = 2;
/** A job of this many steps ends in the turn in which it began, however busy the machine is. */
const FIRST_STEPS = 4;

/**
 * A step makes about 100 kB of garbage, which the engine would let grow as large as the history. What is alive at a
 * quick collection stays until a full one, which takes a few milliseconds.
 */
const STEPS_PER_COLLECTION = 64;
const COLLECTIONS_PER_FULL_ONE = 4;
/** After this long with no work the counts start afresh, so short jobs never pay for a collection. */
const IDLE_MS = 200;

export interface JobOptions {
  signal?: AbortSignal | undefined;
  /** Called once, if the job does not end at once, before anything else has a turn. */
  beforePause?(): void;
}

/** Runs one slice of a job, until a time on the clock of `performance.now()`. */
type Job = (until: number) => void;

/** Runs a session's long jobs in turn, and lets the loop serve keys and output between slices. */
export class Slicer {
  private readonly ready: Job[] = [];
  private isScheduled = false;
  private uncollectedSteps = 0;
  private collections = 0;
  private workedAt = 0;

  constructor(private readonly nextTurn: (run: () => void) => void) {}

  /** Starts the work at once. The result is a promise only if the first slice is not enough. */
  run<Result>(work: Work<Result>, { signal, beforePause }: JobOptions = {}): Eventual<Result> {
    const first = this.advance(work, performance.now() + SLICE_MS, FIRST_STEPS);
    if (first.done) return first.value;
    beforePause?.();
    const outcome = Promise.withResolvers<Result>();
    const fail = (error: unknown): void => {
      outcome.reject(error);
      work.return(undefined as never);
    };
    const resume = (wait: Eventual<void>): void => {
      if (wait) wait.then(() => this.schedule(job), fail);
      else this.schedule(job);
    };
    const job: Job = (until) => {
      try {
        if (signal?.aborted) throw failed("The request was cancelled.");
        const step = this.advance(work, until, 1);
        if (step.done) outcome.resolve(step.value);
        else resume(step.value);
      } catch (error) {
        fail(error);
      }
    };
    resume(first.value);
    return outcome.promise;
  }

  /** Work that paces itself counts its steps here too. */
  countSteps(steps: number): void {
    const now = performance.now();
    if (now - this.workedAt > IDLE_MS) [this.uncollectedSteps, this.collections] = [0, 0];
    this.workedAt = now;
    this.uncollectedSteps += steps;
    if (this.uncollectedSteps < STEPS_PER_COLLECTION) return;
    this.uncollectedSteps = 0;
    if (++this.collections % COLLECTIONS_PER_FULL_ONE > 0) Bun.gc(false);
    else collectAll();
  }

  private advance<Result>(
    work: Work<Result>,
    until: number,
    leastSteps: number,
  ): IteratorResult<Eventual<void>, Result> {
    for (let steps = 1; ; steps++) {
      const step = work.next();
      if (step.done) return step;
      if (step.value || (steps >= leastSteps && performance.now() >= until)) {
        this.countSteps(steps);
        return step;
      }
    }
  }

  private schedule(job: Job): void {
    this.ready.push(job);
    this.wake();
  }

  private wake(): void {
    if (this.isScheduled || this.ready.length === 0) return;
    this.isScheduled = true;
    this.nextTurn(() => {
      this.isScheduled = false;
      this.ready.shift()!(performance.now() + SLICE_MS);
      this.wake();
    });
  }
}
