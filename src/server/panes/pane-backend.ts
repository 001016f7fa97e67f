// The seam between a terminal pane and whatever runs in it. `PtyBackend` is the one for programs of this machine.

import type { LaunchFailure } from "../../os/process/launch-request.ts";
import type { WindowSize } from "../../os/process/tty.ts";
import type { PaneTty, ProcessInfo } from "../../session/ports.ts";

export interface PtyProcess {
  readonly pid: number;
  readonly master: number;
}

export type FailedLaunch = LaunchFailure & { program: string };

/** Where a pane's bytes come from and its input goes, for one run of its program. */
export interface PaneBackend {
  /** What the keeper has to hold for the program to outlive the server. */
  readonly process: PtyProcess;
  /** Bytes of input that the program has not taken yet. */
  readonly queued: number;
  /** Never blocks: what is not taken at once is queued. */
  write(bytes: Uint8Array): void;
  /** A copy of what is queued. */
  unwritten(): Uint8Array;
  /** Nothing is queued, and nothing waits in the terminal either. */
  hasReadAll(): boolean;
  /** The terminal gives the program whole lines. */
  readsLines(): boolean;
  /** Back-pressure: a program that is not read soon has to wait. */
  setReading(isReading: boolean): void;
  resize(size: WindowSize): void;
  /** The process group that has the terminal. It is cheap, unlike `inspect`. */
  foregroundJob(): number;
  tty(): PaneTty;
  inspect(silentMs: number): ProcessInfo;
  /** A program's end is not reported until the returned function is called, which also takes in its waiting output. */
  deferExit(): () => void;
  /** Ends the program, if it is still running. The listener hears no more. */
  close(): void;
}

/** What a backend tells its pane. Nothing is called before the backend has been returned. */
export interface BackendListener {
  /** The first `length` bytes of a shared buffer, valid only during the call. */
  readonly data: (buffer: Uint8Array, length: number) => void;
  /** Comes before a read, and after one that brings no data. */
  readonly reading: (isReading: boolean) => void;
  /** No input is queued any more. */
  readonly drained: () => void;
  launched(): void;
  /** The program has ended. Its last output follows, even if reading is off, and then `exited`. */
  exiting(): void;
  /** With `failure`, the program never got going. */
  exited(status: number | null, failure?: FailedLaunch, signal?: number): void;
}

export type OpenBackend = (size: WindowSize, listener: BackendListener) => PaneBackend;
