// The process behind `FileWorkers` (os/files/file-workers.ts).

import { UserError } from "../base/errors.ts";
import { readConfigFile } from "../config/config-file.ts";
import { locatePlugin } from "../config/data-folder.ts";
import { loadLayout } from "../config/layouts/load.ts";
import { deleteLayout, existingLayoutPath, layoutText, renameLayout, saveLayout } from "../config/layouts/store.ts";
import { includedPaths } from "../config/load.ts";
import { freshName } from "../directory/names.ts";
import { savedSessions } from "../directory/sessions.ts";
import { readFileStart, writeFileBytes } from "../os/files/byte-files.ts";
import { type JobAnswer, type JobRequest, SHUTDOWN_SIGNALS } from "../os/files/file-workers.ts";
import { isEnterable, isExecutableFile, stampOf, subfolderNames } from "../os/files/files.ts";
import { readGitHead } from "../os/files/git-head.ts";
import { readMatching, readWholeText } from "../os/files/glob.ts";
import { addPathWatches, addPlannedWatches } from "../os/files/path-watches.ts";
import { replacePrivateFile } from "../os/files/replace-file.ts";
import { addToTemporaryFile, removeTemporaryFile, writeTextFile } from "../os/files/text-files.ts";
import { planWatch } from "../os/files/watch-plan.ts";
import { withVariables } from "../os/process/variables.ts";
import { readGranted, writeGranted } from "../plugins/external/grants.ts";
import { findPluginFile } from "../plugins/external/source.ts";
import { describeHostFiles, listHostFolder } from "../plugins/host/files/host-view.ts";
import { discardFolder, literalPaths, makeMounts, realFolder, sweepData } from "../plugins/host/folders.ts";
import { kindOfPath } from "../plugins/host/highlights/path-kinds.ts";
import { examineLayouts, findLayoutFile } from "../plugins/host/layout-store.ts";
import { deleteExited } from "../plugins/host/session-control.ts";
import { callTokens } from "../plugins/host/token-calls.ts";
import { pointAgentLink } from "../storage/agent-link.ts";
import { shareLinks } from "../storage/links.ts";
import { appendToLog } from "../storage/log.ts";
import { probeOwnFolders } from "../storage/own-folders.ts";
import { isSaved, removeSave } from "../storage/saves.ts";
import { claimReleaseNotes } from "./clients/opening-note.ts";
import { sessionForFolder } from "./clients/project-session.ts";
import { readLastTurn } from "./conversations/last-turn.ts";
import { searchConversations } from "./conversations/search.ts";
import { readImageFile } from "./panes/image-file.ts";
import { copySave, moveSave, writeSave } from "./saving/disk.ts";
import { nearestEnterable } from "./saving/missing-folders.ts";
import { changeIn, readClientConfig, rereadSaved } from "./settings/config-reading.ts";
import { previewConfigChange, saveConfigChange } from "./settings/config-saving.ts";
import { readTextLayer } from "./settings/config-source.ts";

/** Every function that `FileWorkers.run` can be given. They are found by name, so no two may share one. */
const JOBS: readonly ((...args: never[]) => unknown)[] = [
  claimReleaseNotes,
  appendToLog,
  callTokens,
  probeOwnFolders,
  shareLinks,
  savedSessions,
  sessionForFolder,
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
  subfolderNames,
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
  readConfigFile,
  readTextLayer,
  changeIn,
  includedPaths,
  readClientConfig,
  rereadSaved,
  readImageFile,
  readGitHead,
  readMatching,
  readWholeText,
  readLastTurn,
  planWatch,
  addPathWatches,
  addPlannedWatches,
  loadLayout,
  locatePlugin,
  nearestEnterable,
  searchConversations,
  pointAgentLink,
  isSaved,
  removeSave,
  copySave,
  moveSave,
  writeSave,
  isEnterable,
  isExecutableFile,
  readFileStart,
  writeFileBytes,
  addToTemporaryFile,
  removeTemporaryFile,
  writeTextFile,
  previewConfigChange,
  saveConfigChange,
];

const STARTING_UMASK = process.umask();

async function answer({ name, args, variables, umask = STARTING_UMASK }: JobRequest): Promise<JobAnswer> {
  try {
    const [job, ...namesakes] = JOBS.filter((each) => each.name === name);
    if (!job || namesakes.length > 0) throw new Error(`${name} must be listed once among the file jobs.`);
    process.umask(umask);
    return { value: await withVariables(variables, () => job(...(args as never[]))) };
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
