// File jobs that find and read files as a shell's pattern names them. They block, so only a file worker runs them.

import { closeSync, lstatSync, openSync, readdirSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { decodeOs, osPath } from "../../base/os-string.ts";
import { namesDescriptor } from "./descriptor-path.ts";
import { reasonOf } from "./files.ts";

/** That one pattern may match, at each of its levels. */
export const MAX_MATCHES = 10_000;

/** `reason` is the system's text, as `strerror` has it. */
export type Attempt<Value> = { value: Value } | { reason: string };

function namesIn(folder: string): string[] {
  try {
    return readdirSync(osPath(folder), "buffer").map(decodeOs);
  } catch {
    return [];
  }
}

function exists(path: string): boolean {
  try {
    return lstatSync(osPath(path)) !== undefined;
  } catch {
    return false;
  }
}

/** As glob(3), in which braces and `**` mean nothing special. The paths are absolute and sorted. */
export function expandGlob(pattern: string, cwd: string): Attempt<string[]> {
  let paths = [pattern.startsWith("/") ? "" : cwd.replace(/\/$/, "")];
  for (const part of pattern.replace(/^\//, "").split("/")) {
    if (/^(?:\\.|[^\\*?[])*$/s.test(part)) {
      paths = paths.map((path) => `${path}/${part.replace(/\\(.)/gs, "$1")}`);
      continue;
    }
    const glob = new Bun.Glob(part.replace(/\\.|[{}]|^!/gs, (match) => (match.length > 1 ? match : `\\${match}`)));
    const matches = (name: string): boolean =>
      name === part || ((part[0] === "." || name[0] !== ".") && glob.match(name));
    paths = paths.flatMap((path) =>
      namesIn(`${path}/`)
        .filter(matches)
        .map((name) => `${path}/${name}`),
    );
    if (paths.length > MAX_MATCHES) return { reason: `More than ${MAX_MATCHES} files match` };
  }
  return { value: paths.filter(exists).sort() };
}

/** A directory reads as empty. Bytes that are not UTF-8 are kept. */
export function readWholeText(path: string, mostBytes: number): Attempt<string> {
  let fd: number | undefined;
  try {
    fd = openSync(osPath(path), "r");
    const bytes = Buffer.allocUnsafe(mostBytes + 1);
    for (let length = 0; length <= mostBytes; ) {
      const more = readSync(fd, bytes, length, bytes.length - length, null);
      if (more === 0) return { value: decodeOs(bytes.subarray(0, length)) };
      length += more;
    }
    return { reason: "File too large" };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EISDIR") return { value: "" };
    return { reason: reasonOf(error).replace(/^./, (first) => first.toUpperCase()) };
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Each file's path, and its text. */
export type Matches = Attempt<[string, Attempt<string>][]>;

/** All the files that a pattern matches, which share `mostBytes`. A descriptor's path is left for its owner to read. */
export function readMatching(pattern: string, cwd: string, mostBytes: number): Matches | "descriptor" {
  if (namesDescriptor(resolve(cwd, pattern))) return "descriptor";
  const found = expandGlob(pattern, cwd);
  if ("reason" in found) return found;
  let spare = mostBytes;
  const read = (path: string): [string, Attempt<string>] => {
    const text = readWholeText(path, spare);
    if ("value" in text) spare -= text.value.length;
    return [path, text];
  };
  return { value: found.value.map(read) };
}
