import { PathFollower } from "../../os/files/path-follower.ts";
import type { PluginServices } from "./services.ts";

/**
 * Calls back once the paths are watched, and shortly after anything in them changes, until `signal` is aborted.
 * They need not exist yet.
 */
export function watchFolders(
  services: PluginServices,
  folders: readonly string[],
  changed: () => void,
  signal: AbortSignal,
): void {
  const follower = new PathFollower(services, { paths: () => folders, refresh: changed });
  void follower.refreshNow();
  signal.addEventListener("abort", () => follower.close());
}
