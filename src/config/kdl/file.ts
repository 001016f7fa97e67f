import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { invalid, UserError } from "../../base/errors.ts";
import { reasonOf } from "../../os/files/files.ts";
import { kdlError } from "./errors.ts";
import type { KdlDocument } from "./nodes.ts";
import { MAX_KDL_BYTES, parseKdl, tooLarge } from "./parse.ts";

function readBytes(path: string): Buffer {
  // Opening a FIFO in the usual way would wait for a writer.
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) {
      throw invalid(
        `Cannot read ${path}: it is ${stats.isDirectory() ? "a folder" : "a pipe or a device"}, not a file.`,
      );
    }
    if (stats.size > MAX_KDL_BYTES) throw tooLarge(path);
    return readFileSync(fd);
  } finally {
    closeSync(fd);
  }
}

function decode(bytes: Buffer, path: string): string {
  const [first, second] = bytes;
  const isLittleEndian = first === 0xff && second === 0xfe;
  const isBigEndian = first === 0xfe && second === 0xff;
  if (isLittleEndian || isBigEndian) {
    if (bytes.length % 2 !== 0) throw invalid(`${path} starts as UTF-16 but is cut short.`, "Save it as UTF-8.");
    return (isBigEndian ? bytes.swap16() : bytes).toString("utf16le");
  }
  const text = bytes.toString("utf8");
  if (bytes.equals(Buffer.from(text))) return text;
  const offset = text.indexOf("\ufffd");
  const at = { source: { name: path, text }, offset, end: offset + 1 };
  throw kdlError(at, "This is not UTF-8: the file is in another encoding, or is not text.", "Save it as UTF-8.");
}

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark. */
export function readKdlText(path: string): string {
  // Naming /dev/null is the usual way to ask for no config at all.
  if (path === "/dev/null") return "";
  try {
    return decode(readBytes(path), path);
  } catch (error) {
    throw error instanceof UserError ? error : invalid(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

export function readKdlFile(path: string): KdlDocument {
  return parseKdl(readKdlText(path), path);
}

/** For a file that another process has read. */
export function parseKdlBytes(bytes: Buffer, path: string): KdlDocument {
  if (bytes.length > MAX_KDL_BYTES) throw tooLarge(path);
  return parseKdl(decode(bytes, path), path);
}
