import type { Size } from "../../../layout/rect.ts";
import type { Entry, GuestSpec } from "../contract.ts";
import type { Guest, GuestHost, GuestInfo, StartGuest, WorkerEntry } from "../guest.ts";
import { MAX_MEMORY_BYTES, MEBIBYTE } from "../limits.ts";
import type { Changes } from "../messages.ts";
import { Exit } from "../wasi/process-calls.ts";
import { Wasi } from "../wasi/wasi.ts";
import { ADDED_EXPORTS } from "./additions.ts";
import { moduleFor } from "./modules.ts";
import { Streams } from "./streams.ts";

/** How much a module runs between two looks at the clock: about a millisecond's worth. */
const FUEL = 200_000;
const MAX_VERSION_LENGTH = 64;
const WORKER_SUFFIX = "_worker";

/**
 * A table takes only functions that a module has exported, so the host's goes through this one:
 * `(module (func (export "f") (import "m" "f") (result i32)))`.
 */
const RELAY = "0061736d01000000" + "0105016000017f" + "020701016d01660000" + "07050101660000";
let relay: WebAssembly.Module | undefined;

type HostFunction = (...values: never[]) => unknown;

class WasmGuest implements Guest {
  info: GuestInfo = { version: undefined, takesPipes: false, sources: [], workers: [] };
  private readonly streams: Streams;
  private readonly wasi: Wasi;
  private exports: Record<string, unknown> = {};
  /** Why the host has ended the call. The module may have caught it, so it is raised again at every chance. */
  private failure: unknown;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly spec: GuestSpec,
    private readonly host: GuestHost,
  ) {
    this.streams = new Streams((text) => host.log(text));
    const { mounts, env } = spec;
    this.wasi = new Wasi({ mounts, env, shared: host.shared, streams: this.streams, sleep: (ms) => host.sleep(ms) });
  }

  start(role: "plugin" | "worker"): this {
    try {
      this.instantiate();
      for (const name of [ADDED_EXPORTS.start, "_initialize", "_start"]) this.initialise(name);
      if (role === "plugin") this.info = this.learnFacts();
      return this;
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  call(entry: Entry | WorkerEntry, message: Uint8Array): boolean {
    this.streams.offer(message);
    return this.run(entry, [], (result) => result === 1);
  }

  render({ rows, columns }: Size): string {
    return this.run("render", [rows, columns], () => this.streams.text());
  }

  change(changes: Changes): void {
    this.wasi.change(changes);
  }

  stop(): void {
    this.wasi.close();
    this.exports = {};
  }

  private instantiate(): void {
    const offered: Record<string, Record<string, HostFunction>> = {
      zellij: { host_run_plugin_command: () => this.runCommand() },
      wasi_snapshot_preview1: this.wasi.imports(() => this.exports.memory as WebAssembly.Memory),
    };
    const imports: Record<string, Record<string, HostFunction>> = {};
    for (const { module, name } of WebAssembly.Module.imports(this.module)) {
      const functions = Object.hasOwn(offered, module) ? offered[module] : undefined;
      const wanted = functions && Object.hasOwn(functions, name) ? functions[name] : undefined;
      if (!wanted)
        throw new Error(`The plugin imports ${JSON.stringify(`${module}.${name}`)}, which girih does not have.`);
      imports[module] = { ...imports[module], [name]: this.guarded(wanted) };
    }
    try {
      this.exports = new WebAssembly.Instance(this.module, imports).exports;
    } catch (error) {
      throw this.explain(error);
    }
    relay ??= new WebAssembly.Module(Uint8Array.fromHex(RELAY));
    const refuel = new WebAssembly.Instance(relay, { m: { f: () => (this.mustEnd() ? 0 : FUEL) } }).exports.f;
    (this.exports[ADDED_EXPORTS.refuel] as WebAssembly.Table).set(0, refuel);
  }

  /** Some languages end `_start` by exiting, and their exports work all the same. */
  private initialise(name: string): void {
    try {
      this.run(name, [], () => {});
    } catch (error) {
      if (!(error instanceof Exit && error.status === 0)) throw error;
      this.failure = undefined;
    }
  }

  private learnFacts(): GuestInfo {
    const functions = Object.keys(this.exports).filter((name) => typeof this.exports[name] === "function");
    const workers = functions
      .filter((name) => name.endsWith(WORKER_SUFFIX))
      .map((name) => name.slice(0, -WORKER_SUFFIX.length));
    const version = this.run("plugin_version", [], () => this.streams.text());
    return {
      version: version.trim().slice(0, MAX_VERSION_LENGTH) || undefined,
      takesPipes: functions.includes("pipe"),
      sources: [this.spec.file],
      workers,
      module: workers.length > 0 ? this.module : undefined,
    };
  }

  /** An export that is absent does nothing. */
  private run<Result>(name: string, values: number[], read: (result: unknown) => Result): Result {
    try {
      const exported = this.exports[name];
      const result = typeof exported === "function" ? exported(...values) : undefined;
      if (this.failure) throw this.failure;
      return read(result);
    } catch (error) {
      throw this.failure ?? this.explain(error);
    } finally {
      this.streams.reset();
    }
  }

  private explain(error: unknown): Error {
    if ((this.exports[ADDED_EXPORTS.isStarved] as WebAssembly.Global | undefined)?.value)
      return new Error(`The plugin ran out of memory: it may use at most ${MAX_MEMORY_BYTES / MEBIBYTE} MiB.`);
    if (error instanceof RangeError && error.message.includes("stack"))
      return new Error("The plugin crashed: its calls are nested too deeply.");
    // The engine adds which of our own lines made the call.
    const cause = error instanceof Error ? error.message.replace(/ \((evaluating|near) .*/s, "") : "Uncaught exception";
    return new Error(`The plugin crashed: ${cause.charAt(0).toLowerCase()}${cause.slice(1)}.`);
  }

  private mustEnd(): boolean {
    this.failure ??= this.host.interruption();
    return this.failure !== undefined;
  }

  /** Time in the host burns no fuel, so each call looks at the clock. */
  private guarded(call: HostFunction): HostFunction {
    return (...values) => {
      try {
        if (!this.mustEnd()) return call(...values);
      } catch (error) {
        this.failure = error;
      }
      throw this.failure;
    };
  }

  private runCommand(): void {
    const command = this.streams.takeCommand();
    if (!command) this.host.log("The plugin called the host without printing a command first.");
    const reply = command && this.host.command(command);
    if (reply) this.streams.offer(reply);
  }
}

export const startWasm: StartGuest = async (spec, host) => {
  const module = await moduleFor(spec);
  return () => new WasmGuest(module, spec, host).start("plugin");
};

export function startWasmWorker(module: WebAssembly.Module, spec: GuestSpec, host: GuestHost): Guest {
  return new WasmGuest(module, spec, host).start("worker");
}
