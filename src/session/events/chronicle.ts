import type { PaneNews } from "../../protocol/events.ts";
import type { PaneState } from "../../protocol/info.ts";
import { focusedPane } from "../focus/focus.ts";
import { viewers } from "../lookup.ts";
import { type ClosedPane, ClosedPanes } from "../panes/closed-panes.ts";
import type { ProcessInfo, SessionEvent } from "../ports.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { snapshotOf, type TabSnapshot } from "../tab-snapshots.ts";
import { paneTitle, tabName } from "../view/titles.ts";
import { EventLog, type LoggedEntry } from "./event-log.ts";

/** A program that keeps setting its title is looked at this often. */
const LOOK_MS = 50;
const MAX_NOTIFICATION_BYTES = 4096;
/** A client of the last server that is not back by then has detached. */
const RETURN_MS = 10_000;

/** A pane as the events so far describe it. */
interface KnownPane {
  title: string;
  cwd: string;
  state: PaneState;
  ending?: Pick<ClosedPane, "status" | "endedAt">;
  attentionAt?: number | undefined;
}

export interface PaneMemory {
  cwd?: string | undefined;
  attentionAt?: number | undefined;
  endedAt?: number | undefined;
}

/** What events have said and the session's state does not hold. The next server needs it so as not to say it again. */
export interface Told {
  clients: number[];
  panes: Record<string, PaneMemory>;
}

function clip(text: string): string {
  return Buffer.from(text).toString("utf8", 0, MAX_NOTIFICATION_BYTES);
}

/** Turns what happens in a session into events, mostly by comparing it with what it was, so that no action need tell. */
export class Chronicle {
  readonly log: EventLog;
  readonly closed = new ClosedPanes();
  hasEnded = false;
  /** Rises whenever `told` would give something new. */
  toldRevision = 0;
  private inherited: Told["panes"] = {};
  /** The last server's clients, until they have come back. */
  private returning = new Set<number>();
  private readonly panes = new Map<Pane, KnownPane>();
  private readonly tabs = new Map<number, string>();
  private readonly compared = new WeakSet<TabSnapshot>();
  private clients: readonly number[] = [];
  private focus = new Map<Client, Pane | undefined>();
  /** Those whose title or directory may have changed. */
  private readonly stale = new Set<Pane>();

  constructor(
    private readonly session: Session,
    /** The session was another server's, and what it holds at first is no news. */
    private isInherited: boolean,
  ) {
    this.log = new EventLog(session);
    session.events.subscribe((event) => this.hear(event));
  }

  /** Takes over from an earlier server, before the session is first settled. */
  restore({ events, closed, told }: { events: LoggedEntry[]; closed: ClosedPane[]; told: Told | undefined }): void {
    this.log.restore(events);
    this.closed.restore(closed);
    this.inherited = told?.panes ?? {};
    this.clients = told?.clients ?? [];
    this.returning = new Set(this.clients);
    if (this.returning.size === 0) return;
    this.session.scheduler.after(RETURN_MS, () => {
      this.returning.clear();
      if (!this.hasEnded) this.compareClients();
    });
  }

  told(): Told {
    const panes = [...this.panes].map(([pane, { cwd, attentionAt, ending }]): [string, PaneMemory] => [
      pane.id,
      { cwd: cwd === pane.cwd ? undefined : cwd, attentionAt, endedAt: ending?.endedAt },
    ]);
    const notable = panes.filter(([, memory]) => Object.values(memory).some((value) => value !== undefined));
    return { clients: [...this.clients], panes: Object.fromEntries(notable) };
  }

  /** The mark at which a pane came to want the attention that it wants now. */
  attentionAt(pane: Pane): number | undefined {
    return pane.attention ? (this.panes.get(pane)?.attentionAt ?? this.session.mark) : undefined;
  }

  endedAt(pane: Pane): number | undefined {
    return this.panes.get(pane)?.ending?.endedAt;
  }

  private hear(event: SessionEvent): void {
    if (this.hasEnded) return;
    switch (event.type) {
      case "inspected":
        // A shell that does not report its directory gives no other sign of leaving it.
        if (this.log.listeners.size > 0) this.compareCwd(event.pane, event.process);
        break;
      case "announced":
        this.lookSoon(event.pane);
        break;
      case "changed":
        this.compare();
        break;
      case "exited":
        this.exited(event.pane, event.status);
        break;
      case "closing":
        this.closing(event.pane);
        break;
      case "command-finished":
        this.tell(event.pane, { event: "command_finished", exit_status: event.status });
        break;
      case "notification":
        this.tell(event.pane, { event: "notification", title: clip(event.title), body: clip(event.body) });
        break;
      case "ending":
        this.compareClosedTabs();
        this.hasEnded = true;
        this.log.add({ event: "session_ended" });
    }
  }

  private tell(pane: Pane, news: PaneNews): void {
    if (this.isInherited) return;
    this.log.add({ pane_id: pane.id, tab_id: pane.tabId, purpose: pane.attributes.purpose ?? null, ...news });
  }

