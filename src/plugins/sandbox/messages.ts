import type { Size } from "../../layout/rect.ts";
import type { Entry, GuestSpec } from "./contract.ts";
import type { GuestInfo, WorkerEntry } from "./guest.ts";

export type Changes = Partial<Pick<GuestSpec, "mounts" | "env">>;

/** The first message that a thread gets. */
export interface Setup {
  mailbox: SharedArrayBuffer;
  shared: Int32Array;
}

export interface Start {
  type: "start";
  spec: GuestSpec;
  /** Becomes 1 when the instance is stopped. A busy thread reads no messages, but it can see this. */
  stopped: Int32Array;
  /** Makes this an instance for the workers of a running plugin, with the very code of that plugin. */
  module?: WebAssembly.Module;
}

export type Task =
  | Start
  | { type: "call"; entry: Entry | WorkerEntry; message: Uint8Array }
  | { type: "render" | "dryRender"; size: Size };

export interface Results {
  start: GuestInfo;
  call: boolean;
  render: string;
  dryRender: undefined;
}

/** An instance has one task at a time, which ends in `done` or `failed`. */
export type ToThread = { id: number; changes?: Changes } & (Task | { type: "stop" } | { type: "leave" });

export type FromThread = { id: number } & (
  | { type: "done"; result: Results[keyof Results] }
  | { type: "failed"; reason: string }
  | { type: "command"; ticket: number; message: Uint8Array }
  | { type: "log"; text: string }
);
