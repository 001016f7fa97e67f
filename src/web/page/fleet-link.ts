// The page's subscription to the sessions and agents, for the first page and for notifications.

import { entriesOf, isPaneEntry, type PaneEntry } from "../../ui/sidebar/entries.ts";
import { FLEET_BEAT_MS, type FleetMessage, type FleetState } from "../fleet-messages.ts";
import { socketTo } from "./address.ts";
import { fetchSessions, type Refusal } from "./api.ts";
import { Listeners } from "./listeners.ts";

const SILENCE_MS = 2.25 * FLEET_BEAT_MS;
const RETRY_SECONDS = [0.25, 1, 2, 4];

export type FleetStatus = "off" | "connecting" | "live" | "down" | "needs-login";

/** The sidebar's entries for panes: first those that need the user, and then all of them. */
export function paneEntriesOf({ sessions }: FleetState): PaneEntry[] {
  return entriesOf(sessions.flatMap(({ agents }) => agents ?? [])).filter(isPaneEntry);
}

export class FleetLink {
  readonly changes = new Listeners<void>();
  status: FleetStatus = "off";
  /** The last that came, which is out of date unless the status is "live". */
  state: FleetState | undefined;
  /** The server's time when `state` came, and when this subscription was first answered. */
  stateAt = 0;
  startedAt: number | undefined;
  private clockOffset = 0;
  private attempt = new AbortController();
  private failures = 0;
  private timer: number | undefined;

  constructor() {
    const tryNow = (): unknown => this.status === "down" && !document.hidden && this.connect();
    addEventListener("online", tryNow);
    document.addEventListener("visibilitychange", tryNow);
  }

  /** By the server's clock, since a phone's may differ. */
  get now(): number {
    return Date.now() + this.clockOffset;
  }

  start(): void {
    if (this.status !== "off" && this.status !== "needs-login") return;
    this.failures = 0;
    this.setStatus("connecting");
    void this.connect();
  }

  stop(status: "off" | "needs-login" = "off"): void {
    this.hangUp();
    this.state = undefined;
    this.startedAt = undefined;
    this.setStatus(status);
  }

  private async connect(): Promise<void> {
    const signal = this.hangUp();
    this.timer = setTimeout(() => this.setStatus("down"), SILENCE_MS);
    try {
      // A browser does not say why a socket was refused, so this finds out whether a login is needed.
      await fetchSessions();
    } catch (error) {
      if (signal.aborted) return;
      return (error as Refusal).needsLogin ? this.stop("needs-login") : this.lose();
    }
    if (signal.aborted) return;
    const socket = socketTo("ws/fleet");
    signal.addEventListener("abort", () => socket.close());
    socket.addEventListener("message", ({ data }) => this.receive(JSON.parse(data)), { signal });
    socket.addEventListener("close", () => this.lose(), { signal });
    this.expectMessage();
  }

  private receive({ now, state }: FleetMessage): void {
    this.expectMessage();
    this.clockOffset = now - Date.now();
    this.startedAt ??= now;
    if (!state) return;
    [this.state, this.stateAt, this.failures] = [state, now, 0];
    this.setStatus("live");
  }

  private expectMessage(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lose(), SILENCE_MS);
  }

  private lose(): void {
    this.hangUp();
    const seconds = RETRY_SECONDS[Math.min(this.failures++, RETRY_SECONDS.length - 1)]!;
    this.timer = setTimeout(() => this.connect(), 1000 * seconds);
    this.setStatus("down");
  }

  /** Returns the signal of the next attempt. */
  private hangUp(): AbortSignal {
    clearTimeout(this.timer);
    this.attempt.abort();
    this.attempt = new AbortController();
    return this.attempt.signal;
  }

  private setStatus(status: FleetStatus): void {
    this.status = status;
    this.changes.tell();
  }
}
