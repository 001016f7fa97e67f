// Corrects the variables that say which pane a command runs in, before anything reads them.

import { ancestors } from "../os/process/ancestors.ts";
import { conversationsInVariables, hasDaemonsVariables, variablesByConversation } from "../rpc/agent-daemon.ts";
import { BunChannel } from "../rpc/bun-channel.ts";

/** `conversation` is the one that a hook was run for. Returns whether the variables were a daemon's. */
export async function correctOwnPane(conversation?: string): Promise<boolean> {
  if (!hasDaemonsVariables(process.env, ancestors())) return false;
  const named = conversationsInVariables(process.env);
  const conversations = named.length > 0 || conversation === undefined ? named : [conversation];
  const corrected = await variablesByConversation(process.env, conversations, BunChannel.open);
  for (const [name, value] of Object.entries(corrected)) {
    if (value === undefined) delete process.env[name];
    else if (value !== process.env[name]) process.env[name] = value;
  }
  return true;
}
