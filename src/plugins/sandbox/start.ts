import { failed, invalid, type UserError } from "../../base/errors.ts";
import { andThen } from "../../base/eventual.ts";
import type { Size } from "../../layout/rect.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { Entry, GuestCall, Sandbox, SandboxHandlers } from "./contract.ts";
import type { GuestFacts } from "./guest.ts";
import { MAX_WAITING_WORKER_BYTES, MAX_WAITING_WORKER_MESSAGES } from "./limits.ts";
import type { Changes } from "./messages.ts";
import { join, type Pieces } from "./pieces.ts";
import type { Pools } from "./pool.ts";
import { Seat } from "./thread.ts";

interface PluginWorker {
  seat: Seat;
  /** Settles when it has taken every message so far. */
  drained: Promise<unknown>;
}

class ThreadedSandbox implements Sandbox {
  private readonly seat: Seat;
  private readonly workers = new Map<string, PluginWorker>();
  private readonly waiting = { messages: 0, bytes: 0 };
  private facts: GuestFacts = { version: undefined, takesPipes: false, sources: [], workers: [] };
  private hasEnded = false;

  constructor(
    private order: GuestCall,
    private readonly handlers: SandboxHandlers,
    private readonly loop: Loop,
    private readonly pools: Pools,
  ) {
    this.seat = new Seat(pools.plugins.threadFor(order.location, loop), order.location, {
      command: (message) => handlers.command(message, "plugin"),
      log: (text) => handlers.log(text),
      ended: (error, isTold) => this.ended(error, isTold),
    });
  }

  get version(): string | undefined {
    return this.facts.version;
  }

  get takesPipes(): boolean {
    return this.facts.takesPipes;
  }

  get sources(): readonly string[] {
    return this.facts.sources;
  }

  async start(): Promise<this> {
    this.facts = await this.seat.run({ type: "start", order: this.order, stopped: this.seat.stopped });
    return this;
  }

  async call(entry: Entry, ...pieces: Pieces): Promise<boolean> {
    return andThen(join(pieces, this.loop), (message) => this.seat.run({ type: "call", entry, message }));
  }

  render({ rows, columns }: Size): Promise<string> {
    return this.seat.run({ type: "render", size: { rows, columns } });
  }

  rehearse({ rows, columns }: Size): Promise<void> {
    return this.seat.run({ type: "rehearse", size: { rows, columns } });
  }

  postToWorker(name: string, message: Uint8Array): void {
    if (this.hasEnded) return;
    if (!this.facts.workers.includes(name)) throw invalid(`The plugin has no worker named ${JSON.stringify(name)}.`);
    const { waiting } = this;
    if (waiting.messages >= MAX_WAITING_WORKER_MESSAGES || waiting.bytes + message.length > MAX_WAITING_WORKER_BYTES)
      throw failed("Too many messages are waiting for the plugin's workers.");
    const worker = this.workers.get(name) ?? this.startWorker(name);
    const task = { type: "call", entry: `${name}_worker`, message: new Uint8Array(message) } as const;
    const { length } = message;
    waiting.messages++;
    waiting.bytes += length;
    worker.drained = worker.drained
      .then(() => worker.seat.run(task))
      .catch(alreadyReported)
      .finally(() => {
        waiting.messages--;
        waiting.bytes -= length;
      });
  }

  change(changes: Changes): void {
    this.seat.change(changes);
    // Workers hold no permissions, so they do not get the variables that a permission brings.
    const { mounts } = changes;
    if (!mounts) return;
    this.order = { ...this.order, mounts };
    for (const { seat } of this.workers.values()) seat.change({ mounts });
  }

  stop(): void {
    this.hasEnded = true;
    this.seat.end(failed("The plugin was stopped."));
  }

  private startWorker(name: string): PluginWorker {
    const { order, handlers } = this;
    const seat = new Seat(this.pools.workers.threadFor(order.location, this.loop), order.location, {
      command: (message) => handlers.command(message, "worker"),
      log: (text) => handlers.log(text),
      ended: (error) => this.seat.end(failed(`In its worker ${JSON.stringify(name)}: ${error.message}`)),
    });
    const started = seat.run({ type: "start", order, stopped: seat.stopped, module: this.facts.module });
    const worker = { seat, drained: started.catch(alreadyReported) };
    this.workers.set(name, worker);
    return worker;
  }

  private ended(error: UserError, isTold: boolean): void {
    const isNews = !isTold && !this.hasEnded;
    this.hasEnded = true;
    for (const { seat } of this.workers.values()) seat.end(error);
    if (isNews) this.handlers.failed(error);
  }
}

/** A worker's failure ends its plugin, which is how it is heard of. */
function alreadyReported(): void {}

export function startSandbox(order: GuestCall, handlers: SandboxHandlers, loop: Loop, pools: Pools): Promise<Sandbox> {
  return new ThreadedSandbox(order, handlers, loop, pools).start();
}
