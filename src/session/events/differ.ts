import type { PaneAddress } from "../../protocol/events.ts";
import type { PaneState } from "../../protocol/info.ts";
import { isDone } from "../activity/done.ts";
import { focusedPane } from "../focus/focus.ts";
import { viewers } from "../lookup.ts";
import type { ClosedPane } from "../panes/closed-panes.ts";
import type { ProcessInfo } from "../ports.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { snapshotOf, type TabSnapshot } from "../tab-snapshots.ts";
import { paneTitle, tabName } from "../view/titles.ts";
import type { DiffEvent, SessionEvent } from "./bus.ts";
import type { Differ, DifferMemory, PaneMemory } from "./differ-memory.ts";
import { toPublicEvent } from "./public-events.ts";

/** A program that keeps setting its title is looked at this often. */
const LOOK_MS = 50;
/** A client of the last server that is not back by then has detached. */
const RETURN_MS = 10_000;

/** A pane as the events so far describe it. */
interface KnownPane {
  title: string;
  cwd: string;
  state: PaneState;
  done?: boolean;
  ending?: Pick<ClosedPane, "status" | "endedAt">;
  attentionAt?: number | undefined;
}

/**
 * Emits the events that follow from comparing the session with what it was. It also writes the event log and the record
 * of closed panes, since it knows which panes their readers have been told of.
 */
export class SessionDiffer implements Differ {
  memoryRevision = 0;
  /** The session was another server's, and has not been compared yet. */
  private isInherited = false;
  private inherited: DifferMemory["panes"] = {};
  private name: string | undefined;
  /** The last server's clients, until they have come back. */
  private returning = new Set<number>();
  private readonly panes = new Map<Pane, KnownPane>();
  private readonly arrivals = new WeakMap<Pane, PaneAddress>();
  private readonly tabs = new Map<number, string>();
  private readonly compared = new WeakSet<TabSnapshot>();
  private clients: readonly number[] = [];
  private focus = new Map<Client, Pane | undefined>();
  /** Those whose title or directory may have changed. */
  private readonly stale = new Set<Pane>();

  constructor(private readonly session: Session) {
    session.events.subscribe((event) => this.handle(event));
  }

  restore(memory: DifferMemory | undefined): void {
    this.isInherited = true;
    this.inherited = memory?.panes ?? {};
    this.clients = memory?.clients ?? [];
    this.returning = new Set(this.clients);
    if (this.returning.size === 0) return;
    this.session.scheduler.after(RETURN_MS, () => {
      this.returning.clear();
      if (!this.session.eventLog.hasEnded) this.compareClients();
    });
  }

  memory(): DifferMemory {
    const panes = [...this.panes].map(([pane, { cwd, attentionAt, ending }]): [string, PaneMemory] => [
      pane.id,
      { cwd: cwd === pane.cwd ? undefined : cwd, attentionAt, endedAt: ending?.endedAt },
    ]);
    const notable = panes.filter(([, memory]) => Object.values(memory).some((value) => value !== undefined));
    return { clients: [...this.clients], panes: Object.fromEntries(notable) };
  }

  attentionAt(pane: Pane): number | undefined {
    return pane.attention ? (this.panes.get(pane)?.attentionAt ?? this.session.mark) : undefined;
  }

  endedAt(pane: Pane): number | undefined {
    return this.panes.get(pane)?.ending?.endedAt;
  }

  private handle(event: SessionEvent): void {
    if (this.session.eventLog.hasEnded) return;
    switch (event.type) {
      case "pane_inspected":
        // A shell that does not report its directory gives no other sign of leaving it.
        if (this.session.eventLog.listeners.size > 0) this.compareCwd(event.pane, event.process);
        break;
      case "pane_reported":
        this.lookSoon(event.pane);
        break;
      case "session_changed":
        this.compare();
        break;
      case "pane_exited":
        this.exited(event.pane, event.status);
        break;
      case "pane_closed":
        this.closed(event.pane, event.movedTo);
        break;
      case "pane_arriving":
        this.arrivals.set(event.pane, event.movedFrom);
        break;
      case "session_ended":
        this.compareClosedTabs();
        this.log(event);
        break;
      default:
        this.log(event);
    }
  }

  private log(event: SessionEvent): void {
    const body = toPublicEvent(event);
    if (body && !(this.isInherited && "pane_id" in body)) this.session.eventLog.add(body);
  }

  /** The event comes back to `handle`, which logs it. */
  private emit(event: DiffEvent): void {
    if (!this.isInherited) this.session.events.emit(event);
  }

  private lookSoon(pane: Pane): void {
    if (this.stale.size === 0) this.session.scheduler.after(LOOK_MS, () => this.look());
    this.stale.add(pane);
  }

  private look(): void {
    for (const pane of this.stale) {
      const known = this.panes.get(pane);
      if (!known || this.session.eventLog.hasEnded) continue;
      this.compareTitle(pane, known);
      this.compareCwd(pane, this.session.processes.inspect(pane));
    }
    this.stale.clear();
  }

