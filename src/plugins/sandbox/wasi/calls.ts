import type { Confined } from "./confined.ts";
import type { Descriptors } from "./descriptors.ts";
import type { GuestMemory } from "./guest-memory.ts";

export interface Streams {
  /** Takes up to `max` bytes of standard input. */
  read(max: number): Uint8Array;
  /** The bytes are the module's own memory: copy them to keep them. */
  write(fd: 1 | 2, bytes: Uint8Array): void;
}

/** What WASI's calls work on. */
export interface System {
  readonly memory: GuestMemory;
  readonly files: Confined;
  readonly descriptors: Descriptors;
  readonly streams: Streams;
  environment(): Readonly<Record<string, string>>;
  sleep(milliseconds: number): void;
}

/** Calls under WASI's names. One that returns has succeeded, and one that fails throws. */
export type Calls = Record<string, (...args: never[]) => void>;
