import { createConnection } from "node:net";
import { join } from "node:path";
import { Channel } from "../../src/sdk/channel.ts";

/** Requests go straight to the socket of a session in a private home, at no cost of starting a command. */
export function openChannel(session: string, env: Record<string, string | undefined>): Channel {
  return new Channel(session, createConnection(join(env.ZELLIJ_SOCKET_DIR!, "girih", `${session}.sock`)));
}
