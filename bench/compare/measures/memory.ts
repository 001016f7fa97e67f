import { totalMegabytes } from "../../support/memory.ts";
import { cpuUse, terminalOf } from "../../support/processes.ts";
import { median } from "../../support/statistics.ts";
import { check, defineMeasure, detail, headline, type Measure } from "../measure.ts";
import { HISTORY_LINES, MANY_PANES } from "../programs.ts";
import { type Trial, WINDOW } from "../trial.ts";
import { linesOf } from "../workloads.ts";

const PANES = MANY_PANES.tabs * MANY_PANES.panesInEach;
/** Long enough for the work that a program defers, such as saving or collecting garbage. */
const DEFERRED_WORK_MS = 1000;
const SESSIONS = 30;
const BETWEEN_CALLS_MS = 50;
const FILLING_LIMIT_MS = 120_000;

function memoryOf(trial: Trial): number {
  return totalMegabytes(trial.listProcesses().own);
}

const idle = defineMeasure({
  name: "idle",
  figures: {
    memory: headline("Idle memory", "MB"),
    cpu: detail("Idle CPU", "ms/s"),
    wakeUps: detail("Idle wake-ups", "1/s"),
  },
  async take(trial, { idleSeconds }) {
    await trial.open();
    // A session that has never been used has touched less of its code.
    await trial.print(linesOf(WINDOW.rows, 80));
    await Bun.sleep(DEFERRED_WORK_MS);
    const { own } = trial.listProcesses();
    const before = cpuUse(own);
    await Bun.sleep(idleSeconds * 1000);
    const after = cpuUse(own);
    // A thread that ends takes its counts with it.
    const rateOf = (count: keyof typeof after): number => Math.max(0, after[count] - before[count]) / idleSeconds;
    return { memory: memoryOf(trial), cpu: rateOf("milliseconds"), wakeUps: rateOf("wakeUps") };
  },
});

/** Writes straight to the pane's device, which takes no keys and no change of focus. */
async function fill(trial: Trial, shell: number, path: string): Promise<void> {
  const command = ["sh", "-c", 'cat "$0" >"$1"', path, terminalOf(shell)];
  const writer = Bun.spawn(command, { ...trial.home.spawnOptions, timeout: FILLING_LIMIT_MS });
  if ((await writer.exited) !== 0) throw new Error("A pane did not take its text.");
}

const memoryFull = defineMeasure({
  name: "memory-full",
  figures: { memory: headline(`Memory of ${PANES} full panes`, "MB"), kept: check("History kept", "lines") },
  async take(trial) {
    const text = linesOf(HISTORY_LINES, 80);
    const path = trial.home.write("output", text);
    await trial.open(trial.controls.startWithManyPanes);
    await trial.waitForShells(PANES);
    await Promise.all(trial.listProcesses().shells.map((shell) => fill(trial, shell, path)));
    await trial.waitUntilIdle();
    await Bun.sleep(DEFERRED_WORK_MS);
    const memory = memoryOf(trial);
    const history = await trial.controls.readHistory((words) => trial.call(words));
    return { memory, kept: new Set(text.trimEnd().split("\n")).intersection(new Set(history.split("\n"))).size };
  },
});

async function timeCall(trial: Trial, words: string[]): Promise<number> {
  await Bun.sleep(BETWEEN_CALLS_MS);
  const began = performance.now();
  await trial.call(words);
  return performance.now() - began;
}

const sessions = defineMeasure({
  name: "sessions",
  figures: {
    open: headline("Open another session"),
    list: headline(`List ${SESSIONS} sessions`),
    memory: headline(`Memory of ${SESSIONS} sessions`, "MB"),
  },
  async take(trial, { calls }) {
    const { startDetached, listSessions } = trial.controls;
    const [opened, listed]: [number[], number[]] = [[], []];
    await trial.open();
    while (opened.length < SESSIONS - 1) opened.push(await timeCall(trial, startDetached(`s${opened.length}`)));
    await trial.waitForShells(SESSIONS);
    await Bun.sleep(DEFERRED_WORK_MS);
    while (listed.length < calls) listed.push(await timeCall(trial, listSessions));
    return { open: median(opened), list: median(listed), memory: memoryOf(trial) };
  },
});

export const MEMORY: readonly Measure[] = [idle, memoryFull, sessions];
