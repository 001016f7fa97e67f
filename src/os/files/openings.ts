import { READABLE } from "../ffi/platform.ts";
import { close } from "../ipc/descriptor.ts";
import type { Loop, Watcher } from "../loop/loop.ts";
import { addWatch, createInotify, IN, readEvents, removeWatch } from "./inotify.ts";

/** Opens need inotify's IN_OPEN, which only Linux has and `fs.watch` does not request. */
export const CAN_WATCH_OPENINGS = process.platform === "linux";

/**
 * Reports which files in some folders are opened, or closed after writing. A search of a tree opens thousands in a
 * second, so events stay in the kernel's bounded queue until `take` reads them.
 */
export class OpeningWatch {
  private readonly fd = createInotify();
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
    const watch = addWatch(this.fd, realPath, IN.OPEN | IN.CLOSE_WRITE);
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
    removeWatch(this.fd, watch);
  }

  /** The paths of about `count` openings at most. The others wait. */
  take(count: number): Set<string> {
    const paths = new Set<string>();
    for (const { watch, mask, entry } of readEvents(this.fd, count)) {
      const folder = this.folders.get(watch);
      if (folder !== undefined && entry !== undefined && !(mask & IN.ISDIR)) paths.add(`${folder}/${entry}`);
    }
    this.loop.watch(this.fd, READABLE, this.watcher);
    return paths;
  }

  close(): void {
    this.loop.watch(this.fd, 0, this.watcher);
    close(this.fd);
  }
}
