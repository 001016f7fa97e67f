import { bind, Errno, errno, SystemError } from "../ffi/libc.ts";

const libc = bind({ write: { args: ["i32", "ptr", "u32"], returns: "i32" } });

/**
 * Waits until all is written, or returns false if nobody is reading. This saves a command 2.1 ms over
 * `process.stdout`, and 0.5 ms over `node:fs`.
 */
export function writeAll(fd: number, data: string | Uint8Array): boolean {
  let rest = typeof data === "string" ? Buffer.from(data) : data;
  while (rest.length > 0) {
    const written = libc.write(fd, rest, rest.length);
    if (written >= 0) {
      rest = rest.subarray(written);
      continue;
    }
    const code = errno();
    // The reader has seen enough, as `grep -q` does, or the terminal has gone.
    if (code === Errno.EPIPE || code === Errno.ECONNRESET || code === Errno.EIO || code === Errno.EBADF) return false;
    if (code === Errno.EAGAIN) Bun.sleepSync(1);
    else if (code !== Errno.EINTR) throw new SystemError(code);
  }
  return true;
}
