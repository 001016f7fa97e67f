import { lstat, opendir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { PluginContext } from "../contract/define.ts";
import { type FileKind, kindOf } from "../sandbox/wasi/confined.ts";
import { errnoOf, FileError } from "../sandbox/wasi/file-error.ts";
import { type HeldFolder, holdFolder, Reach } from "../sandbox/wasi/reach.ts";

/** A listing is coded, sorted and filtered on the server's thread. */
export const MAX_SCANNED_ENTRIES = 20_000;
const LOOKS_AT_ONCE = 64;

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

type Viewer = Pick<PluginContext, "folders" | "isBuiltin">;

/** A plugin's `/host` as it is now, read for it by the server within the same bounds as on its own thread. */
export class HostView {
  readonly root: string;
  /** girih's own plugins have nothing hidden from them, and see what a link leads to. */
  readonly isTrusted: boolean;
  private readonly reach: Reach;

  constructor({ folders, isBuiltin }: Viewer) {
    const { host } = folders;
    this.root = host;
    this.isTrusted = isBuiltin;
    this.reach = new Reach(isBuiltin ? { host, data: host, cache: host, tmp: host, hidden: [] } : folders.mounts());
  }

  realPath(path: string): string {
    return resolve(this.root, `.${path.slice("/host".length)}`);
  }

  isHidden(path: string): boolean {
    return this.reach.isHidden("host", this.realPath(path));
  }

  /** Throws if a link is on the way to it. */
  hold(folder: string): HeldFolder {
    return holdFolder(this.realPath(folder));
  }

  /** Names and kinds, without sizes. Rejects with a `FileError`. */
  async list(path: string): Promise<Listing> {
    try {
      const { mount, guest: folder } = this.reach.find(path, true);
      if (mount !== "host") throw new FileError("EPERM");
      using held = this.hold(folder);
      const listing: Listing = { folder, entries: [], isPartial: false };
      for await (const entry of await opendir(held.path, { bufferSize: LOOKS_AT_ONCE })) {
        listing.isPartial = listing.entries.length === MAX_SCANNED_ENTRIES;
        if (listing.isPartial) break;
        const found = { path: join(folder, entry.name), kind: kindOf(entry) };
        if (!this.isHidden(found.path)) listing.entries.push(found);
      }
      return listing;
    } catch (error) {
      const errno = errnoOf(error);
      throw errno ? new FileError(errno, this.isTrusted ? this.realPath(path) : path) : error;
    }
  }

  /** Looks at a few at a time, so that the server has its turns. */
  async describe(paths: readonly string[]): Promise<FileInfo[]> {
    const described: FileInfo[] = [];
    for (const [folder, siblings] of Map.groupBy(paths, (path) => (path === "/host" ? path : dirname(path)))) {
      using held = this.tryToHold(folder);
      for (let from = 0; from < siblings.length; from += LOOKS_AT_ONCE) {
        const some = siblings.slice(from, from + LOOKS_AT_ONCE);
        const looks = some.map((path) =>
          held ? this.look(path, `${held.path}/${path === folder ? "." : basename(path)}`) : { path },
        );
        described.push(...(await Promise.all(looks)));
      }
    }
    return described;
  }

  private tryToHold(folder: string): HeldFolder | undefined {
    try {
      return this.hold(folder);
    } catch {
      return undefined;
    }
  }

  private async look(path: string, real: string): Promise<FileInfo> {
    const own = await lstat(real).catch(() => undefined);
    const stats = own?.isSymbolicLink() && this.isTrusted ? await stat(real).catch(() => own) : own;
    return stats ? { path, kind: kindOf(stats), size: stats.size } : { path };
  }
}
