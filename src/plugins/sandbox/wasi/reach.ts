import { closeSync, constants, existsSync, lstatSync, openSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { MAX_LINKS } from "../../host/hidden-paths.ts";
import type { Mounts } from "../contract.ts";
import { FileError } from "./file-error.ts";

export const MOUNT_NAMES = ["host", "data", "cache", "tmp"] as const;
export type MountName = (typeof MOUNT_NAMES)[number];

export const MAX_PATH_BYTES = 4096;
/** Linux's flag for a descriptor that only stands for a place. */
const O_PATH = 0o10000000;

/** Where a plugin's path leads. */
export interface Place {
  mount: MountName;
  /** On this machine, with no link in it but perhaps the last name. */
  real: string;
  /** The same, as the plugin would name it. */
  guest: string;
  /** Undefined if nothing is there yet. */
  stats: Stats | undefined;
}

/** Some file systems take no account of case or of how an accent is composed. */
function folded(path: string): string {
  return path.toUpperCase().toLowerCase().normalize();
}

function isUnder(path: string, folder: string): boolean {
  return path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** What a plugin can reach: it follows paths one name at a time, and never out of a mount or into what is hidden. */
export class Reach {
  private readonly hidden = new Map<MountName, string[]>();

  constructor(private readonly mounts: Mounts) {
    const all = mounts.hidden.map(folded);
    for (const mount of MOUNT_NAMES) {
      // The plugin's own folders lie inside hidden ones, and are its to use under their own names.
      this.hidden.set(mount, mount === "host" ? all : all.filter((path) => isUnder(path, folded(mounts[mount]))));
    }
  }

  isHidden(mount: MountName, real: string): boolean {
    const path = folded(real);
    return this.hidden.get(mount)!.some((hidden) => path === hidden || isUnder(path, hidden));
  }

  /** To move, replace or remove what leads to a hidden path would expose that path, or put the plugin's files there. */
  checkReplaceable({ mount, real }: Place): void {
    if (real === this.mounts[mount]) throw new FileError("EBUSY");
    const path = folded(real);
    if (this.hidden.get(mount)!.some((hidden) => isUnder(hidden, path))) throw new FileError("EACCES");
  }

  /** A path starts with a mount, such as `/data`, or is relative to `/host`. Only its last name may be missing. */
  find(path: string, followsLastLink: boolean): Place {
    if (path.includes("\0")) throw new FileError("EINVAL");
    if (Buffer.byteLength(path) > MAX_PATH_BYTES) throw new FileError("ENAMETOOLONG");
    if (path === "") throw new FileError("ENOENT");
    const [first, ...names] = namesOf(path.startsWith("/") ? path : `/host/${path}`);
    const mount = MOUNT_NAMES.find((name) => name === first);
    if (!mount) throw new FileError("EPERM");
    const { real, stats } = this.walk(mount, names, followsLastLink);
    if (path.endsWith("/") && stats && !stats.isDirectory()) throw new FileError("ENOTDIR");
    return { mount, real, stats, guest: resolve(`/${mount}`, `./${real.slice(this.mounts[mount].length)}`) };
  }

  private walk(mount: MountName, names: string[], followsLastLink: boolean): Pick<Place, "real" | "stats"> {
    const root = this.mounts[mount];
    // Another plugin, whose folder holds this one, may have put a link in its place.
    if (realpathSync(root) !== root) throw new FileError("EPERM");
    let real = root;
    let stats = this.look(mount, root);
    let links = 0;
    for (let name = names.shift(); name !== undefined; name = names.shift()) {
      if (!stats?.isDirectory()) throw new FileError(stats ? "ENOTDIR" : "ENOENT");
      if (name === ".." && real === root) throw new FileError("EPERM");
      real = join(real, name);
      stats = this.look(mount, real);
      if (!stats?.isSymbolicLink() || (names.length === 0 && !followsLastLink)) continue;
      if (++links > MAX_LINKS) throw new FileError("ELOOP");
      const target = readlinkSync(real);
      const isAbsolute = target.startsWith("/");
      if (isAbsolute && !isUnder(`${target}/`, root)) throw new FileError("EPERM");
      names.unshift(...namesOf(isAbsolute ? target.slice(root.length) : target));
      real = isAbsolute ? root : dirname(real);
      stats = this.look(mount, real);
    }
    return { real, stats };
  }

  private look(mount: MountName, real: string): Stats | undefined {
    if (this.isHidden(mount, real)) throw new FileError("EACCES");
    return lstatSync(real, { throwIfNoEntry: false });
  }
}

function namesOf(path: string): string[] {
  return path.split("/").filter((name) => name !== "");
}

export interface HeldFolder extends Disposable {
  readonly path: string;
}

/**
 * Gives a path to a folder that no rename or link can lead elsewhere, which stands in for `openat`.
 * Only Linux has such paths: on other systems it is the folder's own.
 */
export function holdFolder(real: string): HeldFolder {
  if (process.platform !== "linux" || !existsSync("/proc/self/fd")) return { path: real, [Symbol.dispose](): void {} };
  const fd = openSync(real, O_PATH | constants.O_DIRECTORY);
  if (readlinkSync(`/proc/self/fd/${fd}`) === real) {
    return { path: `/proc/self/fd/${fd}`, [Symbol.dispose]: () => closeSync(fd) };
  }
  closeSync(fd);
  throw new FileError("EPERM");
}
