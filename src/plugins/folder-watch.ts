import { watchPaths } from "../os/watch.ts";
import type { PluginServices } from "./services.ts";

/** Gathers the steps of one change, such as an editor's save. */
const GATHER_MS = 50;

/** Calls back shortly after anything changes in the folders, which need not exist yet, until `signal` is aborted. */
export function watchFolders(
  services: PluginServices,
  folders: readonly string[],
  changed: () => void,
  signal: AbortSignal,
): void {
  let stop: (() => void) | undefined;
  const watch = (): void => {
    stop?.();
    try {
      stop = watchPaths(folders, () => {
        if (!gathering.isSet && !signal.aborted) gathering.setIn(GATHER_MS);
      });
    } catch (error) {
      services.report(error);
    }
  };
  const gathering = services.loop.timer(() => {
    watch();
    changed();
  });
  watch();
  signal.addEventListener("abort", () => {
    gathering.cancel();
    stop?.();
  });
}
