import { closeSync, fstatSync, openSync, rmSync, statSync } from "node:fs";
import { close, tryLock } from "../os/descriptor.ts";
import { reasonOf } from "../os/files.ts";
import type { Loop, Timer, Watcher } from "../os/loop.ts";
import { createRuntimeFolder, socketPath } from "../os/paths.ts";
import { READABLE } from "../os/platform.ts";
import { accept, listenAt } from "../os/socket.ts";
import { failed, UserError } from "../protocol/errors.ts";

/** Holds a session's name, by a lock that the system drops if the server dies, and its socket. */
export class Listener implements Watcher {
  private readonly path: string;
  private readonly lockPath: string;
  private readonly lock: number;
  private readonly fd: number;
  /** Given up when the process is out of descriptors, so that the caller can still be told so or be served. */
  private spare: number | undefined;
  private readonly retry: Timer;

  constructor(
    private readonly loop: Loop,
    name: string,
    private readonly connected: (fd: number) => void,
  ) {
    this.path = socketPath(name);
    this.lockPath = `${createRuntimeFolder()}/${name}.lock`;
    this.lock = takeLock(this.lockPath, name);
    try {
      // The lock was free, so a socket that is there is one that a dead server left.
      rmSync(this.path, { force: true });
      this.fd = listenAt(this.path);
    } catch (error) {
      throw failed(`Cannot listen at ${this.path}: ${reasonOf(error)}.`);
    }
    this.retry = loop.timer(() => loop.watch(this.fd, READABLE, this));
    this.keepSpare();
    loop.watch(this.fd, READABLE, this);
  }

  readable(): void {
    const RETRY_MS = 100;
    try {
      const fd = accept(this.fd);
      if (fd !== undefined) this.connected(fd);
    } catch {
      if (this.spare === undefined) {
        this.loop.watch(this.fd, 0, this);
        this.retry.setIn(RETRY_MS);
      } else {
        closeSync(this.spare);
        this.spare = undefined;
      }
    }
  }

  writable(): void {}

  /** Call when a descriptor has been freed. */
  keepSpare(): void {
    try {
      this.spare ??= openSync("/dev/null", "r");
    } catch {
      // Still none to be had; the next one freed will do.
    }
  }

  close(): void {
    this.retry.cancel();
    this.loop.watch(this.fd, 0, this);
    close(this.fd);
    rmSync(this.path, { force: true });
    rmSync(this.lockPath, { force: true });
    closeSync(this.lock);
  }
}

function takeLock(path: string, name: string): number {
  const fd = openSync(path, "a", 0o600);
  if (!tryLock(fd)) {
    closeSync(fd);
    throw new UserError({
      code: "conflict",
      message: `Session "${name}" already exists.`,
      hint: `Attach to it with \`girih attach ${name}\`, or choose another name.`,
    });
  }
  if (statSync(path, { throwIfNoEntry: false })?.ino === fstatSync(fd).ino) return fd;
  // The last holder removed the file between our opening and locking it.
  closeSync(fd);
  return takeLock(path, name);
}
