// The stream behind `girih subscribe`.

import type { UserError } from "../../base/errors.ts";
import { attempt, type Eventual } from "../../base/eventual.ts";
import { dictionary, integer, nullable, record, type Shape, text as textShape } from "../../base/shape.ts";
import type { PaneDelivery } from "../../protocol/events.ts";
import { readLines, rowsPerStep } from "../../vt/text.ts";
import type { TextSource } from "../../vt/text-source.ts";
import { leadingClient, requireScreen } from "../lookup.ts";
import { paneMoved } from "../panes/closed-panes.ts";
import type { Pane, PaneId, Session } from "../state.ts";
import { readInSlices } from "../text/history-reader.ts";
import type { PaneScreen } from "../text/pane-screen.ts";
import type { Work } from "../text/slices.ts";
import type { SessionEvent } from "./bus.ts";
import { Sender, type Sink } from "./sink.ts";

/** The first change after quiet is delivered at once, and sustained output this often. */
const DELIVERY_MS = 33;
/** A history that takes more steps to read is sent in parts. */
const MAX_STEPS_UNPARTED = 16;

export interface SubscriptionOptions {
  /** How many rows of history go with the first delivery. */
  scrollback: number | undefined;
  ansi: boolean;
}

/** For each pane whose closing has not been delivered: a hash of its last delivery, or null before its first. */
export type SubscriptionCursor = { panes: Record<string, string | null>; rows: Record<string, number> };

export const subscriptionCursor: Shape<SubscriptionCursor> = record<SubscriptionCursor>({
  panes: dictionary(nullable(textShape)),
  rows: dictionary(integer),
});

function hashOf(viewport: readonly string[]): string {
  return Bun.hash(viewport.join("\n")).toString(36);
}

/** Delivers the rows that panes show, whenever they change, until all have closed. */
export class Subscription {
  private readonly sender: Sender<PaneDelivery>;
  private readonly open = new Set<Pane>();
  private cursor: SubscriptionCursor = { panes: {}, rows: {} };
  private readonly stale = new Set<Pane>();
  /** Set once a pane has moved to another session, so that the end of the stream does not pass for that pane's. */
  private move: UserError | undefined;
  private deliveredAt = Number.NEGATIVE_INFINITY;
  private cancelDelivery: (() => void) | undefined;
  /** While first deliveries are under way, nothing else is sent. These are the panes that have closed meanwhile. */
  private closedEarly: Map<Pane, PaneScreen | undefined> | undefined = new Map();

  constructor(
    private readonly session: Session,
    private readonly options: SubscriptionOptions,
    private readonly sink: Sink<PaneDelivery>,
  ) {
    this.sender = new Sender(sink, () => this.deliverStale());
  }

  run(panes: readonly Pane[]): Promise<undefined> {
    for (const { id } of panes) this.cursor.panes[id] = null;
    this.sink.setCursor(this.cursor);
    return this.follow(panes);
  }

  /** Goes on from what an earlier server had delivered. */
  resume(cursor: SubscriptionCursor): Promise<undefined> {
    const { session } = this;
    this.cursor = cursor;
    const ids = Object.keys(cursor.panes);
    for (const id of ids) if (!session.panes[id]) this.closedMeanwhile(id);
    const panes = ids.flatMap((id) => session.panes[id] ?? []);
    for (const pane of panes) this.stale.add(pane);
    if (panes.length > 0) return this.follow(panes);
    this.end();
    return this.sender.finished;
  }

  /** The pane's screen has gone, so its last lines stand in for that. */
  private closedMeanwhile(id: PaneId): void {
    const lines = this.session.closedPanes.find(id)?.lines ?? [];
    const rows = this.cursor.rows[id] ?? lines.length;
    const viewport = Array.from(
      { length: rows },
      (_, row) => lines[Math.max(0, lines.length - rows) + row]?.text ?? "",
    );
    if (lines.length > 0) this.sendUpdate(id, viewport, null);
    this.sendClosed(id);
  }

  private follow(panes: readonly Pane[]): Promise<undefined> {
    const { session, sender } = this;
    const undelivered = panes.filter(({ id }) => this.cursor.panes[id] === null);
    const screens = new Map(undelivered.map((pane) => [pane, requireScreen(session, pane, leadingClient(session))]));
    for (const pane of panes) this.open.add(pane);
    sender.cleanUp.defer(session.events.subscribe((event) => this.handle(event)));
    sender.cleanUp.defer(() => this.cancelDelivery?.());
    attempt(
      () => this.deliverFirst(screens.entries()),
      (error) => sender.fail(error),
    );
    return sender.finished;
  }

