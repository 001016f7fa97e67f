import { messageOf } from "../../base/errors.ts";
import { system } from "../../os/ffi/system.ts";
import { Journal } from "../../os/ipc/journal.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import type { MainLoop } from "../../os/loop/loop.ts";
import type { Children } from "../../os/process/children.ts";
import type { Log } from "../../storage/log.ts";
import { PasteBuffers } from "../paste-buffers.ts";
import type { TmuxPort } from "../tmux/port.ts";
import { Arena } from "./arena.ts";
import { SESSION_KEY } from "./checkpoint.ts";
import { type Holding, KeeperLink } from "./keeper-link.ts";
import { JOURNAL_FILES, scoped, TMUX_MODEL_KEY, TMUX_START_KEY } from "./messages.ts";
import { ScreenCheckpoints } from "./screen-checkpoints.ts";
import type { SessionRecovery, SharedRecovery } from "./session-recovery.ts";

/** Sweeping unused records scans the whole journal, so it is not done at every checkpoint. */
const WRITES_BETWEEN_SWEEPS = 64;

interface Recoverable {
  readonly isEnding: boolean;
  readonly recovery: SessionRecovery;
  readonly log: Log;
}

export interface RecoveryServices {
  readonly loop: MainLoop;
  readonly log: Log;
  readonly children: Children;
  readonly socket: { descriptors(): [string, number][] } | undefined;
  readonly tmux: Pick<TmuxPort, "descriptors" | "records"> | undefined;
  /** The sessions that may have changed. */
  readonly active: ReadonlySet<Recoverable>;
  runningSessions(): Recoverable[];
}

/** A session whose state cannot be reconciled keeps its last checkpoint, and does not block the others' checkpoints. */
function hasChanged({ isEnding, recovery, log }: Recoverable): boolean {
  try {
    return !isEnding && recovery.takeChanges();
  } catch (error) {
    log.error(error);
    return false;
  }
}

export function createJournal(): Journal {
  return new Journal([system.createMemoryFile(), system.createMemoryFile()]);
}

export function openJournal(descriptors: Descriptors | undefined): Journal {
  const [first, second] = JOURNAL_FILES.map((name) => descriptors?.get(name));
  return first === undefined || second === undefined ? createJournal() : new Journal([first, second]);
}

export function journalDescriptors({ files }: Journal): [string, number][] {
  return JOURNAL_FILES.map((name, index) => [name, files[index]!]);
}

/** Keeps a server's sessions ready for a crash: their state in a checkpoint, and their descriptors with a keeper. */
export class Recovery implements SharedRecovery {
  readonly journal: Journal;
  readonly keeper: KeeperLink;
  readonly arena: Arena;
  readonly buffers: PasteBuffers;
  readonly screens: ScreenCheckpoints;
  /** An upgrade is waiting for requests in flight to finish. */
  isHandingOver = false;
  private writesUntilSweep = 0;
  private hasWarned = false;

  constructor(
    private readonly server: RecoveryServices,
    inherited?: Descriptors,
  ) {
    const { loop, children, log } = server;
    const warn = (message: string): void => log.warn(message);
    this.journal = openJournal(inherited);
    this.arena = new Arena(loop, { grew: (descriptors) => this.keeper.add({ descriptors }), warn }, inherited);
    this.buffers = new PasteBuffers(this.arena);
    this.screens = new ScreenCheckpoints(loop, this.arena, this.journal, (write) => this.guard(write));
    this.keeper = new KeeperLink(loop, { children, holdings: () => this.holdings(), warn });
  }

  /** When this returns, all that has been done so far would survive a crash. */
  commit(): void {
    let changed: SessionRecovery[] | undefined;
    for (const session of this.server.active) {
      if (!hasChanged(session)) continue;
      changed ??= [];
      changed.push(session.recovery);
    }
    this.screens.commit();
    let others: [string, Uint8Array][] | undefined;
    const { tmux } = this.server;
    if (tmux) this.guard(() => (others = tmux.records()));
    if (changed || others?.length) this.guard(() => this.write(changed ?? [], others));
  }

  /** Writes everything, down to pictures and unread input, as an upgrade needs. History stays where it is. */
  writeAll(journal: Journal): void {
    for (const { recovery } of this.server.runningSessions()) recovery.writeAll(journal);
    if (this.server.tmux) journal.putAll(this.server.tmux.records(true));
  }

  /** The server's own descriptors, and then each session's. */
  holdings(): Holding[] {
    const { journal, arena, server } = this;
    const sockets = [server.socket, server.tmux].flatMap((each) => each?.descriptors() ?? []);
    const own = [...journalDescriptors(journal), ...arena.descriptors(), ...sockets];
    return [{ descriptors: new Map(own) }, ...server.runningSessions().map(({ recovery }) => recovery.holding())];
  }

  /** Removes a session from the checkpoint, so that a crash does not restore it. */
  forget(sessionKey: string): void {
    this.keeper.release(sessionKey);
    this.writesUntilSweep = 0;
  }

  /**
   * The keeper gets a PTY before the checkpoint names it, and lets it go only when the checkpoint no longer does. The
   * sessions' own records are written as one, so a pane that has moved is in exactly one of them.
   */
  private write(changed: readonly SessionRecovery[], others: readonly [string, Uint8Array][] = []): void {
    for (const session of changed) session.beforeWrite();
    const own = changed.map((session) => [scoped(session.key, SESSION_KEY), session.writeRecords()] as const);
    this.journal.putAll([...own, ...others]);
    for (const session of changed) session.afterWrite();
    if (--this.writesUntilSweep <= 0) this.sweep();
  }

  private sweep(): void {
    const sessions = this.server.runningSessions();
    const wanted = new Set([
      TMUX_START_KEY,
      TMUX_MODEL_KEY,
      ...sessions.flatMap(({ recovery }) => recovery.recordKeys()),
    ]);
    // A key that ends with a colon stands for all that start with it.
    this.journal.keepOnly((key) => wanted.has(key) || wanted.has(key.slice(0, key.indexOf(":") + 1)));
    this.writesUntilSweep = WRITES_BETWEEN_SWEEPS * sessions.length;
  }

  /** The sessions go on without a checkpoint if there is no memory for one. */
  guard(write: () => void): void {
    try {
      write();
    } catch (error) {
      if (!this.hasWarned) this.server.log.warn(`The checkpoint cannot be written: ${messageOf(error)}`);
      this.hasWarned = true;
    }
  }
}
