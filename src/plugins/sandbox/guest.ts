import type { Size } from "../../layout/rect.ts";
import type { Entry, GuestSpec, Sandbox } from "./contract.ts";

/** What an instance is given on its thread. */
export interface GuestHost {
  /** Runs a command on the server and waits for its reply, if it has one. It throws if the plugin must stop. */
  command(message: Uint8Array): Uint8Array | undefined;
  /** Writes to the log. What is over the limit on logging is dropped. */
  log(text: string): void;
  /** Why the running call must end, if it must: it is past its deadline, or its plugin has been stopped. */
  interruption(): Error | undefined;
  /** Waits, and throws the interruption if one comes first. */
  sleep(milliseconds: number): void;
  /** See `shared-words.ts`. */
  readonly shared: Int32Array;
}

export type GuestInfo = Pick<Sandbox, "version" | "takesPipes" | "sources"> & {
  /** The names that `postToWorker` accepts. */
  readonly workers: readonly string[];
  /** The code from which those workers are started. */
  readonly module?: WebAssembly.Module;
};

export type WorkerEntry = `${string}_worker`;

/**
 * A module or a script, on its thread. Every method runs under a deadline. One that throws has ended the instance,
 * and `stop` follows. The user is shown the first line of the error's message, so make that a sentence for them.
 */
export interface Guest {
  readonly info: GuestInfo;
  /** Gives whether the plugin asks to be drawn. */
  call(entry: Entry | WorkerEntry, message: Uint8Array): boolean;
  render(size: Size): string;
  change(changes: Partial<Pick<GuestSpec, "mounts" | "env">>): void;
  /** Lets go of files and memory. It runs none of the plugin's code. */
  stop(): void;
}

/**
 * Starting takes two steps, since a thread runs other instances while it awaits. The first reads and compiles, and
 * runs none of the plugin's code. The function that it gives does that, under a deadline.
 */
export type StartGuest = (spec: GuestSpec, host: GuestHost) => Promise<() => Guest>;
