import { messageOf } from "../../../base/errors.ts";
import { CAN_WATCH_OPENINGS, OpeningWatch } from "../../../os/files/openings.ts";
import type { Loop, Timer } from "../../../os/loop/loop.ts";
import type { PluginServices } from "../services.ts";
import type { FileInfo, HostView } from "./host-view.ts";

const BATCH_MS = 400;
/** Linux may allow a user as few as 8,192 watches, and editors want theirs. */
export const MAX_FOLDERS_IN_TREE = 2048;
const MAX_FOLDERS_IN_SESSION = 4096;
/** Past this, a batch names the folders in which something changed. */
export const MAX_PATHS_IN_BATCH = 2048;
/** Tools fill these with thousands of folders, so they get only the watches that the user's own leave over. */
const BULKY_FOLDER = /\/(?:\.git|node_modules|target|\.venv|\.cache)(?:\/|$)/;

/** How many folders all of a session's trees watch. */
export interface FolderCount {
  folders: number;
}

export interface Changes {
  created: FileInfo[];
  updated: FileInfo[];
  deleted: FileInfo[];
  opened: FileInfo[];
}

export interface Scope {
  /** Only the top folder is watched. */
  isShallow: boolean;
  /** It takes a second watch for each folder, and brings many more events. */
  tellsOfOpenings: boolean;
}

export interface WatchServices extends Pick<PluginServices, "report" | "watches"> {
  loop: Pick<Loop, "watch"> & { timer(run: () => void): Pick<Timer, "isSet" | "setIn" | "cancel"> };
  log: Pick<PluginServices["log"], "warn">;
}

/**
 * Tells in batches what has changed under `/host`. The runtime's recursive watch has no limit on folders, so this
 * watches them one by one, the nearest first, and follows no link.
 */
export class TreeWatch {
  readonly listeners = new Set<(changes: Changes) => void>();
  /** Settles when the top folder is watched, or cannot be. */
  readonly started: Promise<unknown>;
  /** Settles when all the folders that will be watched are. */
  readonly ready: Promise<void>;
  /** The watched folders, each with the function that stops its watch. */
  private readonly watchers = new Map<string, () => void>();
  /** For each path, whether it has come or gone rather than only been written. */
  private pending = new Map<string, boolean>();
  private readonly timer: ReturnType<WatchServices["loop"]["timer"]>;
  private readonly isShallow: boolean;
  private readonly openings: OpeningWatch | undefined;
  private hasOpenings = false;
  private isBusy = false;
  private isClosed = false;
  private hasWarned = false;

  constructor(
    private readonly view: HostView,
    { isShallow, tellsOfOpenings }: Scope,
    private readonly services: WatchServices,
    private readonly count: FolderCount,
  ) {
    this.isShallow = isShallow;
    this.openings = tellsOfOpenings && CAN_WATCH_OPENINGS ? this.watchOpenings() : undefined;
    this.timer = services.loop.timer(() => void this.work(() => this.flush()));
    this.started = this.add("/host");
    this.ready = this.work(() => this.started.then(() => this.spread(["/host"], false)));
  }

  close(): void {
    this.isClosed = true;
    this.timer.cancel();
    this.forget("/host");
    this.openings?.close();
  }

  private watchOpenings(): OpeningWatch | undefined {
    try {
      return new OpeningWatch(this.services.loop, () => {
        this.hasOpenings = true;
        this.schedule();
      });
    } catch (error) {
      this.services.log.warn(`Cannot watch for files being opened in ${this.view.root}: ${messageOf(error)}.`);
      return undefined;
    }
  }

  /** One piece of work at a time: what changes meanwhile waits for the next batch. */
  private async work(run: () => Promise<void>): Promise<void> {
    this.isBusy = true;
    await run().catch((error) => this.services.report(error));
    this.isBusy = false;
    this.schedule();
  }

  private schedule(): void {
    const hasNews = this.pending.size > 0 || this.hasOpenings;
    if (hasNews && !this.isBusy && !this.isClosed && !this.timer.isSet) this.timer.setIn(BATCH_MS);
  }

