// Triggers early garbage collection. The engine would let young garbage grow as large as the whole heap, so code that
// makes much of it, such as decoding pictures, reports how much. The count is for the process, like the heap.

import { collectYoung } from "../base/heap.ts";

const COLLECT_AFTER_BYTES = 6 << 20;

let garbage = 0;

/** Collects only young objects, which takes under a millisecond. */
export function noteGarbage(bytes: number): void {
  garbage += bytes;
  if (garbage < COLLECT_AFTER_BYTES) return;
  garbage = 0;
  collectYoung();
}
