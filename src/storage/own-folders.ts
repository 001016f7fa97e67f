// Checks that girih's own folders are not on a hung mount, before the server's loop touches them.

import { statfsSync } from "node:fs";
import { FILE_LIMIT_MS, type FileWorkers } from "../os/files/file-workers.ts";
import { runtimeFolder, stateFolder } from "./paths.ts";

/** Runs in a file worker. Unlike a file's status, a mount's is never answered from a cache. */
export function probeOwnFolders(): void {
  for (const folder of [runtimeFolder(), stateFolder()]) {
    try {
      statfsSync(folder);
    } catch {
      // An error shows that the mount answers.
    }
  }
}

/**
 * Sockets and locks belong to the process that makes them, so the server has to use their folders itself. It first
 * awaits this, which rejects if one of them has hung.
 */
export function ownFoldersAnswer(files: FileWorkers, limitMs: number = FILE_LIMIT_MS): Promise<void> {
  return files.runWithin(limitMs, stateFolder(), probeOwnFolders);
}
