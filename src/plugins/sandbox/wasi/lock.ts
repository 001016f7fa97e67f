/** A thread that is ended while it holds the lock never gives it back. */
const ABANDONED_AFTER_MS = 3000;
const FREE = 0;

/** Runs `work` while no other thread that shares `lock` does. Never call it on the server's thread. */
export function withLock<Result>(lock: Int32Array, work: () => Result): Result {
  // Each holding has its own ticket, so that a long one can be told from many short ones.
  const ticket = 1 + Math.floor(Math.random() * (2 ** 31 - 1));
  let expected = FREE;
  for (;;) {
    const holder = Atomics.compareExchange(lock, 0, expected, ticket);
    if (holder === expected) break;
    const isAbandoned = holder !== FREE && Atomics.wait(lock, 0, holder, ABANDONED_AFTER_MS) === "timed-out";
    expected = isAbandoned ? holder : FREE;
  }
  try {
    return work();
  } finally {
    Atomics.compareExchange(lock, 0, ticket, FREE);
    Atomics.notify(lock, 0);
  }
}
