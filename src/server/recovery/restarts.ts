import type { Caution } from "./messages.ts";

/** A server that ends or sticks sooner than this has failed to start. The watchdog's patience is part of it. */
const STARTING_MS = 15_000;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 3000;
const FAULTS_BEFORE_NO_PLUGINS = 3;
/** Giving up screens or the layout cannot be undone, so each waits for many seconds of faults in reading them. */
const FAULTS_BEFORE_NO_SCREENS = 8;
const FAULTS_BEFORE_PLAIN_PANES = 12;

/** Decides when the keeper starts the next server, and how much of the session that server is to leave out. */
export class Restarts {
  /** Servers in a row that have failed to start. */
  private failures = 0;
  /** Those of them that got as far as the checkpoint. The others met a shortage, which is not the session's fault. */
  private faults = 0;
  /** Those of them that did not get past it. The others were brought down by something that came later. */
  private checkpointFaults = 0;
  private startedAt = Number.NEGATIVE_INFINITY;
  private stage: "starting" | "resuming" | "running" = "running";

  starting(now: number = performance.now()): Caution {
    this.startedAt = now;
    this.stage = "starting";
    if (this.checkpointFaults >= FAULTS_BEFORE_PLAIN_PANES) return "plain-panes";
    if (this.checkpointFaults >= FAULTS_BEFORE_NO_SCREENS) return "no-screens";
    return this.faults >= FAULTS_BEFORE_NO_PLUGINS ? "no-plugins" : "none";
  }

  reachedCheckpoint(): void {
    this.stage = "resuming";
  }

  resumed(): void {
    this.stage = "running";
  }

  /** `isLasting` says that callers have waited long enough, and should be told. */
  ended(wasKilledFromOutside: boolean, now: number = performance.now()): { pauseMs: number; isLasting: boolean } {
    const { stage } = this;
    const hasFailed = !wasKilledFromOutside && now - this.startedAt < STARTING_MS;
    this.failures = hasFailed ? this.failures + 1 : 0;
    this.faults = hasFailed ? this.faults + Number(stage !== "starting") : 0;
    this.checkpointFaults = hasFailed && stage !== "running" ? this.checkpointFaults + Number(stage === "resuming") : 0;
    // The system kills a server for lack of memory, perhaps each time that it starts.
    const leastMs = stage === "running" ? 0 : FIRST_PAUSE_MS;
    const pauseMs = hasFailed ? Math.min(FIRST_PAUSE_MS * 2 ** (this.failures - 1), LONGEST_PAUSE_MS) : leastMs;
    return { pauseMs, isLasting: pauseMs === LONGEST_PAUSE_MS };
  }
}
