// Plays every situation with one agent, and lays the results out as a table.
import { eventually } from "../support/eventually.ts";
import { createAgentHome, type Hooks } from "./agent-home.ts";
import { AgentPane, WrongState } from "./agent-pane.ts";
import { MockModel } from "./model/server.ts";
import type { Setup } from "./setups.ts";
import { SITUATIONS, type Situation, start, type Trial } from "./situations.ts";

const START = "start-up";
/** Every situation is played at the first size. At the others, all of them make one row. */
const SIZES = [
  { row: undefined, columns: 100, rows: 32 },
  { row: "40 columns", columns: 40, rows: 32 },
  { row: "12 rows", columns: 80, rows: 12 },
];
export const ROWS: readonly string[] = [
  START,
  ...SITUATIONS.map(({ name }) => name),
  ...SIZES.flatMap(({ row }) => row ?? []),
];

/** `stuck`: the agent did not do what the script expects, so nothing is known. `-`: it has no such situation. */
export type Cell = "ok" | "WRONG" | "stuck" | "-";
export type Column = Map<string, Cell>;

async function attempt(label: string, { pane }: Trial, play: () => Promise<unknown>): Promise<Cell> {
  try {
    await play();
    console.error(`${label}: ok`);
    return "ok";
  } catch (error) {
    const screen = error instanceof WrongState ? error.screen : pane.screen;
    console.error(`${label}: ${(error as Error).message}\n${screen.replace(/^/gm, "  | ")}`);
    return error instanceof WrongState ? "WRONG" : "stuck";
  }
}

/** Gives the agent time to finish what the last situation began. */
async function rest({ pane }: Trial): Promise<void> {
  await eventually(() => pane.state === "idle", 10_000).catch(() => {});
}

/** `only` names the rows to play. The agent is started afresh after a situation in which it got stuck. */
export async function playStates(setup: Setup, hooks: Hooks, only: readonly string[]): Promise<Column> {
  const column: Column = new Map(only.map((row) => [row, "-"]));
  const steps = SIZES.flatMap((size) =>
    SITUATIONS.filter((each) => only.includes(size.row ?? each.name) && (each.applies?.(setup) ?? !each.applies)).map(
      (situation: Situation) => ({ size, situation }),
    ),
  );
  const record = (row: string, cell: Cell): void => {
    if (column.get(row) !== "WRONG" && (cell !== "ok" || column.get(row) !== "stuck")) column.set(row, cell);
  };
  do {
    using model = new MockModel();
    await using home = await createAgentHome([setup], model.url, hooks);
    const trial = { pane: await AgentPane.open(home), model, setup };
    const label = `${setup.kind}, hooks ${hooks}`;
    await trial.pane.resize(SIZES[0]!.columns, SIZES[0]!.rows);
    record(START, await attempt(`${label}, ${START}`, trial, () => start(trial)));
    if (!setup.ready.test(trial.pane.screen)) {
      for (const { size, situation } of steps) record(size.row ?? situation.name, "stuck");
      break;
    }
    for (let cell: Cell = "ok"; steps.length > 0 && cell !== "stuck"; ) {
      const { size, situation } = steps.shift()!;
      await trial.pane.resize(size.columns, size.rows);
      const name = [label, size.row, situation.name].filter(Boolean).join(", ");
      cell = await attempt(name, trial, () => situation.play(trial));
      record(size.row ?? situation.name, cell);
      await rest(trial);
    }
  } while (steps.length > 0);
  return column;
}

/** In Markdown. */
export function tableOf(columns: ReadonlyMap<string, Column>): string {
  const played = ROWS.filter((row) => columns.values().some((column) => column.has(row)));
  const rows = [
    ["Situation", ...columns.keys()],
    ...played.map((row) => [row, ...columns.values().map((column) => column.get(row) ?? "-")]),
  ];
  const widths = rows[0]!.map((_, index) => Math.max(...rows.map((cells) => cells[index]!.length)));
  rows.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return rows.map((cells) => `| ${cells.map((cell, index) => cell.padEnd(widths[index]!)).join(" | ")} |`).join("\n");
}
