import { FORMER_SUFFIX, socketPaths } from "../storage/paths.ts";
import { usualSocketPath } from "../storage/usual-socket.ts";
import { openBriefChannel } from "./brief-channel.ts";
import { BunChannel } from "./bun-channel.ts";
import { RpcClient } from "./client.ts";
import { hasSocketFile } from "./socket-file.ts";
import type { Dial } from "./transport.ts";

/** A client of a session on this machine. */
export type LocalClient = RpcClient & {
  /** The session has been renamed since it had this name, which a new session is free to take. */
  isFormerName: boolean;
};

/** The other places are looked at only if the usual one fails. */
function* pathsOf(name: string): Generator<string> {
  const usual = usualSocketPath(name);
  if (usual !== undefined) yield usual;
  yield* socketPaths(name).filter((path) => path !== usual);
}

/** Undefined if no server answers to that name. A brief client is good for one call, in a process that then exits. */
export async function connectLocally(name: string, isBrief = false): Promise<LocalClient | undefined> {
  let briefPath = isBrief ? usualSocketPath(name) : undefined;
  const dial: Dial = async (listener) => {
    const brief = briefPath && openBriefChannel(briefPath, listener);
    briefPath = undefined;
    if (brief) return brief;
    const channel = await BunChannel.open(pathsOf(name), listener);
    client.isFormerName = channel?.path.endsWith(FORMER_SUFFIX) ?? false;
    return channel;
  };
  const rpc = new RpcClient(name, dial, { mayBeBusy: () => hasSocketFile(name) });
  const client: LocalClient = Object.assign(rpc, { isFormerName: false });
  return (await client.connect()) ? client : undefined;
}
