/**
 * Uses one session at random for a long time: actions with good and bad arguments, keys, the mouse, output, resizes,
 * clients, managers, plugin reloads, moves to and from two other sessions, floods in every pane and, as root, a hung
 * mount. For the first third its server is also killed, stopped, upgraded and shut down; the rest is left to one
 * server, so that a leak would show. It fails on an exception, a lost or doubled shell, a hang, a bad save, or resource
 * use that keeps growing.
 *
 *   bun bench/soak.ts [--minutes 20] [--seed 1] [--executable dist/girih]
 *
 * The seed fixes the choices, but not the timing. It needs Linux, for /proc.
 */

import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { eventually } from "../test/support/eventually.ts";
import { checkLog, checkShells, keepSizeRealistic, resetSession, shellsOf } from "./soak/checks.ts";
import { checkGrowth, type Sample, TITLES, takeSample } from "./soak/gauges.ts";
import { KILL_DURING_MOVE, MOVE } from "./soak/moves.ts";
import { Random } from "./soak/random.ts";
import { RESTARTS, STEPS, type Step } from "./soak/steps.ts";
import { STRESS_RESTARTS, STRESS_STEPS } from "./soak/stress.ts";
import { Subject } from "./soak/subject.ts";

const MOST_ROUNDS = 24;
const SHORTEST_ROUND_MS = 2500;
/** A server that has run for less is still warming up. */
const MIN_MINUTES_FOR_GROWTH = 5;
const STEPS_BETWEEN_RESTARTS = 60;
/** The pause after each step, which leaves most of a core free. */
const REST_MS = 15;
const STEPS_REPORTED = 12;

class Soak {
  stepCount = 0;
  restartCount = 0;
  readonly recent: string[] = [];

  constructor(
    private readonly subject: Subject,
    private readonly random: Random,
  ) {}

  async round(until: number, withRestarts: boolean): Promise<void> {
    while (performance.now() < until) {
      await this.take(this.random.weighted([...STEPS, ...STRESS_STEPS, MOVE]));
      if (withRestarts && this.random.oneIn(STEPS_BETWEEN_RESTARTS)) await this.restart();
    }
    if (withRestarts) await this.restart();
    await resetSession(this.subject);
    checkLog(this.subject);
  }

  private restart(): Promise<void> {
    this.restartCount++;
    return this.take(this.random.weighted([...RESTARTS, ...STRESS_RESTARTS, KILL_DURING_MOVE]));
  }

  private async take(step: Step): Promise<void> {
    const { subject, recent } = this;
    await keepSizeRealistic(subject);
    const shells = shellsOf(subject);
    recent.splice(0, recent.push(`${++this.stepCount} ${step.name}`) - STEPS_REPORTED);
    await step.take(subject, this.random, (details) => recent.push(`${recent.pop()} ${JSON.stringify(details)}`));
    await Bun.sleep(REST_MS);
    await subject.refresh();
    if (!step.mayClose) checkShells(subject, shells);
    checkLog(subject);
  }
}

function printRow(cells: readonly (string | number)[]): void {
  console.log(cells.map((cell) => (typeof cell === "number" ? cell.toFixed(0) : cell).padStart(11)).join(""));
}

/** Returns the samples of the last server. */
async function runRounds(soak: Soak, subject: Subject, minutes: number): Promise<Sample[]> {
  const rounds = Math.min(MOST_ROUNDS, Math.ceil((minutes * 60_000) / SHORTEST_ROUND_MS));
  const start = performance.now();
  const samples: Sample[] = [];
  printRow(["seconds", "steps", "restarts", ...TITLES]);
  for (let round = 0; round < rounds; round++) {
    const withRestarts = round < rounds / 3;
    await soak.round(start + (minutes * 60_000 * (round + 1)) / rounds, withRestarts);
    const sample = await eventually(() => takeSample(subject));
    if (!withRestarts) samples.push(sample);
    printRow([(performance.now() - start) / 1000, soak.stepCount, soak.restartCount, ...sample]);
  }
  return samples;
}

const { values: flags } = parseArgs({
  options: {
    executable: { type: "string", default: join(import.meta.dir, "../dist/girih") },
    minutes: { type: "string", default: "20" },
    seed: { type: "string", default: "1" },
  },
});
const [minutes, seed] = [Number(flags.minutes), Number(flags.seed)];
if (!(minutes > 0) || !Number.isInteger(seed))
  throw new Error("--minutes takes a number above 0, and --seed a whole one.");

const random = new Random(seed);
await using subject = new Subject(resolve(flags.executable), random);
const soak = new Soak(subject, random);
try {
  await subject.start();
  const samples = await runRounds(soak, subject, minutes);
  console.log("No exception, lost shell or hang.");
  if (minutes < MIN_MINUTES_FOR_GROWTH) console.log(`A verdict on growth takes ${MIN_MINUTES_FOR_GROWTH} minutes.`);
  for (const { verdict, isLevel } of minutes < MIN_MINUTES_FOR_GROWTH ? [] : checkGrowth(samples)) {
    console.log(verdict);
    if (!isLevel) process.exitCode = 1;
  }
} catch (error) {
  const steps = soak.recent.map((line) => line.slice(0, 300)).join("\n");
  console.error(`Seed ${seed} failed after these steps:\n${steps}\n`, error, `\nThe log:\n${subject.home.log()}`);
  process.exitCode = 1;
}
