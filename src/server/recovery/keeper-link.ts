import { close, ENDED, readSome } from "../../os/descriptor.ts";
import { LEAN_HEAP } from "../../os/jit.ts";
import type { Loop, Timer, Watcher } from "../../os/loop.ts";
import type { Descriptors } from "../../os/passing.ts";
import { READABLE } from "../../os/platform.ts";
import { spawnRole } from "../../os/self.ts";
import { socketPair } from "../../os/socket.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import type { ToKeeper } from "./messages.ts";
import { sendParcel } from "./parcels.ts";

/** Keeps a keeper that cannot start, or keeps being killed, from taking all the server's time. */
const LEAST_MS_BETWEEN_KEEPERS = 250;
const RETRY_MS = 5000;

export interface Keeper {
  link: number;
  pid: number;
}

export interface Keepsakes {
  descriptors(): Descriptors;
  status(): SessionInfo;
  warn(message: string): void;
}

/** The server's side of its keeper: it keeps the keeper's descriptors up to date, and replaces one that dies. */
export class KeeperLink implements Watcher {
  keeper: Keeper | undefined;
  private held = new Set<string>();
  /** The name that the keeper knows the session by. The listening descriptors change only with it. */
  toldName: string | undefined;
  private startedAt = Number.NEGATIVE_INFINITY;
  private dismissed = false;
  private readonly restart: Timer;

  constructor(
    private readonly loop: Loop,
    private readonly keepsakes: Keepsakes,
  ) {
    this.restart = loop.timer(() => this.start());
  }

  /** Goes on with the keeper that started this server. */
  inherit(keeper: Keeper, held: Iterable<string>): void {
    this.keeper = keeper;
    this.held = new Set(held);
    this.loop.watch(keeper.link, READABLE, this);
  }

  start(): void {
    this.startedAt = performance.now();
    let sockets: number[] = [];
    try {
      const [ours, theirs] = socketPair();
      sockets = [ours, theirs];
      const { pid } = spawnRole("--keeper", theirs, { ...process.env, ...LEAN_HEAP });
      close(theirs);
      this.inherit({ link: ours, pid }, []);
    } catch (error) {
      for (const fd of sockets) close(fd);
      this.keepsakes.warn(`The session has no keeper, and would not survive a crash: ${messageOf(error)}`);
      this.restart.setIn(RETRY_MS);
    }
    this.toldName = undefined;
    this.update();
  }

  /** Starts a keeper of this version, and only then lets the old version's go. */
  replace(old: Keeper | undefined): void {
    this.start();
    if (!old) return;
    sendParcel(old.link, { type: "goodbye" } satisfies ToKeeper);
    close(old.link);
  }

  /** When this returns, the keeper has every descriptor or is sure to get it. */
  update(): void {
    if (!this.keeper) return;
    const all = this.keepsakes.descriptors();
    const drop = [...this.held].filter((name) => !all.has(name));
    this.hold(new Map([...all].filter(([name]) => !this.held.has(name))), drop);
  }

  /** The same, for a caller that knows all that is new and all that has gone. */
  hold(added: Descriptors, drop: string[]): void {
    if (!this.keeper || this.dismissed) return;
    const session = this.keepsakes.status();
    if (added.size === 0 && drop.length === 0 && session.name === this.toldName) return;
    for (const name of drop) this.held.delete(name);
    for (const name of added.keys()) this.held.add(name);
    this.toldName = session.name;
    // A keeper that has let its socket fill is stuck, and is replaced like one that died.
    if (!sendParcel(this.keeper.link, { type: "hold", drop, session } satisfies ToKeeper, added)) this.kill();
  }

  /** Tells the keeper to exit. It has done so when `keeper` is unset. */
  dismiss(): void {
    this.dismissed = true;
    this.restart.cancel();
    if (this.keeper && !sendParcel(this.keeper.link, { type: "goodbye" } satisfies ToKeeper)) this.kill();
  }

  kill(): void {
    // As long as its end of the link is open, the pid is still the keeper's.
    if (this.keeper && !this.hasGone(this.keeper)) process.kill(this.keeper.pid, "SIGKILL");
  }

  readable(): void {
    if (!this.keeper || !this.hasGone(this.keeper)) return;
    this.loop.watch(this.keeper.link, 0, this);
    close(this.keeper.link);
    this.keeper = undefined;
    if (!this.dismissed) this.restart.setAt(this.startedAt + LEAST_MS_BETWEEN_KEEPERS);
  }

  private hasGone({ link }: Keeper): boolean {
    return readSome(link, new Uint8Array(1)) === ENDED;
  }
}
