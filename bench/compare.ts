/**
 * Measures girih beside tmux and Zellij. docs/performance.md has the method.
 *
 *   npm run bench -- --help
 */
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { chartOf } from "./compare/chart.ts";
import { type Options, type Plan, readOptions, USAGE } from "./compare/options.ts";
import { parseReport, type Report } from "./compare/report.ts";
import { tableOf } from "./compare/table.ts";
import { runPlan } from "./compare/turns.ts";
import { clearHomesOnExit } from "./support/private-home.ts";

function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** In one of girih's panes, the first `zellij` on PATH is girih under that name, and no peer. */
function findExecutable(command: string): string | null {
  if (command !== "zellij") return Bun.which(command);
  const found = (process.env.PATH ?? "").split(":").flatMap((folder) => Bun.which(command, { PATH: folder }) ?? []);
  return found.find((path) => basename(realpathSync(path)) !== "girih") ?? null;
}

function measure(plan: Plan): Promise<Report> {
  if (process.platform !== "linux") throw new Error("This needs Linux, whose /proc it reads.");
  for (const peer of plan.missing) note(`There is no ${peer} on PATH, so it is left out. --${peer} PATH names one.`);
  clearHomesOnExit();
  return runPlan(plan, (name) => note(`Measuring ${name}`));
}

async function run({ help, json, chart, source }: Options): Promise<void> {
  if (help) return console.log(USAGE);
  const report = typeof source === "string" ? parseReport(readFileSync(source, "utf8")) : await measure(source);
  console.log(json ? JSON.stringify(report, undefined, 2) : tableOf(report));
  if (chart) writeFileSync(chart, chartOf(report));
  if (report.failures.length > 0) process.exitCode = 1;
}

try {
  await run(readOptions(process.argv.slice(2), process.env.INIT_CWD ?? process.cwd(), findExecutable));
} catch (error) {
  note((error as Error).message);
  process.exitCode = 2;
}