  private note(folder: string, path: string, hasMoved: boolean): void {
    if (this.pending.size >= MAX_PATHS_IN_BATCH && !this.pending.has(path)) {
      this.pending.set(folder, this.pending.get(folder) ?? false);
    } else if (!this.view.isHidden(path)) {
      this.pending.set(path, hasMoved || this.pending.get(path) === true);
    }
    this.schedule();
  }

  private get isFull(): boolean {
    const { size } = this.watchers;
    return size >= MAX_FOLDERS_IN_TREE || (size > 0 && this.count.folders >= MAX_FOLDERS_IN_SESSION);
  }

  /** Returns whether the folder is now watched. */
  private async add(folder: string): Promise<boolean> {
    if (this.watchers.has(folder)) return true;
    try {
      // It has no kind if a link is on the way to it.
      const [found] = await this.view.describe([folder]);
      if (found?.kind !== "folder") return false;
      const stop = await this.services.watches.watchFolder(this.view.realPath(folder), (name, hasMoved) =>
        this.note(folder, name ? `${folder}/${name}` : folder, Boolean(name) && hasMoved),
      );
      if (this.isClosed) {
        stop();
        return false;
      }
      this.watchers.set(folder, stop);
      this.count.folders++;
      if (this.openings) {
        using held = this.view.hold(folder);
        this.openings.add(folder, held.path);
      }
      return true;
    } catch {
      // It has gone, or is closed to us, or the system has no watch to spare.
      return false;
    }
  }

  private forget(top: string): void {
    if (!this.watchers.has(top)) return;
    for (const [folder, stop] of this.watchers) {
      if (folder !== top && !folder.startsWith(`${top}/`)) continue;
      stop();
      this.watchers.delete(folder);
      this.openings?.remove(folder);
      this.count.folders--;
    }
  }

  /** Watches the folders and those under them. What is in a new folder came before its watch, so it is noted here. */
  private async spread(tops: readonly string[], areNew: boolean): Promise<void> {
    const [near, bulky]: [string[], string[]] = [[...tops], []];
    for (let folder = near.shift(); folder && !this.isClosed; folder = near.shift() ?? bulky.shift()) {
      if (this.isFull && !this.watchers.has(folder)) return this.warnOfLimit();
      if (this.view.isHidden(folder) || !(await this.add(folder)) || this.isShallow) continue;
      const listing = await this.view.list(folder).catch(() => undefined);
      for (const { path, kind } of listing?.folder === folder ? listing.entries : []) {
        if (areNew) this.note(folder, path, true);
        const queue = BULKY_FOLDER.test(path) ? bulky : near;
        if (kind === "folder" && !this.watchers.has(path) && queue.length < MAX_FOLDERS_IN_TREE) queue.push(path);
      }
    }
  }

  private warnOfLimit(): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    this.services.log.warn(`Only the nearest ${this.watchers.size} folders of ${this.view.root} are watched.`);
  }

  private async flush(): Promise<void> {
    const batch = this.pending;
    this.pending = new Map();
    const read = [...(this.openings?.take(MAX_PATHS_IN_BATCH) ?? [])].filter((path) => !this.view.isHidden(path));
    this.hasOpenings = false;
    const opened = (await this.view.describe(read)).filter(({ kind }) => kind === "file");
    const files = await this.view.describe([...batch.keys()]);
    const deleted = files.filter(({ kind }) => !kind);
    const created = files.filter(({ path, kind }) => kind && batch.get(path));
    // An editor saves by renaming a new file over the old, which cannot be told from making one.
    const updated = files.filter(({ path, kind }) => kind === "file" || (kind && !batch.get(path)));
    if (!this.isShallow) {
      const foldersOf = (some: FileInfo[]): string[] =>
        some.flatMap(({ path, kind }) => (kind === "folder" ? path : []));
      for (const { path } of [...deleted, ...created]) this.forget(path);
      await this.spread(foldersOf(created), true);
      // A batch that was too long names only the folder that has gained others.
      await this.spread(foldersOf(updated), false);
    }
    if (!this.isClosed) for (const listener of [...this.listeners]) listener({ created, updated, deleted, opened });
  }
}
