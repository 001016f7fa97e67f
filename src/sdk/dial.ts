import { onlySession } from "../directory/refusals.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type { Environment } from "../protocol/pane-variables.ts";
import { RpcClient } from "../rpc/client.ts";
import { openNodeChannel } from "../rpc/node-channel.ts";
import { hasSocketFile } from "../rpc/socket-file.ts";
import { socketNames, socketPaths } from "../storage/paths.ts";

export function createClient(session: string): RpcClient {
  return new RpcClient(session, (listener) => openNodeChannel(socketPaths(session), listener), {
    mayBeBusy: () => hasSocketFile(session),
  });
}

/** The session that the caller is in, else the only one. */
export async function usualSession({ ZELLIJ_SESSION_NAME }: Environment): Promise<string> {
  if (ZELLIJ_SESSION_NAME) return ZELLIJ_SESSION_NAME;
  const live: Pick<SessionInfo, "name">[] = [];
  for (const name of socketNames()) {
    const client = createClient(name);
    if (await client.connect()) live.push({ name });
    client.close();
  }
  return onlySession(live as SessionInfo[], "Choose one with `session`.");
}
