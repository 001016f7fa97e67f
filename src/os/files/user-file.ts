// Changes files that the user owns and may keep in a dotfile manager: the config and layouts.
import {
  accessSync,
  chmodSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { failed } from "../../base/errors.ts";
import { dirname, resolve } from "../../base/path.ts";
import { reasonOf } from "./files.ts";

/** With this many backups of a file, the last is replaced, so the oldest stay. */
const MAX_BACKUPS = 20;
const WRITE_BITS = 0o222;

/** Where a path leads, even by a link to a file that does not exist yet. */
function endOfLinks(path: string): string {
  // This throws for links that go round in a circle.
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? endOfLinks(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Says that a file is read-only, if it is. Its mode counts for root too. */
export function readOnlyReason(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.mode & WRITE_BITS && isWritable(path))) return undefined;
  const target = realpathSync(path);
  const subject = target === path ? path : `${path} leads to ${target}, which`;
  return `${subject} is read-only. Make it writable, or make the change where the file is generated.`;
}

/** Copies a file to the first free of PATH.bak, PATH.bak.1 and so on. */
function backUp(path: string): string {
  const names = Array.from({ length: MAX_BACKUPS }, (_, index) => `${path}.bak${index === 0 ? "" : `.${index}`}`);
  const backup = names.find((name) => !lstatSync(name, { throwIfNoEntry: false })) ?? names.at(-1)!;
  rmSync(backup, { force: true });
  copyFileSync(path, backup, constants.COPYFILE_EXCL);
  return backup;
}

function replace(path: string, text: string, mode: number | undefined): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${dirname(path)}/.${crypto.randomUUID()}.draft`;
  try {
    writeFileSync(draft, text, { flag: "wx", mode, flush: true });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Writes a file, keeping its links and its mode. Returns the path of the backup, if one was made. */
export function writeUserFile(path: string, text: string, { backsUp = false } = {}): string | undefined {
  let refusal: string | undefined;
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Error("it is not a file");
    refusal = readOnlyReason(path);
    if (refusal === undefined) {
      const backup = old && backsUp ? backUp(path) : undefined;
      // A rename would part the file from its other hard links.
      if (old && old.nlink > 1) writeFileSync(path, text, { flush: true });
      else replace(endOfLinks(path), text, old?.mode);
      return backup;
    }
  } catch (error) {
    refusal = `Cannot write ${path}: ${reasonOf(error)}.`;
  }
  throw failed(refusal);
}
