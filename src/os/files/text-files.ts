/** File jobs that write a pane's text. They block, so only a file worker runs them. */

import { closeSync, constants, openSync, readSync, rmSync, writeSync } from "node:fs";
import { failed } from "../../base/errors.ts";
import { namesDescriptor } from "./descriptor-path.ts";
import { reasonOf } from "./files.ts";

const { O_WRONLY, O_CREAT, O_EXCL, O_APPEND, O_TRUNC, O_NONBLOCK, O_NOCTTY, O_NOFOLLOW } = constants;
const COPY_BYTES = 1 << 20;

function writeBytes(fd: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(fd, bytes, at);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}

function withFile(path: string, flags: number, mode: number, use: (fd: number) => void): void {
  const fd = openSync(path, flags, mode);
  try {
    use(fd);
  } finally {
    closeSync(fd);
  }
}

function writing(path: string, flags: number, mode: number, write: (fd: number) => void): void {
  try {
    withFile(path, O_WRONLY | flags, mode, write);
  } catch (error) {
    throw failed(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}

/** Adds to a file that only the user can read. The first piece makes it. */
export function addToTemporaryFile(path: string, text: string, isFirst: boolean): void {
  writing(path, isFirst ? O_CREAT | O_EXCL : O_APPEND | O_NOFOLLOW, 0o600, (fd) => writeBytes(fd, Buffer.from(text)));
}

export function removeTemporaryFile(path: string): void {
  rmSync(path, { force: true });
}

/** Writes what the file `head` holds, if there is one, and then `text`. A FIFO that has no reader fails at once. */
export function writeTextFile(path: string, head: string | undefined, text: string): void {
  if (namesDescriptor(path))
    throw failed(`Cannot write ${path}: it names a descriptor, which only a command of your own can write to.`);
  writing(path, O_CREAT | O_TRUNC | O_NONBLOCK | O_NOCTTY, 0o666, (fd) => {
    const copy = (source: number): void => {
      const bytes = new Uint8Array(COPY_BYTES);
      for (let length = readSync(source, bytes); length > 0; length = readSync(source, bytes))
        writeBytes(fd, bytes.subarray(0, length));
    };
    if (head !== undefined) withFile(head, constants.O_RDONLY, 0, copy);
    writeBytes(fd, Buffer.from(text));
  });
}
