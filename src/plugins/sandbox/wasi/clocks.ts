import { FileError } from "./file-error.ts";

const WALL_CLOCK = 0;
/** WASI's clocks after the wall clock (0) are monotonic time, and the CPU time of the process and of the thread. */
const LAST_CLOCK = 3;
const NS_PER_MS = 1_000_000n;

/** The two clocks are not read at one moment, and a thread may be held up between them. */
const MAX_AHEAD_NS = 100n * NS_PER_MS;

/** Rust panics if an instant would fall before the start of steady time, as in "a minute ago", so that is long past. */
const steadyStart = BigInt(Date.now()) * NS_PER_MS;
let wallOffset = 0n;

function checkClock(clock: number): void {
  if (clock > LAST_CLOCK) throw new FileError("EINVAL");
}

export function resolutionOf(clock: number): bigint {
  checkClock(clock);
  return clock === WALL_CLOCK ? NS_PER_MS : 1n;
}

/**
 * In nanoseconds. The runtime's wall clock counts milliseconds, and plugins take ids and random numbers from the
 * digits below those, so steady time supplies them.
 */
export function timeOn(clock: number): bigint {
  checkClock(clock);
  const coarse = BigInt(Date.now()) * NS_PER_MS;
  const steady = steadyStart + process.hrtime.bigint();
  if (clock !== WALL_CLOCK) return steady;
  // The wall clock may have been set, or the machine may have slept.
  const ahead = steady + wallOffset - coarse;
  if (ahead < 0n || ahead > MAX_AHEAD_NS) wallOffset = coarse - steady;
  return steady + wallOffset;
}
