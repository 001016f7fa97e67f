import { messageOf } from "../../base/errors.ts";
import { osPath } from "../../base/os-string.ts";
import { resolve } from "../../base/path.ts";
import { fs } from "./fs.ts";

function canUse(path: string, kind: "isFile" | "isDirectory"): boolean {
  try {
    if (!fs().statSync(osPath(path), { throwIfNoEntry: false })?.[kind]()) return false;
    fs().accessSync(osPath(path), fs().constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function isEnterable(folder: string): boolean {
  return canUse(folder, "isDirectory");
}

export function isExecutableFile(path: string): boolean {
  return canUse(path, "isFile");
}

/** The first `most` names in a folder, in order, of those that are folders or links to them. */
export function subfolderNames(folder: string, most: number): string[] {
  return fs()
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && isEnterable(resolve(folder, entry.name))))
    .map(({ name }) => name)
    .sort()
    .slice(0, most);
}

/** Differs once a file has been replaced or changed. A file that cannot be reached has none. */
export function stampOf(path: string): string | undefined {
  try {
    const { dev, ino, size, ctimeNs } = fs().statSync(path, { bigint: true });
    return `${dev} ${ino} ${size} ${ctimeNs}`;
  } catch {
    return undefined;
  }
}

/** Finds a program as a shell would. A name with a slash is a path, and is returned if anything is there. */
export function findProgram(name: string, searchPath: string, cwd: string): string | undefined {
  if (name.includes("/")) return resolve(cwd, name);
  return searchPath
    .split(":")
    .map((folder) => resolve(cwd, folder, name))
    .find((path) => canUse(path, "isFile"));
}

/** The system's own words for a failed file operation, without the code and the call that Node puts round them. */
export function reasonOf(error: unknown): string {
  return messageOf(error).replace(/^E[A-Z]+: ([^,]*).*$/s, "$1");
}
