import { resolve } from "../base/path.ts";
import { failed, messageOf } from "../protocol/errors.ts";
import { fs } from "./fs.ts";
import { osPath } from "./os-string.ts";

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

/** Opens without blocking, so that a FIFO with no reader fails instead of stopping the server. */
export function writeTextFile(path: string, text: string): void {
  try {
    const fd = fs().openSync(
      path,
      fs().constants.O_WRONLY |
        fs().constants.O_CREAT |
        fs().constants.O_TRUNC |
        fs().constants.O_NONBLOCK |
        fs().constants.O_NOCTTY,
      0o666,
    );
    try {
      fs().writeFileSync(fd, text);
    } finally {
      fs().closeSync(fd);
    }
  } catch (error) {
    throw failed(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}

/** Returns the path of a new file that only the user can read. */
export function writeTemporaryFile(text: string): string {
  const path = `${process.env.TMPDIR || "/tmp"}/girih-${crypto.randomUUID()}.txt`;
  try {
    fs().writeFileSync(path, text, { flag: "wx", mode: 0o600 });
    return path;
  } catch (error) {
    fs().rmSync(path, { force: true });
    throw failed(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}
