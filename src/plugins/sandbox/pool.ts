import type { Loop } from "../../os/loop/loop.ts";
import { createSharedWords } from "./shared-words.ts";
import { Thread } from "./thread.ts";

const MAX_PLUGIN_THREADS = 4;
const MAX_WORKER_THREADS = 1;

/** Gives each location a thread of its own while there are threads to give, and then the least crowded one. */
export class Pool {
  private readonly threads = new Set<Thread>();

  constructor(
    private readonly capacity: number,
    private readonly shared: Int32Array,
  ) {}

  threadFor(location: string, loop: Loop): Thread {
    const crowds = [...this.threads].map((thread) => ({
      thread,
      locations: new Set([...thread.instances.values()].map((remote) => remote.location)),
    }));
    const own = crowds.find(({ locations }) => locations.has(location));
    if (own) return own.thread;
    const [emptiest] = crowds.sort((one, other) => one.locations.size - other.locations.size);
    if (emptiest && crowds.length >= this.capacity) return emptiest.thread;
    const thread = new Thread(loop, this.shared, (ended) => this.threads.delete(ended));
    this.threads.add(thread);
    return thread;
  }
}

/** One session's threads. Sessions share none, so a plugin that spins or kills its thread harms no other session. */
export interface Pools {
  plugins: Pool;
  /** Workers exist to do slow things, so they are kept away from the instances that draw. */
  workers: Pool;
}

export function createPools(): Pools {
  const shared = createSharedWords();
  return { plugins: new Pool(MAX_PLUGIN_THREADS, shared), workers: new Pool(MAX_WORKER_THREADS, shared) };
}
