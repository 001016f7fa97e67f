import { closeSync, constants, fstatSync, openSync, readSync, realpathSync, statSync, unlinkSync } from "node:fs";
import { isAbsolute } from "node:path";
import { temporaryFolder } from "../../os/process/variables.ts";
import type { FilePiece, ImageFile } from "../../vt/callbacks.ts";
import { MAX_IMAGE_BYTES } from "../../vt/limits.ts";

/** Files here look regular, but reading them can block or change something. */
const SYSTEM_FILES = /^\/(proc|sys|dev(?!\/shm\/))\//;
/** The kitty protocol lets a terminal delete only a file with this in its path, in a folder for temporary files. */
const TEMPORARY_MARK = "tty-graphics-protocol";
/** The server copies a piece in one go when it arrives from the file worker. */
const PIECE_BYTES = 512 << 10;

/** Reads a piece of a program's image, in a file worker. Gives nothing for any failure, and for all but a regular file. */
export function readImageFile({ path, offset, length, isTemporary }: ImageFile): FilePiece | undefined {
  try {
    if (!isAbsolute(path)) return undefined;
    const real = realpathSync(path);
    if (SYSTEM_FILES.test(real) || !statSync(real).isFile()) return undefined;
    const piece = readPart(real, offset, length);
    if (isTemporary && piece?.isLast !== false && isDisposable(real)) unlinkSync(real);
    return piece;
  } catch {
    return undefined;
  }
}

function readPart(path: string, offset: number, length: number): FilePiece | undefined {
  // The file may have been swapped for another kind since it was looked at.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY | constants.O_NOFOLLOW);
  try {
    const status = fstatSync(fd);
    const size = Math.min(length || status.size, status.size - offset);
    if (!status.isFile() || size <= 0 || size > MAX_IMAGE_BYTES) return undefined;
    const bytes = new Uint8Array(Math.min(size, PIECE_BYTES));
    const read = readSync(fd, bytes, 0, bytes.length, offset);
    return { bytes: bytes.subarray(0, read), isLast: read === size || read === 0 };
  } finally {
    closeSync(fd);
  }
}

function isDisposable(path: string): boolean {
  const folders = ["/tmp", "/dev/shm", temporaryFolder()];
  const holds = (folder: string): boolean =>
    statSync(folder, { throwIfNoEntry: false }) !== undefined && path.startsWith(`${realpathSync(folder)}/`);
  return path.includes(TEMPORARY_MARK) && folders.some(holds);
}
