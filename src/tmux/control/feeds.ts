// The panes' output on its way to one control client, and what happens when that client reads too slowly.

import type { Timer } from "../../os/loop/loop.ts";
import type { PaneBytes } from "../../session/ports.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import type { Outbox } from "./outbox.ts";

/** With this much unsent, a pane waits for the client as it would for a terminal. */
const HOLD_BYTES = 256 * 1024;
/** A client that needs longer to catch up is not waited for again until it has. */
const MAX_HOLD_MS = 5000;
/** The same while a person has a terminal attached. */
const MAX_WATCHED_HOLD_MS = 200;

export type FeedState = "on" | "off" | "paused";

interface Feed {
  readonly id: number;
  readonly source: PaneBytes;
  readonly untap: () => void;
  state: FeedState;
  /** Set while the pane is not read. */
  readOn?: (() => void) | undefined;
}

export interface FeedOwner {
  /** Passes on a copy of a pane's output, if the client is to have it. */
  output(pane: number, bytes: Uint8Array): void;
  notify(line: string): void;
  /** No attached client wants the pane's output. */
  isUnwanted(pane: number): boolean;
}

/** In milliseconds, if the client has the flag. */
export function pauseAfter({ flags }: TmuxClient): number | undefined {
  const flag = flags.values().find((each) => each.startsWith("pause-after"));
  return flag === undefined ? undefined : 1000 * Number(flag.split("=")[1] ?? 0);
}

export class Feeds {
  private readonly feeds = new Map<number, Feed>();
  /** Those that wait for the client to catch up. */
  private readonly held = new Set<Feed>();
  private readonly patience: Timer;
  private isSlow = false;

  constructor(
    private readonly server: TmuxServer,
    private readonly client: TmuxClient,
    private readonly outbox: Outbox,
    private readonly owner: FeedOwner,
  ) {
    this.patience = server.host.loop.timer(() => {
      this.isSlow = true;
      for (const feed of this.held) this.release(feed);
    });
  }

  follow(id: number, source: PaneBytes | undefined): void {
    if (!source || this.feeds.has(id)) return;
    const untap = source.tap((buffer, length) => this.received(feed, buffer.subarray(0, length)));
    const feed: Feed = { id, source, untap, state: "on" };
    this.feeds.set(id, feed);
  }

  /** Follows new panes and forgets closed ones. */
  update(): void {
    const { panes, paneIds } = this.server;
    for (const { id, window, pane } of panes.values()) this.follow(id, window.home.paneRuntime.outputOf(pane));
    const open = new Set(Object.values(paneIds));
    for (const feed of this.feeds.values()) {
      if (open.has(feed.id)) this.updateReading(feed);
      else this.forget(feed);
    }
  }

  stateOf(id: number): FeedState {
    return this.feeds.get(id)?.state ?? "on";
  }

  /** The flags of `refresh-client` that give the panes their states again. */
  asFlags(): string[] {
    const stopped = [...this.feeds.values()].filter(({ state }) => state !== "on");
    return stopped.flatMap(({ id, state }) => ["-A", `%${id}:${state === "off" ? "off" : "pause"}`]);
  }

  /** Takes a word of `refresh-client -A`. */
  command(id: number, word: string): void {
    const feed = this.feeds.get(id);
    if (!feed) return;
    if (word === "pause") this.pause(feed);
    else if (word === "off") feed.state = "off";
    else if (word === "on" && feed.state === "off") feed.state = "on";
    else if (word === "continue" && feed.state === "paused") {
      feed.state = "on";
      this.owner.notify(`%continue %${id}`);
    }
    this.updateReading(feed);
  }

  /** Call when the client has taken some of the outbox. */
  sent(): void {
    if (this.outbox.size === 0) this.isSlow = false;
    for (const feed of this.held) if (this.outbox.backlogOf(feed.id) === 0) this.release(feed);
  }

  /** Drops the output of every pane that is behind. */
  pauseBacklogs(): void {
    for (const feed of this.feeds.values()) if (this.outbox.backlogOf(feed.id) > 0) this.pause(feed);
  }

  close(): void {
    for (const feed of this.feeds.values()) this.forget(feed);
  }

  private received(feed: Feed, bytes: Uint8Array): void {
    const { outbox, client, server } = this;
    if (feed.state !== "on" || client.flags.has("no-output")) return;
    const age = outbox.ageOf(feed.id);
    if (age > 0 && age > (pauseAfter(client) ?? age)) {
      this.pause(feed);
      return;
    }
    this.owner.output(feed.id, bytes);
    if (this.isSlow || outbox.backlogOf(feed.id) < HOLD_BYTES) return;
    const isWatched = server.clients.values().some(({ viewer }) => viewer !== undefined);
    const limit = Math.min(isWatched ? MAX_WATCHED_HOLD_MS : MAX_HOLD_MS, pauseAfter(client) ?? MAX_HOLD_MS);
    if (!this.patience.isSet) this.patience.setIn(limit);
    this.held.add(feed);
    this.updateReading(feed);
  }

  private pause(feed: Feed): void {
    if (feed.state === "paused") return;
    feed.state = "paused";
    this.outbox.drop(feed.id);
    this.release(feed);
    this.owner.notify(`%pause %${feed.id}`);
  }

  private release(feed: Feed): void {
    this.held.delete(feed);
    if (this.held.size === 0) this.patience.cancel();
    this.updateReading(feed);
  }

  private updateReading(feed: Feed): void {
    if (this.held.has(feed) || (feed.state === "off" && this.owner.isUnwanted(feed.id))) {
      feed.readOn ??= feed.source.stopReading();
    } else {
      feed.readOn?.();
      feed.readOn = undefined;
    }
  }

  private forget(feed: Feed): void {
    feed.state = "paused";
    feed.untap();
    this.release(feed);
    this.feeds.delete(feed.id);
  }
}
