// `npm run agents`: tries girih with the real coding agents on PATH. docs/supported-agents.md says how to use it.
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { BUNDLED_AGENTS } from "../../src/config/agents/bundled/index.ts";
import { openHomes } from "../support/open-homes.ts";
import { createAgentHome, HOOKS, type Hooks, hasHooks, PROJECT } from "./agent-home.ts";
import { FAULTLESS, playFleet } from "./fleet.ts";
import { LAST_WORDS } from "./model/scenes.ts";
import { MockModel } from "./model/server.ts";
import { SETUPS, type Setup } from "./setups.ts";
import { type Column, playStates, ROWS, tableOf } from "./states.ts";

const USAGE = `Usage: npm run agents -- [states|fleet|shell] [--agents KIND,...] [--hooks ${HOOKS}] [--rows ROW,...] [--jobs N]`;

function refuse(message: string): never {
  console.error(`${message}\n${USAGE}`);
  process.exit(2);
}

function chosen<Word extends string>(given: string | undefined, words: readonly Word[]): readonly Word[] {
  const wanted = given?.split(",");
  const unknown = wanted?.find((word) => !words.includes(word as Word));
  if (unknown !== undefined) refuse(`"${unknown}" is not one of: ${words.join(", ")}.`);
  return words.filter((word) => wanted?.includes(word) ?? true);
}

async function states(setups: Setup[], hookings: readonly Hooks[], rows: readonly string[], jobs: number) {
  const tables = new Map(hookings.map((hooks) => [hooks, new Map<string, Column>()]));
  const queue = hookings.flatMap((hooks) =>
    setups.flatMap((setup) => (hasHooks(setup, hooks) ? { setup, hooks } : [])),
  );
  for (const { setup, hooks } of queue) tables.get(hooks)!.set(setup.kind, new Map());
  const work = async (): Promise<void> => {
    for (let next = queue.shift(); next; next = queue.shift())
      tables.get(next.hooks)!.set(next.setup.kind, await playStates(next.setup, next.hooks, rows));
  };
  await Promise.all(Array.from({ length: jobs }, work));
  for (const [hooks, columns] of tables) if (columns.size > 0) console.log(`\nHooks: ${hooks}\n\n${tableOf(columns)}`);
  const cells = [...tables.values()].flatMap((columns) => [...columns.values()].flatMap((each) => [...each.values()]));
  return cells.length > 0 && cells.every((cell) => cell === "ok" || cell === "-");
}

/** It takes the agents whose conversations girih can resume. */
async function fleet(setups: Setup[], hooks: Hooks): Promise<boolean> {
  const kinds = setups.filter(({ kind }) => BUNDLED_AGENTS.find((agent) => agent.kind === kind)?.resume);
  if (kinds.length === 0) refuse("The fleet needs an agent that can be resumed.");
  using model = new MockModel();
  await using home = await createAgentHome(kinds, model.url, hooks);
  const arrivals = (): string[] => model.exchanges.flatMap(({ tag }) => tag ?? []);
  const result = await playFleet({ home, kinds, arrivals, count: new RegExp(`${LAST_WORDS}(\\d+)`) });
  for (const fault of result.faults) console.error(fault);
  console.log(`\nFleet of ${kinds.map(({ kind }) => kind).join(", ")}. Hooks: ${hooks}\n`);
  console.log(`${result.arrivedOnce} of ${FAULTLESS.arrivedOnce} prompts arrived once`);
  console.log(`${result.done} of ${FAULTLESS.done} agents were done afterwards`);
  console.log(`${result.continued} of ${FAULTLESS.continued} conversations continued after a power cut`);
  return Bun.deepEquals(result, FAULTLESS);
}

/** For looking at an agent by hand, as when writing its rules. */
async function shell(setups: Setup[], hooks: Hooks): Promise<boolean> {
  using model = new MockModel();
  await using home = await createAgentHome(setups, model.url, hooks);
  const env = { ...home.env, TEST_HOME_TAG: home.path };
  await Bun.spawn(["bash"], { env, cwd: join(home.path, PROJECT), stdio: ["inherit", "inherit", "inherit"] }).exited;
  return true;
}

const text = { type: "string" } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { agents: text, hooks: text, rows: text, jobs: { ...text, default: "2" } },
});
if (Object.keys(networkInterfaces()).join() !== "lo") refuse("The agents may only run where there is no network.");
if (!/^[1-9]\d?$/.test(values.jobs)) refuse("--jobs takes a number from 1 to 99.");

const parts = positionals.length > 0 ? chosen(positionals.join(), ["states", "fleet", "shell"]) : ["states", "fleet"];
const kinds = chosen(
  values.agents,
  SETUPS.map(({ kind }) => kind),
);
const missing = kinds.filter((kind) => !Bun.which(kind));
if (missing.length > 0 && (values.agents || missing.length === kinds.length))
  refuse(`Not on PATH: ${missing.join(", ")}.`);
if (missing.length > 0) console.log(`Skipped, as they are not on PATH: ${missing.join(", ")}`);
const setups = SETUPS.filter(({ kind }) => kinds.includes(kind) && !missing.includes(kind));
const hookings = chosen(values.hooks, HOOKS);

for (const signal of ["SIGINT", "SIGTERM"])
  process.on(signal, async () => {
    await Promise.allSettled([...openHomes].map((home) => home[Symbol.asyncDispose]()));
    process.exit(130);
  });

const results: boolean[] = [];
if (parts.includes("shell")) results.push(await shell(setups, hookings[0]!));
if (parts.includes("states"))
  results.push(await states(setups, hookings, chosen(values.rows, ROWS), Number(values.jobs)));
if (parts.includes("fleet")) for (const hooks of hookings) results.push(await fleet(setups, hooks));
process.exit(results.every(Boolean) ? 0 : 1);
