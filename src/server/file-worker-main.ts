// The process behind `FileWorkers` (os/file-workers.ts).

import { locatePlugin } from "../config/data-folder.ts";
import { loadLayout } from "../config/layouts/load.ts";
import { deleteLayout, existingLayoutPath, layoutText, renameLayout, saveLayout } from "../config/layouts/store.ts";
import { readRulesFile } from "../config/state-rules.ts";
import { pointAgentLink } from "../os/agent-link.ts";
import { type JobAnswer, type JobRequest, SHUTDOWN_SIGNALS } from "../os/file-workers.ts";
import { isEnterable, stampOf } from "../os/files.ts";
import { appendToLog } from "../os/log.ts";
import { probeOwnFolders } from "../os/own-folders.ts";
import { addPathWatches, addPlannedWatches } from "../os/path-watches.ts";
import { replacePrivateFile } from "../os/replace-file.ts";
import { removeSave } from "../os/saves.ts";
import { addToTemporaryFile, removeTemporaryFile, writeTextFile } from "../os/text-files.ts";
import { planWatch } from "../os/watch-plan.ts";
import { describeHostFiles, listHostFolder } from "../plugins/files/host-view.ts";
import { discardFolder, literalPaths, makeMounts, realFolder, sweepData } from "../plugins/folders.ts";
import { kindOfPath } from "../plugins/highlights/path-kinds.ts";
import { examineLayouts, findLayoutFile } from "../plugins/layout-shelf.ts";
import { readGranted, writeGranted } from "../plugins/outside/grants.ts";
import { findPluginFile } from "../plugins/outside/source.ts";
import { deleteExited } from "../plugins/session-control.ts";
import { callTokens } from "../plugins/token-calls.ts";
import { UserError } from "../protocol/errors.ts";
import { freshName } from "../roster/names.ts";
import { exitedSessions } from "../roster/survey.ts";
import { changeIn, readClientConfig, rereadSaved } from "./config-reading.ts";
import { previewConfigChange, saveConfigChange } from "./config-saving.ts";
import { readTextLayer } from "./founding.ts";
import { readImageFile } from "./image-file.ts";
import { claimReleaseNotes } from "./opening-note.ts";
import { moveSave, writeSave } from "./saving/disk.ts";
import { nearestEnterable } from "./saving/missing-folders.ts";

/** Every function that `FileWorkers.run` can be given. They are found by name, so no two may share one. */
const JOBS: readonly ((...args: never[]) => unknown)[] = [
  claimReleaseNotes,
  appendToLog,
  callTokens,
  probeOwnFolders,
  exitedSessions,
  deleteExited,
  freshName,
  deleteLayout,
  existingLayoutPath,
  layoutText,
  renameLayout,
  saveLayout,
  examineLayouts,
  findLayoutFile,
  stampOf,
  replacePrivateFile,
  findPluginFile,
  readGranted,
  writeGranted,
  describeHostFiles,
  listHostFolder,
  discardFolder,
  literalPaths,
  makeMounts,
  realFolder,
  sweepData,
  kindOfPath,
  readRulesFile,
  readTextLayer,
  changeIn,
  readClientConfig,
  rereadSaved,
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

async function answer({ name, args }: JobRequest): Promise<JobAnswer> {
  try {
    const [job, ...namesakes] = JOBS.filter((each) => each.name === name);
    if (!job || namesakes.length > 0) throw new Error(`${name} must be listed once among the file jobs.`);
    return { value: await job(...(args as never[])) };
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.details };
    return { fault: (error instanceof Error && error.stack) || String(error) };
  }
}

export function runFileWorker(): void {
  for (const signal of SHUTDOWN_SIGNALS) process.on(signal, () => {});
  process.on("disconnect", () => process.exit(0));
  process.on("message", async (request: JobRequest) => process.send?.(await answer(request)));
}
