// Tells one follower of every change in a server's sessions: the server's own directory, or another's over its socket.

import type { Loop, Timer } from "../os/loop/loop.ts";
import { type SessionEntry, type SessionsUpdate, sessionEntry } from "../protocol/directory.ts";
import type { SessionInfo } from "../protocol/info.ts";
import type { SessionEvent } from "../session/events/bus.ts";
import { allPanes, leadingClient } from "../session/lookup.ts";
import type { Session } from "../session/state.ts";
import { describePanesOf, describeTab } from "../session/view/describe.ts";
import { labelsOf } from "../session/view/labels.ts";

/** A follower hears of changes at most this often. */
const PACE_MS = 100;
/** Describing sessions gets this much of one turn of the loop. */
const SLICE_MS = 2;
/** However large the sessions, a follower gets no more than one part in this many of the loop's time. */
const TIME_SHARE = 20;
/** A change of a pane's state is what a sidebar is there to show, so it has a quicker pace and a larger share. */
const URGENT: readonly SessionEvent["type"][] = ["pane_state", "pane_done"];
const URGENT_PACE_MS = 20;
const URGENT_TIME_SHARE = 5;
/** These come all the time, and change nothing that an entry holds. */
const IGNORED: readonly SessionEvent["type"][] = ["pane_output", "pane_inspected", "client_input"];

interface FedSession {
  readonly session: Session;
  status(): SessionInfo;
}

export interface FeedServices {
  readonly loop: Loop;
  runningSessions(): readonly FedSession[];
  /** Each is called when a session has been added. */
  readonly sessionListeners: Set<() => void>;
}

function entryOf(runtime: FedSession): SessionEntry {
  const { session } = runtime;
  const tabs = session.tabs.map((tab) => describeTab(session, leadingClient(session), tab));
  const entry = sessionEntry(
    runtime.status(),
    tabs,
    session.tabs.flatMap((tab) => describePanesOf(session, tab)),
    labelsOf(session),
  );
  if (entry.metadata_disabled) return entry;
  const panes = allPanes(session).flatMap(({ uid, usedAt }) => (usedAt ? [[uid, usedAt]] : []));
  const pane_folders = Object.fromEntries(allPanes(session).map((pane) => [pane.uid, pane.lastCwd ?? pane.cwd]));
  return { ...entry, usage: { folder: session.cwd, used_at: Object.fromEntries(panes), pane_folders } };
}

/** It queues nothing: a follower that is behind is sent the latest state once it has caught up. */
export class SessionFeed {
  private readonly unsubscribes = new Map<FedSession, () => void>();
  private readonly dirty = new Set<FedSession>();
  private readonly timer: Timer;
  private readonly wake = (): void => {
    if (!this.timer.isSet && !this.isPaused) this.timer.setAt(this.nextAt);
  };
  private nextAt = 0;
  private urgentAt = 0;
  private spentMs = 0;
  private isPaused = false;

  /** `send` returns false to be sent no more until `resume`. */
  constructor(
    private readonly server: FeedServices,
    private readonly send: (update: SessionsUpdate) => boolean,
  ) {
    this.timer = server.loop.timer(() => this.sendChanges());
    server.sessionListeners.add(this.wake);
    this.wake();
  }

  resume(): void {
    if (!this.isPaused) return;
    this.isPaused = false;
    this.wake();
  }

  close(): void {
    this.timer.cancel();
    this.server.sessionListeners.delete(this.wake);
    this.keepOnly(new Set());
  }

  private keepOnly(running: ReadonlySet<FedSession>): void {
    for (const [runtime, unsubscribe] of this.unsubscribes) {
      if (running.has(runtime)) continue;
      unsubscribe();
      this.unsubscribes.delete(runtime);
      this.dirty.delete(runtime);
    }
  }

  private subscribe(runtime: FedSession): void {
    const hear = ({ type }: SessionEvent): void => {
      if (IGNORED.includes(type)) return;
      this.dirty.add(runtime);
      if (URGENT.includes(type) && this.nextAt > this.urgentAt) {
        this.nextAt = this.urgentAt;
        this.timer.cancel();
      }
      this.wake();
    };
    this.unsubscribes.set(runtime, runtime.session.events.subscribe(hear));
    this.dirty.add(runtime);
  }

  private sendChanges(): void {
    const startedAt = performance.now();
    const running = this.server.runningSessions();
    this.keepOnly(new Set(running));
    for (const runtime of running) if (!this.unsubscribes.has(runtime)) this.subscribe(runtime);
    const changed: SessionEntry[] = [];
    for (const runtime of this.dirty) {
      this.dirty.delete(runtime);
      changed.push(entryOf(runtime));
      if (performance.now() - startedAt > SLICE_MS) break;
    }
    this.isPaused = !this.send({ names: running.map(({ session }) => session.name), changed });
    this.spentMs += performance.now() - startedAt;
    if (this.dirty.size > 0) this.wake();
    else {
      this.nextAt = performance.now() + Math.max(PACE_MS, this.spentMs * TIME_SHARE);
      this.urgentAt = performance.now() + Math.max(URGENT_PACE_MS, this.spentMs * URGENT_TIME_SHARE);
      this.spentMs = 0;
    }
  }
}
