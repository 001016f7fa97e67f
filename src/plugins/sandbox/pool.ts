import type { Loop } from "../../os/loop/loop.ts";
import { Thread } from "./thread.ts";

/** Gives each location a thread of its own while there are threads to give, and then the least crowded one. */
export class Pool {
  private readonly threads = new Set<Thread>();

  constructor(private readonly capacity: number) {}

  threadFor(location: string, loop: Loop): Thread {
    const crowds = [...this.threads].map((thread) => ({
      thread,
      locations: new Set([...thread.seats.values()].map((seat) => seat.location)),
    }));
    const own = crowds.find(({ locations }) => locations.has(location));
    if (own) return own.thread;
    const [emptiest] = crowds.sort((one, other) => one.locations.size - other.locations.size);
    if (emptiest && crowds.length >= this.capacity) return emptiest.thread;
    const thread = new Thread(loop, (ended) => this.threads.delete(ended));
    this.threads.add(thread);
    return thread;
  }
}
