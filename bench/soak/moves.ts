// The soak's moves of tabs and panes between its session and the neighbours in the same server.

import type { PaneInfo } from "../../src/protocol/info.ts";
import type { Random } from "./random.ts";
import type { Step } from "./steps.ts";
import { idOf, isRunning, NEIGHBOURS, SESSION, type Subject } from "./subject.ts";

/** About as long as the command takes to reach the server and be answered. */
const MOST_FLIGHT_MS = 25;

async function census(subject: Subject): Promise<PaneInfo[]> {
  return (await Promise.all([SESSION, ...NEIGHBOURS].map((name) => subject.panesOf(name)))).flat();
}

async function move(subject: Subject, random: Random, note: (details: unknown) => void, kills: boolean): Promise<void> {
  await subject.openNeighbours();
  const neighbour = random.pick(NEIGHBOURS);
  const [from, to] = random.oneIn(2) ? [SESSION, neighbour] : [neighbour, SESSION];
  const pane = random.pick(await subject.panesOf(from));
  const words = random.oneIn(2)
    ? ["move-tab-to-session", to, "--tab-id", `${pane.tab_id}`]
    : ["move-pane-to-session", to, "--pane-id", idOf(pane), ...(random.oneIn(3) ? ["--floating"] : [])];
  note([from, ...words]);
  const shells = (await census(subject)).filter(({ pid, terminal_command }) => pid !== null && !terminal_command);
  const moving = subject.tryCommand("--session", from, "action", ...words);
  if (kills) await Bun.sleep(random.below(MOST_FLIGHT_MS)).then(() => subject.kill("SIGKILL"));
  await moving;
  const after = await census(subject);
  for (const { uid, pid } of shells) {
    const found = after.filter((each) => each.uid === uid);
    if (found.length !== 1 || found[0]!.pid !== pid || !isRunning(pid!))
      throw new Error(`Shell ${pid} should be in one pane after the move, and is in ${JSON.stringify(found)}`);
  }
}

export const MOVE: Step = {
  name: "move",
  weight: 6,
  mayClose: true,
  take: (subject, random, note) => move(subject, random, note, false),
};

export const KILL_DURING_MOVE: Step = {
  name: "kill during a move",
  weight: 6,
  mayClose: true,
  take: (subject, random, note) => move(subject, random, note, true),
};
