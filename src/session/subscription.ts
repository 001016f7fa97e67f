import type { PaneDelivery } from "../protocol/events.ts";
import type { Happening } from "./host.ts";
import { leadingClient, requireScreen } from "./lookup.ts";
import { type Outlet, Sender } from "./outlet.ts";
import type { PaneScreen } from "./pane-screen.ts";
import type { Pane, Session } from "./state.ts";

/** The first change after quiet is delivered at once, and sustained output this often. */
const DELIVERY_MS = 33;

export interface SubscriptionOptions {
  /** How many rows of history go with the first delivery. */
  scrollback: number | undefined;
  ansi: boolean;
}

/** Delivers the rows that panes show, whenever they change, until all have closed. */
export class Subscription {
  private readonly sender: Sender<PaneDelivery>;
  /** What was last delivered for each pane that is still open. */
  private readonly delivered = new Map<Pane, string>();
  private readonly stale = new Set<Pane>();
  private deliveredAt = Number.NEGATIVE_INFINITY;
  private cancelDelivery: (() => void) | undefined;

  constructor(
    private readonly session: Session,
    private readonly options: SubscriptionOptions,
    outlet: Outlet<PaneDelivery>,
  ) {
    this.sender = new Sender(outlet, () => this.deliverStale());
  }

  run(panes: readonly Pane[]): Promise<undefined> {
    const { session, sender } = this;
    const screens = new Map(panes.map((pane) => [pane, requireScreen(session, pane, leadingClient(session))]));
    for (const [pane, screen] of screens) this.deliver(pane, screen);
    sender.cleanUp.defer(session.host.observe((happening) => this.hear(happening)));
    sender.cleanUp.defer(() => this.cancelDelivery?.());
    return sender.finished;
  }

  private hear(happening: Happening): void {
    if (happening.type === "settled") for (const pane of this.delivered.keys()) this.deliverSoon(pane);
    else if (!("pane" in happening) || !this.delivered.has(happening.pane)) return;
    else if (happening.type === "output") this.deliverSoon(happening.pane);
    else if (happening.type === "closing") this.closing(happening.pane);
  }

  private deliverSoon(pane: Pane): void {
    this.stale.add(pane);
    if (this.cancelDelivery || !this.sender.hasRoom) return;
    this.cancelDelivery = this.session.host.after(this.deliveredAt + DELIVERY_MS - performance.now(), () => {
      this.cancelDelivery = undefined;
      this.sender.flush();
    });
  }

  private deliverStale(): void {
    const { session } = this;
    for (const pane of this.stale) {
      if (!this.sender.hasRoom || session.tabs.length === 0) return;
      this.stale.delete(pane);
      const screen = session.host.screenOf(pane, leadingClient(session));
      // The end of a frame that is half drawn is announced as output.
      if (screen && !screen.frozen) this.deliver(pane, screen);
    }
  }

  /** Even a reader that is behind gets a pane's last screen. */
  private closing(pane: Pane): void {
    const screen = this.session.host.screenOf(pane);
    if (screen) this.deliver(pane, screen);
    this.delivered.delete(pane);
    this.stale.delete(pane);
    this.sender.send({ event: "pane_closed", pane_id: pane.id });
    if (this.delivered.size === 0) this.sender.finish();
  }

  private deliver(pane: Pane, screen: PaneScreen): void {
    const { ansi, scrollback } = this.options;
    const { viewTop, terminal } = screen;
    const viewport = screen.readLines(viewTop, viewTop + terminal.rows, { ansi });
    const [before, text] = [this.delivered.get(pane), viewport.join("\n")];
    const isInitial = before === undefined;
    if (!isInitial) this.deliveredAt = performance.now();
    if (text === before) return;
    this.delivered.set(pane, text);
    const history =
      isInitial && scrollback !== undefined ? screen.readLines(viewTop - scrollback, viewTop, { ansi }) : null;
    this.sender.send({ event: "pane_update", pane_id: pane.id, viewport, scrollback: history, is_initial: isInitial });
  }
}
