import { READABLE, WRITABLE } from "../ffi/platform.ts";
import { system } from "../ffi/system.ts";
import { EchoPriority } from "./echo-priority.ts";

export interface Watcher {
  readable(): void;
  writable?(): void;
}

interface Watch {
  watcher: Watcher;
  interest: number;
}

/** How often the runtime gets a turn if its own poller cannot be watched. */
const POLLING_MS = 20;

/** Something to run once at a set time. It can be set again and again without allocating. */
export class Timer {
  due = Number.POSITIVE_INFINITY;

  constructor(
    private readonly pending: Set<Timer>,
    readonly run: () => void,
    /** Once this is closed, the timer can no longer be set. */
    readonly scope?: { readonly isClosed: boolean },
  ) {}

  get isSet(): boolean {
    return this.pending.has(this);
  }

  /** `due` is on the clock of `performance.now()`. */
  setAt(due: number): void {
    this.due = due;
    if (!this.scope?.isClosed) this.pending.add(this);
  }

  setIn(milliseconds: number): void {
    this.setAt(performance.now() + milliseconds);
  }

  cancel(): void {
    this.pending.delete(this);
  }
}

/** What runs on the event loop needs of it. */
export interface Loop {
  readonly echoPriority: EchoPriority;
  /** Is given what a callback throws. */
  readonly report: (error: unknown) => void;
  /** Sets what a descriptor is watched for. Pass 0 before closing it. */
  watch(fd: number, interest: number, watcher: Watcher): void;
  timer(run: () => void): Timer;
}

/** One owner's share of the loop. What its timers throw is reported to that owner, and they all end with it. */
export interface LoopScope extends Loop {
  close(): void;
}

/**
 * The event loop. It waits for descriptors on the main thread, since the runtime cannot report that a PTY is
 * readable without also draining it, and a helper thread would add a hop to every key.
 *
 * The runtime's poller is one of the descriptors, and the runtime has a turn after each of ours, so signals,
 * promises and file watchers work as usual. Its timers cannot wake us: use `timer` in place of `setTimeout`.
 * While an echo has priority, only descriptors are served, and both the runtime's turn and our timers wait for its end.
 */
export class MainLoop implements Loop {
  readonly echoPriority: EchoPriority = new EchoPriority();
  private readonly runtimeFd = system.runtimePollerFd();
  private readonly poller = system.createPoller();
  private readonly watches = new Map<number, Watch>();
  private readonly timers = new Set<Timer>();
  private running = false;
  private scheduled = false;
  /** Runs before the loop sleeps, when the events of a turn have been handled. */
  afterTurn: () => void = () => {};
  /** Runs when the loop has woken, before anything is handled. */
  afterWait: () => void = () => {};

  constructor(public report: (error: unknown) => void) {
    if (this.runtimeFd !== undefined) this.poller.change(this.runtimeFd, 0, READABLE);
  }

  watch(fd: number, interest: number, watcher: Watcher): void {
    const before = this.watches.get(fd)?.interest ?? 0;
    if (interest === before) return;
    this.poller.change(fd, before, interest);
    if (interest === 0) this.watches.delete(fd);
    else this.watches.set(fd, { watcher, interest });
  }

  timer(run: () => void): Timer {
    return new Timer(this.timers, run);
  }

  /** `ran` is called before each of the scope's timers. */
  scope(report: Loop["report"], ran: () => void): LoopScope {
    const state = { isClosed: false };
    const guarded = (run: () => void): void => {
      ran();
      try {
        run();
      } catch (error) {
        report(error);
      }
    };
    return {
      echoPriority: this.echoPriority,
      report,
      watch: (fd, interest, watcher) => this.watch(fd, interest, watcher),
      timer: (run) => new Timer(this.timers, () => guarded(run), state),
      close: () => {
        state.isClosed = true;
        for (const timer of this.timers) if (timer.scope === state) timer.cancel();
      },
    };
  }

  start(): void {
    this.running = true;
    if (!this.scheduled) setImmediate(this.turn);
    this.scheduled = true;
  }

  stop(): void {
    this.running = false;
  }

  private readonly turn = (): void => {
    this.scheduled = this.running;
    if (!this.running) return;
    // The runtime's turn may have changed something too.
    this.guard(this.afterTurn);
    if (!this.echoPriority.isOn) this.serve(this.timeout());
    if (this.echoPriority.isOn) this.serveEcho();
    if (this.timers.size > 0) this.runDueTimers();
    this.guard(this.afterTurn);
    setImmediate(this.turn);
  };

  private serve(timeoutMs: number): void {
    const ready = this.poller.wait(timeoutMs);
    this.guard(this.afterWait);
    for (let index = 0; index < ready; index++) this.dispatch(this.poller.fdAt(index), this.poller.readinessAt(index));
  }

  private serveEcho(): void {
    const { echoPriority } = this;
    while (this.running) {
      this.guard(this.afterTurn);
      const left = echoPriority.until - performance.now();
      if (left <= 0) break;
      this.serve(Math.ceil(left));
    }
    echoPriority.end(performance.now());
  }

  private dispatch(fd: number, readiness: number): void {
    // It stays ready until the runtime has had its turn.
    if (fd === this.runtimeFd) this.echoPriority.until = 0;
    try {
      const watch = this.watches.get(fd);
      if (watch && readiness & watch.interest & WRITABLE) watch.watcher.writable?.();
      const still = this.watches.get(fd);
      if (still && readiness & still.interest & READABLE) still.watcher.readable();
    } catch (error) {
      this.report(error);
    }
  }

  private timeout(): number {
    let due = this.runtimeFd === undefined ? performance.now() + POLLING_MS : Number.POSITIVE_INFINITY;
    for (const timer of this.timers) due = Math.min(due, timer.due);
    if (due === Number.POSITIVE_INFINITY) return -1;
    return Math.min(2 ** 31 - 1, Math.max(0, Math.ceil(due - performance.now())));
  }

  private runDueTimers(): void {
    const now = performance.now();
    for (const timer of [...this.timers]) {
      if (timer.due <= now && this.timers.delete(timer)) this.guard(timer.run);
    }
  }

  private guard(run: () => void): void {
    try {
      run();
    } catch (error) {
      this.report(error);
    }
  }
}
