import { join } from "node:path";
import { RpcClient } from "../../src/rpc/client.ts";
import { openNodeChannel } from "../../src/rpc/node-channel.ts";

/** Connects to a session in a private home, so that requests do not pay for starting a command. */
export function openChannel(session: string, env: Record<string, string | undefined>): RpcClient {
  const path = join(env.ZELLIJ_SOCKET_DIR!, "girih", `${session}.sock`);
  return new RpcClient(session, (listener) => openNodeChannel([path], listener));
}
