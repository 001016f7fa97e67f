import { existsSync, mkdirSync, readdirSync, realpathSync, rmdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isEnterable, reasonOf } from "../os/files.ts";
import { bootFolder, cacheHome } from "../os/paths.ts";
import { system } from "../os/system.ts";
import { failed } from "../protocol/errors.ts";
import { hiddenPaths } from "./hidden-paths.ts";
import type { Mounts } from "./sandbox/contract.ts";

export interface FolderOwner {
  url: string;
  /** Where `/host` is at first. */
  cwd: string;
  /** The config file and the layout folder, wherever they have been put. */
  configPaths: readonly (string | undefined)[];
}

/** An upgraded server keeps its pid, so that alone does not tell whose a folder is. */
const thisServer = `${process.pid}-${Date.now().toString(36)}`;
let instancesMade = 0;
let hasSwept = false;

/** The next boot removes this, whatever became of the servers. */
function passingFolder(name: "data" | "tmp"): string {
  return `${bootFolder()}/plugins/${name}`;
}

/** A plugin may have made any number of files, so the server does not wait for them to go. */
function discard(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // What cannot be removed now is tried again by the next server.
    rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}

/** Removes the `/data` of servers that have gone without doing so. */
function sweepOnce(): void {
  if (hasSwept) return;
  hasSwept = true;
  for (const name of readdirSync(passingFolder("data"))) {
    const pid = Number.parseInt(name, 10);
    const isInUse = pid === process.pid ? name.startsWith(`${thisServer}-`) : pid > 0 && system.isRunning(pid);
    if (!isInUse) discard(`${passingFolder("data")}/${name}`);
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

/** The folders behind one instance's `/host`, `/data`, `/cache` and `/tmp`. */
export class Folders {
  /** Called when `/host` has moved. */
  readonly listeners = new Set<() => void>();
  private readonly data: string;
  private hostFolder: string;
  private hasData = false;

  /** Makes nothing on disk. */
  constructor(private readonly owner: FolderOwner) {
    this.data = `${passingFolder("data")}/${thisServer}-${++instancesMade}`;
    try {
      this.hostFolder = realpathSync(owner.cwd);
    } catch {
      this.hostFolder = resolve(owner.cwd);
    }
  }

  /** The real path of `/host`. */
  get host(): string {
    return this.hostFolder;
  }

  private get cache(): string {
    return `${cacheHome()}/girih/plugin-cache/${Bun.SHA256.hash(this.owner.url, "hex").slice(0, 32)}`;
  }

  /** Makes the folders that are missing. */
  mounts(): Mounts {
    const data = makeFolder(this.data);
    this.hasData = true;
    sweepOnce();
    const [cache, tmp] = [makeFolder(this.cache), makeFolder(passingFolder("tmp"))];
    return { host: this.host, data, cache, tmp, hidden: hiddenPaths(this.owner.configPaths) };
  }

  /**
   * Where a path in a command points: the four prefixes go to their folders, and a relative one under `/host`.
   * A built-in plugin has no mounts, so its `/tmp` is the machine's.
   */
  resolve(path: string): string {
    const literal = resolve(this.host, path);
    const [, mount, rest = ""] = /^\/(host|data|cache|tmp)(\/.*)?$/s.exec(path) ?? [];
    if (!mount || /^(zellij|girih):/.test(this.owner.url)) return literal;
    if (mount === "host") return join(this.host, `.${rest}`);
    const mapped = join(
      mount === "data" ? this.data : mount === "cache" ? this.cache : passingFolder("tmp"),
      `.${rest}`,
    );
    // Events and replies tell a plugin real paths, and the user may well be working in the machine's /tmp or /data.
    return !existsSync(mapped) && existsSync(literal) ? literal : mapped;
  }

  /** Moves `/host`, or throws. */
  moveHost(path: string): void {
    const folder = resolve(this.host, path);
    if (!isEnterable(folder)) throw failed(`${folder} is not a folder that you can enter.`);
    this.hostFolder = realpathSync(folder);
    for (const listener of [...this.listeners]) listener();
  }

  /** Deletes `/data`. */
  release(): void {
    if (this.hasData) discard(this.data);
    this.hasData = false;
  }
}
