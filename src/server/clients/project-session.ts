// Which session a project's folder leads to. It runs in a file worker.

import { failed } from "../../base/errors.ts";
import { fs } from "../../os/files/fs.ts";
import { readSave, savedNames } from "../../storage/saves.ts";
import { originOf } from "../saving/format.ts";

/** Leaves room for a parent's name within the length of a socket's. */
const MAX_PART_LENGTH = 32;
const MAX_NUMBER = 100;

/** `api`, then `work-api`, then `api-2` and so on. */
function namesFor(folder: string): string[] {
  const parts = folder.split("/").map((part) => {
    const plain = part.replace(/[\s\p{Cc}]+/gu, "-").replace(/^[.-]+/, "");
    return [...plain].slice(0, MAX_PART_LENGTH).join("");
  });
  const [name = "root", parent] = parts.filter(Boolean).reverse();
  const numbered = Array.from({ length: MAX_NUMBER - 1 }, (_, index) => `${name}-${index + 2}`);
  return [name, ...(parent ? [`${parent}-${name}`] : []), ...numbered];
}

function savedFolder(name: string): string | undefined {
  const save = readSave(name);
  return save && originOf(save.body);
}

/**
 * A running session that was started there, or else the first of the folder's names that no other folder's session
 * has, running or saved. `running` has the most recently used first.
 */
export function sessionForFolder(
  folder: string,
  running: readonly { name: string; folder?: string | undefined }[],
): string {
  const paths = [folder, fs().realpathSync(folder)];
  const names = namesFor(folder);
  const there = running.filter((each) => paths.includes(each.folder ?? ""));
  const known = there.find(({ name }) => names.includes(name)) ?? there[0];
  if (known) return known.name;
  const saved = savedNames();
  const free = names.find((name) => {
    const started =
      running.find((each) => each.name === name)?.folder ?? (saved.includes(name) ? savedFolder(name) : undefined);
    return started === undefined || paths.includes(started);
  });
  if (free === undefined) throw failed(`${MAX_NUMBER} sessions of other folders are named after "${names[0]}".`);
  return free;
}
