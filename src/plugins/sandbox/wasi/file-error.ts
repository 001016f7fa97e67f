import { UserError } from "../../../base/errors.ts";

/** WASI's number for each error that a plugin may meet, and the reason in words. */
export const ERRORS = {
  EACCES: [2, "access is denied"],
  EAGAIN: [6, "it is not ready"],
  EBADF: [8, "it is not open for that"],
  EBUSY: [10, "it is in use"],
  EDQUOT: [19, "the disk quota is used up"],
  EEXIST: [20, "it already exists"],
  EFAULT: [21, "the address is outside the plugin's memory"],
  EFBIG: [22, "it is too large"],
  EILSEQ: [25, "the name is not UTF-8"],
  EINVAL: [28, "the request is not valid"],
  EIO: [29, "the disk reported an error"],
  EISDIR: [31, "it is a folder"],
  ELOOP: [32, "there are too many symbolic links"],
  EMFILE: [33, "too many files are open"],
  ENAMETOOLONG: [37, "the name is too long"],
  ENFILE: [41, "the plugins together have too many files open"],
  ENOENT: [44, "there is no such file or folder"],
  ENOMEM: [48, "it has too many entries"],
  ENOSPC: [51, "the disk is full"],
  ENOSYS: [52, "it is not implemented"],
  ENOTDIR: [54, "it is not a folder"],
  ENOTEMPTY: [55, "the folder is not empty"],
  ENOTSUP: [58, "it is neither a regular file nor a folder"],
  EPERM: [63, "it is outside what the plugin may reach"],
  EROFS: [69, "the disk is read-only"],
  ESPIPE: [70, "it is a stream"],
  EXDEV: [75, "it would cross from one disk to another"],
} as const;

export type Errno = keyof typeof ERRORS;

/** It names the path as the plugin did, and never the real one. */
export class FileError extends UserError {
  constructor(
    readonly errno: Errno,
    path?: string,
  ) {
    super({
      code: "failed",
      message: `Cannot use ${path === undefined ? "the file" : JSON.stringify(path)}: ${ERRORS[errno][1]} (${errno}).`,
    });
  }
}

/** Undefined for an exception that is about no file. */
export function errnoOf(error: unknown): Errno | undefined {
  if (error instanceof FileError) return error.errno;
  if (!(error instanceof Error && "syscall" in error && "code" in error)) return undefined;
  return Object.hasOwn(ERRORS, `${error.code}`) ? (error.code as Errno) : "EIO";
}

/** Gives any failure of `work` on a file the plugin's own name for that file. */
export function naming<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const errno = errnoOf(error);
    throw errno ? new FileError(errno, path) : error;
  }
}
