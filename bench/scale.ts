/**
 * Measures what a session costs at a usual size and at ten times that, in lines of history, panes, output and clients.
 * A ratio much above 10 means that something is quadratic.
 *
 *   bun bench/scale.ts [--executable dist/girih] [--only history,panes,cat,clients]
 */
import { join } from "node:path";
import { parseArgs } from "node:util";
import { DIMENSIONS, type Dimension, type Figures } from "./scale/dimensions.ts";
import { Stage } from "./scale/stage.ts";

const FACTOR = 10;

async function measureAt(executable: string, { measure }: Dimension, size: number): Promise<Figures> {
  await using stage = new Stage(executable);
  return await measure(stage, size);
}

function printRow(title: string, ...cells: string[]): void {
  console.log(title.padEnd(24) + cells.map((cell) => cell.padStart(15)).join(""));
}

function rounded(figure: number): string {
  return figure.toFixed(figure < 10 ? 2 : 0);
}

const { values: flags } = parseArgs({
  options: {
    executable: { type: "string", default: join(import.meta.dir, "../dist/girih") },
    only: { type: "string", default: DIMENSIONS.map(({ name }) => name).join() },
  },
});

for (const wanted of flags.only.split(",")) {
  const dimension = DIMENSIONS.find(({ name }) => name === wanted);
  if (!dimension) throw new Error(`--only takes ${DIMENSIONS.map(({ name }) => name).join(", ")}, not "${wanted}".`);
  const { name, unit, usual } = dimension;
  const small = await measureAt(flags.executable, dimension, usual);
  const large = await measureAt(flags.executable, dimension, usual * FACTOR);
  printRow(name, `${usual} ${unit}`, `${usual * FACTOR} ${unit}`, "ratio");
  for (const [title, figure] of Object.entries(small))
    printRow(
      `  ${title}`,
      rounded(figure),
      rounded(large[title]!),
      figure > 0 ? (large[title]! / figure).toFixed(1) : "-",
    );
}
