import { median } from "../support/statistics.ts";
import type { ProgramName } from "./programs.ts";
import { conditionsOf, peersOf, type Report, type Row, ratioOf, rounded } from "./report.ts";

/** The median, and half the range of the runs as a share of it. */
function summary(samples: number[] | undefined): string {
  if (!samples) return "-";
  const middle = median(samples);
  const spread = (Math.max(...samples) - Math.min(...samples)) / 2 / middle;
  return rounded(middle, 3) + (samples.length > 1 && middle > 0 ? ` ±${(spread * 100).toFixed(0)}%` : "");
}

function cellsOf(row: Row, peers: ProgramName[]): string[] {
  const ratios = peers.map((peer) => ratioOf(row, peer));
  return [
    `${row.label}, ${row.unit}${row.role === "check" ? " (higher is better)" : ""}`,
    ...["girih" as const, ...peers].map((program) => summary(row.samples[program])),
    ...ratios.map((ratio) => (ratio === undefined ? "-" : `${rounded(ratio, 2)}x`)),
  ];
}

export function tableOf(report: Report): string {
  const peers = peersOf(report);
  const titles = ["", "girih", ...peers.map((peer) => report.programs[peer]!), ...peers.map((peer) => `girih/${peer}`)];
  const lines = [titles, ...report.rows.map((row) => cellsOf(row, peers))];
  const widths = titles.map((_, column) => Math.max(...lines.map((cells) => cells[column]!.length)));
  const aligned = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!);
  return [
    ...lines.map((cells) => cells.map(aligned).join("   ")),
    "",
    `${conditionsOf(report)} Lower is better${report.runs > 1 ? "; ± is half the range" : ""}.`,
    ...report.failures.map(({ measure, program, reason }) => `${program} failed ${measure}: ${reason}`),
  ].join("\n");
}
