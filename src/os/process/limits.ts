import type { Limits } from "../../base/process-defaults.ts";
import { bind, check } from "../ffi/libc.ts";

const libc = bind({
  getrlimit: { args: ["i32", "ptr"], returns: "i32" },
  setrlimit: { args: ["i32", "ptr"], returns: "i32" },
});

const RLIMIT_NOFILE = process.platform === "darwin" ? 8 : 7;
/** Processor time, file size, data, processes and address space. */
const SHARED_RESOURCES = process.platform === "darwin" ? [0, 1, 2, 7, 5] : [0, 1, 2, 6, 9];

/** Linux tells of another process's limits. */
function parentsOpenFileLimit(): bigint | undefined {
  if (process.platform !== "linux") return undefined;
  const { prlimit } = bind({ prlimit: { args: ["i32", "i32", "ptr", "ptr"], returns: "i32" } });
  const limit = new BigUint64Array(2);
  return prlimit(process.ppid, RLIMIT_NOFILE, null, limit) === 0 ? limit[0] : undefined;
}

/**
 * The limits that this process was started with. The runtime has raised the soft limit on open files, so that one is
 * given, or else taken from the parent.
 */
export function startingLimits(openFiles: bigint | undefined = parentsOpenFileLimit()): Limits {
  const limits: [string, string][] = [];
  const limit = new BigUint64Array(2);
  // Resources are numbered from 0, and the call fails after the last.
  for (let resource = 0; libc.getrlimit(resource, limit) === 0; resource++) {
    if (resource === RLIMIT_NOFILE && openFiles !== undefined && openFiles < limit[0]!) limit[0] = openFiles;
    limits.push([`${limit[0]}`, `${limit[1]}`]);
  }
  return limits;
}

/** A hard limit cannot be raised, so none is set above the present one. */
export function applyLimits(limits: Limits): void {
  const present = new BigUint64Array(2);
  limits.forEach((wanted, resource) => {
    check(libc.getrlimit(resource, present));
    const limit = BigUint64Array.from(wanted, (value) => (BigInt(value) < present[1]! ? BigInt(value) : present[1]!));
    if (limit[0] !== present[0] || limit[1] !== present[1]) check(libc.setrlimit(resource, limit));
  });
}

/** Whether a child of this process can be given these limits. */
export function canApplyLimits(limits: Limits): boolean {
  const own = startingLimits(undefined);
  return limits.every(([, hard], resource) => BigInt(hard) <= BigInt(own[resource]?.[1] ?? 0));
}

/** A server holds other sessions than that of the command which started it, so that command's soft limits are lifted. */
export function raiseSoftLimits(): void {
  const limit = new BigUint64Array(2);
  for (const resource of SHARED_RESOURCES) {
    if (libc.getrlimit(resource, limit) === 0) libc.setrlimit(resource, limit.fill(limit[1]!));
  }
}

export function openFileLimit(): number {
  const limit = new BigUint64Array(2);
  check(libc.getrlimit(RLIMIT_NOFILE, limit));
  return Number(limit[0]);
}
