import { closeSync, fstatSync, ftruncateSync, openSync, rmSync, writeSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import { Errno, errno, SystemError } from "../ffi/libc.ts";
import { isSameFile, statsOf } from "../files/stats.ts";
import { tryLock } from "./descriptor.ts";

function nameTaken(name: string): UserError {
  return new UserError({
    code: "conflict",
    message: `Session "${name}" already exists.`,
    hint: `Attach to it with \`girih attach ${name}\`, or choose another name.`,
  });
}

/** Holds a session's name in one folder, by a lock that the system drops when the last process that has it dies. */
export class NameLock {
  private readonly path: string;

  constructor(
    folder: string,
    name: string,
    readonly fd: number,
    /** Tells it from every other lock, though descriptors and inodes are reused. */
    readonly id: string,
  ) {
    this.path = lockPath(folder, name);
    sign(fd);
  }

  /** Throws a `UserError` if the name is taken, and another error if the folder cannot hold a lock. */
  static take(folder: string, name: string): NameLock {
    const fd = openSync(lockPath(folder, name), "a", 0o600);
    if (!tryLock(fd)) {
      const code = errno();
      closeSync(fd);
      throw code === Errno.EAGAIN ? nameTaken(name) : new SystemError(code);
    }
    const lock = new NameLock(folder, name, fd, Math.random().toString(36).slice(2));
    if (lock.isHeld) return lock;
    // The last holder removed the file between our opening and locking it.
    closeSync(fd);
    return NameLock.take(folder, name);
  }

  /** False once the file has been removed, after which the name may be another session's. */
  get isHeld(): boolean {
    return isSameFile(fstatSync(this.fd), statsOf(this.path));
  }

  /** Removes the file, because closing would not free a lock whose descriptor another process shares. */
  release(): void {
    try {
      if (this.isHeld) rmSync(this.path, { force: true });
    } catch {
      // The folder has become read-only, so nobody else can take a name in it either.
    }
    closeSync(this.fd);
  }
}

/** Writes our pid into the lock file, so that a server which does not answer can still be found. */
function sign(fd: number): void {
  try {
    ftruncateSync(fd, 0);
    writeSync(fd, `${process.pid}\n`);
  } catch {
    // The disk is full, and the lock holds all the same.
  }
}

export function lockPath(folder: string, name: string): string {
  return `${folder}/${name}.lock`;
}
