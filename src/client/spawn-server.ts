import type { Variables } from "../base/process-defaults.ts";
import { close } from "../os/ipc/descriptor.ts";
import { socketPair } from "../os/ipc/socket.ts";
import { forOwnProcess } from "../os/process/caller-defaults.ts";
import { ownExecutable } from "../os/process/self.ts";
import { CHILD_SERVER, NEW_SERVER } from "../protocol/roles.ts";
import { AS_TMUX_FLAG } from "../protocol/tmux.ts";

/**
 * The keeper has to be the server's parent. A shell that starts the server and then turns into the keeper lets the two
 * start side by side. Descriptors 3 and 4 are the server's and the keeper's ends of their link, and 5 and 6 are a
 * tmux server's.
 */
const START_BOTH = `exec 9<&0
${NEW_SERVER}=$1 "$0" --server $2 <&9 4<&- 9<&- &
${CHILD_SERVER}=$! exec "$0" --keeper <&4 >/dev/null 3<&- 4<&- 5<&- 6<&- 9<&-`;

/** Its input and output are the server's. */
export type SpawnedServer = Bun.Subprocess<"pipe", "pipe", "ignore">;

/** Starts a server and its keeper. The server exits if it has no session when its input ends. */
export function spawnServer(
  name: string,
  variables: Variables,
  asTmux?: readonly [socket: number, start: number],
): SpawnedServer {
  const link = socketPair();
  try {
    const spawned = Bun.spawn(["/bin/sh", "-c", START_BOTH, ownExecutable(), name, asTmux ? AS_TMUX_FLAG : ""], {
      stdio: ["pipe", "pipe", "ignore", ...link, ...(asTmux ?? [])],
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
