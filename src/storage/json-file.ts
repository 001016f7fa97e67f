// Reads and writes the small JSON files that girih keeps for a user: tokens, logins and plugins' permissions.

import { readFileSync, statSync } from "node:fs";
import { failed, type UserError } from "../base/errors.ts";
import { readAs, type Shape } from "../base/shape.ts";
import { reasonOf } from "../os/files/files.ts";
import { replacePrivateFile } from "../os/files/replace-file.ts";

/** Several times what the most tokens and logins take. */
const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** A file of the form `{ "format": FORMAT, FIELD: contents }`. */
export interface JsonFile<Contents> {
  path(): string;
  /** The newest. Every format from 1 up to it is read with the one shape. */
  format: number;
  /** The oldest format that can hold these contents, if that is not always the newest. */
  formatFor?(contents: Contents): number;
  field: string;
  shape: Shape<Contents>;
  /** What the user can do about a file that cannot be read. */
  hint?: string;
}

/** Undefined if there is no file. Fields that the shape does not name are kept, so that writing it back loses none. */
export function readJsonFile<Contents>(file: JsonFile<Contents>): Contents | undefined {
  const { format, field, shape, hint } = file;
  const path = file.path();
  const unreadable = (reason: string): UserError => failed(`Cannot read ${path}: ${reason}.`, hint);
  let stored: Record<string, unknown>;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error("it is too large, or is not a file");
    stored = Object(JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    throw unreadable(error instanceof SyntaxError ? "it is damaged" : reasonOf(error));
  }
  const known = Array.from({ length: format }, (_, index) => index + 1);
  if (!known.includes(stored.format as number))
    throw failed(
      `${path} is not in format ${known.join(" or ")}, which is all that this version of girih reads.`,
      hint,
    );
  readAs(shape, stored[field], field, (reason) => unreadable(`it is damaged (${reason})`));
  return stored[field] as Contents;
}

export function writeJsonFile<Contents>(file: JsonFile<Contents>, contents: Contents): void {
  const { path, field } = file;
  const format = file.formatFor?.(contents) ?? file.format;
  replacePrivateFile(path(), `${JSON.stringify({ format, [field]: contents }, undefined, 2)}\n`);
}
