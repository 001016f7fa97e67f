// Removing girih's entries does not always give back the bytes that a file had: it may have held an empty table, or
// not have existed. A receipt records that difference. Without one, the entries are still removed.

import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { replacePrivateFile } from "../../../os/files/replace-file.ts";
import { stateFolder } from "../../../storage/paths.ts";
import type { Text } from "./parts.ts";

const VERSION = 1;

export interface Receipt {
  version: number;
  /** The nearest folder that existed. Those below it were made for the file. */
  folder: string;
  /** Of the text that removal leaves, if nothing else has changed. */
  hash: string;
  /** What turns that text into the original: its first and last characters to keep, and what goes between. Null if there was no file. */
  original: { head: number; middle: string; tail: number } | null;
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function receiptPath(path: string): string {
  return `${stateFolder()}/installs/${hashOf(path).slice(0, 32)}.json`;
}

function difference(from: string, to: string): Receipt["original"] {
  const most = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < most && from[head] === to[head]) head++;
  while (head + tail < most && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  return { head, middle: to.slice(head, to.length - tail), tail };
}

export function makeReceipt(removed: Text, original: Text, folder: string): Receipt {
  const left = removed ?? "";
  return {
    version: VERSION,
    folder,
    hash: hashOf(left),
    original: original === undefined ? null : difference(left, original),
  };
}

export function restore(removed: Text, receipt: Receipt | undefined): Text {
  if (removed === undefined || receipt?.hash !== hashOf(removed)) return removed;
  if (!receipt.original) return undefined;
  const { head, middle, tail } = receipt.original;
  return removed.slice(0, head) + middle + removed.slice(removed.length - tail);
}

export function readReceipt(path: string): Receipt | undefined {
  try {
    const receipt = JSON.parse(readFileSync(receiptPath(path), "utf8"));
    return receipt.version === VERSION ? receipt : undefined;
  } catch {
    return undefined;
  }
}

export function writeReceipt(path: string, receipt: Receipt | undefined): void {
  if (receipt) replacePrivateFile(receiptPath(path), JSON.stringify(receipt));
  else rmSync(receiptPath(path), { force: true });
}
