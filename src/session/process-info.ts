import type { TypedLine } from "./model.ts";

/** What the system says of the processes in a terminal pane. */
export interface ProcessInfo {
  pid: number;
  /** The directory of the pane's first process. */
  cwd: string | undefined;
  /** How long ago the pane last printed. */
  silentMs: number;
  /** The process group that has the terminal. */
  job: number;
  /** The leader of the job that has the terminal. */
  foregroundPid: number;
  /** Its arguments. */
  foreground: readonly string[] | undefined;
  /** The program that does the job's work: the leader, or the child of a leader that only wraps it. */
  worker: { argv: readonly string[] | undefined; cwd: string | undefined };
  /** The children of the leader's parent, among which are the other programs of its pipeline. */
  siblings?(): readonly number[];
  /** For a shell's pane: finds the line that started the job. */
  typedLine?(): TypedLine;
  /** For a shell's pane: whether the shell has the terminal, but is still at work on its last line. */
  isShellWorking?(): boolean;
}
