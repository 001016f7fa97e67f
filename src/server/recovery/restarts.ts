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
  /** The faults that happened while the checkpoint was being read, and that no one session is known to have caused. */
  private checkpointFaults = 0;
  /** Those that one session caused, by its key. They cost no other session its screens or layout. */
  private readonly sessionFaults = new Map<string, number>();
  private failedSession: string | undefined;
  private startedAt = Number.NEGATIVE_INFINITY;
  private stage: "starting" | "resuming" | "running" = "running";

  starting(now: number = performance.now()): Caution {
    this.startedAt = now;
    this.stage = "starting";
    this.failedSession = undefined;
    return this.cautionAfter(this.checkpointFaults);
  }

  sessionCautions(): Record<string, Caution> {
    const entries = this.sessionFaults.entries();
    return Object.fromEntries(entries.map(([key, faults]) => [key, this.cautionAfter(this.checkpointFaults + faults)]));
  }

  failedOn(sessionKey: string): void {
    this.failedSession = sessionKey;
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
    if (!hasFailed || stage === "running") this.forgetCheckpointFaults();
    else if (stage === "resuming") this.countCheckpointFault();
    // The system kills a server for lack of memory, perhaps each time that it starts.
    const leastMs = stage === "running" ? 0 : FIRST_PAUSE_MS;
    const pauseMs = hasFailed ? Math.min(FIRST_PAUSE_MS * 2 ** (this.failures - 1), LONGEST_PAUSE_MS) : leastMs;
    return { pauseMs, isLasting: pauseMs === LONGEST_PAUSE_MS };
  }

  private countCheckpointFault(): void {
    const key = this.failedSession;
    if (key === undefined) this.checkpointFaults++;
    else this.sessionFaults.set(key, (this.sessionFaults.get(key) ?? 0) + 1);
  }

  private forgetCheckpointFaults(): void {
    this.checkpointFaults = 0;
    this.sessionFaults.clear();
  }

  private cautionAfter(checkpointFaults: number): Caution {
    if (checkpointFaults >= FAULTS_BEFORE_PLAIN_PANES) return "plain-panes";
    if (checkpointFaults >= FAULTS_BEFORE_NO_SCREENS) return "no-screens";
    return this.faults >= FAULTS_BEFORE_NO_PLUGINS ? "no-plugins" : "none";
  }
}
