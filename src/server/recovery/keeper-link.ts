import { messageOf } from "../../base/errors.ts";
import { READABLE } from "../../os/ffi/platform.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { socketPair } from "../../os/ipc/socket.ts";
import type { MainLoop, Timer, Watcher } from "../../os/loop/loop.ts";
import type { Children } from "../../os/process/children.ts";
import { ownExecutable, spawnRole } from "../../os/process/self.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import { FdMessageReader, sendFdMessage } from "./fd-messages.ts";
import { Heartbeat } from "./heartbeat.ts";
import { type FromKeeper, KEEPER_LINK, LOG_FILE, scoped, type ToKeeper, unscoped } from "./messages.ts";
import { StatusQueries } from "./status-queries.ts";

/** Keeps a keeper that cannot start, or keeps being killed, from taking all the server's time. */
const LEAST_MS_BETWEEN_KEEPERS = 250;
const RETRY_MS = 2000;
const STDIN = 0;

export interface Keeper {
  link: number;
  pid: number;
}

/** Descriptors for the keeper to hold: a session's, or else the server's own. */
export interface Holding {
  session?: { key: string; info: SessionInfo };
  descriptors: Descriptors;
}

/** The same descriptors, by the names that they have in the keeper and in a handoff. */
export function withFullNames({ session, descriptors }: Holding): Descriptors {
  return session ? new Map(descriptors.entries().map(([name, fd]) => [scoped(session.key, name), fd])) : descriptors;
}

export interface KeeperSource {
  readonly children: Children;
  holdings(): Holding[];
  warn(message: string): void;
}

/** Tells the keeper that this server has started. The keeper writes its own errors to `log`. */
export function reportStart(link: number, log?: number): void {
  sendFdMessage(link, { type: "started" } satisfies ToKeeper, new Map(log === undefined ? [] : [[LOG_FILE, log]]));
}

/** The server's side of its keeper: it keeps the keeper's descriptors up to date, and replaces one that dies. */
export class KeeperLink implements Watcher {
  keeper: Keeper | undefined;
  private readonly statuses: StatusQueries;
  private reader: FdMessageReader<FromKeeper> | undefined;
  /** The full names of the descriptors that the keeper has, by their session's key. */
  private held = new Map<string | undefined, Set<string>>();
  private startedAt = Number.NEGATIVE_INFINITY;
  private dismissed = false;
  private readonly restart: Timer;
  private readonly heartbeat: Heartbeat;

  constructor(
    private readonly loop: MainLoop,
    private readonly source: KeeperSource,
  ) {
    this.restart = loop.timer(() => this.start());
    this.heartbeat = new Heartbeat(loop, (type) => this.send({ type }));
    this.statuses = new StatusQueries(loop, (pids) => this.send({ type: "statuses", pids }));
    source.children.askStatus = (pid, answer) => this.statuses.ask(pid, answer);
  }

  /** Adopts a running keeper, which already has the descriptors named in `held`. */
  inherit(keeper: Keeper, held: Iterable<string>): void {
    this.keeper = keeper;
    const groups = Map.groupBy(held, (name) => unscoped(name).sessionKey);
    this.held = new Map(groups.entries().map(([key, names]) => [key, new Set(names)]));
    this.reader = new FdMessageReader<FromKeeper>(keeper.link, (message) => {
      if (message.type === "statuses") this.statuses.answered(message.statuses);
      else this.heartbeat.beat();
    });
    this.loop.watch(keeper.link, READABLE, this);
  }

  start(): void {
    this.startedAt = performance.now();
    let sockets: number[] = [];
    try {
      const [ours, theirs] = socketPair();
      sockets = [ours, theirs];
      const pid = spawnRole("--keeper", { fd: theirs, as: STDIN });
      close(theirs);
      this.source.children.onExit(pid, () => {});
      this.inherit({ link: ours, pid }, []);
    } catch (error) {
      for (const fd of sockets) close(fd);
      this.source.warn(`The server has no keeper, and its sessions would not survive a crash: ${messageOf(error)}`);
      this.restart.setIn(RETRY_MS);
    }
    this.update();
  }

  /** Tells the old version's keeper to `exec` this version. If it exits instead, another is started as usual. */
  upgrade(old: Keeper): void {
    const [ours, theirs] = socketPair();
    this.inherit({ link: ours, pid: old.pid }, []);
    this.update();
    const goodbye: ToKeeper = { type: "goodbye", successor: ownExecutable() };
    sendFdMessage(old.link, goodbye, new Map([[KEEPER_LINK, theirs]]));
    // macOS shuts down a socket that exists only in a message, so our copy stays until the old link has closed.
    const oldReader = new FdMessageReader(old.link, () => {});
    const watcher: Watcher = {
      readable: () => {
        if (oldReader.read()) return;
        this.loop.watch(old.link, 0, watcher);
        for (const fd of [old.link, theirs]) close(fd);
      },
    };
    this.loop.watch(old.link, READABLE, watcher);
  }

  /** When this returns, the keeper has every descriptor or is sure to get it. */
  update(): void {
    if (this.keeper) this.replace(this.source.holdings());
  }

  /** Adds descriptors to those that the keeper holds for the same session or server. */
  add(holding: Holding): void {
    this.hold([holding], false);
  }

  /** Replaces all the descriptors that the keeper holds for each of these sessions, or for the server. */
  replace(holdings: readonly Holding[]): void {
    this.hold(holdings, true);
  }

  release(sessionKey: string): void {
    this.send({ type: "hold", drop: [...(this.held.get(sessionKey) ?? [])], sessions: { [sessionKey]: null } });
    this.held.delete(sessionKey);
  }

  reportResumed(): void {
    this.send({ type: "resumed" });
  }

  /** Tells the keeper to exit. It has done so when `keeper` is unset. */
  dismiss(): void {
    this.send({ type: "goodbye" });
    this.dismissed = true;
    this.restart.cancel();
  }

  kill(): void {
    // As long as its end of the link is open, the pid is still the keeper's.
    if (this.keeper && this.reader?.read()) process.kill(this.keeper.pid, "SIGKILL");
  }

  readable(): void {
    if (!this.keeper || this.reader?.read()) return;
    this.loop.watch(this.keeper.link, 0, this);
    close(this.keeper.link);
    this.keeper = undefined;
    if (!this.dismissed) this.restart.setAt(this.startedAt + LEAST_MS_BETWEEN_KEEPERS);
  }

  private hold(holdings: readonly Holding[], dropsOthers: boolean): void {
    if (!this.keeper) return;
    const added = new Map<string, number>();
    const drop: string[] = [];
    for (const holding of holdings) {
      const held = this.held.getOrInsertComputed(holding.session?.key, () => new Set());
      const wanted = withFullNames(holding);
      if (dropsOthers) for (const name of held) if (!wanted.has(name) && held.delete(name)) drop.push(name);
      for (const [name, fd] of wanted) if (!held.has(name) && held.add(name)) added.set(name, fd);
    }
    const sessions = Object.fromEntries(
      holdings.flatMap(({ session }) => (session ? [[session.key, session.info]] : [])),
    );
    this.send({ type: "hold", drop, sessions }, added);
  }

  /** Returns whether there was a keeper to tell. One that has let its socket fill is stuck, and is replaced. */
  private send(message: ToKeeper, descriptors?: Descriptors): boolean {
    if (!this.keeper || this.dismissed) return false;
    if (!sendFdMessage(this.keeper.link, message, descriptors)) this.kill();
    return true;
  }
}
