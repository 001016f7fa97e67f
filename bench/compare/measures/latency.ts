import { readFileSync } from "node:fs";
import { bytesWritten } from "../../support/processes.ts";
import { median, percentile } from "../../support/statistics.ts";
import { answerMarker } from "../markers.ts";
import { check, defineMeasure, detail, headline, type Measure } from "../measure.ts";
import { HISTORY_LINES } from "../programs.ts";
import { type Trial, WINDOW } from "../trial.ts";
import { linesOf } from "../workloads.ts";

/** The pause before a key is this long on average, and random, so that keys do not fall in step with the frames. */
const PAUSE_MS = 20;
const FLOOD_BUILD_UP_MS = 800;
/** The peers put off a resize that follows another closely. */
const BETWEEN_RESIZES_MS = 600;
/** Lines of this width wrap in the narrow window and not in the wide one, so every one has to be reflowed. */
const REFLOWED_WIDTH = 150;
const NARROW_WINDOW = { ...WINDOW, columns: 120 };

async function timeKeys({ terminal }: Trial, count: number): Promise<{ median: number; worst: number }> {
  const times: number[] = [];
  while (times.length < count) {
    await Bun.sleep(PAUSE_MS * (0.5 + Math.random()));
    times.push(await terminal.timeUntil(answerMarker(times.length + 1), () => terminal.type("x")));
  }
  return { median: median(times), worst: percentile(times, 99) };
}

const echoIdle = defineMeasure({
  name: "echo-idle",
  figures: { median: headline("Echo, median"), worst: detail("Echo, p99") },
  async take(trial, { keys }) {
    await trial.open();
    await trial.startProbe("keys");
    return timeKeys(trial, keys);
  },
});

const echoFlood = defineMeasure({
  name: "echo-flood",
  figures: {
    median: detail("Echo beside a flood, median"),
    worst: headline("Echo beside a flood, p99"),
    flood: check("The flood's rate", "MB/s"),
  },
  async take(trial, { keys }) {
    await trial.open();
    // The flood waits for a file, so that the pane beside it is set up before it starts.
    await trial.type("until [ -e go ]; do sleep 0.1; done; sh -c 'echo $$ >pid; exec yes'");
    trial.terminal.type("\r");
    await trial.waitUntilIdle();
    await trial.call(trial.controls.splitRight);
    await trial.waitForShells(2);
    await trial.startProbe("keys");
    trial.home.write("go", "");
    await Bun.sleep(FLOOD_BUILD_UP_MS);

    const flood = Number(readFileSync(`${trial.home.path}/pid`, "latin1"));
    const [before, start] = [bytesWritten(flood), performance.now()];
    const echoes = await timeKeys(trial, keys);
    return { ...echoes, flood: (bytesWritten(flood) - before) / 1000 / (performance.now() - start) };
  },
});

const interrupt = defineMeasure({
  name: "interrupt",
  figures: { time: headline("Ctrl-C in a flood") },
  async take(trial) {
    await trial.open();
    await trial.type("yes");
    trial.terminal.type("\r");
    await Bun.sleep(FLOOD_BUILD_UP_MS);
    return { time: await trial.timeToPrompt("\x03") };
  },
});

const resize = defineMeasure({
  name: "resize",
  figures: { narrow: headline("Narrowing a full history"), widen: headline("Widening it again") },
  async take(trial, { resizes }) {
    await trial.open();
    await trial.print(linesOf(HISTORY_LINES, REFLOWED_WIDTH));
    await trial.startProbe("resizes");
    let answers = 0;
    const timeResize = async (size: typeof WINDOW): Promise<number> => {
      await Bun.sleep(BETWEEN_RESIZES_MS);
      return trial.terminal.timeUntil(answerMarker(++answers), () => trial.terminal.resize(size));
    };
    const [narrow, widen]: [number[], number[]] = [[], []];
    while (widen.length < resizes) {
      narrow.push(await timeResize(NARROW_WINDOW));
      widen.push(await timeResize(WINDOW));
    }
    return { narrow: median(narrow), widen: median(widen) };
  },
});

export const LATENCY: readonly Measure[] = [echoIdle, echoFlood, interrupt, resize];
