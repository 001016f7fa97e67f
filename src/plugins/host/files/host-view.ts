import { lstatSync, opendirSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { FileRunner } from "../../../os/files/file-workers.ts";
import { readMounts } from "../../../os/files/mounts.ts";
import type { Mounts } from "../../sandbox/contract.ts";
import { type FileKind, kindOf } from "../../sandbox/wasi/confined.ts";
import { errnoOf, FileError } from "../../sandbox/wasi/file-error.ts";
import { type HeldFolder, holdFolder, Reach } from "../../sandbox/wasi/reach.ts";

/** A listing is limited, since it is encoded, sorted and filtered on the server's thread. */
export const MAX_SCANNED_ENTRIES = 20_000;
/** Few enough for a slow network mount to answer within a file job's time. */
const LOOKS_PER_JOB = 128;

export interface FileInfo {
  /** It starts with `/host`. */
  path: string;
  /** Absent, as is the size, for what is no longer there. */
  kind?: FileKind | undefined;
  size?: number | undefined;
}

export interface Listing {
  /** The folder, with its links followed. */
  folder: string;
  entries: FileInfo[];
  /** It has more entries than these. */
  isPartial: boolean;
}

export interface Viewer {
  mounts: Mounts;
  /** girih's own plugins have nothing hidden from them, and see what a link leads to. */
  isTrusted: boolean;
}

function realPath({ mounts }: Viewer, path: string): string {
  return resolve(mounts.host, `.${path.slice("/host".length)}`);
}

/** Runs in a file worker. */
export function listHostFolder(viewer: Viewer, path: string): Listing {
  const reach = new Reach(viewer.mounts);
  try {
    const { mount, guest: folder } = reach.find(path, true);
    if (mount !== "host") throw new FileError("EPERM");
    using held = holdFolder(realPath(viewer, folder));
    using opened = opendirSync(held.path);
    const entries: FileInfo[] = [];
    for (let entry = opened.readSync(); entry; entry = opened.readSync()) {
      if (entries.length === MAX_SCANNED_ENTRIES) return { folder, entries, isPartial: true };
      const found = { path: join(folder, entry.name), kind: kindOf(entry) };
      if (!reach.isHidden("host", realPath(viewer, found.path))) entries.push(found);
    }
    return { folder, entries, isPartial: false };
  } catch (error) {
    const errno = errnoOf(error);
    throw errno ? new FileError(errno, viewer.isTrusted ? realPath(viewer, path) : path) : error;
  }
}

function statsAt(real: string, followsLink: boolean): Stats | undefined {
  try {
    return followsLink ? statSync(real) : lstatSync(real);
  } catch {
    return followsLink ? statsAt(real, false) : undefined;
  }
}

/** Runs in a file worker. The paths are in `folder`, or are that folder. */
export function describeHostFiles(viewer: Viewer, folder: string, paths: readonly string[]): FileInfo[] {
  try {
    using held = holdFolder(realPath(viewer, folder));
    const mounts = readMounts();
    return paths.map((path) => {
      // A mount point is not examined, since `stat` on it can hang with its file server.
      if (mounts.get(realPath(viewer, path))) return { path, kind: "folder", size: 0 };
      const stats = statsAt(`${held.path}/${path === folder ? "." : basename(path)}`, viewer.isTrusted);
      return stats ? { path, kind: kindOf(stats), size: stats.size } : { path };
    });
  } catch {
    return paths.map((path) => ({ path }));
  }
}

/** A plugin's `/host` as it is now, read for it by the file workers within the same bounds as on its own thread. */
export class HostView {
  readonly root: string;
  readonly isTrusted: boolean;
  private readonly reach: Reach;

  constructor(
    private readonly viewer: Viewer,
    private readonly files: FileRunner,
  ) {
    this.root = viewer.mounts.host;
    this.isTrusted = viewer.isTrusted;
    this.reach = new Reach(viewer.mounts);
  }

  realPath(path: string): string {
    return realPath(this.viewer, path);
  }

  isHidden(path: string): boolean {
    return this.reach.isHidden("host", this.realPath(path));
  }

  /** Throws if a link is on the way to it. It touches the folder on this thread. */
  hold(folder: string): HeldFolder {
    return holdFolder(this.realPath(folder));
  }

  /** Names and kinds, without sizes. */
  list(path: string): Promise<Listing> {
    return this.files.run(this.realPath(path), listHostFolder, this.viewer, path);
  }

  async describe(paths: readonly string[]): Promise<FileInfo[]> {
    const described: FileInfo[] = [];
    for (const [folder, siblings] of Map.groupBy(paths, (path) => (path === "/host" ? path : dirname(path)))) {
      for (let from = 0; from < siblings.length; from += LOOKS_PER_JOB) {
        const some = siblings.slice(from, from + LOOKS_PER_JOB);
        // The job has a key other than the folder's path, so that an entry that hangs does not block listings of
        // the folder.
        described.push(
          ...(await this.files.run(`${this.realPath(folder)}/*`, describeHostFiles, this.viewer, folder, some)),
        );
      }
    }
    return described;
  }
}
