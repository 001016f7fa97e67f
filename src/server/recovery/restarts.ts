import type { Caution } from "./messages.ts";

/** A server that ends or sticks sooner than this has failed to start. The watchdog's patience is part of it. */
const STARTING_MS = 15_000;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 3000;
const FAULTS_BEFORE_NO_PLUGINS = 3;
/** Giving up the layout cannot be undone, so it waits for some twenty seconds of faults. */
const FAULTS_BEFORE_PLAIN_PANES = 12;

/** Decides when the keeper starts the next server, and how much of the session that server is to leave out. */
export class Restarts {
  /** Servers in a row that have failed to start. */
  private failures = 0;
  /** Those of them that got as far as the checkpoint. The others met a shortage, which is not the session's fault. */
  private faults = 0;
  private startedAt = Number.NEGATIVE_INFINITY;
  private hasReachedCheckpoint = false;

  starting(now: number = performance.now()): Caution {
    this.startedAt = now;
    this.hasReachedCheckpoint = false;
    if (this.faults >= FAULTS_BEFORE_PLAIN_PANES) return "plain-panes";
    return this.faults >= FAULTS_BEFORE_NO_PLUGINS ? "no-plugins" : "none";
  }

  reachedCheckpoint(): void {
    this.hasReachedCheckpoint = true;
  }

  /** `isLasting` says that callers have waited long enough, and should be told. */
  ended(wasKilledFromOutside: boolean, now: number = performance.now()): { pauseMs: number; isLasting: boolean } {
    const hasFailed = !wasKilledFromOutside && now - this.startedAt < STARTING_MS;
    this.failures = hasFailed ? this.failures + 1 : 0;
    this.faults = hasFailed ? this.faults + Number(this.hasReachedCheckpoint) : 0;
    const pauseMs = hasFailed ? Math.min(FIRST_PAUSE_MS * 2 ** (this.failures - 1), LONGEST_PAUSE_MS) : 0;
    return { pauseMs, isLasting: pauseMs === LONGEST_PAUSE_MS };
  }
}
