import { dirname } from "../../base/path.ts";
import type { PaneSpec } from "../../config/layouts/layout.ts";
import type { FileWorkers } from "../../os/files/file-workers.ts";
import { isEnterable } from "../../os/files/files.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { Pane } from "../../session/state.ts";

/** A save waits no longer than this for the folders, so that an ending session still has time to write. */
const STAT_TIMEOUT_MS = 1000;

/** Caches the panes whose starting folder has been seen to exist, so that their shells left it by choice. */
const startedInPlace = new WeakSet<Pane>();

/** Returns the folder, or its nearest ancestor that can be entered. Runs in a file worker. */
export function nearestEnterable(folder: string): string {
  return folder === dirname(folder) || isEnterable(folder) ? folder : nearestEnterable(dirname(folder));
}

/**
 * A shell whose folder was missing started in the nearest ancestor. This saves the original folder instead, since it
 * may exist at the next resurrection.
 */
export async function keepMissingFolders(
  { loop, files }: { loop: Loop; files: FileWorkers },
  sources: ReadonlyMap<PaneSpec, Pane>,
): Promise<void> {
  const checks = [...sources]
    .filter(([spec, pane]) => pane.program.kind === "shell" && pane.cwd.startsWith(`${spec.cwd}/`))
    .filter(([, pane]) => !startedInPlace.has(pane))
    .map(async ([spec, pane]) => {
      const nearest = await files.run(pane.cwd, nearestEnterable, pane.cwd);
      if (nearest === pane.cwd) startedInPlace.add(pane);
      else if (nearest === spec.cwd) spec.cwd = pane.cwd;
    });
  if (checks.length === 0) return;
  const overdue = Promise.withResolvers<void>();
  const limit = loop.timer(overdue.resolve);
  limit.setIn(STAT_TIMEOUT_MS);
  await Promise.race([Promise.allSettled(checks), overdue.promise]);
  limit.cancel();
}
