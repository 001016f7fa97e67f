import type { Loop, Timer } from "../loop/loop.ts";
import type { FileWorkers } from "./file-workers.ts";
import type { PathWatches } from "./path-watches.ts";

/** The debounce: an editor saves a file in several steps, and only the last leaves it whole. */
const DEBOUNCE_MS = 50;
/** Paths that could not be watched, as on a mount that has hung, are tried again after this long. */
const RETRY_MS = 30_000;

export interface WatchServices {
  loop: Loop;
  files: FileWorkers;
  watches: PathWatches;
}

export interface Followed {
  paths(): readonly string[];
  /** Reads the paths. `watchError` is why they are not watched. It must not reject. */
  refresh(watchError: unknown): Promise<void> | void;
}

/** Watches some paths, and calls `refresh` after each change. Calls never overlap. */
export class PathFollower {
  private stopWatching: (() => void) | undefined;
  private readonly due: Timer;
  private running: Promise<void> = Promise.resolve();
  private isQueued = false;
  private isClosed = false;

  constructor(
    private readonly services: WatchServices,
    private readonly followed: Followed,
  ) {
    this.due = services.loop.timer(() => this.refreshNow());
  }

  refreshIn(milliseconds: number): void {
    if (!this.isClosed)
      this.due.setAt(Math.min(this.due.isSet ? this.due.due : Infinity, performance.now() + milliseconds));
  }

  /** Watches the paths as they are now, and then has them read. */
  refreshNow(): Promise<void> {
    if (this.isQueued) return this.running;
    this.isQueued = true;
    this.running = this.running.then(() => this.refresh()).catch((error: unknown) => this.services.loop.report(error));
    return this.running;
  }

  close(): void {
    this.isClosed = true;
    this.due.cancel();
    this.stopWatching?.();
  }

  private changed(): void {
    // The change may be to a link that led into a hung mount.
    this.services.files.tryAgain(this.followed.paths()[0] ?? "/");
    if (!this.isClosed) this.due.setIn(DEBOUNCE_MS);
  }

  private async refresh(): Promise<void> {
    this.isQueued = false;
    this.due.cancel();
    if (this.isClosed) return;
    const paths = this.followed.paths();
    let watchError: unknown;
    // Watching comes first, so that a change made while reading is not missed.
    try {
      const stop = await this.services.watches.watchPaths(paths, () => this.changed());
      // The old watches stay until the new ones exist, so that a brief shortage of watches does not end the watching.
      this.stopWatching?.();
      this.stopWatching = stop;
    } catch (error) {
      watchError = error;
      this.refreshIn(RETRY_MS);
    }
    if (this.isClosed) return this.close();
    await this.followed.refresh(watchError);
    if (!Bun.deepEquals(paths, this.followed.paths())) this.refreshIn(0);
  }
}
