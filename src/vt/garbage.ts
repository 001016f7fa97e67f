// Left alone, the engine lets young garbage grow as large as all the rest of a session. Output that makes much of it,
// as pictures do, says so here. The count is the process's, like the heap.

import { edenGC } from "bun:jsc";

const COLLECT_AFTER_BYTES = 6 << 20;

let garbage = 0;

/** Collects only young objects, which takes under a millisecond. */
export function noteGarbage(bytes: number): void {
  garbage += bytes;
  if (garbage < COLLECT_AFTER_BYTES) return;
  garbage = 0;
  edenGC();
}
