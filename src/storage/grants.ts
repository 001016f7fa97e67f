import { existsSync, readFileSync } from "node:fs";
import { failed } from "../base/errors.ts";
import { readKdlFile } from "../config/kdl/index.ts";
import { zellijFolders } from "../config/zellij-folders.ts";
import { reasonOf } from "../os/files/files.ts";
import { replacePrivateFile } from "../os/files/replace-file.ts";
import { PERMISSION_NAMES, type Permission } from "../plugins/api/permissions.ts";
import { dataHome } from "./paths.ts";

// The permissions that the user has given, by a plugin's URL or, for a file, its path.

const FORMAT = 1;

type Grants = Record<string, unknown>;

export function grantsFile(): string {
  return `${dataHome()}/girih/permissions.json`;
}

function readOurs(): Grants {
  const path = grantsFile();
  if (!existsSync(path)) return {};
  let stored: { format?: unknown; plugins?: unknown } | null;
  try {
    stored = JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw failed(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
  if (stored?.format === FORMAT && typeof stored.plugins === "object" && stored.plugins)
    return stored.plugins as Grants;
  throw failed(`${path} is not in format ${FORMAT}, which is all that this version of girih reads.`);
}

function readZellijs(key: string): string[] {
  const path = `${zellijFolders().cache}/permissions.kdl`;
  if (!existsSync(path)) return [];
  const node = readKdlFile(path).nodes.findLast(({ name }) => name === key);
  return node?.children?.map(({ name }) => name) ?? [];
}

/** An answer given in girih stands in for one given in Zellij. Throws if a file cannot be read. */
export function readGranted(key: string): Permission[] {
  const ours = readOurs();
  const names = Object.hasOwn(ours, key) ? ours[key] : readZellijs(key);
  return PERMISSION_NAMES.filter((name) => Array.isArray(names) && names.includes(name));
}

/** Replaces what a plugin has been given. A file that cannot be read is left as it is. */
export function writeGranted(key: string, permissions: readonly Permission[]): void {
  const plugins = { ...readOurs(), [key]: permissions };
  replacePrivateFile(grantsFile(), `${JSON.stringify({ format: FORMAT, plugins }, undefined, 2)}\n`);
}
