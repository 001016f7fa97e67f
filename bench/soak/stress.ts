// The soak's stress steps: floods in every pane, a hung mount and a shutdown.

import { eventually } from "../../test/support/eventually.ts";
import { canHangMounts, HungMount } from "../../test/support/hung-mount.ts";
import { mouseBytes } from "../../test/support/keys.ts";
import { memoryFileMegabytes } from "../support/memory.ts";
import { shellsOf } from "./checks.ts";
import type { Random } from "./random.ts";
import type { Step } from "./steps.ts";
import { idOf, isRunning, type Subject } from "./subject.ts";

const FLOODS_IN_A_ROW = 3;
const FLOOD_READINGS = 10;
const READING_MS = 100;
/** A full history of the flood's lines takes less than this, and so does the rest of a checkpoint. */
const [MOST_MB_A_PANE, MOST_MB_BESIDES] = [3, 24];
/** A request that a hung mount has held up for this long has frozen the session. */
const FROZEN_MS = 3000;
const HANG_MS = 600;

async function floodAll(subject: Subject): Promise<void> {
  const text = "@flood\n".repeat(FLOODS_IN_A_ROW);
  for (const pane of shellsOf(subject))
    await subject.attempt({ name: "write-chars", args: { paneId: idOf(pane), text } });
  const limit = MOST_MB_BESIDES + MOST_MB_A_PANE * subject.panes.filter((pane) => !pane.is_plugin).length;
  for (let reading = 0; reading < FLOOD_READINGS; reading++) {
    await Bun.sleep(READING_MS);
    const used = memoryFileMegabytes([subject.serverPid]);
    if (used > limit) throw new Error(`The checkpoint takes ${used.toFixed(0)} MB, and should stay under ${limit}.`);
  }
}

/** A shell sits in a mount that stops answering, while the session is saved, hovered over and split. */
async function hangMount(subject: Subject, random: Random): Promise<void> {
  const cwd = subject.home.mkdir("mount");
  if (!(await subject.attempt({ name: "new-pane", args: { cwd, floating: true } }))) return;
  using _mount = new HungMount(cwd);
  for (const client of subject.clients) {
    const point = { x: random.below(client.columns), y: random.below(client.rows) };
    client.type(mouseBytes("hover", point, {}));
  }
  for (const call of [{ name: "save-session" }, { name: "new-pane", args: { cwd } }, { name: "dump-layout" }])
    await subject.attempt(call, HANG_MS / 3);
  if (!(await subject.attempt({ name: "list-panes" }, FROZEN_MS))) throw new Error("A hung mount froze the session.");
}

/** Signals every process in a random order, as a machine that shuts down does. The save must have every tab. */
async function shutDown(subject: Subject, random: Random): Promise<void> {
  for (const client of subject.clients) await subject.detach(client, "SIGTERM");
  await subject.run("save-session");
  await subject.refresh();
  const before = subject.tabs.map(({ name }) => name);
  const pids = subject.home.processes().map(({ pid }) => pid);
  const signals = random.pick([["SIGTERM"], ["SIGTERM", "SIGHUP"]] as const);
  while (pids.length > 0) {
    const [pid] = pids.splice(random.below(pids.length), 1);
    for (const signal of signals) if (isRunning(pid!)) process.kill(pid!, signal);
    await Bun.sleep(random.below(3));
  }
  await eventually(() => subject.home.processes().length === 0);
  await subject.start();
  const after = subject.tabs.map(({ name }) => name);
  if (after.length !== before.length)
    throw new Error(`The tabs ${before.join(", ")} came back as ${after.join(", ")}.`);
}

export const STRESS_STEPS: readonly Step[] = [
  { name: "floods", weight: 1, take: floodAll },
  ...(canHangMounts() ? [{ name: "hung mount", weight: 1, take: hangMount }] : []),
];

export const STRESS_RESTARTS: readonly Step[] = [
  { name: "stop", weight: 1, take: (subject) => subject.kill("SIGSTOP") },
  { name: "shutdown", weight: 2, mayClose: true, take: shutDown },
];
