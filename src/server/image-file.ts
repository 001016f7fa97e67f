import { closeSync, constants, fstatSync, openSync, readSync, realpathSync, statSync, unlinkSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { ImageFile } from "../vt/host.ts";
import { MAX_IMAGE_BYTES } from "../vt/limits.ts";

/** Files here look regular, but reading them can block or change something. */
const SYSTEM_FILES = /^\/(proc|sys|dev(?!\/shm\/))\//;
/** The kitty protocol lets a terminal delete only a file with this in its path, in a folder for temporary files. */
const TEMPORARY_MARK = "tty-graphics-protocol";

/** Reads the file that a program's image is in. Gives nothing for any failure, and for all but a regular file. */
export function readImageFile({ path, offset, length, isTemporary }: ImageFile): Uint8Array | undefined {
  try {
    if (!isAbsolute(path)) return undefined;
    const real = realpathSync(path);
    if (SYSTEM_FILES.test(real) || !statSync(real).isFile()) return undefined;
    const bytes = readPart(real, offset, length);
    if (isTemporary && isDisposable(real)) unlinkSync(real);
    return bytes;
  } catch {
    return undefined;
  }
}

function readPart(path: string, offset: number, length: number): Uint8Array | undefined {
  // The file may have been swapped for another kind since it was looked at.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY | constants.O_NOFOLLOW);
  try {
    const status = fstatSync(fd);
    const size = Math.min(length || status.size, status.size - offset);
    if (!status.isFile() || size <= 0 || size > MAX_IMAGE_BYTES) return undefined;
    const bytes = new Uint8Array(size);
    return bytes.subarray(0, readSync(fd, bytes, 0, size, offset));
  } finally {
    closeSync(fd);
  }
}

function isDisposable(path: string): boolean {
  const folders = ["/tmp", "/dev/shm", process.env.TMPDIR || "/tmp"];
  const holds = (folder: string): boolean =>
    statSync(folder, { throwIfNoEntry: false }) !== undefined && path.startsWith(`${realpathSync(folder)}/`);
  return path.includes(TEMPORARY_MARK) && folders.some(holds);
}
