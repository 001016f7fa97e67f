// What a segment's text comes from, where that changes by itself.

import type { Loop, Timer } from "../../os/loop/loop.ts";
import { runProgram } from "../../os/process/run.ts";
import type { Session } from "../../session/state.ts";
import type { GitBranches } from "../git/git-branches.ts";
import { commandEnvironment } from "../panes/launch.ts";

const COMMAND_LIMIT_MS = 10_000;
const COMMAND_LIMIT_BYTES = 64 * 1024;
/** More than any segment shows, with room for colour sequences. */
const MAX_LINE_LENGTH = 4096;

export interface Reading {
  text: string;
  isError?: boolean;
}

/** It exists only while some client sees its segment. */
export interface Source {
  readonly reading?: Reading | undefined;
  close(): void;
}

export interface SourceServices {
  readonly session: Session;
  readonly loop: Loop;
  /** A command may outlive the session, and must still be timed out. */
  readonly server: { readonly loop: Loop; readonly gitBranches: Pick<GitBranches, "follow"> };
  explain(error: unknown): unknown;
}

/** Calls back at each whole second or minute. */
export function ticker(loop: Loop, periodMs: number, changed: () => void): Source {
  const wait = (): void => timer.setIn(periodMs - (Date.now() % periodMs) + 1);
  const timer = loop.timer(() => {
    wait();
    changed();
  });
  wait();
  return { close: () => timer.cancel() };
}

export function branchOf({ server }: SourceServices, folder: string, changed: () => void): Source {
  const reading = { text: "" };
  const close = server.gitBranches.follow(folder, (branch = "") => {
    if (branch === reading.text) return;
    reading.text = branch;
    changed();
  });
  return { reading, close };
}

interface Command {
  line: string;
  cwd: string;
  intervalMs: number;
}

/** The first line of a command's output, kept current. */
export class CommandOutput implements Source {
  reading: Reading | undefined;
  private readonly timer: Timer;
  private isClosed = false;

  /** `runs` has the run that is under way for each line, so that moving between folders cannot pile up processes. */
  constructor(
    private readonly services: SourceServices,
    private readonly command: Command,
    private readonly runs: Map<string, Promise<unknown>>,
    private readonly changed: () => void,
  ) {
    this.timer = services.loop.timer(() => void this.refresh().catch((error) => services.explain(error)));
    // It is made during a frame, which must not wait for a process to start.
    this.timer.setIn(0);
  }

  close(): void {
    this.isClosed = true;
    this.timer.cancel();
  }

  private async refresh(): Promise<void> {
    const { line, intervalMs } = this.command;
    while (this.runs.has(line) && !this.isClosed) await this.runs.get(line);
    if (this.isClosed) return;
    const run = this.run().finally(() => this.runs.delete(line));
    this.runs.set(line, run);
    const reading = await run;
    if (this.isClosed) return;
    if (intervalMs > 0) this.timer.setIn(intervalMs);
    if (Bun.deepEquals(reading, this.reading)) return;
    this.reading = reading;
    this.changed();
  }

  private async run(): Promise<Reading> {
    const { session, server } = this.services;
    const { line, cwd } = this.command;
    let text = "";
    const fault = await runProgram(server.loop, {
      argv: ["/bin/sh", "-c", line],
      cwd,
      env: commandEnvironment(session),
      input: "",
      limitMs: COMMAND_LIMIT_MS,
      limitBytes: COMMAND_LIMIT_BYTES,
      printed(output): void {
        text = Bun.stripANSI(output.slice(0, MAX_LINE_LENGTH).split("\n", 1)[0]!).trim();
      },
    });
    return fault === undefined ? { text } : { text: fault.replace(/^exited with status/, "exit"), isError: true };
  }
}
