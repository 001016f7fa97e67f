import { closeSync, openSync } from "node:fs";
import { READABLE } from "../os/ffi/platform.ts";
import { accept } from "../os/ipc/socket.ts";
import type { Loop, Timer, Watcher } from "../os/loop/loop.ts";

const RETRY_MS = 100;

interface Listening extends Watcher {
  connected(fd: number): void;
}

/** Accepts connections on all of a server's listening sockets. */
export class Acceptor {
  private readonly sockets = new Map<number, Listening>();
  /** Given up when the process is out of descriptors, so that the caller can still be told so or be served. */
  private spare: number | undefined;
  private readonly retry: Timer;

  constructor(private readonly loop: Loop) {
    this.retry = loop.timer(() => this.watchAll(READABLE));
    this.keepSpare();
  }

  add(socket: number, connected: (fd: number) => void): void {
    const listening: Listening = { connected, readable: () => this.acceptFrom(socket) };
    this.sockets.set(socket, listening);
    this.loop.watch(socket, READABLE, listening);
  }

  remove(socket: number): void {
    const listening = this.sockets.get(socket);
    if (listening) this.loop.watch(socket, 0, listening);
    this.sockets.delete(socket);
  }

  /** Takes all the callers that are waiting, where the loop would take one a turn. */
  acceptWaiting(): void {
    for (const socket of this.sockets.keys()) while (this.acceptFrom(socket));
  }

  /** Call when a descriptor has been freed. */
  keepSpare(): void {
    try {
      this.spare ??= openSync("/dev/null", "r");
    } catch {
      // Still none to be had; the next one freed will do.
    }
  }

  private watchAll(interest: number): void {
    for (const [socket, listening] of this.sockets) this.loop.watch(socket, interest, listening);
  }

  /** False if nobody was waiting, or could be taken. */
  private acceptFrom(socket: number): boolean {
    try {
      const fd = accept(socket);
      if (fd !== undefined) this.sockets.get(socket)?.connected(fd);
      return fd !== undefined;
    } catch {
      if (this.spare === undefined) {
        this.watchAll(0);
        this.retry.setIn(RETRY_MS);
      } else closeSync(this.spare);
      this.spare = undefined;
      return false;
    }
  }
}
