// Keeps pages told of the sessions and agents that their logins may see. It does nothing while no page is open.

import type { Directory, Listing } from "../directory/directory.ts";
import type { PaneAddress } from "../plugins/api/fleet.ts";
import { summarizeSession } from "../plugins/api/fleet-summary.ts";
import { CLOSE_NO_RECONNECT, MAX_WEB_CLIENTS } from "../protocol/web.ts";
import type { Holder } from "../storage/tokens.ts";
import { FleetDialogs } from "./fleet-dialogs.ts";
import { FLEET_BEAT_MS, type FleetEntry, type FleetMessage, type FleetState } from "./fleet-messages.ts";
import { listFor } from "./listing.ts";
import type { Credentials } from "./login.ts";
import type { OpenLogins } from "./open-logins.ts";
import { Refusal } from "./responses.ts";
import { CloseCode } from "./web-client.ts";

/** Changes are gathered for this long, which also hides most states of a screen that is half drawn. */
const PACE_MS = 150;
/** A page that has gone without a word must not keep its login alive. */
const MAX_UNANSWERED_PINGS = 40_000 / FLEET_BEAT_MS;

type Socket = Bun.ServerWebSocket<unknown>;

/** `listFor` decides which sessions are seen. Panes are added only where the login could look at them by attaching. */
function entriesFor(listing: Listing, holder: Holder): FleetEntry[] {
  const listed = listFor(listing, holder);
  const byName = new Map(listed.map((session) => [session.name, session]));
  const running = listing.live.flatMap((entry): FleetEntry | [] => {
    const session = byName.get(entry.name);
    if (!session) return [];
    const isOpen = session.web_clients_allowed || entry.version === null;
    return isOpen && !holder.readOnly ? { ...session, agents: summarizeSession(entry) } : session;
  });
  return [...running, ...listed.filter(({ exited }) => exited)];
}

function blockedPanes(entries: readonly FleetEntry[]): PaneAddress[] {
  return entries.flatMap(({ name, agents }) => {
    const panes = agents?.tabs.flatMap((tab) => tab.panes) ?? [];
    return panes.filter(({ state }) => state === "blocked").map(({ uid }) => ({ session: name, uid }));
  });
}

/** One page's socket. */
export class FleetFollower {
  private socket: Socket | undefined;
  private sent: string | undefined;
  private release: (() => void) | undefined;
  private unansweredPings = 0;

  constructor(
    readonly credentials: Credentials,
    private readonly feed: Pick<FleetFeed, "add" | "remove" | "updateSoon" | "logins">,
  ) {}

  opened(socket: Socket): void {
    this.socket = socket;
    this.feed.add(this);
    this.release = this.feed.logins.hold(this.credentials, (reason) => this.close(CLOSE_NO_RECONNECT, reason));
  }

  received(): void {}

  heard(): void {
    this.unansweredPings = 0;
  }

  drained(): void {
    this.feed.updateSoon();
  }

  closed(): void {
    this.release?.();
    this.release = undefined;
    this.feed.remove(this);
  }

  close(code: number, reason: string): void {
    this.closed();
    this.socket?.close(code, reason);
  }

  beat(): void {
    if (this.unansweredPings++ >= MAX_UNANSWERED_PINGS) this.close(CloseCode.goingAway, "No ping was answered.");
    else if (this.send({ now: Date.now() })) this.socket?.ping();
  }

  show(state: FleetState): void {
    const ageless = JSON.stringify(state, (key, value) => (key === "creation_secs_ago" ? undefined : value));
    if (ageless !== this.sent && this.send({ now: Date.now(), state })) this.sent = ageless;
  }

  /** Nothing is queued for a page that is behind. It gets the latest state when it has caught up. */
  private send(message: FleetMessage): boolean {
    if (!this.socket || this.socket.getBufferedAmount() > 0) return false;
    this.socket.sendText(JSON.stringify(message));
    return true;
  }
}

export class FleetFeed {
  readonly followers = new Set<FleetFollower>();
  private readonly dialogs = new FleetDialogs(() => this.updateSoon());
  private following: AbortController | undefined;
  private beats: ReturnType<typeof setInterval> | undefined;
  private pace: ReturnType<typeof setTimeout> | undefined;
  /** Until the directory has found every session once, its listing would read as there being none. */
  private isKnown = false;

  constructor(
    private readonly directory: Directory,
    readonly logins: OpenLogins,
  ) {}

  /** Watchers are counted apart, so that they cannot keep the owner out. */
  admit(credentials: Credentials): FleetFollower {
    const { readOnly } = credentials.holder;
    const alike = [...this.followers].filter((follower) => follower.credentials.holder.readOnly === readOnly);
    if (alike.length >= MAX_WEB_CLIENTS)
      throw new Refusal(503, `The web server has its limit of ${MAX_WEB_CLIENTS} pages that list sessions.`);
    return new FleetFollower(credentials, this);
  }

  add(follower: FleetFollower): void {
    this.followers.add(follower);
    follower.beat();
    this.updateSoon(0);
    if (this.following) return;
    this.following = new AbortController();
    this.directory.follow(() => this.updateSoon(this.isKnown ? PACE_MS : 0), this.following.signal);
    this.beats = setInterval(() => {
      for (const each of this.followers) each.beat();
    }, FLEET_BEAT_MS);
  }

  remove(follower: FleetFollower): void {
    if (!this.followers.delete(follower)) return;
    if (this.followers.size > 0) {
      this.updateSoon();
      return;
    }
    this.following?.abort();
    this.dialogs.follow([]);
    clearInterval(this.beats);
    clearTimeout(this.pace);
    [this.following, this.pace, this.isKnown] = [undefined, undefined, false];
  }

  updateSoon(milliseconds: number = PACE_MS): void {
    if (this.followers.size > 0) this.pace ??= setTimeout(() => this.update(), milliseconds);
  }

  private update(): void {
    this.pace = undefined;
    this.isKnown ||= this.directory.isComplete;
    if (!this.isKnown) return;
    const views = [...this.followers].map((follower) => {
      const sessions = entriesFor(this.directory.listing, follower.credentials.holder);
      return { follower, sessions, blocked: blockedPanes(sessions) };
    });
    this.dialogs.follow(views.flatMap(({ blocked }) => blocked));
    for (const { follower, sessions, blocked } of views) {
      const dialogs = Object.fromEntries(blocked.map(({ uid }) => [uid, this.dialogs.textOf(uid) ?? ""]));
      follower.show({ sessions, dialogs, is_read_only: follower.credentials.holder.readOnly });
    }
  }
}
