import type { Variables } from "../base/process-defaults.ts";
import { close } from "../os/ipc/descriptor.ts";
import { socketPair } from "../os/ipc/socket.ts";
import { forOwnProcess } from "../os/process/caller-defaults.ts";
import { ownExecutable } from "../os/process/self.ts";
import { CHILD_SERVER, NEW_SERVER } from "../protocol/roles.ts";

/**
 * The keeper has to be the server's parent. A shell that starts the server and then turns into the keeper lets the two
 * start side by side. Descriptors 3 and 4 are the server's and the keeper's ends of their link.
 */
const START_BOTH = `exec 5<&0
${NEW_SERVER}=$1 "$0" --server <&5 4<&- 5<&- &
${CHILD_SERVER}=$! exec "$0" --keeper <&4 >/dev/null 3<&- 4<&- 5<&-`;

/** Its input and output are the server's. */
export type SpawnedServer = Bun.Subprocess<"pipe", "pipe", "ignore">;

/** Starts a server and its keeper. The server exits if it has no session when its input ends. */
export function spawnServer(name: string, variables: Variables): SpawnedServer {
  const link = socketPair();
  try {
    const spawned = Bun.spawn(["/bin/sh", "-c", START_BOTH, ownExecutable(), name], {
      stdio: ["pipe", "pipe", "ignore", ...link],
      cwd: "/",
      env: forOwnProcess(variables),
      detached: true,
    });
    spawned.unref();
    return spawned;
  } finally {
    for (const fd of link) close(fd);
  }
}

/** What the server prints, in its one write. Empty if it exits without a word. */
export async function firstWords({ stdout }: SpawnedServer): Promise<string> {
  for await (const bytes of stdout) return Buffer.from(bytes).toString();
  return "";
}
