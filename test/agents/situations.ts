// The rows of the table. What is true is known from the mock model and from the agent's text, never from girih's state.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/eventually.ts";
import { PROJECT } from "./agent-home.ts";
import { type AgentPane, SLOW_MS, WrongState } from "./agent-pane.ts";
import { COMMAND_FILE, LAST_WORDS } from "./model/scenes.ts";
import type { Exchange, MockModel } from "./model/server.ts";
import type { Setup } from "./setups.ts";

export interface Trial {
  pane: AgentPane;
  model: MockModel;
  setup: Setup;
}

export interface Situation {
  name: string;
  /** Whether the agent has this situation at all. */
  applies?(setup: Setup): unknown;
  /** Starts and ends at the agent's empty input box, and throws if a state was wrong. */
  play(trial: Trial): Promise<void>;
}

interface Turn {
  tag: string;
  /** When Enter was pressed. */
  start: number;
}

const DRAFT = "half a thought";
let turns = 0;

/** The model's side of a turn: its prompt, or the tool's result that continues it. */
async function exchangeOf({ model }: Trial, { tag }: Turn, continues = false): Promise<Exchange> {
  const find = () => model.exchanges.find((each) => each.tag === tag && each.continues === continues) ?? null;
  return eventually(find, SLOW_MS).catch(() => {
    throw new Error(`the model never got ${continues ? "the tool's result" : "the prompt"}`);
  });
}

async function begin(trial: Trial, scene: string): Promise<Turn> {
  const tag = `t${++turns}`;
  await trial.pane.type(`scene-${scene}-${tag}`);
  const turn = { tag, start: Date.now() };
  await trial.pane.press("Enter");
  await exchangeOf(trial, turn);
  return turn;
}

function endOf(exchange: Exchange): Promise<number> {
  return eventually(() => exchange.ended ?? null, 30_000).catch(() => {
    throw new Error("the model's reply never ended");
  });
}

/** It was at work until the model had finished, and is then idle and done. */
async function finish({ pane }: Trial, from: number, exchange: Exchange): Promise<void> {
  const end = await endOf(exchange);
  if (!pane.isShort) await pane.see(new RegExp(`${LAST_WORDS}${exchange.turn}\\b`));
  await pane.expect("idle");
  pane.expectNoChange(from, end, ({ state }) => state === "idle" || state === "blocked");
  if (!(await pane.info()).done) throw new WrongState("idle, but not done", pane.screen);
}

async function stream(trial: Trial, scene: string): Promise<void> {
  const turn = await begin(trial, scene);
  await trial.pane.expect("working");
  await finish(trial, turn.start, await exchangeOf(trial, turn));
}

async function expectMessage({ pane }: Trial, question: RegExp): Promise<void> {
  const message = (await pane.info()).state_message;
  if (message === null && pane.isShort && !question.test(pane.screen)) return;
  if (!question.test(message ?? "")) throw new WrongState(`its message is ${JSON.stringify(message)}`, pane.screen);
}

/** Plays a turn up to its dialog, does `answer`, and then reports any wrong state that the dialog had. */
async function atDialog(trial: Trial, scene: "command" | "question", answer: (turn: Turn) => Promise<void>) {
  const { pane, setup } = trial;
  const { shows, asks } = scene === "command" ? setup.permission! : { shows: /Green/, asks: /colour should the shed/ };
  rmSync(commandFile(trial), { force: true });
  const turn = await begin(trial, scene);
  await endOf(await exchangeOf(trial, turn));
  await pane.see(shows).catch((error) => {
    // A small pane may not have room for those words.
    if (pane.state !== "blocked") throw error;
  });
  try {
    await pane.expect("blocked");
    pane.expectNoChange(turn.start, Date.now(), ({ state }) => state === "idle");
    await expectMessage(trial, asks);
  } finally {
    await answer(turn);
  }
}

function commandFile({ pane }: Trial): string {
  return join(pane.home.path, PROJECT, COMMAND_FILE);
}

async function interrupt(trial: Trial, turn: Turn): Promise<void> {
  const { pane, setup } = trial;
  const end = Date.now();
  await pane.press(...(setup.interrupt ?? ["Esc"]));
  await endOf(await exchangeOf(trial, turn));
  await pane.expect("idle");
  pane.expectNoChange(turn.start, end, ({ state }) => state === "idle");
}

async function erase({ pane }: Trial, count: number): Promise<void> {
  for (let left = count; left > 0; left--) await pane.action("send-keys", "Backspace");
  await Bun.sleep(300);
}

