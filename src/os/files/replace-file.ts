import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { failed } from "../../base/errors.ts";
import { reasonOf } from "./files.ts";

/** Writes a file that only the user can read, so that a reader finds all of the old one or all of the new. */
export function replacePrivateFile(path: string, content: string | Uint8Array, mode = 0o600): void {
  const staged = `${path}.${crypto.randomUUID()}.part`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(staged, content, { flag: "wx", mode });
      renameSync(staged, path);
    } finally {
      rmSync(staged, { force: true });
    }
  } catch (error) {
    throw failed(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}
