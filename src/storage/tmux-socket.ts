// A tmux socket of girih's is bound under a name of its own, and then renamed. The system tells each caller that first
// name, so a caller knows girih from a real tmux before it has sent a byte.

import { dirname } from "node:path";
import { fs } from "../os/files/fs.ts";
import { close } from "../os/ipc/descriptor.ts";
import { listenAt } from "../os/ipc/socket.ts";
import { TMUX_SOCKET_MARK } from "../protocol/tmux.ts";
import { socketAddress } from "./paths.ts";

/** Listens at a full path, in place of whatever file is there. */
export function listenAsTmux(path: string): number {
  const first = socketAddress(dirname(path), TMUX_SOCKET_MARK + Math.random().toString(36).slice(2, 8));
  if (!first) throw new Error("File name too long");
  const fd = listenAt(first);
  try {
    fs().renameSync(first, path);
    return fd;
  } catch (error) {
    close(fd);
    fs().rmSync(first, { force: true });
    throw error;
  }
}