  /** Gives each pane its first delivery in turn, and then catches up with what has happened meanwhile. */
  private deliverFirst(screens: MapIterator<[Pane, PaneScreen]>): Eventual<void> {
    for (let next = screens.next(); !next.done; next = screens.next()) {
      const [pane, { terminal, viewTop }] = next.value;
      const read = (text: TextSource): Work<void> => this.readFirst(pane, text, viewTop);
      const reading = readInSlices(this.session.scheduler.slicer, terminal, read, this.sink.signal);
      if (reading) return reading.then(() => this.deliverFirst(screens));
    }
    const closed = this.closedEarly!;
    this.closedEarly = undefined;
    for (const [pane, screen] of closed) this.closing(pane, screen);
    this.sender.flush();
  }

  private *readFirst(pane: Pane, text: TextSource, viewTop: number): Work<void> {
    const { ansi, scrollback: wanted } = this.options;
    const top = Math.max(text.firstRow, viewTop - (wanted ?? 0));
    const step = rowsPerStep(text);
    const emitPart = viewTop - top > MAX_STEPS_UNPARTED * step ? this.sink.emitPart : undefined;
    const scrollback: string[] = [];
    for (let row = top; row < viewTop; row += step) {
      const lines = readLines(text, row, Math.min(viewTop, row + step), { ansi });
      if (!emitPart) scrollback.push(...lines);
      yield emitPart?.({ scrollback: lines });
    }
    const viewport = readLines(text, viewTop, viewTop + text.rows, { ansi });
    this.sendUpdate(pane.id, viewport, wanted === undefined ? null : scrollback);
  }

  private handle(event: SessionEvent): void {
    if (event.type === "session_changed") for (const pane of this.open) this.deliverSoon(pane);
    else if (!("pane" in event) || !this.open.has(event.pane)) return;
    else if (event.type === "pane_output") this.deliverSoon(event.pane);
    else if (event.type === "pane_closed") this.closing(event.pane, this.session.paneRuntime.screenOf(event.pane));
  }

  private deliverSoon(pane: Pane): void {
    this.stale.add(pane);
    if (this.cancelDelivery || !this.sender.hasRoom) return;
    this.cancelDelivery = this.session.scheduler.after(this.deliveredAt + DELIVERY_MS - performance.now(), () => {
      this.cancelDelivery = undefined;
      this.sender.flush();
    });
  }

  private deliverStale(): void {
    const { session } = this;
    for (const pane of this.stale) {
      if (!this.sender.hasRoom || this.closedEarly || session.tabs.length === 0) return;
      this.stale.delete(pane);
      const screen = session.paneRuntime.screenOf(pane, leadingClient(session));
      // The end of a frame that is half drawn comes as a `pane_output` event.
      if (screen && !screen.frozen) this.deliver(pane, screen);
    }
  }

  /** Even a reader that is behind gets a pane's last screen. */
  private closing(pane: Pane, screen: PaneScreen | undefined): void {
    if (this.closedEarly) {
      this.closedEarly.set(pane, screen);
      return;
    }
    if (screen) this.deliver(pane, screen);
    this.open.delete(pane);
    this.stale.delete(pane);
    this.sendClosed(pane.id);
    if (this.open.size === 0) this.end();
  }

  private end(): void {
    if (this.move) this.sender.fail(this.move);
    else this.sender.finish();
  }

  private deliver(pane: Pane, screen: PaneScreen): void {
    const { viewTop, terminal } = screen;
    const viewport = screen.readLines(viewTop, viewTop + terminal.rows, { ansi: this.options.ansi });
    this.deliveredAt = performance.now();
    this.sendUpdate(pane.id, viewport, null);
  }

  private sendUpdate(id: PaneId, viewport: string[], scrollback: string[] | null): void {
    const { cursor } = this;
    const [before, hash] = [cursor.panes[id], hashOf(viewport)];
    if (hash === before) return;
    cursor.panes[id] = hash;
    cursor.rows[id] = viewport.length;
    this.sender.send({ event: "pane_update", pane_id: id, viewport, scrollback, is_initial: before === null }, cursor);
  }

  private sendClosed(id: PaneId): void {
    delete this.cursor.panes[id];
    delete this.cursor.rows[id];
    const movedTo = this.session.closedPanes.find(id)?.movedTo;
    if (movedTo) this.move = paneMoved(id, movedTo);
    this.sender.send({ event: "pane_closed", pane_id: id, ...(movedTo && { moved_to: movedTo }) }, this.cursor);
  }
}
