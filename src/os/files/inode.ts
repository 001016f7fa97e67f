import type { Stats } from "node:fs";
import { bind, cString } from "../ffi/libc.ts";
import { fs } from "./fs.ts";

export type Inode = Pick<Stats, "uid" | "mode" | "dev" | "ino">;

/** statx is called by number, since glibc has had a function for it only since 2.28. */
const SYS_STATX = process.arch === "x64" ? 332 : 291;
const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, AT_EMPTY_PATH] = [-100, 0x100, 0x1000];
/** The type, the mode, the owner and the inode's number. */
const WANTED = 0x10b;
/** Offsets in struct statx, in words. Unlike struct stat, it is the same on every processor. */
const [MASK, UID, MODE, INODE_LOW, INODE_HIGH, MAJOR, MINOR, WORDS] = [0, 5, 7, 8, 9, 34, 35, 64];

const linux =
  process.platform === "linux"
    ? bind({ syscall: { args: ["i64", "i64", "ptr", "i64", "i64", "ptr"], returns: "i32" } })
    : undefined;

/** Saves a command the 0.5 ms of loading `node:fs`. Undefined if the call fails or the system lacks it. */
function statx(folder: number, path: string, flags: number): Inode | undefined {
  const words = new Uint32Array(WORDS);
  if (linux?.syscall(SYS_STATX, folder, cString(path), flags, WANTED, words) !== 0) return undefined;
  if ((words[MASK]! & WANTED) !== WANTED) return undefined;
  const [major, minor] = [words[MAJOR]!, words[MINOR]!];
  return {
    uid: words[UID]!,
    mode: words[MODE]! & 0xffff,
    dev: (minor & 0xff) + major * 2 ** 8 + (minor >>> 8) * 2 ** 20,
    ino: words[INODE_HIGH]! * 2 ** 32 + words[INODE_LOW]!,
  };
}

export function inodeOf(fd: number): Inode {
  return statx(fd, "", AT_EMPTY_PATH) ?? fs().fstatSync(fd);
}

/** Like `lstat`, without loading `node:fs`. Undefined if nothing is there, or if statx is unavailable. */
export function quickStat(path: string): Inode | undefined {
  return statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW);
}
