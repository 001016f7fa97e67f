import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { isSameFile } from "../../../os/files/stats.ts";
import type { Mounts } from "../contract.ts";
import { errnoOf, FileError, naming } from "./file-error.ts";
import { withLock } from "./lock.ts";
import { holdFolder, type Place, Reach } from "./reach.ts";

export const MAX_READ_BYTES = 16 * 1024 * 1024;
export const MAX_LISTED_ENTRIES = 100_000;
const MAX_TRIES_TO_OPEN = 100;

const { O_APPEND, O_CREAT, O_EXCL, O_NOCTTY, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_RDWR, O_WRONLY } = fs.constants;

export type FileKind = "file" | "folder" | "link" | "other";

export interface FolderEntry {
  name: string;
  kind: FileKind;
}

export interface Opening {
  reads?: boolean;
  writes?: boolean;
  appends?: boolean;
  creates?: boolean;
  /** With `creates`: it must not exist yet. */
  isExclusive?: boolean;
  truncates?: boolean;
  mustBeFolder?: boolean;
  refusesLink?: boolean;
}

/** A folder is not held open. It is found afresh by its path, as any path is. */
export type Opened = { kind: "file"; fd: number } | { kind: "folder"; path: string };

export function kindOf(entry: fs.Stats | fs.BigIntStats | fs.Dirent): FileKind {
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "other";
}

/** Runs `work` on a path to the place that cannot have been diverted since it was found. */
function at<Result>({ real }: Place, work: (path: string) => Result): Result {
  using parent = holdFolder(dirname(real));
  return work(`${parent.path}/${basename(real)}`);
}

