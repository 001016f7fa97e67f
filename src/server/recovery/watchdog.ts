import { READABLE } from "../../os/ffi/platform.ts";
import type { Loop, Timer, Watcher } from "../../os/loop/loop.ts";
import { BEAT_MS } from "./heartbeat.ts";

/** Silence is counted in ticks, not read off a clock, so hours of a laptop's sleep count as one. */
const TICK_MS = 1000;
const SILENT_TICKS = 9;

export interface Watched {
  /** The listening sockets, on which callers wait for the server. */
  sockets(): number[];
  ping(): void;
  stuck(): void;
}

/** Runs in the keeper, and notices a server whose heartbeat has stopped. */
export class Watchdog {
  private readonly timer: Timer;
  private ticks = 0;
  private watching: number[] = [];
  private readonly caller: Watcher = { readable: () => this.probe() };

  constructor(
    private readonly loop: Loop,
    private readonly server: Watched,
  ) {
    this.timer = loop.timer(() => (++this.ticks < SILENT_TICKS ? this.timer.setIn(TICK_MS) : server.stuck()));
  }

  /** Starts the timeout: the server is busy, and must send another heartbeat soon. */
  expectBeat(): void {
    this.stop();
    this.ticks = 0;
    this.timer.setIn(BEAT_MS + TICK_MS);
  }

  /**
   * An idle server sends no heartbeats, so watch its sockets: a connection that is not accepted shows that it has hung.
   */
  waitForCaller(): void {
    this.stop();
    this.watching = this.server.sockets();
    for (const fd of this.watching) this.loop.watch(fd, READABLE, this.caller);
  }

  /** Asks an idle server for a heartbeat. */
  probe(): void {
    if (this.timer.isSet) return;
    this.expectBeat();
    this.server.ping();
  }

  stop(): void {
    this.timer.cancel();
    for (const fd of this.watching.splice(0)) this.loop.watch(fd, 0, this.caller);
  }
}
