import { bind, check, Errno, errno } from "../ffi/libc.ts";
import { system } from "../ffi/system.ts";

// These bypass node:fs, which reports "would block" by throwing: too slow for something that ends every read.
const libc = bind({
  read: { args: ["i32", "ptr", "u32"], returns: "i32" },
  write: { args: ["i32", "ptr", "u32"], returns: "i32" },
  close: { args: ["i32"], returns: "i32" },
  dup2: { args: ["i32", "i32"], returns: "i32" },
  flock: { args: ["i32", "i32"], returns: "i32" },
});

/** The other side has gone, or the descriptor failed. */
export const ENDED = -1;

function nothingOrEnded(): number {
  const code = errno();
  return code === Errno.EAGAIN || code === Errno.EINTR ? 0 : ENDED;
}

/** Returns how many bytes were read: 0 if there are none just now, or `ENDED`. */
export function readSome(fd: number, buffer: Uint8Array): number {
  const count = libc.read(fd, buffer, buffer.length);
  if (count > 0) return count;
  return count === 0 ? ENDED : nothingOrEnded();
}

/** Returns how many bytes were taken: 0 if there is no room just now, or `ENDED`. */
export function writeSome(fd: number, bytes: Uint8Array): number {
  const count = libc.write(fd, bytes, bytes.length);
  return count >= 0 ? count : nothingOrEnded();
}

/** The descriptor is gone whatever the call returns, so there is nothing to do about a failure. */
export function close(fd: number): void {
  libc.close(fd);
}

export function redirect(fd: number, to: number): void {
  check(libc.dup2(to, fd));
}

/** Whether a descriptor stays open when this process, or a child of it, runs another program. */
export function setInheritable(fd: number, inheritable: boolean): void {
  const [F_SETFD, FD_CLOEXEC] = [2, 1];
  check(system.fcntl(fd, F_SETFD, inheritable ? 0 : FD_CLOEXEC));
}

/** Makes a descriptor non-blocking, and keeps it from child processes. */
export function adopt(fd: number): number {
  const [F_GETFL, F_SETFL] = [3, 4];
  setInheritable(fd, false);
  const result = system.fcntl(fd, F_SETFL, check(system.fcntl(fd, F_GETFL, 0)) | system.constants.O_NONBLOCK);
  // On macOS shared memory has no blocking mode to set.
  if (result < 0 && errno() !== Errno.ENOTTY) check(result);
  return fd;
}

/** Takes an exclusive lock, which lasts until the file is closed, unless another process holds it. */
export function tryLock(fd: number): boolean {
  const [LOCK_EX, LOCK_NB] = [2, 4];
  return libc.flock(fd, LOCK_EX | LOCK_NB) === 0;
}

/** A copy that child processes do not get. */
export function duplicate(fd: number): number {
  const FIRST_FREE = 3;
  return check(system.fcntl(fd, system.constants.F_DUPFD_CLOEXEC, FIRST_FREE));
}
