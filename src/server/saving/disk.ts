// Writes, copies and moves saves on disk. These functions run in a file worker.

import {
  closeSync,
  copyFileSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { failed, UserError } from "../../base/errors.ts";
import { dirname } from "../../base/path.ts";
import { reasonOf } from "../../os/files/files.ts";
import {
  examineSave,
  headerFor,
  isSaved,
  LATEST_SAVE,
  newerSave,
  PREVIOUS_SAVE,
  removeSave,
  saveFolder,
} from "../../storage/saves.ts";
import { type LongText, withLongTexts } from "./long-texts.ts";

const DRAFT_SUFFIX = ".tmp";

interface Written {
  /** There was a save of that name before. */
  wasSaved: boolean;
  damagedKeptAs: string | undefined;
}

function flush(path: string): void {
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

/** Removes temporary files, including any left by a writer that was killed. */
function discardDrafts(folder: string): void {
  try {
    for (const file of readdirSync(folder)) if (file.endsWith(DRAFT_SUFFIX)) rmSync(`${folder}/${file}`);
  } catch {
    // The next save tries again.
  }
}

function cannotSave(folder: string, error: unknown): UserError {
  // The cause comes first, since the status bar may have room for no more.
  return error instanceof UserError ? error : failed(`Cannot save the session: ${reasonOf(error)}, in ${folder}.`);
}

/** A draft is written and synced, and only then renamed into place, so there is a whole save at every moment. */
export function writeSave(name: string, createdAt: number, outline: string, texts: readonly LongText[] = []): Written {
  const folder = saveFolder(name);
  const latest = `${folder}/${LATEST_SAVE}`;
  try {
    const wasSaved = isSaved(name);
    const old = examineSave(latest);
    if (old.state === "newer") throw newerSave(name, old.format);
    if (old.state === "unreadable") throw new Error(old.reason);
    const body = withLongTexts(outline, texts);
    const header = headerFor(createdAt, body);
    if (old.state === "good" && old.header === header) return { wasSaved, damagedKeptAs: undefined };
    const created = mkdirSync(folder, { recursive: true, mode: 0o700 });
    const draft = `${folder}/${process.pid}${DRAFT_SUFFIX}`;
    writeFileSync(draft, `${header}\n${body}`, { mode: 0o600 });
    flush(draft);
    // A damaged save is set aside, so that it does not take the place of the good one before it.
    const damagedKeptAs = old.state === "damaged" ? `${folder}/damaged-${Date.now()}.kdl` : undefined;
    if (old.state !== "absent") renameSync(latest, damagedKeptAs ?? `${folder}/${PREVIOUS_SAVE}`);
    renameSync(draft, latest);
    flush(folder);
    if (created) flush(dirname(folder));
    return { wasSaved, damagedKeptAs };
  } catch (error) {
    throw cannotSave(folder, error);
  } finally {
    discardDrafts(folder);
  }
}

/** Keeps a copy of the latest save that later saves leave alone. Returns its path, if there was a save. */
export function copySave(name: string): string | undefined {
  const folder = saveFolder(name);
  if (examineSave(`${folder}/${LATEST_SAVE}`).state !== "good") return undefined;
  const copy = `${folder}/before-crash-${Date.now()}.kdl`;
  try {
    copyFileSync(`${folder}/${LATEST_SAVE}`, copy);
    return copy;
  } catch (error) {
    throw cannotSave(folder, error);
  }
}

export function moveSave(oldName: string, name: string): void {
  if (!isSaved(oldName)) return;
  try {
    if (!isSaved(name)) removeSave(name);
    renameSync(saveFolder(oldName), saveFolder(name));
  } catch (error) {
    throw cannotSave(saveFolder(name), error);
  }
}
