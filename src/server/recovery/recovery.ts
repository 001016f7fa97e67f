import { messageOf } from "../../base/errors.ts";
import { system } from "../../os/ffi/system.ts";
import { Journal } from "../../os/ipc/journal.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { markChanged } from "../../session/changes.ts";
import { chronicleOf } from "../../session/events/chronicle.ts";
import { leadingClient, viewers } from "../../session/lookup.ts";
import { sizeLeftBy } from "../../session/mobile/fit.ts";
import { reconcile } from "../../session/reconcile.ts";
import type { Client, Pane } from "../../session/state.ts";
import type { ReturningClient } from "../clients/returning.ts";
import type { TerminalPane } from "../panes/terminal-pane.ts";
import type { SessionRuntime } from "../session-runtime.ts";
import { Arena } from "./arena.ts";
import { CheckpointWriter, inputKey, type Surroundings, screenKey } from "./checkpoint.ts";
import { KeeperLink } from "./keeper-link.ts";
import { LogStore } from "./log-store.ts";
import { JOURNAL_FILES, ptyName } from "./messages.ts";
import type { ClientRecord } from "./records/client.ts";
import { ScreenCheckpoints } from "./screen-checkpoints.ts";

/** How long the checkpoint remembers a client that has not come back. */
const RETURN_TIMEOUT_MS = 60_000;

export function createJournal(): Journal {
  return new Journal([system.createMemoryFile(), system.createMemoryFile()]);
}

export function journalDescriptors({ files }: Journal): [string, number][] {
  return JOURNAL_FILES.map((name, index) => [name, files[index]!]);
}

function ptysOf(terminals: Iterable<TerminalPane>): Descriptors {
  const ptys = new Map<string, number>();
  for (const { running, pane } of terminals) if (running) ptys.set(ptyName(running.pid, pane), running.master);
  return ptys;
}

/** Keeps a session ready for its server's death: the state in a checkpoint, and the descriptors with a keeper. */
export class Recovery {
  readonly keeper: KeeperLink;
  readonly arena: Arena;
  readonly screens: ScreenCheckpoints;
  readonly logs: LogStore;
  /** An upgrade is waiting for the requests in hand. */
  isHandingOver = false;
  private readonly writer: CheckpointWriter;
  private committedRevision = -1;
  /** Typing changes who leads, and is no revision. */
  private committedLeader: Client | undefined;
  private committedName: string | undefined;
  private expected = new Map<number, ReturningClient>();
  private expectedUntil = 0;
  /** Since the keeper was last brought up to date: the panes whose programs have started, and whether any has ended. */
  private started: Pane[] = [];
  private hasLostProcess = true;
  private hasWarned = false;

  constructor(
    private readonly runtime: SessionRuntime,
    readonly journal: Journal,
    inherited?: Descriptors,
  ) {
    this.writer = new CheckpointWriter(journal);
    this.logs = new LogStore(journal, chronicleOf(runtime.session, inherited !== undefined));
    const warn = (message: string): void => runtime.log.warn(message);
    this.arena = new Arena(runtime.loop, { grew: (segment) => this.keeper.hold(segment, []), warn }, inherited);
    this.screens = new ScreenCheckpoints(runtime.loop, this.arena, journal, (write) => this.guard(write));
    this.keeper = new KeeperLink(runtime.loop, {
      children: runtime.panes.children,
      descriptors: () => this.descriptors(),
      status: () => runtime.status(),
      warn,
    });
    runtime.events.subscribe((event) => {
      if (event.type === "started") this.started.push(event.pane);
      else if (event.type === "exited" || event.type === "closing") this.hasLostProcess = true;
    });
  }

  /** When this returns, all that has been done so far would survive a crash. */
  commit(): void {
    const { runtime } = this;
    if (runtime.isEnding) return;
    reconcile(runtime.session);
    this.screens.commit();
    const leader = leadingClient(runtime.session);
    if (this.committedRevision === runtime.session.revision && this.committedLeader === leader && !this.logs.isDirty)
      return;
    this.committedRevision = runtime.session.revision;
    this.committedLeader = leader;
    this.guard(() => this.write());
  }

  /** Writes everything, down to pictures and unread input, as an upgrade needs. History stays where it is. */
  writeAll(journal: Journal): void {
    const { session, panes } = this.runtime;
    // Parsing what is held back may end a pane.
    for (const terminal of [...panes.terminals.values()]) terminal.hurry();
    markChanged(session);
    reconcile(session);
    const isOwn = journal === this.journal;
    if (isOwn) this.logs.write();
    (isOwn ? this.writer : new CheckpointWriter(journal)).write(session, this.surroundings());
    for (const terminal of panes.terminals.values()) {
      const { kept } = terminal;
      if (isOwn) this.screens.takeWhole(kept);
      else journal.put(screenKey(kept.uid), kept.terminal.snapshot());
      // Even if there is none, or what an earlier upgrade left in the journal would be typed again.
      journal.put(inputKey(kept.uid), terminal.unreadBytes());
    }
  }

  descriptors(): Descriptors {
    const { panes, listener } = this.runtime;
    const terminals = panes.terminals.values();
    return new Map([
      ...journalDescriptors(this.journal),
      ...this.arena.descriptors(),
      ...listener.descriptors(),
      ...ptysOf(terminals),
    ]);
  }

  /** These were attached to the last server, and will soon be back. */
  expect(clients: readonly ClientRecord[]): void {
    const ranked = clients.map((client, index) => ({ ...client, rank: clients.length - index }));
    this.expected = new Map(ranked.filter(({ id }) => id > 0).map((client) => [client.id, client]));
    this.expectedUntil = performance.now() + RETURN_TIMEOUT_MS;
  }

  claim(id: number | undefined): ReturningClient | undefined {
    const kept = this.expected.get(id ?? 0);
    this.expected.delete(id ?? 0);
    return kept;
  }

  /** The keeper gets a PTY before the checkpoint names it, and lets it go only when the checkpoint no longer does. */
  private write(): void {
    const { keeper, runtime } = this;
    const started = this.started.splice(0).flatMap(({ id }) => runtime.panes.terminals.get(id) ?? []);
    // Going through every descriptor is left for when one may have changed.
    if (keeper.toldName !== runtime.session.name) keeper.hold(this.descriptors(), []);
    else if (started.length > 0) keeper.hold(ptysOf(started), []);
    this.logs.write();
    this.writer.write(runtime.session, this.surroundings());
    if (this.hasLostProcess || this.committedName !== runtime.session.name) keeper.update();
    this.committedName = runtime.session.name;
    this.hasLostProcess = false;
  }

  private surroundings(): Surroundings {
    const { session, settings, panes } = this.runtime;
    if (performance.now() > this.expectedUntil) this.expected.clear();
    const present = viewers(session).toSorted((a, b) => b.activeAt - a.activeAt);
    const clients = present.map((client): ClientRecord => {
      const { id, view, mode, dark, group, marking, mobileWishes, mobile } = client;
      const size = sizeLeftBy(session, client);
      return { id, view, mode, size, dark, group, marking, mobileWishes, mobile, settings: settings.keptFor(client) };
    });
    return {
      settings: settings.kept(),
      clients: [...clients, ...this.expected.values()],
      pidOf: ({ id }) => panes.terminals.get(id)?.running?.pid,
    };
  }

  /** The session goes on without a checkpoint if there is no memory for one. */
  private guard(keep: () => void): void {
    try {
      keep();
    } catch (error) {
      if (!this.hasWarned) this.runtime.log.warn(`The checkpoint cannot be written: ${messageOf(error)}`);
      this.hasWarned = true;
    }
  }
}
