// `SessionUpdate` and `GetSessionList`: the directory, as plugins see it.

import { usualLayoutFolders } from "../../config/find.ts";
import type { Listing } from "../../directory/directory.ts";
import type { Timer } from "../../os/loop/loop.ts";
import type { Client, Session } from "../../session/state.ts";
import type { PluginContext } from "../api/define.ts";
import type { LayoutInfo } from "../api/layout.ts";
import { observeUntil } from "../api/observing.ts";
import { otherManifest, ownManifest, type SessionListing, secondsSince } from "../api/session.ts";
import { watchFolders } from "./folder-watch.ts";
import { layoutFolder, listLayouts } from "./layout-store.ts";
import { othersThan } from "./other-sessions.ts";
import type { PluginServices } from "./services.ts";

/** Subscribers hear of changes at most this often. */
const PACE_MS = 100;
/** A manager shows ages to the minute. */
const AGEING_MS = 60_000;

interface Subscriber {
  context: PluginContext;
  emit(listing: SessionListing): void;
  /** The gist of what it was last sent. */
  sent?: string;
}

function listingFor(
  session: Session,
  client: Client,
  { live, exited }: Listing,
  layouts: readonly LayoutInfo[],
): SessionListing {
  return {
    live: [ownManifest(session, client, layouts), ...othersThan(session, live).map(otherManifest)],
    exited: exited
      .filter(({ name }) => name !== session.name)
      .map(({ name, created_at }) => ({ name, ageSeconds: secondsSince(Date.parse(created_at)) })),
  };
}

export async function listSessions(context: PluginContext): Promise<SessionListing> {
  const [listing, { layouts }] = await Promise.all([context.services.directory.read(), listLayouts(context)]);
  return listingFor(context.session, context.client, listing, layouts);
}

/** A cursor that has moved, or a second that has passed, is no news. */
function gistOf(sessions: SessionListing): string {
  return JSON.stringify(sessions, (key, value: unknown) => {
    if (key === "ageSeconds") return Math.floor(Number(value) / 60);
    return key === "cursor" ? undefined : value;
  });
}

/** Serves all of a session's subscribers. It follows the directory only while there are any. */
class Subscribers {
  private readonly all = new Set<Subscriber>();
  private layouts: readonly LayoutInfo[] = [];
  /** Which sessions there were when subscribers last heard. */
  private names = "";
  private readonly sending: Timer;
  private readonly ageing: Timer;
  private sentAt = -PACE_MS;
  private following: AbortController | undefined;

  constructor(private readonly services: PluginServices) {
    this.sending = services.loop.timer(() => this.send());
    this.ageing = services.loop.timer(() => this.sendSoon());
  }

  add(subscriber: Subscriber, signal: AbortSignal): void {
    this.all.add(subscriber);
    if (this.following) this.sendSoon();
    this.following ??= this.start(subscriber.context);
    signal.addEventListener("abort", () => this.all.delete(subscriber) && this.all.size === 0 && this.stop());
  }

  private start(context: PluginContext): AbortController {
    const { services } = this;
    const controller = new AbortController();
    const { signal } = controller;
    observeUntil(services.session, signal, ({ type }) => {
      if (type === "session_changed" || type === "pane_reported") this.sendSoon();
    });
    services.directory.follow(() => this.directoryChanged(), signal);
    const readLayouts = async (): Promise<void> => {
      const listed = await listLayouts(context).catch((error: unknown) => void services.report(error));
      if (signal.aborted) return;
      this.layouts = listed?.layouts ?? this.layouts;
      this.sendSoon();
    };
    watchFolders(services, [layoutFolder(context), ...usualLayoutFolders()], readLayouts, signal);
    return controller;
  }

  private stop(): void {
    this.following?.abort();
    this.following = undefined;
    this.sending.cancel();
    this.ageing.cancel();
  }

  /** A bar cannot be selected. */
  private get hasManagerInSight(): boolean {
    return this.all.values().some(({ context }) => context.isVisible && context.pane.selectable);
  }

  /** With a bar in each session, telling every one of every change elsewhere would cost the square of their number. */
  private directoryChanged(): void {
    if (!this.sending.isSet && (this.hasManagerInSight || this.names !== this.currentNames())) this.sendSoon();
  }

  private currentNames(): string {
    const { live, exited } = this.services.directory.listing;
    return [live, exited].map((sessions) => sessions.map(({ name }) => name).join("/")).join("//");
  }

  private sendSoon(): void {
    if (!this.sending.isSet) this.sending.setAt(this.sentAt + PACE_MS);
  }

  private send(): void {
    const { session, directory } = this.services;
    if (session.tabs.length === 0) return;
    this.sentAt = performance.now();
    this.names = this.currentNames();
    const byClient = new Map<Client, { sessions: SessionListing; gist: string }>();
    for (const subscriber of this.all) {
      const { sessions, gist } = byClient.getOrInsertComputed(subscriber.context.client, (client) => {
        const listed = listingFor(session, client, directory.listing, this.layouts);
        return { sessions: listed, gist: gistOf(listed) };
      });
      if (gist === subscriber.sent) continue;
      subscriber.sent = gist;
      subscriber.emit(sessions);
    }
    if (!this.ageing.isSet && this.hasManagerInSight) this.ageing.setIn(AGEING_MS);
  }
}

const createSubscribers = (services: PluginServices): Subscribers => new Subscribers(services);

export function followSessions(context: PluginContext, emit: Subscriber["emit"], signal: AbortSignal): void {
  context.perSession(createSubscribers).add({ context, emit }, signal);
}
