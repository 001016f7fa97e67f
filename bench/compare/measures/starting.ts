import { median } from "../../support/statistics.ts";
import { defineMeasure, detail, headline, type Measure } from "../measure.ts";
import { HISTORY_LINES } from "../programs.ts";
import { linesOf } from "../workloads.ts";

const BETWEEN_CALLS_MS = 30;

const start = defineMeasure({
  name: "start",
  figures: { time: headline("Start to the prompt") },
  take: async (trial) => ({ time: await trial.open() }),
});

const firstRun = defineMeasure({
  ...start,
  name: "first-run",
  figures: { time: detail("The first start in a new home") },
  isFirstRun: true,
});

const attach = defineMeasure({
  name: "attach",
  figures: { time: headline("Attach") },
  async take(trial) {
    await trial.open();
    await trial.print(linesOf(HISTORY_LINES, 80));
    await trial.detach();
    return { time: await trial.open(trial.controls.attach) };
  },
});

const cli = defineMeasure({
  name: "cli",
  figures: { time: headline("One command") },
  async take(trial, { calls }) {
    await trial.open();
    const times: number[] = [];
    while (times.length < calls) {
      const began = performance.now();
      const tabs = await trial.call(trial.controls.listTabs);
      times.push(performance.now() - began);
      if (tabs.trim() === "") throw new Error("The command listed no tabs.");
      await Bun.sleep(BETWEEN_CALLS_MS);
    }
    return { time: median(times) };
  },
});

export const STARTING: readonly Measure[] = [start, firstRun, attach, cli];
