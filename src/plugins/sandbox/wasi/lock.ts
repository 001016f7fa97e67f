import { PATH_LOCK } from "../shared-words.ts";

/** A thread that is ended while it holds the lock never gives it back. */
const ABANDONED_AFTER_MS = 3000;
const FREE = 0;

/** Runs `work` while no other thread does. Never call it on the server's thread. */
export function withLock<Result>(shared: Int32Array, work: () => Result): Result {
  // Each holding has its own ticket, so that a long one can be told from many short ones.
  const ticket = 1 + Math.floor(Math.random() * (2 ** 31 - 1));
  let expected = FREE;
  for (;;) {
    const holder = Atomics.compareExchange(shared, PATH_LOCK, expected, ticket);
    if (holder === expected) break;
    const isAbandoned = holder !== FREE && Atomics.wait(shared, PATH_LOCK, holder, ABANDONED_AFTER_MS) === "timed-out";
    expected = isAbandoned ? holder : FREE;
  }
  try {
    return work();
  } finally {
    Atomics.compareExchange(shared, PATH_LOCK, ticket, FREE);
    Atomics.notify(shared, PATH_LOCK);
  }
}
