import { failed, type UserError } from "../base/errors.ts";
import { reasonOf } from "../os/files/files.ts";
import { fs } from "../os/files/fs.ts";
import { checkSessionName, stateFolder } from "./paths.ts";

// Saved sessions: a folder for each, whose files are a header line and a body. The header is a KDL comment.

export const SAVE_FORMAT = 2;
export const LATEST_SAVE = "session-layout.kdl";
export const PREVIOUS_SAVE = "previous-layout.kdl";

const HEADER = /^\/\/ girih-session format=(\d+)(?: created=(\S+) checksum=([\da-f]+))?/;
const MAX_HEADER_BYTES = 256;

export type SaveFile =
  | { state: "good"; format: number; header: string; body: string }
  | { state: "newer"; format: number }
  | { state: "damaged" | "unreadable"; reason: string }
  | { state: "absent" };

export function savesFolder(): string {
  return `${stateFolder()}/sessions`;
}

export function saveFolder(name: string): string {
  return `${savesFolder()}/${checkSessionName(name)}`;
}

function checksumOf(body: string | Uint8Array): string {
  return Bun.hash.crc32(body).toString(16).padStart(8, "0");
}

export function headerFor(createdAt: number, body: string): string {
  return `// girih-session format=${SAVE_FORMAT} created=${new Date(createdAt).toISOString()} checksum=${checksumOf(body)}`;
}

export function examineSave(path: string): SaveFile {
  let bytes: Buffer;
  try {
    bytes = fs().readFileSync(path);
  } catch (error) {
    return fs().existsSync(path) ? { state: "unreadable", reason: reasonOf(error) } : { state: "absent" };
  }
  if (bytes.length === 0) return { state: "damaged", reason: "it is empty" };
  const [header, format, , checksum] = HEADER.exec(bytes.toString("utf8", 0, MAX_HEADER_BYTES)) ?? [];
  if (header === undefined) return { state: "damaged", reason: "it is not a saved session" };
  if (Number(format) > SAVE_FORMAT) return { state: "newer", format: Number(format) };
  const body = bytes.subarray(header.length + 1);
  if (checksumOf(body) !== checksum) return { state: "damaged", reason: "it has been cut short or altered" };
  return { state: "good", format: Number(format), header, body: body.toString() };
}

export function newerSave(name: string, format: number): UserError {
  return failed(
    `Session "${name}" was saved in format ${format} by a newer girih, and this one reads up to format ${SAVE_FORMAT}.`,
    "The save is left as it is. Use the newer girih.",
  );
}

/** The body of the last good save, and a warning if that is not the latest. Undefined if there is no save. */
export function readSave(name: string): { format: number; body: string; warning?: string } | undefined {
  let fault: string | undefined;
  for (const file of [LATEST_SAVE, PREVIOUS_SAVE]) {
    const path = `${saveFolder(name)}/${file}`;
    const save = examineSave(path);
    if (save.state === "good") return { ...save, warning: fault && `${fault} The one before it is used.` };
    if (save.state === "newer") throw newerSave(name, save.format);
    if (save.state === "unreadable") throw failed(`Cannot read ${path}: ${save.reason}.`);
    if (save.state === "damaged") fault ??= `The save ${path} is damaged: ${save.reason}.`;
  }
  if (fault === undefined) return undefined;
  throw failed(
    `Session "${name}" cannot be resurrected. ${fault}`,
    "It is left as it is, and there is no good one before it. `girih delete-session` frees the name.",
  );
}

export function isSaved(name: string): boolean {
  return [LATEST_SAVE, PREVIOUS_SAVE].some((file) => fs().existsSync(`${saveFolder(name)}/${file}`));
}

/** Opens no save, so it may include a name whose first save never landed. */
export function savedNames(): string[] {
  try {
    return fs()
      .readdirSync(savesFolder())
      .filter((name) => name.trim() !== "" && !/\p{Cc}/u.test(name));
  } catch {
    return [];
  }
}

/** From the header alone, or else from the file's own date. Undefined if it cannot be opened. */
function createdAtOf(path: string): number | undefined {
  let fd: number | undefined;
  try {
    fd = fs().openSync(path, "r");
    const start = Buffer.alloc(MAX_HEADER_BYTES);
    const created = HEADER.exec(start.toString("utf8", 0, fs().readSync(fd, start)))?.[2];
    return Date.parse(created ?? "") || fs().fstatSync(fd).mtimeMs;
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) fs().closeSync(fd);
  }
}

/** Includes the saves of live sessions, and those that are damaged. */
export function listSaves(except?: ReadonlySet<string>): { name: string; createdAt: number }[] {
  return savedNames().flatMap((name) => {
    if (except?.has(name)) return [];
    const folder = saveFolder(name);
    const createdAt = createdAtOf(`${folder}/${LATEST_SAVE}`) ?? createdAtOf(`${folder}/${PREVIOUS_SAVE}`);
    return createdAt === undefined ? [] : { name, createdAt };
  });
}

export function removeSave(name: string): void {
  const folder = saveFolder(name);
  try {
    if (fs().existsSync(folder)) fs().rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    throw failed(`Cannot remove ${folder}: ${reasonOf(error)}.`);
  }
}
