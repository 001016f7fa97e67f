/** Part of a rewritten module's name in the cache. Raise it with any change to what the rewriter writes. */
export const REWRITE_VERSION = 1;

/** What a rewritten module exports besides its own. */
export const ADDED_EXPORTS = {
  /** A table of one function, which the host supplies. It gives more fuel, or 0 to end the call. */
  refuel: "girih:refuel",
  /** A global that is 1 if the last attempt to grow the memory failed. */
  isStarved: "girih:starved",
  /** The module's start function, if it has one. It cannot run before the table is filled. */
  start: "girih:start",
} as const;
