/** Held around an operation on a path. */
export const PATH_LOCK = 0;
/** How many files modules have open. */
export const OPEN_FILES = 1;

/** The memory that all of a session's plugin threads share. */
export function createSharedWords(): Int32Array {
  return new Int32Array(new SharedArrayBuffer((OPEN_FILES + 1) * Int32Array.BYTES_PER_ELEMENT));
}
