import type { Mounts } from "../contract.ts";
import type { Calls, Streams, System } from "./calls.ts";
import { Confined } from "./confined.ts";
import { descriptorCalls } from "./descriptor-calls.ts";
import { Descriptors } from "./descriptors.ts";
import { ERRORS, errnoOf, FileError } from "./file-error.ts";
import { GuestMemory } from "./guest-memory.ts";
import { pathCalls } from "./path-calls.ts";
import { processCalls } from "./process-calls.ts";

export interface WasiOptions {
  mounts: Mounts;
  env: Readonly<Record<string, string>>;
  shared: Int32Array;
  streams: Streams;
  /** It throws to end a plugin that would sleep past its deadline. */
  sleep(milliseconds: number): void;
}

/** Takes WASM's integers, and returns 0 or the number of an error. */
export type WasiImport = (...args: (number | bigint)[]) => number;

const MISSING_CALLS = ["fd_fdstat_set_rights", "proc_raise", "sock_accept", "sock_recv", "sock_send", "sock_shutdown"];

function refuseMissingCall(): void {
  throw new FileError("ENOSYS");
}

function asImport(call: Calls[string]): WasiImport {
  return (...args) => {
    try {
      // WASM hands over its 32-bit integers as signed, and WASI has none that are.
      call(...(args.map((value) => (typeof value === "number" ? value >>> 0 : value)) as never[]));
      return 0;
    } catch (error) {
      const errno = errnoOf(error);
      // Anything else passes through the module, and ends it.
      if (!errno) throw error;
      return ERRORS[errno][0];
    }
  };
}

/** WASI preview 1 for one instance of a module, confined to the plugin's mounts. */
export class Wasi {
  private readonly files: Confined;
  private readonly descriptors: Descriptors;
  private env: WasiOptions["env"];

  constructor(private readonly options: WasiOptions) {
    this.files = new Confined(options.mounts, options.shared);
    this.descriptors = new Descriptors(options.shared);
    this.env = options.env;
  }

  /** All of `wasi_snapshot_preview1`. */
  imports(memory: () => WebAssembly.Memory): Record<string, WasiImport> {
    const system: System = {
      memory: new GuestMemory(memory),
      files: this.files,
      descriptors: this.descriptors,
      streams: this.options.streams,
      environment: () => this.env,
      sleep: (milliseconds) => this.options.sleep(milliseconds),
    };
    const calls = { ...descriptorCalls(system), ...pathCalls(system), ...processCalls(system) };
    for (const name of MISSING_CALLS) calls[name] = refuseMissingCall;
    return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, asImport(call)]));
  }

  change({ mounts, env }: Partial<Pick<WasiOptions, "mounts" | "env">>): void {
    if (mounts) this.files.change(mounts);
    if (env) this.env = env;
  }

  /** Closes the files that the module has left open. */
  close(): void {
    this.descriptors.closeAll();
  }
}
