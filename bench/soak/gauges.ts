import { readdirSync } from "node:fs";
import { memoryFileMegabytes, pssMegabytes } from "../support/memory.ts";
import { percentile } from "../support/statistics.ts";
import type { Subject } from "./subject.ts";

interface Gauge {
  title: string;
  read(pids: { server: number; keeper: number }): number;
  /** The highest reading that does not count as growth, given an earlier one. */
  ceiling(earlier: number): number;
}

/** One reading for each gauge. */
export type Sample = number[];

const count = (pid: number, folder: string): number => readdirSync(`/proc/${pid}/${folder}`).length;

const GAUGES: readonly Gauge[] = [
  // Compiled code builds up for some minutes.
  { title: "server MB", read: ({ server }) => pssMegabytes(server), ceiling: (earlier) => earlier * 1.15 + 5 },
  {
    title: "files MB",
    read: ({ server, keeper }) => memoryFileMegabytes([server, keeper]),
    ceiling: (earlier) => earlier * 1.15 + 2,
  },
  { title: "threads", read: ({ server }) => count(server, "task"), ceiling: (earlier) => earlier + 3 },
  { title: "server fds", read: ({ server }) => count(server, "fd"), ceiling: (earlier) => earlier + 3 },
  { title: "keeper MB", read: ({ keeper }) => pssMegabytes(keeper), ceiling: (earlier) => earlier * 1.15 + 5 },
  { title: "keeper fds", read: ({ keeper }) => count(keeper, "fd"), ceiling: (earlier) => earlier + 3 },
];

/** Memory rises and falls between garbage collections, so a leak is judged by the low readings. */
const FLOOR_PERCENTILE = 25;

export const TITLES: readonly string[] = GAUGES.map(({ title }) => title);

export function takeSample({ home, serverPid }: Subject): Sample {
  const keeper = home.processes().find(({ command }) => command.endsWith("--keeper"));
  if (!keeper) throw new Error("The session has no keeper.");
  return GAUGES.map((gauge) => gauge.read({ server: serverPid, keeper: keeper.pid }));
}

/** Compares the last third of one server's samples with the middle third; in the first it warms up. */
export function checkGrowth(samples: readonly Sample[]): { verdict: string; isLevel: boolean }[] {
  const third = Math.floor(samples.length / 3);
  return GAUGES.map(({ title, ceiling }, index) => {
    const readings = samples.map((sample) => sample[index]!);
    const earlier = percentile(readings.slice(-2 * third, -third), FLOOR_PERCENTILE);
    const later = percentile(readings.slice(-third), FLOOR_PERCENTILE);
    const isLevel = later <= ceiling(earlier);
    return {
      verdict: `${title}: ${earlier.toFixed(0)}, then ${later.toFixed(0)}: ${isLevel ? "level" : "GROWING"}`,
      isLevel,
    };
  });
}
