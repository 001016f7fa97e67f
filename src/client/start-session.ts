// Opens a new session: in the server that this process shares with others like it, which is started if need be.

import { failed, UserError } from "../base/errors.ts";
import type { ProcessDefaults } from "../base/process-defaults.ts";
import { isLive } from "../directory/starting.ts";
import { callersDefaults } from "../os/process/caller-defaults.ts";
import type { StartRequest } from "../protocol/messages.ts";
import { digest, uniqueServerName, usualServerName } from "../server/server-name.ts";
import type { Startup } from "../server/startup.ts";
import { checkSocketFits, runtimeFolder } from "../storage/paths.ts";
import { SessionOpener } from "./session-opener.ts";

/** How long whoever holds the name gets to finish starting or dying. */
const NAME_TIMEOUT_MS = 2000;
const PAUSE_MS = 10;
/** After so many servers have refused a session, it gets one that no later session looks for. */
const MAX_SERVERS_TRIED = 32;

export interface StartOutcome {
  name: string;
  /** Another session has the name, and the config says whether to attach to that one. */
  taken?: "attach" | "refuse";
  /** What the request has asked for in vain. */
  warnings?: string[];
}

/** The usual server may be full or failing, have lower hard limits than the session, or be in another sandbox. */
function* serverNames(): Generator<string> {
  const usual = usualServerName();
  yield usual;
  for (let index = 1; index < MAX_SERVERS_TRIED; index++) yield digest([usual, index]);
  yield uniqueServerName();
}

/** Whatever is wrong with the config or the layout, a session that cannot start has the one exit status. */
async function read(request: StartRequest, defaults: ProcessDefaults): Promise<Startup> {
  const { readStartup } = await import("../server/startup.ts");
  try {
    return await readStartup(request, defaults);
  } catch (error) {
    throw error instanceof UserError ? failed(error.message, error.hint) : error;
  }
}

async function start(request: StartRequest, defaults: ProcessDefaults): Promise<StartOutcome> {
  if (request.name !== undefined) checkSocketFits(runtimeFolder(), request.name);
  const opener = new SessionOpener(serverNames(), defaults);
  try {
    // The server gets ready meanwhile. The config is read here, so that the server never waits for the user's files.
    await opener.begin();
    const { session, attachesIfTaken, warnings, tmux } = await read(request, defaults);
    const { name } = session;
    const opening = tmux
      ? (await import("../cli/tmux/resurrect.ts")).resurrectAsTmux(session, tmux)
      : opener.open(session);
    return (await opening) ? { name, warnings } : { name, taken: attachesIfTaken ? "attach" : "refuse" };
  } finally {
    opener.close();
  }
}

/** Whoever holds the name may be starting at this moment, and is waited for, or dying, and is succeeded. */
export async function startOrFind(
  request: StartRequest,
  defaults: ProcessDefaults = callersDefaults(),
): Promise<StartOutcome> {
  const deadline = performance.now() + NAME_TIMEOUT_MS;
  for (;;) {
    const outcome = await start(request, defaults);
    if (!outcome.taken || (await isLive(outcome.name)) || performance.now() > deadline) return outcome;
    await Bun.sleep(PAUSE_MS);
  }
}
