import { readFileSync } from "node:fs";

/** A process's proportional set size, in which a page that is shared counts in part. Only Linux reports it. */
export function pssMegabytes(pid: number): number {
  const kilobytes = /^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "latin1"))?.[1];
  return (Number(kilobytes) * 1024) / 1e6;
}
