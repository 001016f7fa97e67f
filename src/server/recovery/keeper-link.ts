import { messageOf } from "../../base/errors.ts";
import { READABLE } from "../../os/ffi/platform.ts";
import { close } from "../../os/ipc/descriptor.ts";
import type { Descriptors } from "../../os/ipc/passing.ts";
import { socketPair } from "../../os/ipc/socket.ts";
import type { MainLoop, Timer, Watcher } from "../../os/loop/loop.ts";
import type { Children } from "../../os/process/children.ts";
import { keeperEnvironment, ownExecutable, spawnRole } from "../../os/process/self.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import { FdMessageReader, sendFdMessage } from "./fd-messages.ts";
import { Heartbeat } from "./heartbeat.ts";
import { type FromKeeper, KEEPER_LINK, LOG_FILE, type ToKeeper } from "./messages.ts";
import { StatusQueries } from "./status-queries.ts";

/** Keeps a keeper that cannot start, or keeps being killed, from taking all the server's time. */
const LEAST_MS_BETWEEN_KEEPERS = 250;
const RETRY_MS = 2000;
const STDIN = 0;

export interface Keeper {
  link: number;
  pid: number;
}

/** What the keeper is to hold and know. */
export interface KeeperSource {
  readonly children: Children;
  descriptors(): Descriptors;
  status(): SessionInfo;
  warn(message: string): void;
}

/** Tells the keeper that this server's runtime is up. The keeper writes its own complaints to `log`. */
export function reportStart(link: number, log?: number): void {
  sendFdMessage(link, { type: "started" } satisfies ToKeeper, new Map(log === undefined ? [] : [[LOG_FILE, log]]));
}

/** The server's side of its keeper: it keeps the keeper's descriptors up to date, and replaces one that dies. */
export class KeeperLink implements Watcher {
  keeper: Keeper | undefined;
  private readonly statuses: StatusQueries;
  private reader: FdMessageReader<FromKeeper> | undefined;
  private held = new Set<string>();
  /** The name that the keeper knows the session by. The listening descriptors change only with it. */
  toldName: string | undefined;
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

  /** Goes on with a keeper that is running, and has the descriptors named in `held`. */
  inherit(keeper: Keeper, held: Iterable<string>): void {
    this.keeper = keeper;
    this.held = new Set(held);
    this.toldName = undefined;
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
      const pid = spawnRole("--keeper", { fd: theirs, as: STDIN }, keeperEnvironment());
      close(theirs);
      this.source.children.onExit(pid, () => {});
      this.inherit({ link: ours, pid }, []);
    } catch (error) {
      for (const fd of sockets) close(fd);
      this.source.warn(`The session has no keeper, and would not survive a crash: ${messageOf(error)}`);
      this.restart.setIn(RETRY_MS);
    }
    this.update();
  }

  /** Has the old version's keeper turn into one of this version. If it exits instead, another is started as usual. */
  upgrade(old: Keeper): void {
    const [ours, theirs] = socketPair();
    this.inherit({ link: ours, pid: old.pid }, []);
    this.update();
    const goodbye: ToKeeper = { type: "goodbye", successor: ownExecutable() };
    sendFdMessage(old.link, goodbye, new Map([[KEEPER_LINK, theirs]]));
    // macOS shuts down a socket that exists only in a message, so our copy stays until the old link has closed.
    const lastWords = new FdMessageReader(old.link, () => {});
    const watcher: Watcher = {
      readable: () => {
        if (lastWords.read()) return;
        this.loop.watch(old.link, 0, watcher);
        for (const fd of [old.link, theirs]) close(fd);
      },
    };
    this.loop.watch(old.link, READABLE, watcher);
  }

  /** When this returns, the keeper has every descriptor or is sure to get it. */
  update(): void {
    if (!this.keeper) return;
    const all = this.source.descriptors();
    const drop = [...this.held].filter((name) => !all.has(name));
    this.hold(all, drop);
  }

  /** The same, for a caller that knows all that is new and all that has gone. */
  hold(descriptors: Descriptors, drop: string[]): void {
    if (!this.keeper) return;
    const session = this.source.status();
    const added = new Map([...descriptors].filter(([name]) => !this.held.has(name)));
    if (added.size === 0 && drop.length === 0 && session.name === this.toldName) return;
    for (const name of drop) this.held.delete(name);
    for (const name of added.keys()) this.held.add(name);
    this.toldName = session.name;
    this.send({ type: "hold", drop, session }, added);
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

  /** Returns whether there was a keeper to tell. One that has let its socket fill is stuck, and is replaced. */
  private send(message: ToKeeper, descriptors?: Descriptors): boolean {
    if (!this.keeper || this.dismissed) return false;
    if (!sendFdMessage(this.keeper.link, message, descriptors)) this.kill();
    return true;
  }
}
