import type { Caution } from "./messages.ts";

/** A server that exits or hangs sooner than this has failed to start. It includes the watchdog's timeout. */
const STARTING_MS = 15_000;
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 3000;
const FAULTS_BEFORE_NO_PLUGINS = 3;
/** Giving up screens or the layout cannot be undone, so each takes many failures to read the checkpoint. */
const FAULTS_BEFORE_NO_SCREENS = 8;
const FAULTS_BEFORE_PLAIN_PANES = 12;

/** Decides when the keeper starts the next server, and how much of the checkpoint that server is to leave out. */
export class Restarts {
  /** Servers in a row that have failed to start. */
  private failures = 0;
  /** The failures that got as far as reading the checkpoint. The rest ran out of some resource. */
  private faults = 0;
  /** The faults that happened while the checkpoint was being read, and not afterwards. */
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

  /** `isLasting` means that servers have failed for so long that waiting callers should get an error. */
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
