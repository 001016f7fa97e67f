import { onlySession } from "../directory/refusals.ts";
import { liveSessions, requireLink } from "../directory/sessions.ts";
import type { RpcClient } from "../rpc/client.ts";
import { connectLocally } from "../rpc/local.ts";
import { socketNames } from "../storage/paths.ts";

/** The session that is named, else the one that the caller is in, else the only one. Never another in its place. */
export async function linkToTarget(named: string | undefined, isBrief = false): Promise<RpcClient> {
  const name = named ?? (process.env.ZELLIJ_SESSION_NAME || undefined);
  if (name !== undefined) return requireLink(name, isBrief);
  // With one socket there is nothing to choose, and asking a stuck server to describe itself would outlast a timeout.
  const names = socketNames();
  const only = names.length === 1 ? await connectLocally(names[0]!, isBrief) : undefined;
  return only ?? requireLink(onlySession(await liveSessions(), "Choose one with --session."), isBrief);
}
