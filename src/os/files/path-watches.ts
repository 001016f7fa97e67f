// Watches paths for the server. Adding a watch looks its path up, so on Linux a file worker adds it, to an inotify
// descriptor that the server shares with its workers and reads.

import { failed } from "../../base/errors.ts";
import { errno } from "../ffi/libc.ts";
import { READABLE } from "../ffi/platform.ts";
import type { Loop, Watcher } from "../loop/loop.ts";
import { type FileRunner, type FileWorkerPool, FileWorkers } from "./file-workers.ts";
import { addWatch, createInotify, IN, type InotifyEvent, readEvents, removeWatch } from "./inotify.ts";
import { type ChangeListener, watchPlanned } from "./watch.ts";
import { planWatch, type WatchPlan } from "./watch-plan.ts";

const STDIN = 0;
const ENOSPC = 28;
const EVENTS_PER_TURN = 256;
/** For paths that change while their watches are being added. */
const MAX_PLANS = 5;

/** Each method resolves to the function that stops the watch. Every change from then on is reported. */
export interface PathWatches {
  /** Follows the paths through their links; they need not exist. After a change, watch them again. */
  watchPaths(paths: readonly string[], changed: ChangeListener): Promise<() => void>;
  /** Watches the entries of one folder, by its real path. */
  watchFolder(path: string, changed: ChangeListener): Promise<() => void>;
}

type Wanted = Set<string> | "all";
type Added = [watch: number, wanted: Wanted];

/** Runs in a file worker, whose standard input is the inotify descriptor. A path that has gone is passed over. */
export function addPlannedWatches(plan: WatchPlan): Added[] {
  return [...plan].flatMap(([path, wanted]): Added[] => {
    const events = wanted === "all" ? IN.ENTRY_MOVES | IN.MODIFY | IN.ATTRIB : wanted.size > 0 ? IN.ENTRY_MOVES : 0;
    const watch = addWatch(STDIN, path, events | IN.SELF_MOVES | IN.MASK_ADD | IN.DONT_FOLLOW);
    if (watch < 0 && errno() === ENOSPC) throw failed("the system's limit on inotify watches has been reached");
    return watch < 0 ? [] : [[watch, wanted]];
  });
}

/** Runs in a file worker. */
export function addPathWatches(paths: readonly string[]): Added[] {
  const added: Added[] = [];
  let last: WatchPlan | undefined;
  for (let count = 0; count < MAX_PLANS; count++) {
    const plan = planWatch(paths);
    if (Bun.deepEquals(plan, last)) break;
    added.push(...addPlannedWatches(plan));
    last = plan;
  }
  return added;
}

interface Subscription {
  wanted: Wanted;
  changed: ChangeListener;
}

class InotifyWatches implements PathWatches {
  private readonly files: FileRunner;
  private fd: number | undefined;
  private readonly subscriptions = new Map<number, Set<Subscription>>();
  /** How many jobs are adding watches. */
  private adding = 0;
  /** Events that have come during those jobs, and may be for the watches that they add. */
  private early: InotifyEvent[] = [];
  /** Watches that have lost a subscription during those jobs. */
  private readonly unused = new Set<number>();
  private readonly watcher: Watcher = { readable: () => this.read() };

  constructor(
    private readonly loop: Loop,
    pool: FileWorkerPool,
  ) {
    this.files = new FileWorkers(pool);
    pool.standardInput = () => {
      try {
        return this.descriptor();
      } catch {
        // `add` reports the failure when a watch is asked for.
        return undefined;
      }
    };
  }

  watchPaths(paths: readonly string[], changed: ChangeListener): Promise<() => void> {
    return this.add(() => this.files.run(paths[0] ?? "/", addPathWatches, paths), changed);
  }

  watchFolder(path: string, changed: ChangeListener): Promise<() => void> {
    return this.add(() => this.files.run(path, addPlannedWatches, new Map([[path, "all"]])), changed);
  }

  private descriptor(): number {
    this.fd ??= createInotify();
    this.loop.watch(this.fd, READABLE, this.watcher);
    return this.fd;
  }

  private async add(job: () => Promise<Added[]>, changed: ChangeListener): Promise<() => void> {
    this.descriptor();
    this.adding++;
    try {
      const own = (await job()).map(([watch, wanted]) => ({ watch, wanted, changed }));
      for (const each of own) this.subscriptions.getOrInsertComputed(each.watch, () => new Set()).add(each);
      for (const event of this.early) for (const each of own) if (each.watch === event.watch) tell(each, event);
      return () => {
        for (const each of own) this.subscriptions.get(each.watch)?.delete(each);
        this.removeUnused(own.map(({ watch }) => watch));
      };
    } finally {
      if (--this.adding === 0) this.early = [];
      this.removeUnused([]);
    }
  }

  /** Removes unused watches, but not while a job is adding some: it may just have been given the same watch. */
  private removeUnused(candidates: readonly number[]): void {
    for (const watch of candidates) this.unused.add(watch);
    if (this.adding > 0) return;
    for (const watch of this.unused) {
      if (this.subscriptions.get(watch)?.size) continue;
      this.subscriptions.delete(watch);
      removeWatch(this.descriptor(), watch);
    }
    this.unused.clear();
  }

  private read(): void {
    for (const event of readEvents(this.descriptor(), EVENTS_PER_TURN)) {
      if (event.mask & IN.IGNORED) continue;
      const known = this.subscriptions.get(event.watch);
      if (this.adding > 0 && this.early.length < EVENTS_PER_TURN) this.early.push(event);
      const hasLostEvents = event.mask & IN.Q_OVERFLOW;
      const concerned = hasLostEvents
        ? [...this.subscriptions.values()].flatMap((some) => [...some])
        : [...(known ?? [])];
      for (const subscription of concerned) tell(subscription, event);
    }
  }
}

function tell({ wanted, changed }: Subscription, { entry, mask }: InotifyEvent): void {
  const hasMoved = (mask & (IN.ENTRY_MOVES | IN.SELF_MOVES)) !== 0;
  // Subscriptions to one folder share a watch, and so get the events that the others asked for.
  const isAboutSelf = entry === undefined && !(mask & IN.ATTRIB);
  if (wanted === "all" || isAboutSelf || (hasMoved && wanted.has(entry!))) changed(entry, hasMoved);
}

/** Without inotify, the runtime's watchers are made on the loop, but only once a worker has found that the paths answer. */
export function runtimeWatches(files: FileRunner): PathWatches {
  return {
    watchPaths: async (paths, changed) => watchPlanned(await files.run(paths[0] ?? "/", planWatch, paths), changed),
    async watchFolder(path: string, changed: ChangeListener): Promise<() => void> {
      await files.run(path, planWatch, [path]);
      return watchPlanned(new Map([[path, "all"]]), changed);
    },
  };
}

/** Make one for each pool: its workers inherit the one inotify descriptor. */
export function createPathWatches(loop: Loop, pool: FileWorkerPool): PathWatches {
  return process.platform === "linux" ? new InotifyWatches(loop, pool) : runtimeWatches(new FileWorkers(pool));
}
