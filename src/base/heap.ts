// The engine's garbage collector, for code that makes much garbage in a short time.

import { edenGC, fullGC } from "bun:jsc";

/** Collects only young objects, which takes under a millisecond. */
export function collectYoung(): void {
  edenGC();
}

/** Takes a few milliseconds. */
export function collectAll(): void {
  fullGC();
}
