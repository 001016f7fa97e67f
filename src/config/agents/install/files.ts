// Works out and makes the change to one of an agent's files.

import { existsSync, readFileSync, realpathSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { failed } from "../../../base/errors.ts";
import { reasonOf } from "../../../os/files/files.ts";
import { readOnlyReason, writeUserFile } from "../../../os/files/user-file.ts";
import type { Part, Standing, Text } from "./parts.ts";
import { makeReceipt, type Receipt, readReceipt, restore, writeReceipt } from "./receipts.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const BOM = "\ufeff";

export type Direction = "install" | "uninstall";

export interface FileChange {
  path: string;
  before: Text;
  after: Text;
  /** The one that the file has once it is installed, or had until it was uninstalled. */
  receipt: Receipt | undefined;
}

/** The byte order mark is kept apart, since no parser takes it. */
function readText(path: string): { mark: string; text: Text } {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { mark: "", text: undefined };
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > MAX_FILE_BYTES) throw new Error("it is larger than 64 MiB");
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (text.includes("\0") || !Buffer.from(text).equals(bytes)) throw new Error("it is not UTF-8 text");
  return text.startsWith(BOM) ? { mark: BOM, text: text.slice(1) } : { mark: "", text };
}

function naming<Result>(path: string, verb: string, job: () => Result): Result {
  try {
    return job();
  } catch (error) {
    throw failed(`Cannot ${verb} ${path}: ${reasonOf(error)}.`);
  }
}

export function standingOf(part: Part): Standing {
  return naming(part.path, "read", () => part.standing(readText(part.path).text));
}

function without(text: Text, part: Part): Text {
  return ["installed", "outdated"].includes(part.standing(text)) ? part.remove(text!) : text;
}

function including(text: Text, part: Part): Text {
  return ["missing", "outdated"].includes(part.standing(text)) ? part.add(without(text, part)) : text;
}

function nearestFolder(path: string): string {
  return existsSync(dirname(path)) ? dirname(path) : nearestFolder(dirname(path));
}

/** `parts` are all those that go in the file. Undefined if there is nothing to do. */
export function planFile(direction: Direction, path: string, parts: readonly Part[]): FileChange | undefined {
  const change = naming(path, "change", (): FileChange | undefined => {
    const { mark, text } = readText(path);
    const marked = (each: Text): Text => (each === undefined ? each : mark + each);
    const edited = parts.reduce(direction === "install" ? including : without, text);
    if (edited === text) return undefined;
    const removed = direction === "install" ? parts.reduce(without, text) : edited;
    // With nothing of girih's in the file, a receipt is left from an install that was undone by hand.
    const earlier = removed === text ? undefined : readReceipt(path);
    const original = restore(removed, earlier);
    if (direction === "uninstall") return { path, before: marked(text), after: marked(original), receipt: earlier };
    const receipt = makeReceipt(parts.reduce(without, edited), original, earlier?.folder ?? nearestFolder(path));
    return { path, before: marked(text), after: marked(edited), receipt };
  });
  const refusal = change && readOnlyReason(path);
  if (refusal) throw failed(refusal);
  return change;
}

/** Removes the folders that were made for a file, as far as they are empty. */
function removeFolders(path: string, existing: string): void {
  try {
    for (let folder = dirname(path); folder.startsWith(`${existing}/`); folder = dirname(folder)) rmdirSync(folder);
  } catch {
    // It holds something else.
  }
}

export function applyFile(direction: Direction, { path, after, receipt }: FileChange): void {
  if (direction === "install") writeReceipt(path, receipt);
  if (after !== undefined) writeUserFile(path, after);
  else {
    naming(path, "remove", () => rmSync(realpathSync(path)));
    if (receipt) removeFolders(path, receipt.folder);
  }
  if (direction === "uninstall") writeReceipt(path, undefined);
}
