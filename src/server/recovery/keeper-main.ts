import { openSync } from "node:fs";
import { system } from "../../os/ffi/system.ts";
import { adopt, close, redirect } from "../../os/ipc/descriptor.ts";
import { socketPair } from "../../os/ipc/socket.ts";
import { leadOwnSession, spawnRole } from "../../os/process/self.ts";
import { FIRST_LINK_FD, NEW_SERVER } from "../../protocol/roles.ts";

const [STDIN, STDOUT] = [0, 1];

/** The server gets our standard streams, on which the command that starts it is waiting. */
function startFirstServer(): { link: number; pid: number } {
  const [link, theirs] = socketPair();
  const pid = spawnRole("--server", { fd: theirs, as: FIRST_LINK_FD });
  close(theirs);
  const nowhere = openSync("/dev/null", "r+");
  for (const fd of [STDIN, STDOUT]) redirect(fd, nowhere);
  close(nowhere);
  return { link, pid };
}

/** A server's first keeper starts it. Any later one finds its link to the server on standard input. */
export async function runKeeper(): Promise<void> {
  leadOwnSession();
  system.adoptOrphans();
  const server = NEW_SERVER in process.env ? startFirstServer() : { link: adopt(STDIN), pid: undefined };
  delete process.env[NEW_SERVER];
  // Loaded only now, so that the server does not wait for it.
  const { Keeper } = await import("./keeper.ts");
  (await import("../../os/process/limits.ts")).raiseSoftLimits();
  new Keeper(server.link, server.pid);
}