/** Starts the agent, and answers its dialogs. It is never idle before the last of them, and never done. */
export async function start(trial: Trial): Promise<boolean> {
  const { pane, setup } = trial;
  const { dialogs = [], ready } = setup;
  await pane.type([setup.kind, ...(setup.args ?? [])].join(" "));
  const from = Date.now();
  await pane.press("Enter");
  let answered = from;
  for (const left = [...dialogs]; ; ) {
    await pane.see(
      new RegExp([ready, ...left.map(({ shows }) => shows)].map(({ source }) => source).join("|")),
      SLOW_MS,
    );
    // Some draw their input box first, and a dialog over it later.
    await Bun.sleep(left.length > 0 ? 3000 : 0);
    const dialog = left.find(({ shows }) => shows.test(pane.screen));
    if (!dialog && ready.test(pane.screen)) break;
    if (!dialog) continue;
    await pane.expect("blocked");
    if (dialog.asks) await expectMessage(trial, dialog.asks);
    answered = Date.now();
    await pane.press(...dialog.keys);
    left.splice(left.indexOf(dialog), 1);
  }
  await eventually(() => pane.state === "idle", SLOW_MS).catch(() => {});
  await pane.expect("idle");
  pane.expectNoChange(from, Date.now(), ({ state, done, time }) => done || (state === "idle" && time < answered));
  return answered > from;
}

export const SITUATIONS: readonly Situation[] = [
  {
    name: "idle",
    async play(trial) {
      await trial.pane.expect("idle");
      const turn = { tag: `t${++turns}`, start: Date.now() };
      const status = await trial.pane.agent("prompt", `scene-hello-${turn.tag}`);
      if (status !== 0) throw new WrongState(`agent prompt gave status ${status}`, trial.pane.screen);
      await finish(trial, turn.start, await exchangeOf(trial, turn));
    },
  },
  { name: "streaming", play: (trial) => stream(trial, "stream") },
  {
    name: "permission",
    applies: ({ permission }) => permission,
    play: (trial) =>
      atDialog(trial, "command", async () => {
        await trial.pane.press(...trial.setup.permission!.deny);
        await trial.pane.expect("idle", "working");
      }),
  },
  {
    name: "approved",
    async play(trial) {
      const { pane, setup } = trial;
      const run = async (turn: Turn): Promise<void> => {
        const from = Date.now();
        await pane.press(...(setup.permission?.approve ?? []));
        await eventually(() => existsSync(commandFile(trial)));
        const running = Date.now();
        await pane.expect("working");
        await finish(trial, running + 1000, await exchangeOf(trial, turn, true));
        pane.expectNoChange(from, running + 1000, ({ state }) => state === "idle");
      };
      if (setup.permission) return atDialog(trial, "command", run);
      rmSync(commandFile(trial), { force: true });
      await run(await begin(trial, "command"));
    },
  },
  {
    name: "denied",
    applies: ({ permission }) => permission,
    play: (trial) =>
      atDialog(trial, "command", async () => {
        await trial.pane.press(...trial.setup.permission!.deny);
        // Some end the turn here, and others tell the model first.
        await Bun.sleep(2000);
        await trial.pane.expect("idle");
        if (existsSync(commandFile(trial))) throw new Error("the command ran");
      }),
  },
  {
    name: "question",
    applies: ({ question }) => question,
    async play(trial) {
      const { before = [], answer, after = [] } = trial.setup.question!;
      await trial.pane.press(...before);
      await atDialog(trial, "question", async (turn) => {
        const from = Date.now();
        await trial.pane.press(...answer);
        const end = await endOf(await exchangeOf(trial, turn, true));
        await trial.pane.expect("idle").finally(() => trial.pane.press(...after));
        trial.pane.expectNoChange(from, end, ({ state }) => state === "idle");
      });
    },
  },
  {
    name: "Esc",
    async play(trial) {
      const turn = await begin(trial, "endless");
      await Bun.sleep(1500);
      await trial.pane.expect("working").finally(() => interrupt(trial, turn));
    },
  },
  {
    name: "API error",
    async play(trial) {
      await begin(trial, "error");
      await Bun.sleep(1500);
      await trial.pane.expect("idle");
    },
  },
  {
    name: "retrying",
    applies: ({ retries }) => retries !== false,
    async play(trial) {
      const turn = await begin(trial, "overloaded");
      const isAnswered = (each: Exchange): boolean => each.tag === turn.tag && !each.isRefused;
      const answered = await eventually(() => trial.model.exchanges.find(isAnswered) ?? null, 30_000);
      await finish(trial, turn.start, answered);
    },
  },
  {
    name: "draft",
    async play(trial) {
      const turn = await begin(trial, "stream");
      await trial.pane.type(DRAFT);
      try {
        await finish(trial, turn.start, await exchangeOf(trial, turn));
        const status = await trial.pane.agent("prompt", "scene-hello");
        if (status !== 4) throw new WrongState(`agent prompt gave status ${status} over a draft`, trial.pane.screen);
      } finally {
        await erase(trial, DRAFT.length);
      }
    },
  },
  { name: "imitation", play: (trial) => stream(trial, "imitate") },
  {
    name: "menus",
    async play(trial) {
      const { pane, setup } = trial;
      for (const { types, keys = [], leave = ["Esc"] } of setup.menus) {
        if (types) await pane.type(types);
        await pane.press(...keys);
        await Bun.sleep(1000);
        await pane.expect("blocked", "unknown").finally(() => pane.press(...leave));
        // A menu can push out of a short pane the row that would prove it idle.
        await (pane.isShort ? pane.expect("idle", "unknown") : pane.expect("idle"));
      }
    },
  },
];
