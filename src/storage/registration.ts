import { linkSync, readdirSync, renameSync, rmSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { failed, UserError } from "../base/errors.ts";
import { system } from "../os/ffi/system.ts";
import { statsOf } from "../os/files/stats.ts";
import { adopt } from "../os/ipc/descriptor.ts";
import { NameLock } from "../os/ipc/name-lock.ts";
import { listenAt } from "../os/ipc/socket.ts";
import { removeLinks, renameLinks } from "./links.ts";
import { FORMER_SUFFIX, lastingFolder, runtimeFolder, SOCKET_SUFFIX, socketAddress } from "./paths.ts";

/** How many of the names that a session has given up still reach it. */
const MAX_FORMER_NAMES = 32;

const FOLDERS = { lasting: lastingFolder, runtime: runtimeFolder };
export type Place = keyof typeof FOLDERS;

function identityIn({ dev, ino }: Stats): string {
  return `${dev}-${ino}`;
}

function identityOf(path: string): string | undefined {
  const stats = statsOf(path);
  return stats && identityIn(stats);
}

/**
 * A session's presence in one folder: the lock on its name, and its socket. Former names are hard links to the
 * socket, so they can never lead to another session, and a server that takes over can tell them by their inode.
 */
export class Registration {
  /** Oldest first. Those from before this server are not here, and count as older still. */
  private readonly formerFiles: string[] = [];

  private constructor(
    private readonly place: Place,
    readonly folder: string,
    private name: string,
    private lock: NameLock,
    readonly socket: number,
    private readonly socketIdentity: string | undefined,
  ) {}

  /** Takes over the lock, and frees it if the socket cannot be made. */
  static create(place: Place, folder: string, name: string, lock: NameLock): Registration {
    try {
      const address = socketAddress(folder, name + SOCKET_SUFFIX);
      if (!address) throw failed("the path is too long");
      clearName(folder, name);
      const socket = listenAt(address);
      return new Registration(place, folder, name, lock, socket, identityOf(address));
    } catch (error) {
      lock.release();
      throw error;
    }
  }

  /** The reverse of `descriptors`. */
  static inherit(place: Place, name: string, descriptors: ReadonlyMap<string, number>): Registration | undefined {
    const find = (kind: string): { detail: string; fd: number } | undefined => {
      const prefix = `${kind}:${place}:`;
      const found = [...descriptors].findLast(([key]) => key.startsWith(prefix));
      return found && { detail: found[0].slice(prefix.length), fd: adopt(found[1]) };
    };
    const [held, listening] = [find("lock"), find("listening")];
    if (!held || !listening) return undefined;
    const lockPath = system.pathOf(held.fd);
    const folder = lockPath ? dirname(lockPath) : FOLDERS[place]();
    const lock = new NameLock(folder, name, held.fd, held.detail);
    const registration = new Registration(place, folder, name, lock, listening.fd, listening.detail);
    if (!lock.isHeld) registration.recover();
    return registration;
  }

  descriptors(): [string, number][] {
    return [
      [`lock:${this.place}:${this.lock.id}`, this.lock.fd],
      [`listening:${this.place}:${this.socketIdentity}`, this.socket],
    ];
  }

  /** False if the folder has been emptied. */
  get isReachable(): boolean {
    return this.ownFiles().length > 0;
  }

  /** Adds the socket under a reserved name. This is the step of a rename that can fail, and `withdraw` undoes it. */
  offer(name: string): void {
    const files = this.ownFiles();
    if (files.includes(name + SOCKET_SUFFIX)) return;
    const path = `${this.folder}/${name}${SOCKET_SUFFIX}`;
    rmSync(path, { force: true });
    removeLinks(this.folder, name);
    if (files[0]) linkSync(`${this.folder}/${files[0]}`, path);
  }

  withdraw(name: string): void {
    tidy(() => rmSync(`${this.folder}/${name}${SOCKET_SUFFIX}`, { force: true }));
  }

  /** Completes a rename. There is no lock on the new name if the folder has gone. */
  moveTo(name: string, lock: NameLock | undefined): void {
    this.name = name;
    if (!lock) return;
    tidy(() => {
      rmSync(`${this.folder}/${name}${FORMER_SUFFIX}`, { force: true });
      for (const file of this.ownFiles()) {
        if (!file.endsWith(SOCKET_SUFFIX) || file === name + SOCKET_SUFFIX) continue;
        const former = file.slice(0, -SOCKET_SUFFIX.length);
        renameSync(`${this.folder}/${file}`, `${this.folder}/${former}${FORMER_SUFFIX}`);
        this.formerFiles.push(former + FORMER_SUFFIX);
        renameLinks(this.folder, former, name);
      }
      this.limitFormerNames();
    });
    this.lock.release();
    this.lock = lock;
  }

  /** The names that it has given up, and that still reach it. */
  formerNames(): string[] {
    const files = this.ownFiles().filter((file) => file.endsWith(FORMER_SUFFIX));
    return files.map((file) => file.slice(0, -FORMER_SUFFIX.length));
  }

  /** Removes its files and frees the name. The caller closes the socket. */
  release(): void {
    tidy(() => {
      for (const file of this.ownFiles()) rmSync(`${this.folder}/${file}`, { force: true });
      if (this.lock.isHeld || !statsOf(`${this.folder}/${this.name}${SOCKET_SUFFIX}`))
        removeLinks(this.folder, this.name);
    });
    this.lock.release();
  }

  /** The last server died in the middle of a rename, or the folder was emptied. */
  private recover(): void {
    tidy(() => {
      if (!this.isReachable) return;
      const lock = NameLock.take(this.folder, this.name);
      this.offer(this.name);
      this.moveTo(this.name, lock);
    });
  }

  private limitFormerNames(): void {
    this.formerFiles.splice(0, this.formerFiles.length - MAX_FORMER_NAMES);
    const files = this.ownFiles().filter((file) => file.endsWith(FORMER_SUFFIX));
    files.sort((a, b) => this.formerFiles.lastIndexOf(b) - this.formerFiles.lastIndexOf(a));
    for (const file of files.slice(MAX_FORMER_NAMES)) rmSync(`${this.folder}/${file}`, { force: true });
  }

  /** Every name that the socket has. */
  private ownFiles(): string[] {
    // Nearly always it has only the one, and the folder may hold hundreds of sessions.
    const usual = statsOf(`${this.folder}/${this.name}${SOCKET_SUFFIX}`);
    if (usual?.nlink === 1 && identityIn(usual) === this.socketIdentity) return [this.name + SOCKET_SUFFIX];
    if (!statsOf(this.folder)) return [];
    return readdirSync(this.folder).filter((file) => identityOf(`${this.folder}/${file}`) === this.socketIdentity);
  }
}

/** Throws if the name is taken. Undefined if the folder cannot hold a lock. */
export function reserveIfPossible(folder: string, name: string): NameLock | undefined {
  try {
    return NameLock.take(folder, name);
  } catch (error) {
    if (error instanceof UserError) throw error;
    return undefined;
  }
}

/** The name's lock was free, so what is here was left by a dead server, or by a session that has another name now. */
function clearName(folder: string, name: string): void {
  for (const suffix of [SOCKET_SUFFIX, FORMER_SUFFIX]) rmSync(`${folder}/${name}${suffix}`, { force: true });
  removeLinks(folder, name);
}

/** A folder that has gone or become read-only is left as it is: the session does not depend on it. */
function tidy(work: () => void): void {
  try {
    work();
  } catch {
    // The next session to take the name clears what is left.
  }
}
