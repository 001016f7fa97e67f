// File jobs for a paste buffer's bytes. They block, so only a file worker runs them.

import { closeSync, constants, openSync, readSync, writeFileSync } from "node:fs";
import { failed } from "../../base/errors.ts";
import { osPath } from "../../base/os-string.ts";
import { namesDescriptor } from "./descriptor-path.ts";
import { reasonOf } from "./files.ts";

const { O_RDONLY, O_WRONLY, O_CREAT, O_APPEND, O_TRUNC, O_NONBLOCK, O_NOCTTY } = constants;

/** What it throws is the system's reason alone. */
function withFile<Result>(path: string, flags: number, use: (fd: number) => Result): Result {
  if (namesDescriptor(path)) throw failed("the server has none of its caller's descriptors");
  let fd: number | undefined;
  try {
    fd = openSync(osPath(path), flags | O_NONBLOCK | O_NOCTTY, 0o666);
    return use(fd);
  } catch (error) {
    throw failed(reasonOf(error));
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export function readFileStart(path: string, mostBytes: number): Uint8Array {
  return withFile(path, O_RDONLY, (fd) => {
    const bytes = new Uint8Array(mostBytes);
    let length = 0;
    for (let read = 1; read > 0 && length < mostBytes; length += read)
      read = readSync(fd, bytes, length, mostBytes - length, null);
    return bytes.slice(0, length);
  });
}

export function writeFileBytes(path: string, bytes: Uint8Array, appends: boolean): void {
  withFile(path, O_WRONLY | O_CREAT | (appends ? O_APPEND : O_TRUNC), (fd) => writeFileSync(fd, bytes));
}
