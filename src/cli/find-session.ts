import { onlySession } from "../directory/refusals.ts";
import { liveSessions, requireLink } from "../directory/sessions.ts";
import type { Caller } from "../protocol/messages.ts";
import { BunChannel } from "../rpc/bun-channel.ts";
import { callerIn } from "../rpc/caller.ts";
import type { RpcClient } from "../rpc/client.ts";
import { connectLocally } from "../rpc/local.ts";
import { connectToOwn, inOwnSession } from "../rpc/own-session.ts";
import { socketNames } from "../storage/paths.ts";

/** Makes a request of the session that a command acts on. */
export type Target = <Result>(request: (link: RpcClient, caller: Caller) => Promise<Result>) => Promise<Result>;

/** The session that is named, else the one that the caller is in, else the only one. Never another in its place. */
export async function findTarget(named: string | undefined, isBrief = false): Promise<Target> {
  const own = process.env.ZELLIJ_SESSION_NAME;
  if (named === undefined && own) {
    const finder = { connect: (name: string) => requireLink(name, isBrief), open: BunChannel.open };
    const first = await connectToOwn(own, finder);
    return (request) => inOwnSession(first, finder, request);
  }
  const link = await (named === undefined ? linkToOnly(isBrief) : requireLink(named, isBrief));
  return (request) => request(link, callerIn(link.name));
}

async function linkToOnly(isBrief: boolean): Promise<RpcClient> {
  // With one socket there is nothing to choose, and asking a stuck server to describe itself would outlast a timeout.
  const names = socketNames();
  const only = names.length === 1 ? await connectLocally(names[0]!, isBrief) : undefined;
  return only ?? requireLink(onlySession(await liveSessions(), "Choose one with --session."), isBrief);
}
