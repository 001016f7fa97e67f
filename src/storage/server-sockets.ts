// A server's own socket, at which sessions are opened and listed. It is in the runtime folder, beside the sessions' sockets.

import { fs } from "../os/files/fs.ts";
import { checkPrivate, runtimeFolder, socketAddress } from "./paths.ts";

export const SERVER_SUFFIX = ".server";

/** Undefined if the runtime folder does not exist, or its path is too long for a socket. */
export function serverSocketPath(name: string): string | undefined {
  const folder = runtimeFolder();
  return checkPrivate(folder) ? socketAddress(folder, name + SERVER_SUFFIX) : undefined;
}

/** A server that was killed leaves its socket behind. */
export function serverSockets(): string[] {
  const folder = runtimeFolder();
  const files = checkPrivate(folder) ? fs().readdirSync(folder) : [];
  return files.flatMap((file) => (file.endsWith(SERVER_SUFFIX) && socketAddress(folder, file)) || []);
}
