import { quickStat } from "../os/files/inode.ts";
import {
  checkPrivate,
  checkSessionName,
  isPrivate,
  runtimeFolder,
  SOCKET_SUFFIX,
  socketAddress,
  usualRuntimeFolder,
} from "./paths.ts";

/** Where a session nearly always is. Trying this first spares most calls a look at the state folder. */
export function usualSocketPath(session: string): string | undefined {
  const file = checkSessionName(session) + SOCKET_SUFFIX;
  const usual = usualRuntimeFolder();
  if (isPrivate(quickStat(usual))) return socketAddress(usual, file);
  const folder = runtimeFolder();
  return checkPrivate(folder) ? socketAddress(folder, file) : undefined;
}

/** True does not mean that the session is live: a server that was killed leaves its socket behind. */
export function hasUsualSocket(session: string): boolean {
  const path = usualSocketPath(session);
  return path !== undefined && quickStat(path) !== undefined;
}