/** `a/.` and `a/..` lead to a folder, but are not its name, so it is not removed or moved by them. */
function checkIsName(path: string): void {
  if (/(?:^|\/)\.\.?\/*$/.test(path)) throw new FileError("EINVAL");
}

function openFile(place: Place, { reads, writes, appends, truncates, creates }: Opening): number {
  const access = writes || appends || truncates ? (reads ? O_RDWR : O_WRONLY) : O_RDONLY;
  const flags = access | (appends ? O_APPEND : 0) | (creates ? O_CREAT : 0) | (place.stats ? 0 : O_EXCL);
  // Should a FIFO or a terminal have taken the file's place, opening it must do no harm.
  const fd = at(place, (path) => fs.openSync(path, flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY, 0o666));
  try {
    const stats = fs.fstatSync(fd);
    if (!stats.isFile() || (place.stats && !isSameFile(place.stats, stats))) throw new FileError("EAGAIN");
    if (truncates) fs.ftruncateSync(fd);
    return fd;
  } catch (error) {
    fs.closeSync(fd);
    throw error;
  }
}

/**
 * A plugin's files, by the paths it knows them by: under `/host`, `/data`, `/cache` or `/tmp`, or relative to `/host`.
 * Every failure is a `FileError`. Calls block, so this is for a plugin's thread only.
 */
export class Confined {
  private reach: Reach;

  constructor(
    mounts: Mounts,
    private readonly shared: Int32Array,
  ) {
    this.reach = new Reach(mounts);
  }

  change(mounts: Mounts): void {
    this.reach = new Reach(mounts);
  }

  read(path: string): Buffer {
    return this.withFile(path, { reads: true }, (fd) => {
      if (fs.fstatSync(fd).size > MAX_READ_BYTES) throw new FileError("EFBIG");
      return fs.readFileSync(fd);
    });
  }

  write(path: string, content: string | Uint8Array, appends = false): void {
    this.withFile(path, { writes: true, creates: true, appends, truncates: !appends }, (fd) =>
      fs.writeFileSync(fd, content),
    );
  }

  /** In order of name, and without what is hidden. */
  list(path: string): FolderEntry[] {
    return this.withPlace(path, true, ({ mount, real }) => {
      using folder = holdFolder(real);
      const entries = fs.readdirSync(folder.path, { withFileTypes: true });
      if (entries.length > MAX_LISTED_ENTRIES) throw new FileError("ENOMEM");
      return entries
        .filter(({ name }) => !this.reach.isHidden(mount, join(real, name)))
        .map((entry) => ({ name: entry.name, kind: kindOf(entry) }))
        .sort((a, b) => (a.name < b.name ? -1 : 1));
    });
  }

  stat(path: string, followsLink = true): fs.Stats {
    return this.withPlace(path, followsLink, (place) => at(place, (real) => fs.lstatSync(real)));
  }

  readLink(path: string): string {
    return this.withPlace(path, false, (place) => at(place, (real) => fs.readlinkSync(real)));
  }

  /** Times are in seconds. */
  setTimes(path: string, followsLink: boolean, accessed: number, modified: number): void {
    this.withPlace(path, followsLink, (place) => at(place, (real) => fs.lutimesSync(real, accessed, modified)));
  }

  makeFolder(path: string): void {
    this.withPlace(path, false, (place) => at(place, (real) => fs.mkdirSync(real)));
  }

  /** Removes a file, a link or an empty folder. With `only`, it must be that (a link counts as a file). */
  remove(path: string, only?: "file" | "folder"): void {
    this.withPlace(path, false, (place) => {
      this.checkReplaceable(place);
      checkIsName(path);
      const isFolder = place.stats?.isDirectory() === true;
      if (only === "file" && isFolder) throw new FileError("EISDIR");
      at(place, isFolder || only === "folder" ? fs.rmdirSync : fs.unlinkSync);
    });
  }

  /** Gives both paths with their links followed. */
  rename(from: string, to: string): [from: string, to: string] {
    return this.withPlace(from, false, (source) => {
      const target = this.reach.find(to, false);
      this.checkReplaceable(source);
      this.checkReplaceable(target);
      for (const path of [from, to]) checkIsName(path);
      if (to.endsWith("/") && source.stats?.isDirectory() === false) throw new FileError("ENOTDIR");
      at(source, (old) => at(target, (next) => fs.renameSync(old, next)));
      return [source.guest, target.guest];
    });
  }

  /** The caller closes a file's descriptor. */
  open(path: string, opening: Opening): Opened {
    const mustBeNew = opening.creates === true && opening.isExclusive === true;
    // Between the look and the opening, another program may have saved over the file, made it or removed it.
    const races = ["EAGAIN", ...(opening.creates && !mustBeNew ? ["EEXIST"] : [])];
    for (let tries = 1; ; tries++) {
      try {
        return this.openOnce(path, opening, mustBeNew);
      } catch (error) {
        if (tries === MAX_TRIES_TO_OPEN || !races.includes(errnoOf(error) ?? "")) throw error;
      }
    }
  }

  private openOnce(path: string, opening: Opening, mustBeNew: boolean): Opened {
    return this.withPlace(path, !opening.refusesLink && !mustBeNew, (place) => {
      const kind = place.stats && kindOf(place.stats);
      if (kind && mustBeNew) throw new FileError("EEXIST");
      if (kind === "link") throw new FileError("ELOOP");
      if (kind === "other") throw new FileError("ENOTSUP");
      if (kind === "folder") {
        if (opening.truncates || (opening.writes && !opening.mustBeFolder)) throw new FileError("EISDIR");
        return { kind, path: place.guest };
      }
      if (opening.mustBeFolder || path.endsWith("/")) throw new FileError(kind ? "ENOTDIR" : "ENOENT");
      if (!kind && !opening.creates) throw new FileError("ENOENT");
      if (!kind) this.checkReplaceable(place);
      return { kind: "file", fd: openFile(place, opening) };
    });
  }

  private checkReplaceable(place: Place): void {
    if (place.stats && kindOf(place.stats) === "other") throw new FileError("ENOTSUP");
    this.reach.checkReplaceable(place);
  }

  private withPlace<Result>(path: string, followsLink: boolean, work: (place: Place) => Result): Result {
    return naming(path, () => withLock(this.shared, () => work(this.reach.find(path, followsLink))));
  }

  private withFile<Result>(path: string, opening: Opening, work: (fd: number) => Result): Result {
    const opened = this.open(path, opening);
    if (opened.kind === "folder") throw new FileError("EISDIR", path);
    try {
      return naming(path, () => work(opened.fd));
    } finally {
      fs.closeSync(opened.fd);
    }
  }
}
