// Stores the permissions that the user has given, by a plugin's URL or, for a file, its path.

import { existsSync } from "node:fs";
import { dictionary, unchecked } from "../../base/shape.ts";
import { readKdlFile } from "../../config/kdl/index.ts";
import { zellijFolders } from "../../config/zellij-folders.ts";
import { type JsonFile, readJsonFile, writeJsonFile } from "../../storage/json-file.ts";
import { dataHome } from "../../storage/paths.ts";
import { PERMISSION_NAMES, type Permission } from "../api/permissions.ts";

export function grantsFile(): string {
  return `${dataHome()}/girih/permissions.json`;
}

/** An entry that makes no sense grants nothing, and does not spoil the others. */
const GRANTS: JsonFile<Record<string, unknown>> = {
  path: grantsFile,
  format: 1,
  field: "plugins",
  shape: dictionary(unchecked),
};

function readZellijs(key: string): string[] {
  const path = `${zellijFolders().cache}/permissions.kdl`;
  if (!existsSync(path)) return [];
  const node = readKdlFile(path).nodes.findLast(({ name }) => name === key);
  return node?.children?.map(({ name }) => name) ?? [];
}

/** An answer given in girih stands in for one given in Zellij. Throws if a file cannot be read. */
export function readGranted(key: string): Permission[] {
  const ours = readJsonFile(GRANTS) ?? {};
  const names = Object.hasOwn(ours, key) ? ours[key] : readZellijs(key);
  return PERMISSION_NAMES.filter((name) => Array.isArray(names) && names.includes(name));
}

/** Replaces what a plugin has been given. A file that cannot be read is left as it is. */
export function writeGranted(key: string, permissions: readonly Permission[]): void {
  writeJsonFile(GRANTS, { ...readJsonFile(GRANTS), [key]: permissions });
}
