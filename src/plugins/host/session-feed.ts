import { oldestFirst } from "../../directory/asking.ts";
import { type QueriedSession, querySession, querySessions } from "../../directory/query.ts";
import type { Timer } from "../../os/loop/loop.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import type { Client, Session } from "../../session/state.ts";
import { lastingFolder, runtimeFolder } from "../../storage/paths.ts";
import { savesFolder } from "../../storage/saves.ts";
import type { PluginContext } from "../api/define.ts";
import type { LayoutInfo } from "../api/layout.ts";
import { observeUntil } from "../api/observing.ts";
import { ownManifest, type SessionListing, secondsSince, surveyedManifest } from "../api/session.ts";
import { watchFolders } from "./folder-watch.ts";
import { listLayouts } from "./layout-store.ts";
import { exitedOthers, otherNames, POLL_MS, timersOf } from "./other-sessions.ts";
import type { PluginServices } from "./services.ts";

/** Subscribers hear of changes at most this often. */
const PACE_MS = 100;

interface Surroundings {
  others: readonly QueriedSession[];
  exited: readonly SessionInfo[];
  layouts: readonly LayoutInfo[];
}

interface Subscriber {
  context: PluginContext;
  emit(listing: SessionListing): void;
  told?: string;
}

function listing(session: Session, client: Client, { others, exited, layouts }: Surroundings): SessionListing {
  const isOther = ({ name, server_pid }: SessionInfo): boolean => name !== session.name && server_pid !== process.pid;
  return {
    live: [ownManifest(session, client, layouts), ...others.filter(isOther).map(surveyedManifest)],
    exited: exited
      .filter(isOther)
      .map(({ name, created_at }) => ({ name, ageSeconds: secondsSince(Date.parse(created_at)) })),
  };
}

/** Asks every session afresh. */
export async function listSessions(context: PluginContext): Promise<SessionListing> {
  const { session } = context;
  const [others, { layouts }] = await Promise.all([
    querySessions(await otherNames(session), timersOf(session)),
    listLayouts(context),
  ]);
  return listing(session, context.client, { others, layouts, exited: await exitedOthers(context.services, others) });
}

/** A cursor that has moved, or a second that has passed, is no news. */
function gistOf(sessions: SessionListing): string {
  return JSON.stringify(sessions, (key, value: unknown) => {
    if (key === "ageSeconds") return Math.floor(Number(value) / 60);
    return key === "cursor" ? undefined : value;
  });
}

/** The one source of all a session's subscribers. It exists only while there are any. */
class SessionFeed {
  readonly subscribers = new Set<Subscriber>();
  private readonly session: Session;
  private readonly others = new Map<string, QueriedSession>();
  private readonly beingAsked = new Set<string>();
  /** Each question stays in a silent server's backlog, so it is asked ever more seldom. */
  private readonly silences = new Map<string, { since: number; retryAt: number }>();
  /** Every session that has a save, running or not. */
  private saved: readonly SessionInfo[] = [];
  private layouts: readonly LayoutInfo[] = [];
  private readonly telling: Timer;
  private readonly asking: Timer;
  private toldAt = -PACE_MS;
  private readonly ending = new AbortController();

  constructor(private readonly services: PluginServices) {
    this.session = services.session;
    this.telling = services.loop.timer(() => this.tell());
    this.asking = services.loop.timer(() => this.follow(this.ask()));
    const { signal } = this.ending;
    observeUntil(this.session, signal, ({ type }) => {
      if (type === "changed" || type === "announced") this.tellSoon();
    });

    watchFolders(services, [runtimeFolder(), lastingFolder(), savesFolder()], () => this.asking.setIn(0), signal);
  }

  add(subscriber: Subscriber): void {
    this.subscribers.add(subscriber);
    if (this.isWanted) this.silences.clear();
    this.asking.setIn(0);
  }

  end(): void {
    this.ending.abort();
    this.telling.cancel();
    this.asking.cancel();
  }

  /** A manager is in sight. A bar cannot be selected, and so does not keep other sessions being asked. */
  private get isWanted(): boolean {
    return [...this.subscribers].some(({ context }) => context.isVisible && context.pane.selectable);
  }

  private tellSoon(): void {
    if (!this.telling.isSet && !this.ending.signal.aborted) this.telling.setAt(this.toldAt + PACE_MS);
  }

  private async ask(): Promise<void> {
    const names = await otherNames(this.session);
    const [first] = this.subscribers;
    if (!first) return;
    for (const name of this.others.keys()) if (!names.includes(name)) this.note(name, undefined);
    const isDue = (name: string): boolean => (this.silences.get(name)?.retryAt ?? 0) <= performance.now();
    for (const name of names) if (!this.beingAsked.has(name) && isDue(name)) this.follow(this.askOne(name));
    const [exited, { layouts }] = await Promise.all([exitedOthers(this.services, []), listLayouts(first.context)]);
    this.saved = exited;
    this.layouts = layouts;
  }

  /** Each answer is passed on as it comes, so that a silent session delays no other. */
  private follow(work: Promise<void>): void {
    void work.catch((error: unknown) => this.services.report(error)).then(() => this.tellSoon());
  }

  private async askOne(name: string): Promise<void> {
    this.beingAsked.add(name);
    try {
      this.note(name, await querySession(name, timersOf(this.session)));
    } finally {
      this.beingAsked.delete(name);
    }
  }

  private note(name: string, found: QueriedSession | undefined): void {
    if (found) this.others.set(name, found);
    else this.others.delete(name);
    if (found?.version === null) {
      const now = performance.now();
      const since = this.silences.get(name)?.since ?? now;
      this.silences.set(name, { since, retryAt: now + (now - since) });
    } else this.silences.delete(name);
  }

  private tell(): void {
    const { session, layouts } = this;
    this.toldAt = performance.now();
    if (session.tabs.length === 0) return;
    const others = [...this.others.values()].sort(oldestFirst);
    const exited = this.saved.filter(({ name }) => !this.others.has(name) && !this.beingAsked.has(name));
    const surroundings = { others, layouts, exited };
    const byClient = new Map<Client, { sessions: SessionListing; gist: string }>();
    for (const subscriber of this.subscribers) {
      const { sessions, gist } = byClient.getOrInsertComputed(subscriber.context.client, (client) => {
        const listed = listing(session, client, surroundings);
        return { sessions: listed, gist: gistOf(listed) };
      });
      if (gist === subscriber.told) continue;
      subscriber.told = gist;
      subscriber.emit(sessions);
    }
    if (!this.asking.isSet && this.isWanted) this.asking.setIn(POLL_MS);
  }
}

const feeds = new WeakMap<Session, SessionFeed>();

export function followSessions(context: PluginContext, emit: Subscriber["emit"], signal: AbortSignal): void {
  const { session, services } = context;
  const feed = feeds.getOrInsertComputed(session, () => new SessionFeed(services));
  const subscriber = { context, emit };
  feed.add(subscriber);
  signal.addEventListener("abort", () => {
    feed.subscribers.delete(subscriber);
    if (feed.subscribers.size > 0) return;
    feed.end();
    feeds.delete(session);
  });
}
