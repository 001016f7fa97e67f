// A layout's file is read by the caller who names it, since its path may mean something else to the server.

import { createReadStream, existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { invalid } from "../base/errors.ts";
import { findLayoutFile, isLayoutPath, swapFileOf } from "../config/layouts/paths.ts";
import { reasonOf } from "../os/files/files.ts";
import type { GivenLayout } from "../protocol/messages.ts";

/** More than a layout may hold, so that the error for one that is too large is the usual one. */
const MAX_READ_BYTES = 2 * 1024 * 1024;

/** Reads a file of any kind to its end. */
async function readAnyFile(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    // Linux would open standard input afresh, which fails for a socket.
    for await (const chunk of path === "/dev/stdin" ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > MAX_READ_BYTES) break;
    }
  } catch (error) {
    throw invalid(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
  return Buffer.concat(chunks);
}

/** Undefined for a layout's name or URL, and for a file that is not there, which the server words the error for. */
export async function readGivenLayout(name: unknown, cwd: string): Promise<GivenLayout | undefined> {
  if (typeof name !== "string" || !isLayoutPath(name) || name.includes("://")) return undefined;
  const path = findLayoutFile(resolve(cwd, name));
  if (!existsSync(path) || statSync(path).isDirectory()) return undefined;
  const read = async (file: string): Promise<string> => (await readAnyFile(file)).toString("base64");
  const swapPath = swapFileOf(path);
  return { path, base64: await read(path), swapBase64: existsSync(swapPath) ? await read(swapPath) : undefined };
}
