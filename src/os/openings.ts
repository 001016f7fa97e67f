import { close, readSome } from "./descriptor.ts";
import { bind, check, cString } from "./libc.ts";
import type { Loop, Watcher } from "./loop.ts";
import { READABLE } from "./platform.ts";
import { system } from "./system.ts";

const [IN_CLOSE_WRITE, IN_OPEN, IN_ISDIR] = [0x8, 0x20, 0x4000_0000];
const EVENT_BYTES = 16;
/** The longest event has a name of 255 bytes and its NUL. */
const MIN_READ_BYTES = EVENT_BYTES + 256;
/** Most names are short. */
const USUAL_EVENT_BYTES = EVENT_BYTES + 32;

const FUNCTIONS = {
  inotify_init1: { args: ["i32"], returns: "i32" },
  inotify_add_watch: { args: ["i32", "ptr", "u32"], returns: "i32" },
  inotify_rm_watch: { args: ["i32", "i32"], returns: "i32" },
} as const;

let bound: ReturnType<typeof bind<typeof FUNCTIONS>> | undefined;

function inotify(): NonNullable<typeof bound> {
  bound ??= bind(FUNCTIONS);
  return bound;
}

/** Only Linux tells of them, and the runtime's watchers do not ask it to. */
export const CAN_WATCH_OPENINGS = process.platform === "linux";

/**
 * Learns which files in some folders are opened, or closed after writing. A search of a tree opens thousands in a
 * second, so they are left with the system, which drops what it has no room for, until they are taken.
 */
export class OpeningWatch {
  private readonly libc = inotify();
  private readonly fd = check(this.libc.inotify_init1(system.constants.O_NONBLOCK | system.constants.O_CLOEXEC));
  /** What the caller calls each folder, under the number of its watch. */
  private readonly folders = new Map<number, string>();
  private readonly watches = new Map<string, number>();
  private readonly watcher: Watcher;

  /** `waiting` is called once when there is something to take, and not again until it has been taken. */
  constructor(
    private readonly loop: Pick<Loop, "watch">,
    waiting: () => void,
  ) {
    this.watcher = {
      readable: () => {
        loop.watch(this.fd, 0, this.watcher);
        waiting();
      },
    };
    loop.watch(this.fd, READABLE, this.watcher);
  }

  /** A folder that has gone, or for which the system has no watch to spare, is passed over. */
  add(folder: string, realPath: string): void {
    const watch = this.libc.inotify_add_watch(this.fd, cString(realPath), IN_OPEN | IN_CLOSE_WRITE);
    if (watch < 0) return;
    this.folders.set(watch, folder);
    this.watches.set(folder, watch);
  }

  remove(folder: string): void {
    const watch = this.watches.get(folder);
    this.watches.delete(folder);
    // A folder that has been renamed keeps its number, and may have been added under its new name already.
    if (watch === undefined || this.folders.get(watch) !== folder) return;
    this.folders.delete(watch);
    this.libc.inotify_rm_watch(this.fd, watch);
  }

  /** The paths of about `count` openings at most. The others wait. */
  take(count: number): Set<string> {
    const events = Buffer.allocUnsafe(Math.max(count * USUAL_EVENT_BYTES, MIN_READ_BYTES));
    const paths = new Set<string>();
    for (let at = 0, end = readSome(this.fd, events); at < end; ) {
      const [folder, mask] = [this.folders.get(events.readInt32LE(at)), events.readUInt32LE(at + 4)];
      const start = at + EVENT_BYTES;
      at = start + events.readUInt32LE(at + 12);
      if (folder === undefined || at === start || mask & IN_ISDIR) continue;
      paths.add(`${folder}/${events.toString("utf8", start, events.indexOf(0, start))}`);
    }
    this.loop.watch(this.fd, READABLE, this.watcher);
    return paths;
  }

  close(): void {
    this.loop.watch(this.fd, 0, this.watcher);
    close(this.fd);
  }
}
