import { failed } from "../../base/errors.ts";
import { readAs } from "../../base/shape.ts";
import type { Journal } from "../../os/ipc/journal.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import { markChanged } from "../../session/changes.ts";
import { focusedPane } from "../../session/focus/focus.ts";
import { leadingClient, viewers } from "../../session/lookup.ts";
import { sizeLeftBy } from "../../session/mobile/fit.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Client, Pane, PaneId, Session } from "../../session/state.ts";
import type { ReturningClient } from "../clients/returning.ts";
import type { TerminalPane } from "../panes/terminal-pane.ts";
import type { PasteBuffers } from "../paste-buffers.ts";
import type { Settings } from "../settings/settings.ts";
import {
  CheckpointWriter,
  countKey,
  inputKey,
  type RuntimeState,
  SESSION_KEY,
  screenKey,
  unpipedKey,
} from "./checkpoint.ts";
import { journalScope, type Records } from "./journal-scope.ts";
import type { Holding, KeeperLink } from "./keeper-link.ts";
import { LOG_PREFIX, LogStore } from "./log-store.ts";
import { pipeName, ptyName, scoped } from "./messages.ts";
import { type ClientRecord, type InputCount, inputCount } from "./records/client.ts";
import type { ScreenCheckpoints } from "./screen-checkpoints.ts";

/** How long the checkpoint remembers a client that has not come back. */
const RETURN_TIMEOUT_MS = 60_000;
/** How many absent clients that number their input are remembered, for any length of time. */
const MAX_AWAY = 32;

/** The part of recovery that a server's sessions share. */
export interface SharedRecovery {
  readonly journal: Journal;
  readonly keeper: KeeperLink;
  readonly buffers: PasteBuffers;
  readonly screens: ScreenCheckpoints;
  readonly isHandingOver: boolean;
  commit(): void;
  forget(sessionKey: string): void;
  guard(write: () => void): void;
}

export interface SessionRecoveryServices {
  readonly key: string;
  readonly session: Session;
  readonly settings: Pick<Settings, "kept" | "keptFor">;
  readonly panes: { readonly terminals: ReadonlyMap<PaneId, TerminalPane> };
  readonly listener: { descriptors(): Descriptors };
  status(): SessionInfo;
  activate(): void;
}

function descriptorsOf(terminals: Iterable<TerminalPane>): Descriptors {
  const descriptors = new Map<string, number>();
  for (const { running, pane, pipe } of terminals) {
    if (running) descriptors.set(ptyName(running.pid, pane), running.master);
    if (pipe) descriptors.set(pipeName(pipe.state.pid), pipe.fd);
  }
  return descriptors;
}

/** One session's part of the checkpoint, and of what the keeper holds. */
export class SessionRecovery {
  readonly key: string;
  readonly screens: ScreenCheckpoints;
  readonly logs: LogStore;
  private readonly writer: CheckpointWriter;
  private committedRevision = -1;
  /** The client that typed last. It is compared separately, since typing does not raise the revision. */
  private committedLeader: Client | undefined;
  private committedName: string | undefined;
  private expected = new Map<number, ReturningClient>();
  private expectedUntil = 0;
  /** By input stream, in the order in which they left. */
  private readonly away = new Map<string, ReturningClient>();
  private readonly records: Records;
  /** Changes not yet sent to the keeper: the panes whose programs have started, and whether any has ended or a pipe has changed. */
  private started: Pane[] = [];
  private areDescriptorsStale = false;

  constructor(
    private readonly runtime: SessionRecoveryServices,
    private readonly shared: SharedRecovery,
  ) {
    const { key, session } = runtime;
    const records = journalScope(shared.journal, key);
    this.key = key;
    this.records = records;
    this.screens = shared.screens;
    this.writer = new CheckpointWriter(records);
    this.logs = new LogStore(records, session);
    session.events.subscribe((event) => {
      if (event.type === "pane_started") this.gained(event.pane);
      else if (event.type === "pane_exited" || event.type === "pane_closed") this.lost();
    });
  }

  get isHandingOver(): boolean {
    return this.shared.isHandingOver;
  }

  /** When this returns, all that has been done so far would survive a crash. */
  commit(): void {
    this.runtime.activate();
    this.shared.commit();
  }

  /** A pane has a program that the keeper does not yet hold for this session. */
  gained(pane: Pane): void {
    this.started.push(pane);
  }

  /** A pane's program has ended, or is no longer this session's. */
  lost(): void {
    this.areDescriptorsStale = true;
  }

  pipesChanged(): void {
    this.areDescriptorsStale = true;
  }

  /** Records the clients of the previous server, which are expected to reconnect. */
  expect(clients: readonly ClientRecord[]): void {
    const ranked = clients.map((client, index) => ({ ...client, rank: clients.length - index }));
    this.expected = new Map(ranked.filter(({ id, input }) => id > 0 && !input).map((client) => [client.id, client]));
    for (const client of ranked.toReversed()) if (client.input) this.away.set(client.input.stream, client);
    this.expectedUntil = performance.now() + RETURN_TIMEOUT_MS;
  }

  claim(id: number | undefined): ReturningClient | undefined {
    const kept = this.expected.get(id ?? 0);
    this.expected.delete(id ?? 0);
    return kept;
  }

  /** Remembers the place of a client that numbers its input. Call it before the client is removed. */
  keepPlace(client: Client): void {
    if (client.inputStream === undefined || this.runtime.session.tabs.length === 0) return;
    this.away.set(client.inputStream, this.placeOf(client));
    for (const stream of [...this.away.keys()].slice(0, -MAX_AWAY)) this.away.delete(stream);
  }

