// Brings back a session that was made as tmux, in the server at the socket that it had.

import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { EXIT_STATUS, failed } from "../../base/errors.ts";
import type { SavedAsTmux } from "../../protocol/tmux.ts";
import type { StartupConfig } from "../../server/startup.ts";
import { call } from "./call.ts";
import { Exchange, type Outcome } from "./exchange.ts";
import { isHeldByTmux, socketPathFor } from "./socket.ts";

/** It does not block, since the web server resurrects sessions too. */
class QuietExchange extends Exchange {
  override async finish(): Promise<Outcome> {
    try {
      for await (const bytes of Bun.file(this.socket.fd).stream()) this.take(bytes);
    } catch {
      // A server that exits with the request unread resets the connection.
    }
    this.take(new Uint8Array());
    return this.outcome!;
  }
}

/** Its folder may have gone with a reboot, and a real tmux may have the socket by now. */
function socketFor(saved: string): string {
  const path =
    existsSync(dirname(saved)) && !/\/tmux-\d+$/.test(dirname(saved)) ? saved : socketPathFor({ L: [basename(saved)] });
  return isHeldByTmux(path) ? `${path}-girih` : path;
}

/** False if another session has the name. */
export async function resurrectAsTmux(startup: StartupConfig, saved: SavedAsTmux): Promise<boolean> {
  const path = socketFor(saved.socketPath);
  const errors: string[] = [];
  const line = { flags: { S: [path], f: saved.configFiles }, words: ["start-server"] };
  const outcome = await call(path, line, (socket) => new QuietExchange(socket, (text) => errors.push(text)), {
    resurrects: { startup, model: saved.model },
  });
  const status = outcome.type === "exit" ? outcome.status : EXIT_STATUS.failed;
  if (status && status !== EXIT_STATUS.conflict)
    throw failed(errors.join("\n") || "The server stopped while it was starting.");
  return !status;
}
