// Finds the panes of a server that have become blocked or done, and gathers them into batches.

import type { Loop, Timer } from "../../os/loop/loop.ts";
import type { Alert, AlertKind } from "../../protocol/alerts.ts";
import { mostUrgentFirst } from "../../protocol/needs.ts";
import { isDone } from "../../session/activity/done.ts";
import { markChanged } from "../../session/changes.ts";
import { allPanes, tabOf } from "../../session/lookup.ts";
import type { Pane, Session } from "../../session/state.ts";
import { describePane } from "../../session/view/describe.ts";
import { paneLabel, tabLabel } from "../../session/view/labels.ts";

/** The first alert of a burst waits this long for others, and later batches are at least `PACE_MS` apart. */
const GATHER_MS = 250;
const PACE_MS = 1000;
/** A state that has not lasted this long may be a screen that is half drawn. */
const SETTLE_MS = 100;
/** A state that comes back within this long, with no input in between, is the same news. */
const FLICKER_MS = 1000;
const MAX_TEXT_LENGTH = 200;

export interface Raised<Source> {
  source: Source;
  pane: Pane;
  alert: Alert;
}

export interface AlertListener<Source> {
  /** Most urgent first. */
  raised(batch: readonly Raised<Source>[]): void;
  withdrawn(uid: string): void;
}

/** The last time that a pane was told to be blocked, or done. */
interface Episode {
  mark: number;
  message: string | null | undefined;
  beganAt: number;
  endedAt?: number;
}

function clip(text: string): string {
  return text.slice(0, MAX_TEXT_LENGTH).toWellFormed();
}

function kindOf(session: Session, pane: Pane): AlertKind | undefined {
  if (pane.activity?.state === "blocked") return "blocked";
  return isDone(session, pane) ? "done" : undefined;
}

function toAlert(session: Session, pane: Pane, event: AlertKind): Alert {
  const { uid, tab_id, tab_name, title, purpose, agent, state, state_message, done, git_branch } = describePane(
    session,
    pane,
  );
  return {
    event,
    session: session.name,
    pane_id: pane.id,
    uid,
    tab_id,
    tab_name: clip(tab_name),
    title: clip(title),
    purpose: purpose && clip(purpose),
    agent,
    state,
    state_message: state_message && clip(state_message),
    done,
    git_branch: git_branch && clip(git_branch),
    time: new Date().toISOString(),
    labels: { tab: clip(tabLabel(session, tabOf(session, pane))), pane: clip(paneLabel(session, pane)) },
  };
}

/** It compares each pane with its `told`, which is checkpointed, so a crash neither loses an alert nor repeats one. */
export class AlertDetector<Source extends { readonly session: Session }> {
  /** By uid, which a pane keeps when it moves. */
  private readonly pending = new Map<string, { source: Source; pane: Pane; kind: AlertKind; since: number }>();
  private readonly episodes = new WeakMap<Pane, Partial<Record<AlertKind, Episode>>>();
  private readonly timer: Timer;
  private pausedUntil = 0;

  constructor(
    loop: Loop,
    private readonly listener: AlertListener<Source>,
  ) {
    this.timer = loop.timer(() => this.flush());
  }

  watch(source: Source): void {
    const { session } = source;
    session.events.subscribe((event) => {
      if (event.type === "panes_changed") for (const pane of event.panes) this.review(source, pane);
      else if (event.type === "pane_closed" && event.movedTo) this.pending.delete(event.pane.uid);
      else if (event.type === "pane_closed") this.forget(event.pane);
      else if (event.type === "session_ended") for (const pane of allPanes(session)) this.forget(pane);
    });
  }

  private review(source: Source, pane: Pane): void {
    const { session } = source;
    const kind = kindOf(session, pane);
    const now = performance.now();
    if (pane.told && pane.told !== kind) {
      const episode = this.episodes.get(pane)?.[pane.told];
      if (episode) episode.endedAt = now;
      this.forget(pane);
      pane.told = undefined;
      markChanged(session);
    }
    if (!kind || pane.told) this.pending.delete(pane.uid);
    else if (this.isFlicker(session, pane, kind, now)) this.markTold(session, pane, kind, now);
    else if (this.pending.get(pane.uid)?.kind !== kind) {
      this.pending.set(pane.uid, { source, pane, kind, since: now });
      this.flushSoon();
    }
  }

  private isFlicker(session: Session, pane: Pane, kind: AlertKind, now: number): boolean {
    const last = this.episodes.get(pane)?.[kind];
    if (last?.endedAt === undefined || (session.paneRuntime.screenOf(pane)?.inputMark ?? 0) > last.mark) return false;
    if (pane.activity?.source !== "report") return now - last.endedAt < FLICKER_MS;
    // A hook means what it says, unless it keeps changing its mind.
    return now - last.beganAt < FLICKER_MS && last.message === pane.activity.message;
  }

  private markTold(session: Session, pane: Pane, kind: AlertKind, beganAt: number): void {
    pane.told = kind;
    const episode = { mark: session.mark, message: pane.activity?.message, beganAt };
    this.episodes.set(pane, { ...this.episodes.get(pane), [kind]: episode });
    markChanged(session);
  }

  private forget(pane: Pane): void {
    this.pending.delete(pane.uid);
    if (pane.told) this.listener.withdrawn(pane.uid);
  }

  private flushSoon(): void {
    if (!this.timer.isSet) this.timer.setAt(Math.max(performance.now() + GATHER_MS, this.pausedUntil));
  }

  private flush(): void {
    const now = performance.now();
    const batch: Raised<Source>[] = [];
    for (const [uid, { source, pane, kind, since }] of this.pending) {
      if (now - since < SETTLE_MS) continue;
      this.pending.delete(uid);
      if (kindOf(source.session, pane) !== kind) continue;
      this.markTold(source.session, pane, kind, now);
      batch.push({ source, pane, alert: toAlert(source.session, pane, kind) });
    }
    if (batch.length > 0) this.pausedUntil = now + PACE_MS;
    if (this.pending.size > 0) this.flushSoon();
    if (batch.length > 0) this.listener.raised(batch.sort((a, b) => mostUrgentFirst(a.alert, b.alert)));
  }
}
