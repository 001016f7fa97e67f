import type { Eventual } from "../../base/eventual.ts";
import type { Size } from "../../layout/rect.ts";
import type { Pieces } from "./pieces.ts";

/** The only folders that a plugin can reach. */
export interface Mounts {
  host: string;
  data: string;
  cache: string;
  tmp: string;
  /** Real paths that it cannot reach even inside those, nor anything under them. */
  hidden: readonly string[];
}

export interface GuestSpec {
  /** Instances of one location share a thread. */
  location: string;
  kind: "wasm" | "script";
  /** The module or the script, on this machine. */
  file: string;
  mounts: Mounts;
  env: Readonly<Record<string, string>>;
  /** The cache of rewritten modules. Plugins cannot reach it. */
  cacheFolder: string;
  /** Compile the file again, ignoring the cache. */
  skipsCache: boolean;
}

export interface SandboxHandlers {
  /** Runs a command, and gives its reply if it has one. The plugin waits meanwhile, so it cannot flood the server. */
  command(message: Uint8Array, from: "plugin" | "worker"): Eventual<Uint8Array | undefined>;
  /** What it has written to its standard error, within the limit on logging. */
  log(text: string): void;
  /** It has failed between calls, as when one of its workers traps. */
  failed(error: Error): void;
}

export type Entry = "load" | "update" | "pipe";

/**
 * One instance of an external plugin, on another thread. Messages are protobuf for a module and JSON for a script.
 * Calls must not overlap. One that rejects does so with a `UserError`, and has ended the instance.
 */
export interface Sandbox {
  /** What a module's `plugin_version` prints. */
  readonly version: string | undefined;
  readonly takesPipes: boolean;
  /** The files that it was made from: a script's imports are among them. */
  readonly sources: readonly string[];
  /** Gives whether the plugin asks to be drawn. */
  call(entry: Entry, ...message: Pieces): Promise<boolean>;
  render(size: Size): Promise<string>;
  /** Calls `render` and discards the output, for plugins that count on being drawn after each event. */
  dryRender(size: Size): Promise<void>;
  /** Queues a message for the export `NAME_worker`, or throws if there is none or too many wait. */
  postToWorker(name: string, message: Uint8Array): void;
  /** The change applies from the plugin's next call or reply. */
  change(changes: Partial<Pick<GuestSpec, "mounts" | "env">>): void;
  stop(): void;
}
