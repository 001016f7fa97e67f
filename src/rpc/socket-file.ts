import { statsOf } from "../os/files/stats.ts";
import { socketPaths } from "../storage/paths.ts";

/** A session that ends normally removes its sockets. */
export function hasSocketFile(session: string): boolean {
  return socketPaths(session).some((path) => statsOf(path) !== undefined);
}
