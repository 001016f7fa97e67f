import { deferred, within } from "../base/timeout.ts";
import { serverSockets } from "../storage/server-sockets.ts";
import { RpcClient } from "./client.ts";
import type { OpenSocket } from "./transport.ts";

/** Long enough for a server that has crashed to be replaced. */
const LOCATE_TIMEOUT_MS = 5000;

/** Asks every server at once which of its sessions has a pane. */
export async function locatePane(uid: string, open: OpenSocket): Promise<string | undefined> {
  const servers = serverSockets().map((path) => new RpcClient(path, (listener) => open([path], listener)));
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
