import { failed, UserError } from "../base/errors.ts";
import type { ProcessDefaults } from "../base/process-defaults.ts";
import { LEAN_HEAP } from "../os/loop/jit.ts";
import { callersDefaults, forOwnProcess } from "../os/process/caller-defaults.ts";
import type { StartOutcome, StartRequest, SwitchTarget } from "../protocol/messages.ts";
import { FIRST_KEEPER } from "../protocol/roles.ts";
import { connectLocally } from "../rpc/local.ts";
import { checkSocketFits, runtimeFolder, stateFolder } from "../storage/paths.ts";
import { describeSession } from "./sessions.ts";

/** Starts a session's keeper, which starts its server, and returns once it takes requests or has found its name taken. */
async function startServer(order: StartRequest, defaults: ProcessDefaults): Promise<StartOutcome> {
  if (order.name !== undefined) checkSocketFits(runtimeFolder(), order.name);
  const server = Bun.spawn([process.execPath, "--keeper"], {
    stdio: [Buffer.from(JSON.stringify({ ...order, defaults })), "pipe", "ignore"],
    cwd: "/",
    env: { ...forOwnProcess(defaults.variables), ...LEAN_HEAP, [FIRST_KEEPER]: "1" },
    detached: true,
  });
  server.unref();
  const answer = await server.stdout.text();
  if (!answer) throw failed("The server stopped while it was starting.", `There may be more in ${stateFolder()}/logs.`);
  const outcome = JSON.parse(answer) as StartOutcome;
  if (outcome.error) throw new UserError(outcome.error);
  return outcome;
}

/**
 * Asks the server, since one that is dying still takes connections. A name that a session has given up reaches it,
 * but is free for a new session to take.
 */
export async function isLive(name: string, orFormer = false): Promise<boolean> {
  const session = await describeSession(name);
  return session !== undefined && (orFormer || session.name === name);
}

/** Whoever holds the name may be starting at this moment, and is waited for, or dying, and is succeeded. */
export async function startOrFind(
  order: StartRequest,
  defaults: ProcessDefaults = callersDefaults(),
): Promise<StartOutcome> {
  const [TIMEOUT_MS, PAUSE_MS] = [2000, 10];
  const deadline = performance.now() + TIMEOUT_MS;
  for (;;) {
    const outcome = await startServer(order, defaults);
    if (!outcome.taken || (await isLive(outcome.name)) || performance.now() > deadline) return outcome;
    await Bun.sleep(PAUSE_MS);
  }
}

/** Shows the tab or pane that a switch asks for. One that is not there leaves the view as it is. */
export async function steer({ name, tabPosition, paneId }: SwitchTarget): Promise<void> {
  if (tabPosition === undefined && paneId === undefined) return;
  const link = await connectLocally(name);
  if (tabPosition !== undefined)
    await link?.request({ name: "go-to-tab", args: { index: tabPosition } }).catch(() => {});
  if (paneId !== undefined) await link?.request({ name: "focus-pane-id", args: { paneId } }).catch(() => {});
  link?.close();
}