  private lookSoon(pane: Pane): void {
    if (this.stale.size === 0) this.session.scheduler.after(LOOK_MS, () => this.look());
    this.stale.add(pane);
  }

  private look(): void {
    for (const pane of this.stale) {
      const known = this.panes.get(pane);
      if (!known || this.hasEnded) continue;
      this.compareTitle(pane, known);
      this.compareCwd(pane, this.session.processes.inspect(pane));
    }
    this.stale.clear();
  }

  private compareCwd(pane: Pane, process: ProcessInfo | undefined): void {
    const known = this.panes.get(pane);
    const cwd = process?.worker.cwd;
    if (!known || cwd === undefined || cwd === known.cwd) return;
    this.tell(pane, { event: "pane_cwd", cwd });
    known.cwd = cwd;
    this.toldRevision++;
  }

  private exited(pane: Pane, status: number | null): void {
    const known = this.panes.get(pane);
    if (!known) return;
    this.compareTitle(pane, known);
    this.tell(pane, { event: "pane_exited", exit_status: status });
    known.ending = { status, endedAt: this.inherited[pane.id]?.endedAt ?? this.session.mark };
    this.toldRevision++;
  }

  private closing(pane: Pane): void {
    const known = this.panes.get(pane);
    if (!known) return;
    this.panes.delete(pane);
    this.closed.add(this.session, pane, known.ending ?? { status: null, endedAt: this.session.mark + 1 });
    this.tell(pane, { event: "pane_closed" });
  }

  private compare(): void {
    const editions = this.session.tabs.map((tab) => snapshotOf(this.session, tab));
    const changed = editions.filter((edition) => !this.compared.has(edition));
    for (const edition of changed) this.compared.add(edition);
    for (const { tab } of changed) this.compareTab(tab);
    for (const { panes } of changed) for (const pane of panes) this.comparePane(pane);
    if (this.tabs.size > this.session.tabs.length) this.compareClosedTabs();
    this.compareClients();
    this.isInherited = false;
    this.inherited = {};
  }

  private compareTab(tab: Tab): void {
    const [name, previous] = [tabName(tab), this.tabs.get(tab.id)];
    this.tabs.set(tab.id, name);
    if (name === previous || this.isInherited) return;
    if (previous === undefined) this.log.add({ event: "tab_opened", tab_id: tab.id, name });
    else this.log.add({ event: "tab_renamed", tab_id: tab.id, name, previous });
  }

  private compareClosedTabs(): void {
    const open = new Set(this.session.tabs.map(({ id }) => id));
    for (const [id, name] of this.tabs) {
      if (open.has(id)) continue;
      this.tabs.delete(id);
      this.log.add({ event: "tab_closed", tab_id: id, name });
    }
  }

  private comparePane(pane: Pane): void {
    const known = this.panes.get(pane) ?? this.opened(pane);
    this.compareTitle(pane, known);
    if (typeof pane.held !== "object") known.ending = undefined;
    else if (!known.ending) this.exited(pane, pane.held.status);
    const attentionAt = this.attentionAt(pane);
    if (attentionAt !== known.attentionAt) this.toldRevision++;
    known.attentionAt = attentionAt;
    const state = pane.activity?.state ?? "unknown";
    if (state !== known.state) this.tell(pane, { event: "pane_state", state, previous: known.state });
    known.state = state;
  }

  private opened(pane: Pane): KnownPane {
    const { cwd = pane.cwd, attentionAt } = this.inherited[pane.id] ?? {};
    const known: KnownPane = { title: paneTitle(this.session, pane), cwd, attentionAt, state: "unknown" };
    this.panes.set(pane, known);
    this.tell(pane, { event: "pane_opened", title: known.title });
    return known;
  }

  private compareTitle(pane: Pane, known: KnownPane): void {
    const title = paneTitle(this.session, pane);
    if (title !== known.title) this.tell(pane, { event: "pane_title", title });
    known.title = title;
  }

  private compareClients(): void {
    const { session, log, clients, focus, returning } = this;
    for (const { id } of session.clients) returning.delete(id);
    this.clients = [...session.clients.map(({ id }) => id), ...returning];
    const left = clients.filter((id) => !this.clients.includes(id));
    const came = this.clients.filter((id) => !clients.includes(id));
    for (const id of left) log.add({ event: "client_detached", client_id: id });
    for (const id of came) log.add({ event: "client_attached", client_id: id });
    this.toldRevision += left.length + came.length;
    if (session.tabs.length === 0) return;
    this.focus = new Map(viewers(session).map((client) => [client, focusedPane(session, client)]));
    for (const [client, pane] of this.focus) {
      if (pane && focus.has(client) && focus.get(client) !== pane)
        this.tell(pane, { event: "focus_changed", client_id: client === session.headlessClient ? null : client.id });
    }
  }
}

const chronicles = new WeakMap<Session, Chronicle>();

/** The server asks first, before the session has anything in it, so that the events go back to its start. */
export function chronicleOf(session: Session, isInherited = false): Chronicle {
  return chronicles.getOrInsertComputed(session, () => new Chronicle(session, isInherited));
}
