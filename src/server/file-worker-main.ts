// The process behind `FileWorkers` (os/file-workers.ts).

import { locatePlugin } from "../config/data-folder.ts";
import { loadLayout } from "../config/layouts/load.ts";
import { pointAgentLink } from "../os/agent-link.ts";
import { type JobAnswer, type JobRequest, SHUTDOWN_SIGNALS } from "../os/file-workers.ts";
import { isEnterable } from "../os/files.ts";
import { addPathWatches, addPlannedWatches } from "../os/path-watches.ts";
import { removeSave } from "../os/saves.ts";
import { addToTemporaryFile, removeTemporaryFile, writeTextFile } from "../os/text-files.ts";
import { planWatch } from "../os/watch-plan.ts";
import { UserError } from "../protocol/errors.ts";
import { previewConfigChange, saveConfigChange } from "./config-saving.ts";
import { readImageFile } from "./image-file.ts";
import { moveSave, writeSave } from "./saving/disk.ts";
import { nearestEnterable } from "./saving/missing-folders.ts";

/** Every function that `FileWorkers.run` can be given. They are found by name, so no two may share one. */
const JOBS: readonly ((...args: never[]) => unknown)[] = [
  readImageFile,
  planWatch,
  addPathWatches,
  addPlannedWatches,
  loadLayout,
  locatePlugin,
  nearestEnterable,
  pointAgentLink,
  removeSave,
  moveSave,
  writeSave,
  isEnterable,
  addToTemporaryFile,
  removeTemporaryFile,
  writeTextFile,
  previewConfigChange,
  saveConfigChange,
];

function answer({ name, args }: JobRequest): JobAnswer {
  try {
    const [job, ...namesakes] = JOBS.filter((each) => each.name === name);
    if (!job || namesakes.length > 0) throw new Error(`${name} must be listed once among the file jobs.`);
    return { value: job(...(args as never[])) };
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.details };
    return { fault: (error instanceof Error && error.stack) || String(error) };
  }
}

export function runFileWorker(): void {
  for (const signal of SHUTDOWN_SIGNALS) process.on(signal, () => {});
  process.on("disconnect", () => process.exit(0));
  process.on("message", (request: JobRequest) => process.send?.(answer(request)));
}