  /** The place of a stream's client. One that is still attached keeps it too, as when a browser's tab is duplicated. */
  claimPlace(stream: string | undefined): ReturningClient | undefined {
    if (stream === undefined) return undefined;
    const present = this.runtime.session.clients.find(({ inputStream }) => inputStream === stream);
    const kept = present ? this.placeOf(present) : this.away.get(stream);
    this.away.delete(stream);
    return kept;
  }

  readCount(stream: string): InputCount | undefined {
    const bytes = this.records.get(countKey(stream));
    return bytes && readAs(inputCount, JSON.parse(Buffer.from(bytes).toString()), "the input count", failed);
  }

  writeCount(stream: string, count: InputCount): void {
    this.shared.guard(() => this.records.put(countKey(stream), Buffer.from(JSON.stringify(count))));
  }

  private placeOf(client: Client): ReturningClient {
    return { ...structuredClone(this.recordOf(client)), rank: client.activeAt };
  }

  /** Returns whether the session has changed since the last call. If so, the caller must write it. */
  takeChanges(): boolean {
    const { session } = this.runtime;
    reconcile(session);
    const leader = leadingClient(session);
    if (this.committedRevision === session.revision && this.committedLeader === leader && !this.logs.isDirty)
      return false;
    this.committedRevision = session.revision;
    this.committedLeader = leader;
    return true;
  }

  /** The keeper hears of a new session only when it has a checkpoint. */
  beforeWrite(): void {
    const { session, panes } = this.runtime;
    const started = this.started.splice(0).flatMap(({ id }) => panes.terminals.get(id) ?? []);
    if (this.committedName === undefined) return;
    // Listing every descriptor is slow, so do it only when one may have changed.
    if (this.committedName !== session.name) this.shared.keeper.add(this.holding());
    else if (started.length > 0) this.shared.keeper.add(this.holding(descriptorsOf(started)));
  }

  /** Writes all records but the session's own, which it returns. */
  writeRecords(): Uint8Array {
    this.logs.write();
    return this.writer.write(this.runtime.session, this.runtimeState());
  }

  afterWrite(): void {
    const { name } = this.runtime.session;
    if (this.areDescriptorsStale || this.committedName !== name) this.shared.keeper.replace([this.holding()]);
    this.committedName = name;
    this.areDescriptorsStale = false;
  }

  writeAll(journal: Journal): void {
    const { session, panes } = this.runtime;
    // Iterate over a copy, since parsing pending output may close a pane.
    for (const terminal of [...panes.terminals.values()]) terminal.hurry();
    markChanged(session);
    reconcile(session);
    const isOwn = journal === this.shared.journal;
    const records = journalScope(journal, this.key);
    records.put(
      SESSION_KEY,
      isOwn ? this.writeRecords() : new CheckpointWriter(records).write(session, this.runtimeState()),
    );
    for (const terminal of panes.terminals.values()) {
      const { kept } = terminal;
      if (isOwn) this.screens.takeWhole(kept);
      else journal.put(screenKey(kept.uid), kept.terminal.snapshot());
      // Write it even if it is empty. Otherwise input left by an earlier upgrade would be typed again.
      journal.put(inputKey(kept.uid), terminal.unreadBytes());
      if (terminal.pipe) journal.put(unpipedKey(kept.uid), terminal.pipe.unsent());
    }
  }

  /** The keys in the journal that the last checkpoint needs. */
  recordKeys(): string[] {
    const streams = [...this.away.keys(), ...this.runtime.session.clients.flatMap((each) => each.inputStream ?? [])];
    const own = [SESSION_KEY, LOG_PREFIX, ...this.writer.namedKeys(), ...streams.map(countKey)].map((name) =>
      scoped(this.key, name),
    );
    return [...own, ...this.runtime.panes.terminals.values().map(({ kept }) => screenKey(kept.uid))];
  }

  holding(descriptors: Descriptors = this.descriptors()): Holding {
    return { session: { key: this.key, info: this.runtime.status() }, descriptors };
  }

  private descriptors(): Descriptors {
    const { listener, panes } = this.runtime;
    return new Map([...listener.descriptors(), ...descriptorsOf(panes.terminals.values())]);
  }

  private recordOf(client: Client): ClientRecord {
    const { session, settings } = this.runtime;
    const stream = client.inputStream;
    const { id, view, mode, dark, group, marking, mobileWishes, mobile, inBackground, sidebar } = client;
    const size = sizeLeftBy(session, client);
    const kept = settings.keptFor(client);
    return {
      id,
      view,
      mode,
      detour: client.detour,
      size,
      dark,
      inBackground,
      group,
      marking,
      mobileWishes,
      mobile,
      sidebar,
      settings: kept,
      input: stream === undefined ? undefined : { stream, paneId: focusedPane(session, client)?.id },
    };
  }

  private runtimeState(): RuntimeState {
    const { session, settings, panes } = this.runtime;
    if (performance.now() > this.expectedUntil) this.expected.clear();
    const present = viewers(session).toSorted((a, b) => b.activeAt - a.activeAt);
    const clients = present.map((client) => this.recordOf(client));
    return {
      settings: settings.kept(),
      clients: [...clients, ...this.expected.values(), ...[...this.away.values()].reverse()],
      pidOf: ({ id }) => panes.terminals.get(id)?.running?.pid,
    };
  }
}
