// The server's side of a sandbox: it puts a plugin and its workers on the session's threads.

import { failed, invalid, type UserError } from "../../base/errors.ts";
import { andThen } from "../../base/eventual.ts";
import type { Size } from "../../layout/rect.ts";
import type { Loop } from "../../os/loop/loop.ts";
import type { Entry, GuestSpec, Sandbox, SandboxHandlers } from "./contract.ts";
import type { GuestInfo } from "./guest.ts";
import { MAX_WAITING_WORKER_BYTES, MAX_WAITING_WORKER_MESSAGES } from "./limits.ts";
import type { Changes } from "./messages.ts";
import { join, type Pieces } from "./pieces.ts";
import type { Pools } from "./pool.ts";
import { RemoteInstance } from "./thread.ts";

interface PluginWorker {
  remote: RemoteInstance;
  /** Settles when it has taken every message so far. */
  drained: Promise<unknown>;
}

class ThreadedSandbox implements Sandbox {
  private readonly remote: RemoteInstance;
  private readonly workers = new Map<string, PluginWorker>();
  private readonly waiting = { messages: 0, bytes: 0 };
  private info: GuestInfo = { version: undefined, takesPipes: false, sources: [], workers: [] };
  private hasEnded = false;

  constructor(
    private spec: GuestSpec,
    private readonly handlers: SandboxHandlers,
    private readonly loop: Loop,
    private readonly pools: Pools,
  ) {
    this.remote = new RemoteInstance(pools.plugins.threadFor(spec.location, loop), spec.location, {
      command: (message) => handlers.command(message, "plugin"),
      log: (text) => handlers.log(text),
      ended: (error, isTold) => this.ended(error, isTold),
    });
  }

  get version(): string | undefined {
    return this.info.version;
  }

  get takesPipes(): boolean {
    return this.info.takesPipes;
  }

  get sources(): readonly string[] {
    return this.info.sources;
  }

  async start(): Promise<this> {
    this.info = await this.remote.run({ type: "start", spec: this.spec, stopped: this.remote.stopped });
    return this;
  }

  async call(entry: Entry, ...pieces: Pieces): Promise<boolean> {
    return andThen(join(pieces, this.loop), (message) => this.remote.run({ type: "call", entry, message }));
  }

  render({ rows, columns }: Size): Promise<string> {
    return this.remote.run({ type: "render", size: { rows, columns } });
  }

  dryRender({ rows, columns }: Size): Promise<void> {
    return this.remote.run({ type: "dryRender", size: { rows, columns } });
  }

  postToWorker(name: string, message: Uint8Array): void {
    if (this.hasEnded) return;
    if (!this.info.workers.includes(name)) throw invalid(`The plugin has no worker named ${JSON.stringify(name)}.`);
    const { waiting } = this;
    if (waiting.messages >= MAX_WAITING_WORKER_MESSAGES || waiting.bytes + message.length > MAX_WAITING_WORKER_BYTES)
      throw failed("Too many messages are waiting for the plugin's workers.");
    const worker = this.workers.get(name) ?? this.startWorker(name);
    const task = { type: "call", entry: `${name}_worker`, message: new Uint8Array(message) } as const;
    const { length } = message;
    waiting.messages++;
    waiting.bytes += length;
    worker.drained = worker.drained
      .then(() => worker.remote.run(task))
      .catch(alreadyReported)
      .finally(() => {
        waiting.messages--;
        waiting.bytes -= length;
      });
  }

  change(changes: Changes): void {
    this.remote.change(changes);
    // Workers hold no permissions, so they do not get the variables that a permission brings.
    const { mounts } = changes;
    if (!mounts) return;
    this.spec = { ...this.spec, mounts };
    for (const { remote } of this.workers.values()) remote.change({ mounts });
  }

  stop(): void {
    this.hasEnded = true;
    this.remote.end(failed("The plugin was stopped."));
  }

  private startWorker(name: string): PluginWorker {
    const { spec, handlers } = this;
    const remote = new RemoteInstance(this.pools.workers.threadFor(spec.location, this.loop), spec.location, {
      command: (message) => handlers.command(message, "worker"),
      log: (text) => handlers.log(text),
      ended: (error) => this.remote.end(failed(`In its worker ${JSON.stringify(name)}: ${error.message}`)),
    });
    const started = remote.run({ type: "start", spec, stopped: remote.stopped, module: this.info.module });
    const worker = { remote, drained: started.catch(alreadyReported) };
    this.workers.set(name, worker);
    return worker;
  }

  private ended(error: UserError, isTold: boolean): void {
    const isNews = !isTold && !this.hasEnded;
    this.hasEnded = true;
    for (const { remote } of this.workers.values()) remote.end(error);
    if (isNews) this.handlers.failed(error);
  }
}

/** A worker's failure ends its plugin, which is how it is heard of. */
function alreadyReported(): void {}

export function startSandbox(spec: GuestSpec, handlers: SandboxHandlers, loop: Loop, pools: Pools): Promise<Sandbox> {
  return new ThreadedSandbox(spec, handlers, loop, pools).start();
}
