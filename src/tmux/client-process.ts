// The process of a client that came by the `tmux` command. src/server/tmux/ provides it.

import type { Eventual } from "../base/eventual.ts";
import type { Departure, ResumePoint } from "../protocol/tmux.ts";

export interface ClientProcess {
  /** Bytes of its standard output that it has not taken yet. Whoever writes without end keeps this bounded. */
  readonly queued: number;
  /** To its standard output. */
  write(output: string | Uint8Array): void;
  /** A line to its standard error. */
  writeError(message: string): void;
  markResumePoint(point: ResumePoint): void;
  /** Called whenever all that was queued has been taken. */
  onDrained?: (() => void) | undefined;
  /** Called once, when it is about to be told to exit or has gone. What is written meanwhile still goes out. */
  onLeaving?: (() => void) | undefined;
  /**
   * Has it read one of its own files, or with `-` its standard input. Reading waits for a promise from `take`, and
   * stops if that throws. It rejects with the system's text, such as "No such file or directory".
   */
  readFile(path: string, take: (bytes: Uint8Array) => Eventual<void>): Promise<void>;
  /** The same for writing, where `-` is its standard output. */
  writeFile(path: string, bytes: Uint8Array, appends: boolean): Promise<void>;
  /** Has its terminal attach to the home of its current window. `viewer` is set a moment later. */
  attach(ticket: string): void;
  /** For clients/attachment.ts, which also tells the rest of the server. */
  exit(departure: Departure): void;
}
