import { rmSync } from "node:fs";
import { failed, UserError } from "../base/errors.ts";
import { reasonOf } from "../os/files/files.ts";
import { adopt, close } from "../os/ipc/descriptor.ts";
import { NameLock } from "../os/ipc/name-lock.ts";
import type { Descriptors } from "../os/ipc/passing.ts";
import { listenAt } from "../os/ipc/socket.ts";
import { createRuntimeFolder, runtimeFolder, socketAddress } from "../storage/paths.ts";
import { SERVER_SUFFIX } from "../storage/server-sockets.ts";
import { LISTENING_PREFIX } from "./recovery/messages.ts";

const SOCKET_PREFIX = `${LISTENING_PREFIX}server:`;
const LOCK_PREFIX = "lock:server:";

/** A server's own socket, and the lock on its name. */
export class ServerSocket {
  private constructor(
    readonly name: string,
    private readonly folder: string,
    private readonly lock: NameLock,
    readonly fd: number,
  ) {}

  /** Undefined if another server has the name. */
  static create(name: string): ServerSocket | undefined {
    const folder = createRuntimeFolder();
    const file = name + SERVER_SUFFIX;
    let lock: NameLock | undefined;
    try {
      lock = NameLock.take(folder, file);
      const address = socketAddress(folder, file);
      if (!address) throw new Error("the path is too long");
      rmSync(address, { force: true });
      return new ServerSocket(name, folder, lock, listenAt(address));
    } catch (error) {
      lock?.release();
      if (error instanceof UserError) return undefined;
      throw failed(`Cannot listen at ${folder}/${file}: ${reasonOf(error)}.`);
    }
  }

  /** The reverse of `descriptors`. */
  static inherit(descriptors: Descriptors): ServerSocket | undefined {
    const key = descriptors.keys().find((each) => each.startsWith(SOCKET_PREFIX));
    const id = key?.slice(SOCKET_PREFIX.length) ?? "";
    const [socket, lock] = [SOCKET_PREFIX, LOCK_PREFIX].map((prefix) => descriptors.get(prefix + id));
    if (socket === undefined || lock === undefined) return undefined;
    const [name = "", lockId = ""] = id.split(":");
    const folder = runtimeFolder();
    return new ServerSocket(
      name,
      folder,
      new NameLock(folder, name + SERVER_SUFFIX, adopt(lock), lockId),
      adopt(socket),
    );
  }

  descriptors(): [string, number][] {
    const id = `${this.name}:${this.lock.id}`;
    return [
      [LOCK_PREFIX + id, this.lock.fd],
      [SOCKET_PREFIX + id, this.fd],
    ];
  }

  /** Frees the name and removes its files. */
  close(): void {
    close(this.fd);
    try {
      if (this.lock.isHeld) rmSync(`${this.folder}/${this.name}${SERVER_SUFFIX}`, { force: true });
    } catch {
      // The next server of this name removes it.
    }
    this.lock.release();
  }
}
