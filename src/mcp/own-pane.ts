// Finds the pane of the agent that has started this server. Some agents pass it none of their variables.

import { system } from "../os/ffi/system.ts";
import { ancestors } from "../os/process/ancestors.ts";
import { type Environment, PANE_VARIABLES } from "../protocol/pane-variables.ts";
import {
  conversationsInMeta,
  conversationsInVariables,
  hasDaemonsVariables,
  isGirihServer,
  variablesByConversation,
} from "../rpc/agent-daemon.ts";
import { openNodeChannel } from "../rpc/node-channel.ts";

/** Variables that say where sessions' sockets are, and girih's and the agents' files. */
const OF_A_FOLDER = /^(\w+_(HOME|DIR)|TMPDIR)$/;

/** Takes what is missing from the nearest ancestor that ran in a pane. One with another home has other sessions. */
function borrowVariables(): void {
  if (process.env.ZELLIJ_SESSION_NAME) return;
  for (const { pid, argv } of ancestors()) {
    const theirs = Object.fromEntries(system.variablesOf(pid).map((word) => word.split(/=(.*)/s, 2)));
    if (isGirihServer(argv) || theirs.HOME !== process.env.HOME) return;
    const isInPane = theirs.GIRIH_PANE_UID !== undefined;
    const folders = Object.keys(theirs).filter((name) => OF_A_FOLDER.test(name));
    for (const name of isInPane ? [...folders, ...PANE_VARIABLES] : folders)
      if (theirs[name] !== undefined) process.env[name] ??= theirs[name];
    if (isInPane) return;
  }
}

/** Gives the variables that name the caller's pane, from a call's `_meta`. */
export type PaneFinder = (meta: Readonly<Record<string, unknown>> | undefined) => Promise<Environment>;

export function createPaneFinder(): PaneFinder {
  borrowVariables();
  if (!hasDaemonsVariables(process.env, ancestors())) return async () => process.env;
  // Each call is placed afresh, since a conversation can be left in one pane and resumed in another.
  return async (meta) => {
    const conversations = [...conversationsInMeta(meta), ...conversationsInVariables(process.env)];
    const found = await variablesByConversation(process.env, conversations, openNodeChannel);
    // The model has never seen this process's variables, so a number that it gives is a pane's own.
    return { ...found, GIRIH_STALE_PANE_ID: undefined };
  };
}
