// Meters memory through /proc, so only on Linux.

import { readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";

const BLOCK_BYTES = 512;
const MAPPING = /^[\da-f]+-[\da-f]+ (.*)\n(?:.*\n)*?Pss: +(\d+)/gm;

/** The memory files that the processes hold. A process's own size shows only the pages of them that it has mapped. */
export function memoryFileMegabytes(pids: readonly number[]): number {
  const sizes = new Map<number, number>();
  for (const path of pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`).map((fd) => `/proc/${pid}/fd/${fd}`))) {
    try {
      if (!readlinkSync(path).startsWith("/memfd:")) continue;
      const { ino, blocks } = statSync(path);
      sizes.set(ino, blocks * BLOCK_BYTES);
    } catch {
      // It has been closed meanwhile.
    }
  }
  return sizes.values().reduce((sum, bytes) => sum + bytes, 0) / 1e6;
}

/** The proportional set size, in which a page that is shared counts in part. Memory files are left out. */
export function pssMegabytes(pid: number): number {
  const mappings = readFileSync(`/proc/${pid}/smaps`, "latin1").matchAll(MAPPING);
  const own = mappings.filter(([, file]) => !file!.includes("/memfd:"));
  return (own.reduce((sum, [, , kilobytes]) => sum + Number(kilobytes), 0) * 1024) / 1e6;
}

/** All that the processes cost the machine. */
export function totalMegabytes(pids: readonly number[]): number {
  return pids.reduce((sum, pid) => sum + pssMegabytes(pid), memoryFileMegabytes(pids));
}
