// Notices that an attached client's server has stopped answering, and lets the user leave.

import { InputDecoder } from "../input/decoder.ts";
import { keyName } from "../input/key.ts";
import { READABLE } from "../os/ffi/platform.ts";
import { close, readSome, writeSome } from "../os/ipc/descriptor.ts";
import type { Loop, Timer, Watcher } from "../os/loop/loop.ts";
import { openOwnTerminal } from "./terminal.ts";

/** The server is pinged this long after a key, so at most this often. */
const PING_AFTER_MS = 1000;
const ANSWER_LIMIT_MS = 2000;
/** Once this much has been typed at a stalled server, the rest waits in the terminal. */
const MAX_KEPT_BYTES = 1024 * 1024;
const READ_BYTES = 4096;
const LEAVING_KEYS = ["Ctrl c", "Ctrl q"];

export interface StallListener {
  /** Asks the server for any answer. False if silence would prove nothing just now. */
  ping(): boolean;
  stalled(): void;
  /** Keys that were typed during the stall, for the server to find when it goes on. */
  typed(bytes: Uint8Array): void;
  recovered(): void;
  leave(): void;
}

/** It sets no timer until the server owes an answer, and reads no key until that is overdue. */
export class StallWatch implements Watcher {
  private readonly pingTimer: Timer;
  private readonly limit: Timer;
  private tty: number | undefined;
  private serverReadsTty = false;
  private hasHeardServer = false;
  /** Set while the server is stalled. */
  private stall: { typed: Uint8Array[]; bytes: number; decoder: InputDecoder } | undefined;

  constructor(
    private readonly loop: Loop,
    private readonly listener: StallListener,
  ) {
    this.pingTimer = loop.timer(() => listener.ping() && this.limit.setIn(ANSWER_LIMIT_MS));
    this.limit = loop.timer(() => this.beginStall());
  }

  /** Call after asking a server to attach. If it replaces one that stalled, it gets the keys which that never read. */
  attaching(): void {
    if (!this.stall) this.limit.setIn(ANSWER_LIMIT_MS);
    for (const bytes of this.stall?.typed ?? []) this.listener.typed(bytes);
    this.pingTimer.cancel();
  }

  /** Call when the server reads the tty itself. The tty then shows as readable here only if the server is slow to take a key. */
  watchTty(): void {
    this.serverReadsTty = true;
    this.watch(true);
  }

  keyTyped(): void {
    if (!this.pingTimer.isSet && !this.limit.isSet) this.pingTimer.setIn(PING_AFTER_MS);
  }

  heardServer(): void {
    const { stall } = this;
    this.hasHeardServer = true;
    this.reset();
    if (stall) this.listener.recovered();
  }

  reset(): void {
    this.stall = undefined;
    this.pingTimer.cancel();
    this.limit.cancel();
    this.watch(this.serverReadsTty);
  }

  /** Writes to the terminal, which a stalled server is not drawing on. */
  say(text: string): void {
    if (this.tty !== undefined) writeSome(this.tty, Buffer.from(text));
  }

  stop(): void {
    this.serverReadsTty = false;
    this.reset();
    if (this.tty !== undefined) close(this.tty);
    this.tty = undefined;
  }

  readable(): void {
    if (this.stall) {
      this.takeTyped(true);
    } else {
      this.watch(false);
      this.keyTyped();
    }
  }

  private beginStall(): void {
    const decoder = new InputDecoder((event) => {
      if (event.type === "key" && LEAVING_KEYS.includes(keyName(event.key))) this.listener.leave();
    });
    this.stall = { typed: [], bytes: 0, decoder };
    this.watch(true);
    // A Ctrl c from before the user was told is meant for a pane, if one has been shown.
    while (this.takeTyped(!this.hasHeardServer));
    if (this.stall) this.listener.stalled();
  }

  private takeTyped(mayLeave: boolean): boolean {
    const { stall, tty } = this;
    if (!stall || tty === undefined) return false;
    const buffer = new Uint8Array(READ_BYTES);
    const length = stall.bytes < MAX_KEPT_BYTES ? readSome(tty, buffer) : undefined;
    if (length === undefined || length < 0) this.watch(false);
    if (length === undefined || length <= 0) return false;
    const bytes = buffer.slice(0, length);
    if (mayLeave) stall.decoder.feed(bytes);
    if (!this.stall) return false;
    stall.bytes += length;
    stall.typed.push(bytes);
    this.listener.typed(bytes);
    return true;
  }

  private watch(isWatching: boolean): void {
    if (isWatching) this.tty ??= openOwnTerminal();
    if (this.tty !== undefined) this.loop.watch(this.tty, isWatching ? READABLE : 0, this);
  }
}
