import { closeSync, openSync } from "node:fs";
import { failed, UserError } from "../base/errors.ts";
import { READABLE } from "../os/ffi/platform.ts";
import { reasonOf } from "../os/files/files.ts";
import { NameLock } from "../os/ipc/name-lock.ts";
import { accept } from "../os/ipc/socket.ts";
import type { Loop, Timer, Watcher } from "../os/loop/loop.ts";
import { createLastingFolder } from "../storage/lasting-folder.ts";
import { renameLog } from "../storage/log.ts";
import { checkSocketFits, createRuntimeFolder, runtimeFolder } from "../storage/paths.ts";
import { Registration, reserveIfPossible } from "../storage/registration.ts";
import { isSaved } from "../storage/saves.ts";

const RETRY_MS = 100;

/** Holds a session's name and its sockets: one in the runtime folder, and one that outlasts it where that can be had. */
export class Listener {
  private readonly registrations: Registration[];
  private readonly watchers = new Map<number, Watcher>();
  /** Given up when the process is out of descriptors, so that the caller can still be told so or be served. */
  private spare: number | undefined;
  private readonly retry: Timer;

  /** `inherited` is what `descriptors` gave in a server that this one takes over from. */
  constructor(
    private readonly loop: Loop,
    private name: string,
    private readonly connected: (fd: number) => void,
    inherited?: ReadonlyMap<string, number>,
  ) {
    this.registrations = inherited
      ? (["lasting", "runtime"] as const).flatMap((place) => Registration.inherit(place, name, inherited) ?? [])
      : register(name);
    for (const { socket } of this.registrations)
      this.watchers.set(socket, { readable: () => this.acceptFrom(socket), writable: () => {} });
    this.retry = loop.timer(() => this.watch(READABLE));
    this.keepSpare();
    this.watch(READABLE);
  }

  /** All that another process must hold for the name to stay taken and callers to wait. Only `rename` changes it. */
  descriptors(): Map<string, number> {
    return new Map(this.registrations.flatMap((registration) => registration.descriptors()));
  }

  /** The old name still reaches the session, unlisted, until another takes it. If this throws, nothing has changed. */
  rename(name: string): void {
    if (name === this.name) return;
    checkSocketFits(runtimeFolder(), name);
    const locks = new Map<Registration, NameLock | undefined>();
    try {
      for (const each of this.registrations)
        locks.set(each, each.isReachable ? NameLock.take(each.folder, name) : reserveIfPossible(each.folder, name));
      if (isSaved(name)) throw nameSaved(name);
      for (const [each, lock] of locks) if (lock) each.offer(name);
    } catch (error) {
      for (const [each, lock] of locks) {
        if (lock && !(error instanceof UserError)) each.withdraw(name);
        lock?.release();
      }
      throw error instanceof UserError ? error : failed(`Cannot rename the session: ${reasonOf(error)}.`);
    }
    for (const [each, lock] of locks) each.moveTo(name, lock);
    renameLog(this.name, name);
    this.name = name;
  }

  /** Takes all the callers that are waiting, where the loop would take one a turn. */
  acceptWaiting(): void {
    for (const socket of this.watchers.keys()) while (this.acceptFrom(socket));
  }

  /** Call when a descriptor has been freed. */
  keepSpare(): void {
    try {
      this.spare ??= openSync("/dev/null", "r");
    } catch {
      // Still none to be had; the next one freed will do.
    }
  }

  /** Frees the name and removes the session's files, whoever else holds the descriptors. */
  close(): void {
    this.retry.cancel();
    this.watch(0);
    // Finding the files takes a descriptor.
    this.giveUpSpare();
    // The lasting lock is the first that a new server takes, so it is the last to go.
    for (const registration of this.registrations.toReversed()) registration.close();
  }

  private watch(events: number): void {
    for (const [socket, watcher] of this.watchers) this.loop.watch(socket, events, watcher);
  }

  /** False if nobody was waiting, or could be taken. */
  private acceptFrom(socket: number): boolean {
    try {
      const fd = accept(socket);
      if (fd !== undefined) this.connected(fd);
      return fd !== undefined;
    } catch {
      if (this.spare === undefined) {
        this.watch(0);
        this.retry.setIn(RETRY_MS);
      }
      this.giveUpSpare();
      return false;
    }
  }

  private giveUpSpare(): void {
    if (this.spare !== undefined) closeSync(this.spare);
    this.spare = undefined;
  }
}

function nameSaved(name: string): UserError {
  return new UserError({
    code: "conflict",
    message: `A saved session is named "${name}".`,
    hint: `Remove it with \`girih delete-session ${name}\`, or choose another name.`,
  });
}

/** Takes both locks before it touches either socket, since a rival may hold only one of them. */
function register(name: string): Registration[] {
  const path = checkSocketFits(runtimeFolder(), name);
  const lasting = createLastingFolder();
  const lastingLock = lasting === undefined ? undefined : reserveIfPossible(lasting, name);
  const registrations: Registration[] = [];
  try {
    const runtime = createRuntimeFolder();
    registrations.push(Registration.create("runtime", runtime, name, NameLock.take(runtime, name)));
  } catch (error) {
    lastingLock?.release();
    throw error instanceof UserError ? error : failed(`Cannot listen at ${path}: ${reasonOf(error)}.`);
  }
  try {
    if (lasting && lastingLock) registrations.unshift(Registration.create("lasting", lasting, name, lastingLock));
  } catch {
    // The disk is full or takes no sockets. The session is found for as long as the runtime folder lasts.
  }
  return registrations;
}
