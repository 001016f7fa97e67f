import { deferred, within } from "../base/timeout.ts";
import type { ConversationHolder } from "../protocol/directory.ts";
import { type Environment, paneVariables } from "../protocol/pane-variables.ts";
import { serverSockets } from "../storage/server-sockets.ts";
import { RpcClient } from "./client.ts";
import type { OpenSocket } from "./transport.ts";

/** Long enough for a server that has crashed to be replaced. */
const LOCATE_TIMEOUT_MS = 5000;

function allServers(open: OpenSocket): RpcClient[] {
  return serverSockets().map((path) => new RpcClient(path, (listener) => open([path], listener)));
}

/** Asks every server at once which of its sessions has a pane. */
export async function locatePane(uid: string, open: OpenSocket): Promise<string | undefined> {
  const servers = allServers(open);
  const found = deferred<string | undefined>();
  const asking = servers.map(async (server) => {
    const session = await server.findPane(uid);
    if (session !== undefined) found.resolve(session);
  });
  void Promise.allSettled(asking).then(() => found.resolve(undefined));
  try {
    return await within(found.promise, LOCATE_TIMEOUT_MS);
  } finally {
    for (const server of servers) server.close();
  }
}

/** The variables of the pane whose agent holds one of these conversations, if there is exactly one. */
export async function locateConversation(ids: readonly string[], open: OpenSocket): Promise<Environment | undefined> {
  const servers = allServers(open);
  const holders: ConversationHolder[] = [];
  const asking = servers.map(async (server) => holders.push(...(await server.findConversation(ids))));
  await within(Promise.allSettled(asking), LOCATE_TIMEOUT_MS);
  for (const server of servers) server.close();
  const [only, rival] = holders;
  return only && !rival ? paneVariables(only.session, only) : undefined;
}
