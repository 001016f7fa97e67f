import { availableParallelism, cpus } from "node:os";
import type { PrivateHome } from "../support/private-home.ts";
import { FULL, type Measure, QUICK } from "./measure.ts";
import type { Plan } from "./options.ts";
import { type Program, versionOf } from "./programs.ts";
import { REPORT_VERSION, type Report, type Row } from "./report.ts";
import { Trial } from "./trial.ts";

const CACHING_MS = 500;

/** Rotates the order of the items in each run, so that a machine that speeds up or slows down favours none. */
export function interleave<Item>(items: readonly Item[], runs: number): Item[] {
  return Array.from({ length: runs }, (_, run) => items.map((_, place) => items[(run + place) % items.length]!)).flat();
}

/** Zellij compiles its plugins on its first start, and notes what the terminal answered at the first key. */
async function fillCaches(trial: Trial): Promise<void> {
  await trial.open();
  await Bun.sleep(CACHING_MS);
  await trial.print("");
  await trial.stop();
}

async function take(measure: Measure, plan: Plan, usedHomes: Map<Program, PrivateHome>, report: Report): Promise<void> {
  const rows = Object.entries(measure.figures).map(([key, figure]): [string, Row] => [
    key,
    { measure: measure.name, ...figure, samples: {} },
  ]);
  const failed = new Set<Program>();
  for (const program of interleave(plan.programs, plan.runs)) {
    if (failed.has(program)) continue;
    try {
      await using trial = new Trial(program, measure.isFirstRun ? undefined : usedHomes.get(program));
      const values = await measure.take(trial, plan.quick ? QUICK : FULL);
      for (const [key, { samples }] of rows) samples[program.name] = [...(samples[program.name] ?? []), values[key]!];
    } catch (error) {
      failed.add(program);
      for (const [, { samples }] of rows) delete samples[program.name];
      report.failures.push({ measure: measure.name, program: program.name, reason: (error as Error).message });
    }
  }
  report.rows.push(...rows.map(([, row]) => row));
}

export async function runPlan(plan: Plan, onProgress: (measure: string) => void): Promise<Report> {
  const report: Report = {
    version: REPORT_VERSION,
    machine: `${availableParallelism()} cores of ${cpus()[0]?.model ?? process.arch}`,
    runs: plan.runs,
    quick: plan.quick,
    programs: Object.fromEntries(plan.programs.map((program) => [program.name, versionOf(program)])),
    rows: [],
    failures: [],
  };
  await using firstTrials = new AsyncDisposableStack();
  const usedHomes = new Map<Program, PrivateHome>();
  for (const program of plan.programs) {
    const trial = firstTrials.use(new Trial(program));
    await fillCaches(trial).catch((error: Error) => {
      throw new Error(`${program.executable} does not start as ${program.name} does. ${error.message}`);
    });
    usedHomes.set(program, trial.home);
  }
  for (const measure of plan.measures) {
    onProgress(measure.name);
    await take(measure, plan, usedHomes, report);
  }
  return report;
}
