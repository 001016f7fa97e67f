import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { failed } from "../../base/errors.ts";
import { system } from "../../os/ffi/system.ts";
import type { FileRunner } from "../../os/files/file-workers.ts";
import { isEnterable, reasonOf } from "../../os/files/files.ts";
import { bootFolder, cacheHome } from "../../storage/paths.ts";
import type { Mounts } from "../sandbox/contract.ts";
import { hiddenPaths } from "./hidden-paths.ts";

export interface FolderOwner {
  url: string;
  /** Where `/host` is at first. */
  cwd: string;
  /** The config file and the layout folder, wherever they have been put. */
  configPaths: readonly (string | undefined)[];
}

/** Names this server's folders. The pid is not enough, since an upgraded server keeps it. */
const thisServer = `${process.pid}-${Date.now().toString(36)}`;
let instancesMade = 0;

/** It is under the boot folder, so the next boot removes it even after a crash. */
function temporaryFolder(name: "data" | "tmp"): string {
  return `${bootFolder()}/plugins/${name}`;
}

/** Runs in a file worker. */
export function discardFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // What cannot be removed now is tried again when a plugin next starts.
  }
}

/** Runs in a file worker. Removes the `/data` of servers that have gone without doing so. */
export function sweepData(server: string): void {
  for (const name of readdirSync(temporaryFolder("data"))) {
    const pid = Number.parseInt(name, 10);
    const isInUse =
      pid === Number.parseInt(server, 10) ? name.startsWith(`${server}-`) : pid > 0 && system.isRunning(pid);
    if (!isInUse) discardFolder(`${temporaryFolder("data")}/${name}`);
  }
}

/** Returns its real path. */
function makeFolder(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return realpathSync(path);
  } catch (error) {
    throw failed(`Cannot create ${path} for the plugin: ${reasonOf(error)}.`);
  }
}

/** Runs in a file worker. Makes the folders that are missing, and gives their real paths. */
export function makeMounts(wanted: Omit<Mounts, "hidden">, configPaths: FolderOwner["configPaths"]): Mounts {
  const host = existsSync(wanted.host) ? realpathSync(wanted.host) : wanted.host;
  const [data, cache, tmp] = [makeFolder(wanted.data), makeFolder(wanted.cache), makeFolder(wanted.tmp)];
  return { host, data, cache, tmp, hidden: hiddenPaths(configPaths) };
}

/** Runs in a file worker. */
export function realFolder(folder: string): string {
  if (!isEnterable(folder)) throw failed(`${folder} is not a folder that you can enter.`);
  return realpathSync(folder);
}

/** Runs in a file worker. Of pairs of a path and where it is mapped to, gives the paths that exist only unmapped. */
export function literalPaths(pairs: readonly (readonly [string, string])[]): string[] {
  return pairs.flatMap(([literal, mapped]) => (!existsSync(mapped) && existsSync(literal) ? literal : []));
}

/** The paths and `file:` URLs in a command's payload. */
function pathsIn(value: unknown, key = ""): string[] {
  if (typeof value === "string") {
    if (value.startsWith("file:") && ["", "url"].includes(key)) return [value.slice("file:".length)];
    return ["path", "cwd", "name"].includes(key) ? [value] : [];
  }
  const isMessage = typeof value === "object" && value !== null && !(Symbol.iterator in value);
  return isMessage ? Object.entries(value).flatMap(([name, field]) => pathsIn(field, name)) : [];
}

/** The folders behind one instance's `/host`, `/data`, `/cache` and `/tmp`. */
export class Folders {
  /** Called when `/host` has moved. */
  readonly listeners = new Set<() => void>();
  private readonly data: string;
  private hostFolder: string;
  private made: Mounts | undefined;
  private isReleased = false;
  private moves = 0;
  /** Of the paths in the present command, those that mean a place on this machine and not one in a mount. */
  private literal: readonly string[] = [];

  /** Makes nothing on disk. */
  constructor(
    private readonly owner: FolderOwner,
    private readonly files: FileRunner,
  ) {
    this.data = `${temporaryFolder("data")}/${thisServer}-${++instancesMade}`;
    this.hostFolder = resolve(owner.cwd);
  }

  /** Where `/host` is. It is the real path once the mounts have been made or it has moved. */
  get host(): string {
    return this.hostFolder;
  }

  private get cache(): string {
    return `${cacheHome()}/girih/plugin-cache/${Bun.SHA256.hash(this.owner.url, "hex").slice(0, 32)}`;
  }

  /** A built-in plugin has none, and has nothing hidden from it. */
  get mounts(): Mounts {
    const { host } = this;
    return { data: host, cache: host, tmp: host, hidden: [], ...this.made, host };
  }

  /** An external plugin awaits this before it starts. */
  async makeMounts(): Promise<void> {
    const { host, data, cache, files } = this;
    this.made = await files.run(
      host,
      makeMounts,
      { host, data, cache, tmp: temporaryFolder("tmp") },
      this.owner.configPaths,
    );
    this.hostFolder = this.made.host;
    files.run(temporaryFolder("data"), sweepData, thisServer).catch(() => {});
    if (this.isReleased) this.release();
  }

  /**
   * Finds out what `resolve` needs to know of the paths in a command. Events and replies tell a plugin real paths, and
   * the user may well be working in the machine's /tmp or /data.
   */
  lookUp(payload: unknown): Promise<void> | undefined {
    const pairs = pathsIn(payload).flatMap((path) => {
      const mapped = this.mapped(path);
      return mapped && !path.startsWith("/host") ? [[resolve(path), mapped] as const] : [];
    });
    if (!pairs[0]) return undefined;
    return this.files.run(pairs[0][0], literalPaths, pairs).then((literal) => {
      this.literal = literal;
    });
  }

  /** Where a path in a command points: the four prefixes go to their folders, and a relative one under `/host`. */
  resolve(path: string): string {
    const literal = resolve(this.host, path);
    return this.literal.includes(literal) ? literal : (this.mapped(path) ?? literal);
  }

  /** Moves `/host`, or rejects. Returns false if another move has been asked for meanwhile. */
  async moveHost(path: string): Promise<boolean> {
    const folder = resolve(this.host, path);
    const move = ++this.moves;
    const finding = this.files.run(folder, realFolder, folder);
    await finding.catch(() => {});
    if (move !== this.moves) return false;
    this.hostFolder = await finding;
    for (const listener of [...this.listeners]) listener();
    return true;
  }

  /** Deletes `/data`. */
  release(): void {
    this.isReleased = true;
    if (this.made) this.files.run(temporaryFolder("data"), discardFolder, this.data).catch(() => {});
  }

  /** A built-in plugin has no mounts, so its `/tmp` is the machine's. */
  private mapped(path: string): string | undefined {
    const [, mount, rest = ""] = /^\/(host|data|cache|tmp)(\/.*)?$/s.exec(path) ?? [];
    if (!mount || /^(zellij|girih):/.test(this.owner.url)) return undefined;
    const folder = { host: this.host, data: this.data, cache: this.cache }[mount] ?? temporaryFolder("tmp");
    return join(folder, `.${rest}`);
  }
}
