import { join } from "node:path";
import { RpcClient } from "../../src/rpc/client.ts";
import { openNodeChannel } from "../../src/rpc/node-channel.ts";

/** Requests go straight to the socket of a session in a private home, at no cost of starting a command. */
export function openChannel(session: string, env: Record<string, string | undefined>): RpcClient {
  const path = join(env.ZELLIJ_SOCKET_DIR!, "girih", `${session}.sock`);
  return new RpcClient(session, (listener) => openNodeChannel([path], listener));
}
