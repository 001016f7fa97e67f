import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Measure } from "./measure.ts";
import { LATENCY } from "./measures/latency.ts";
import { MEMORY } from "./measures/memory.ts";
import { STARTING } from "./measures/starting.ts";
import { THROUGHPUT } from "./measures/throughput.ts";
import { PEERS, type Program, type ProgramName } from "./programs.ts";

const GROUPS = new Map(
  Object.entries({ throughput: THROUGHPUT, latency: LATENCY, starting: STARTING, memory: MEMORY }),
);
const MEASURES = [...GROUPS.values()].flat();
const RUNS = { full: 5, quick: 1 };

export const USAGE = `Usage: npm run bench -- [OPTIONS]

Measures girih beside tmux and Zellij, from outside, by being their terminal.

  --girih PATH    The executable to measure (default: dist/girih)
  --tmux PATH     A peer to compare it with (default: the one on PATH, if any)
  --zellij PATH   The same
  --only A,B      Take only these measures or groups
  --runs N        Take each this many times (default: ${RUNS.full}, or ${RUNS.quick} with --quick)
  --quick         Print a quarter as much and take fewer samples
  --json          Print every sample as JSON, in place of the table
  --chart FILE    Also draw the ratios, as SVG
  --from FILE     Measure nothing, and show what --json printed earlier

${[...GROUPS].map(([group, members]) => `  ${group.padEnd(16)}${members.map(({ name }) => name).join(", ")}`).join("\n")}`;

export interface Plan {
  programs: Program[];
  /** The peers that were neither named nor found. */
  missing: ProgramName[];
  measures: readonly Measure[];
  runs: number;
  quick: boolean;
}

export interface Options {
  help: boolean;
  json: boolean;
  chart: string | undefined;
  /** What to measure, or the file of an earlier report. */
  source: Plan | string;
}

/** Resolves a command or a path to an executable, or returns null. */
type Finder = (command: string) => string | null;

function measuresNamed(names: string): Measure[] {
  const asked = names.split(",").flatMap((word) => {
    const found = GROUPS.get(word) ?? MEASURES.find(({ name }) => name === word);
    if (!found) throw new Error(`There is no measure "${word}". --help lists them.`);
    return found;
  });
  return MEASURES.filter((measure) => asked.includes(measure));
}

/** Paths are taken from `folder`, since npm runs its scripts in the project's own. */
export function readOptions(args: string[], folder: string, find: Finder): Options {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  const measuring = { girih: text, tmux: text, zellij: text, only: text, runs: text, quick: flag };
  const { values } = parseArgs({ args, options: { ...measuring, json: flag, chart: text, from: text, help: flag } });
  const { help = false, json = false, quick = false } = values;
  const showing = { help, json, chart: values.chart && resolve(folder, values.chart) };
  if (values.from !== undefined) {
    const idle = Object.keys(measuring).find((name) => name in values);
    if (idle) throw new Error(`--from measures nothing, so it takes no --${idle}.`);
    return { ...showing, source: resolve(folder, values.from) };
  }

  const runs = Number(values.runs ?? (quick ? RUNS.quick : RUNS.full));
  if (!Number.isInteger(runs) || runs < 1) throw new Error("--runs takes a whole number from 1 up.");
  const measures = values.only === undefined ? MEASURES : measuresNamed(values.only);
  const plan: Plan = { programs: [], missing: [], measures, runs, quick };
  for (const name of ["girih", ...PEERS] as const) {
    const named = values[name] ?? (name === "girih" ? join(import.meta.dir, "../../dist/girih") : undefined);
    const executable = find(named?.includes("/") ? resolve(folder, named) : (named ?? name));
    if (executable) plan.programs.push({ name, executable });
    else if (named === undefined || help) plan.missing.push(name);
    else throw new Error(`There is no executable ${named}.`);
  }
  return { ...showing, source: plan };
}