  private compareCwd(pane: Pane, process: ProcessInfo | undefined): void {
    const known = this.panes.get(pane);
    const cwd = process?.worker.cwd;
    if (!known || cwd === undefined || cwd === known.cwd) return;
    known.cwd = cwd;
    this.memoryRevision++;
    this.emit({ type: "pane_cwd", pane, cwd });
  }

  private exited(pane: Pane, status: number | null): void {
    const known = this.panes.get(pane);
    if (!known) return;
    this.compareTitle(pane, known);
    this.log({ type: "pane_exited", pane, status });
    known.ending = { status, endedAt: this.inherited[pane.id]?.endedAt ?? this.session.mark };
    this.memoryRevision++;
  }

  private closed(pane: Pane, movedTo: PaneAddress | undefined): void {
    const known = this.panes.get(pane);
    if (!known) return;
    this.panes.delete(pane);
    const { closedPanes, paneRuntime } = this.session;
    // The mark that the event is about to get.
    const mark = this.session.mark + 1;
    const ending = { status: null, endedAt: mark, ...known.ending, movedTo };
    closedPanes.add(pane, paneRuntime.screenOf(pane)?.terminal, mark, ending);
    this.log({ type: "pane_closed", pane, movedTo });
  }

  private compare(): void {
    this.compareName();
    const snapshots = this.session.tabs.map((tab) => snapshotOf(this.session, tab));
    const changed = snapshots.filter((snapshot) => !this.compared.has(snapshot));
    for (const snapshot of changed) this.compared.add(snapshot);
    for (const { tab } of changed) this.compareTab(tab);
    for (const { panes } of changed) for (const pane of panes) this.comparePane(pane);
    if (this.tabs.size > this.session.tabs.length) this.compareClosedTabs();
    this.compareClients();
    this.isInherited = false;
    this.inherited = {};
    if (changed.length > 0) this.emit({ type: "panes_changed", panes: changed.flatMap(({ panes }) => panes) });
  }

  private compareName(): void {
    const [name, previous] = [this.session.name, this.name];
    this.name = name;
    if (previous !== undefined && name !== previous) this.emit({ type: "session_renamed", name, previous });
  }

  private compareTab(tab: Tab): void {
    const [name, previous] = [tabName(tab), this.tabs.get(tab.id)];
    this.tabs.set(tab.id, name);
    if (name === previous) return;
    if (previous === undefined) this.emit({ type: "tab_opened", tabId: tab.id, name });
    else this.emit({ type: "tab_renamed", tabId: tab.id, name, previous });
  }

  private compareClosedTabs(): void {
    const open = new Set(this.session.tabs.map(({ id }) => id));
    for (const [id, name] of this.tabs) {
      if (open.has(id)) continue;
      this.tabs.delete(id);
      this.emit({ type: "tab_closed", tabId: id, name });
    }
  }

  private comparePane(pane: Pane): void {
    const known = this.panes.get(pane) ?? this.opened(pane);
    this.compareTitle(pane, known);
    if (typeof pane.held !== "object") known.ending = undefined;
    else if (!known.ending) this.exited(pane, pane.held.status);
    const attentionAt = this.attentionAt(pane);
    if (attentionAt !== known.attentionAt) this.memoryRevision++;
    known.attentionAt = attentionAt;
    const state = pane.activity?.state ?? "unknown";
    const previous = known.state;
    known.state = state;
    const [done, wasDone] = [isDone(this.session, pane), known.done === true];
    known.done = done;
    if (state !== previous) this.emit({ type: "pane_state", pane, state, previous, done });
    if (done !== wasDone) this.emit({ type: "pane_done", pane, done });
  }

  private opened(pane: Pane): KnownPane {
    const { cwd = pane.cwd, attentionAt } = this.inherited[pane.id] ?? {};
    const known: KnownPane = { title: paneTitle(this.session, pane), cwd, attentionAt, state: "unknown" };
    // Its exit was an event of the session that it comes from.
    if (this.arrivals.has(pane) && typeof pane.held === "object")
      known.ending = { status: pane.held.status, endedAt: this.session.mark };
    this.panes.set(pane, known);
    this.emit({ type: "pane_opened", pane, title: known.title, movedFrom: this.arrivals.get(pane) });
    return known;
  }

  private compareTitle(pane: Pane, known: KnownPane): void {
    const title = paneTitle(this.session, pane);
    if (title === known.title) return;
    known.title = title;
    this.emit({ type: "pane_title", pane, title });
  }

  private compareClients(): void {
    const { session, clients, focus, returning } = this;
    for (const { id } of session.clients) returning.delete(id);
    this.clients = [...session.clients.map(({ id }) => id), ...returning];
    const left = clients.filter((id) => !this.clients.includes(id));
    const came = this.clients.filter((id) => !clients.includes(id));
    for (const id of left) session.events.emit({ type: "client_detached", clientId: id });
    for (const id of came) session.events.emit({ type: "client_attached", clientId: id });
    this.memoryRevision += left.length + came.length;
    if (session.tabs.length === 0) return;
    this.focus = new Map(viewers(session).map((client) => [client, focusedPane(session, client)]));
    for (const [client, pane] of this.focus) {
      if (pane && focus.has(client) && focus.get(client) !== pane)
        this.emit({ type: "focus_changed", pane, clientId: client === session.headlessClient ? null : client.id });
    }
  }
}
