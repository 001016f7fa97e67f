import { median } from "../support/statistics.ts";
import type { Figure } from "./measure.ts";
import { PEERS, type ProgramName } from "./programs.ts";

export const REPORT_VERSION = 1;

export interface Row extends Figure {
  measure: string;
  /** One for each run. A program that failed the measure has none. */
  samples: Partial<Record<ProgramName, number[]>>;
}

/** What --json prints. */
export interface Report {
  version: typeof REPORT_VERSION;
  machine: string;
  runs: number;
  quick: boolean;
  /** The version string of each program that was measured. */
  programs: Partial<Record<ProgramName, string>>;
  rows: Row[];
  failures: { measure: string; program: ProgramName; reason: string }[];
}

export function parseReport(json: string): Report {
  // Without --silent, npm prints a heading of its own before it.
  const start = json.search(/^\{/m);
  const report = start < 0 ? undefined : (JSON.parse(json.slice(start)) as Partial<Report>);
  if (report?.version !== REPORT_VERSION || !report.programs || !Array.isArray(report.rows)) {
    throw new Error("That is not a report that --json printed.");
  }
  return report as Report;
}

export function peersOf({ programs }: Report): ProgramName[] {
  return PEERS.filter((peer) => peer in programs);
}

/** girih's median over the peer's. There is none if either failed, or if the peer's is zero. */
export function ratioOf({ samples }: Row, peer: ProgramName): number | undefined {
  const ratio = median(samples.girih ?? []) / median(samples[peer] ?? []);
  return Number.isFinite(ratio) ? ratio : undefined;
}

/** Rounds to `digits` significant digits, but never shortens the integer part. */
export function rounded(value: number, digits: number): string {
  return value >= 10 ** digits ? value.toFixed(0) : `${Number(value.toPrecision(digits))}`;
}

export function conditionsOf({ runs, quick, machine }: Report): string {
  const taken = `${quick ? "quick " : ""}run`;
  return `${runs === 1 ? `One ${taken}` : `Medians of ${runs} ${taken}s`} on ${machine}.`;
}
