import { median, type Stage, timed, WINDOW } from "./stage.ts";

/** Measurements by title. A title ends with its unit. */
export type Figures = Record<string, number>;

/** One way in which a session can be large. */
export interface Dimension {
  name: string;
  unit: string;
  usual: number;
  measure(stage: Stage, size: number): Promise<Figures>;
}

const PANES_PER_TAB = 5;
const LINE_LENGTH = 150;
const NARROW_COLUMNS = 120;
const RUNS = 5;
const QUICK_RUNS = 21;
const MANY_RUNS = 101;
/** Long enough for the deferred work after a change, such as a save, to finish. */
const SETTLING_MS = 1000;
/** The same in a session of many panes, which gathers its changes for longer. */
const LONG_SETTLING_MS = 5000;
const IDLE_SECONDS = 2;
const RESTARTS = 3;

/** Lines like a build's log, no two alike. */
function logText(lines: number): string {
  const line = (_: unknown, index: number): string => {
    const hash = Bun.SHA256.hash(`${index}`, "hex");
    return `${`line ${index} ${hash.repeat(3).replace(/.{8}/g, "$& ")}`.slice(0, LINE_LENGTH - 1)}\n`;
  };
  return Array.from({ length: lines }, line).join("");
}

function megabyteFile({ sandbox }: Stage): string {
  return sandbox.write("megabyte.txt", logText(Math.ceil(1e6 / LINE_LENGTH)));
}

async function timeSearch(stage: Stage): Promise<number> {
  const time = await timed(() => stage.run("search-input", { bytes: [...Buffer.from("line 7 ")] }));
  await stage.run("scroll-to-bottom");
  await stage.run("switch-mode", { mode: "normal" });
  return time;
}

/** History is only wrapped again when it is read, so this goes on to its top. */
function timeReflow(stage: Stage, columns: number): Promise<number> {
  return timed(async () => {
    stage.clients[0]!.resize({ ...WINDOW, columns });
    const hasWidth = async (): Promise<boolean> =>
      ((await stage.run("current-tab-info")) as { display_area_columns: number }).display_area_columns === columns;
    while (!(await hasWidth()));
    await stage.run("scroll-to-top");
    await stage.run("dump-screen");
    await stage.run("scroll-to-bottom");
  });
}

async function history(stage: Stage, lines: number): Promise<Figures> {
  // Twice the lines, so that none is lost when each takes two rows.
  await stage.start(`scroll_buffer_size ${2 * lines}`);
  await stage.timeCommand(`cat ${stage.sandbox.write("log.txt", logText(lines))}`);
  return {
    "search, ms": await median(RUNS, () => timeSearch(stage)),
    "reflow, ms": await median(RUNS, (run) => timeReflow(stage, run % 2 ? WINDOW.columns : NARROW_COLUMNS)),
    "dump, ms": await median(RUNS, () => timed(() => stage.run("dump-screen", { full: true }))),
    "upgrade, ms": await stage.timeUpgrade(),
  };
}

async function panes(stage: Stage, count: number): Promise<Figures> {
  await stage.start();
  const opening = await timed(async () => {
    for (let open = 1; open < count; open++) await stage.run(open % PANES_PER_TAB === 0 ? "new-tab" : "new-pane");
  });
  await Bun.sleep(LONG_SETTLING_MS);
  const afterRest = async (measure: () => Promise<number>): Promise<number> => {
    await Bun.sleep(SETTLING_MS);
    return measure();
  };
  return {
    "open them all, ms": opening,
    "idle CPU, ms a second": (await stage.serverCpu(() => Bun.sleep(IDLE_SECONDS * 1000))) / IDLE_SECONDS,
    "list-panes, ms": await median(RUNS, () => timed(() => stage.run("list-panes"))),
    "one action, ms": await median(MANY_RUNS, () => timed(() => stage.run("focus-next-pane"))),
    "echo, ms": await stage.timeEcho(),
    "server, MB": stage.serverMegabytes(),
    "upgrade, ms": await median(RESTARTS, () => afterRest(() => stage.timeUpgrade())),
    "crash recovery, ms": await median(RESTARTS, () => afterRest(() => stage.timeRecovery())),
    "kill-session, ms": await afterRest(() => stage.timeEnding()),
  };
}

async function cat(stage: Stage, megabytes: number): Promise<Figures> {
  await stage.start();
  const time = await stage.timeCommand(`cat $(yes ${megabyteFile(stage)} | head -${megabytes})`);
  return { "cat, ms": time, "server, MB": stage.serverMegabytes() };
}

async function clients(stage: Stage, count: number): Promise<Figures> {
  await stage.start();
  const file = megabyteFile(stage);
  const attaching: number[] = [];
  while (stage.clients.length < count) attaching.push(await timed(() => stage.attach()));
  await Bun.sleep(SETTLING_MS);
  return {
    "attach the last, ms": attaching.at(-1)!,
    "echo, ms": await stage.timeEcho(),
    "one action, ms": await median(QUICK_RUNS, () => timed(() => stage.run("toggle-pane-frames"))),
    "16 MB to all, ms": await stage.timeCommand(`cat $(yes ${file} | head -16)`),
    "server, MB": stage.serverMegabytes(),
  };
}

export const DIMENSIONS: readonly Dimension[] = [
  { name: "history", unit: "lines", usual: 10_000, measure: history },
  { name: "panes", unit: "panes", usual: 50, measure: panes },
  { name: "cat", unit: "MB", usual: 16, measure: cat },
  { name: "clients", unit: "clients", usual: 2, measure: clients },
];
