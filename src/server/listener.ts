import { failed, UserError } from "../base/errors.ts";
import { reasonOf } from "../os/files/files.ts";
import { close } from "../os/ipc/descriptor.ts";
import { NameLock } from "../os/ipc/name-lock.ts";
import { createLastingFolder } from "../storage/lasting-folder.ts";
import { renameLog } from "../storage/log.ts";
import { checkSocketFits, createRuntimeFolder, runtimeFolder } from "../storage/paths.ts";
import { Registration, reserveIfPossible } from "../storage/registration.ts";
import { isSaved } from "../storage/saves.ts";
import type { Acceptor } from "./acceptor.ts";

/** Holds a session's name and its sockets: one in the runtime folder, and one that outlasts it where that can be had. */
export class Listener {
  private readonly registrations: Registration[];
  private formerNames: string[];
  private isListening = true;

  /** `inherited` is what `descriptors` gave in a server that this one takes over from. */
  constructor(
    private readonly acceptor: Acceptor,
    private name: string,
    connected: (fd: number) => void,
    inherited?: ReadonlyMap<string, number>,
  ) {
    this.registrations = inherited
      ? (["lasting", "runtime"] as const).flatMap((place) => Registration.inherit(place, name, inherited) ?? [])
      : register(name);
    this.formerNames = inherited ? this.readFormerNames() : [];
    for (const { socket } of this.registrations) acceptor.add(socket, connected);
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
    this.formerNames = this.readFormerNames();
  }

  hadName(name: string): boolean {
    return this.formerNames.includes(name);
  }

  /** Closes the sockets. It touches no folder. */
  stopListening(): void {
    if (!this.isListening) return;
    this.isListening = false;
    for (const { socket } of this.registrations) {
      this.acceptor.remove(socket);
      close(socket);
    }
  }

  /** Frees the name and removes the session's files, whoever else holds the descriptors. */
  close(): void {
    this.stopListening();
    // The lasting lock is the first that a new session takes, so it is the last to go.
    for (const registration of this.registrations.splice(0).toReversed()) registration.release();
  }

  private readFormerNames(): string[] {
    return this.registrations.flatMap((registration) => registration.formerNames());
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
