import { adopt, close } from "../../os/descriptor.ts";
import { Loop, type Watcher } from "../../os/loop.ts";
import { READABLE } from "../../os/platform.ts";
import { serverEnvironment, spawnRole } from "../../os/self.ts";
import { shedWhenSettled } from "../../os/shed.ts";
import { socketPair } from "../../os/socket.ts";
import type { SessionInfo } from "../../protocol/info.ts";
import type { Succession, ToKeeper } from "./messages.ts";
import { ParcelReader, sendParcel } from "./parcels.ts";
import { standInForServer } from "./stalled.ts";

const STDIN = 0;
/** A server that ends by itself sooner than this has failed to start. */
const STARTING_MS = 10_000;
const FAILURES_BEFORE_CAUTION = 3;

/**
 * A session's second process. It holds a copy of every PTY, socket and checkpoint file, and reads none of them, so
 * that they outlive the server. When the server goes without saying goodbye, it starts another.
 */
class Keeper {
  private readonly loop = new Loop((error) => console.error(error));
  private readonly held = new Map<string, number>();
  private session: SessionInfo | undefined;
  private failures = 0;

  constructor() {
    this.follow(adopt(STDIN), async () => false);
    shedWhenSettled(this.loop);
    this.loop.start();
  }

  /** `failedToStart` is asked when the server has gone. */
  private follow(link: number, failedToStart: () => Promise<boolean>): void {
    const reader = new ParcelReader<ToKeeper>(link, (message, descriptors) => this.receive(message, descriptors));
    const watcher: Watcher = {
      readable: () => {
        if (reader.read()) return;
        this.loop.watch(link, 0, watcher);
        close(link);
        failedToStart().then((failed) => this.serverEnded(failed));
      },
    };
    this.loop.watch(link, READABLE, watcher);
  }

  private receive(message: ToKeeper, descriptors: ReadonlyMap<string, number>): void {
    if (message.type === "goodbye") process.exit(0);
    this.session = message.session;
    for (const name of [...message.drop, ...descriptors.keys()]) {
      const fd = this.held.get(name);
      if (fd !== undefined) close(fd);
      this.held.delete(name);
    }
    for (const [name, fd] of descriptors) this.held.set(name, fd);
  }

  private serverEnded(failed: boolean): void {
    if (!this.session) process.exit(0);
    this.failures = failed ? this.failures + 1 : 0;
    if (this.failures <= FAILURES_BEFORE_CAUTION) this.startServer();
    else standInForServer(this.loop, this.session, this.held, () => this.startServer());
  }

  private startServer(): void {
    const started = performance.now();
    const succession: Succession = {
      type: "crash",
      keeperPid: process.pid,
      cautious: this.failures >= FAILURES_BEFORE_CAUTION,
    };
    let sockets: number[] = [];
    try {
      const [ours, theirs] = socketPair();
      sockets = [ours, theirs];
      sendParcel(ours, succession, this.held);
      const server = spawnRole("--resume", theirs, serverEnvironment());
      close(theirs);
      this.follow(ours, async () => {
        await server.exited;
        return server.signalCode !== "SIGKILL" && performance.now() - started < STARTING_MS;
      });
    } catch (error) {
      console.error(error);
      for (const fd of sockets) close(fd);
      this.serverEnded(true);
    }
  }
}

export function runKeeper(): void {
  process.on("SIGHUP", () => {});
  new Keeper();
}
