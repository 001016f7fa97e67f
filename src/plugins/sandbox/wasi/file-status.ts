import type { Stats } from "node:fs";
import { type FileKind, kindOf } from "./confined.ts";
import { FileError } from "./file-error.ts";

export const FILE_TYPES: Readonly<Record<FileKind, number>> = { other: 0, folder: 3, file: 4, link: 7 };
export const FILESTAT_BYTES = 64;
export const RIGHT_TO_READ = 1n << 1n;
export const RIGHT_TO_WRITE = 1n << 6n;
export const APPEND_FLAG = 1;

const TIME_GIVEN = 1;
const TIME_NOW = 2;

function nanoseconds(milliseconds: number): bigint {
  return BigInt(Math.round(Math.max(0, milliseconds) * 1000)) * 1000n;
}

export function writeFilestat(view: DataView, stats: Stats): void {
  const type = FILE_TYPES[kindOf(stats)];
  const times = [stats.atimeMs, stats.mtimeMs, stats.ctimeMs].map(nanoseconds);
  for (const [index, value] of [stats.dev, stats.ino, type, stats.nlink, stats.size, ...times].entries()) {
    view.setBigUint64(index * 8, BigInt(value), true);
  }
}

function chosenTime(flags: number, given: bigint, presentMs: number): number {
  if (flags & TIME_GIVEN && flags & TIME_NOW) throw new FileError("EINVAL");
  if (flags & TIME_GIVEN) return Number(BigInt.asUintN(64, given)) / 1e9;
  return (flags & TIME_NOW ? Date.now() : Math.max(0, presentMs)) / 1000;
}

/** The times of access and of change, in seconds, that a call to set them asks for. Each has two of the flags. */
export function chosenTimes(stats: Stats, accessed: bigint, modified: bigint, flags: number): [number, number] {
  return [chosenTime(flags, accessed, stats.atimeMs), chosenTime(flags >> 2, modified, stats.mtimeMs)];
}
