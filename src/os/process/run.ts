import type { TextFeed } from "../../base/text-feed.ts";
import { reasonOf } from "../files/files.ts";
import type { Loop } from "../loop/loop.ts";
import { launchPiped, type PipedProgram } from "./piped-launch.ts";

/** How much of a program's standard error is kept. */
const MAX_STDERR_BYTES = 1024;
const MAX_OUTPUT_BYTES = 1024 * 1024;
/** How long to wait for the end of a failed program's standard error, which a process that it left may hold open. */
const STDERR_WAIT_MS = 100;

export const NOT_FOUND = "was not found";

export interface Job {
  argv: readonly string[];
  cwd: string;
  /** Its `PATH` is where the program is looked for. */
  env: Readonly<Record<string, string | undefined>>;
  input: string | Uint8Array | TextFeed;
  /** After this long, the program and its children are killed. */
  limitMs: number;
  /** They are also killed once they have written more than this, on both outputs together. */
  limitBytes?: number;
  /** Is given what it wrote on standard output, which is otherwise thrown away. */
  printed?: (text: string) => void;
}

/** Is told the size of each piece of output. */
type Count = (bytes: number) => void;

type Program = PipedProgram<"ignore" | "pipe">;

/**
 * Runs a program to its end without blocking the loop. Gives nothing if it succeeded, and otherwise what went wrong,
 * in words that follow its name. What it leaves running is left alone: that is how xclip keeps a clipboard.
 */
export async function runProgram(loop: Loop, job: Job): Promise<string | undefined> {
  const { argv, cwd, input } = job;
  const variables = Object.entries(job.env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  let program: Program;
  try {
    const launch = { argv, cwd, env: Object.fromEntries(variables), mayStartNearby: true };
    program = launchPiped(
      loop,
      launch,
      typeof input === "function" ? "pipe" : Buffer.from(input),
      job.printed ? "pipe" : "ignore",
    );
  } catch (error) {
    return `could not be started: ${reasonOf(error)}`;
  }
  const { child } = program;
  const reader = child.stdout?.getReader();
  let spareBytes = job.limitBytes ?? Number.POSITIVE_INFINITY;
  const count = (bytes: number): void => {
    if (spareBytes >= 0 && bytes > spareBytes) killGroup(child.pid);
    spareBytes -= bytes;
  };
  const output = reader && readStart(() => reader.read(), MAX_OUTPUT_BYTES, count);
  const fed = typeof input === "function" && feed(child.stdin as Bun.FileSink, input);
  const fault = (await outcomeOf(loop, child, job.limitMs, count)) ?? (fed ? await fed : undefined);
  if (output) {
    await settlesWithin(loop, output, STDERR_WAIT_MS);
    await reader.cancel();
    job.printed?.(await output);
  }
  if (spareBytes < 0) return `printed more than ${job.limitBytes! / 1024} KiB`;
  // One that was killed may be stuck where it cannot close its socket.
  const failure = child.exitCode ? await program.failure : undefined;
  if (!failure) return fault;
  return failure.reason === undefined ? NOT_FOUND : `could not be started: ${failure.reason}`;
}

async function feed(pipe: Bun.FileSink, input: TextFeed): Promise<string | undefined> {
  try {
    await input(async (piece) => {
      await pipe.write(piece);
      await pipe.flush();
    });
    await pipe.end();
    return undefined;
  } catch (error) {
    return `did not read all its input: ${reasonOf(error)}`;
  }
}

async function outcomeOf(
  loop: Loop,
  child: Program["child"],
  limitMs: number,
  count: Count,
): Promise<string | undefined> {
  const reader = child.stderr.getReader();
  const stderrText = readStart(() => reader.read(), MAX_STDERR_BYTES, count);
  try {
    if (!(await settlesWithin(loop, child.exited, limitMs))) {
      killGroup(child.pid);
      return `did not finish within ${limitMs / 1000} seconds`;
    }
    if (child.exitCode === 0) return undefined;
    await settlesWithin(loop, stderrText, STDERR_WAIT_MS);
  } finally {
    await reader.cancel();
  }
  const ending = child.signalCode ? `was killed by ${child.signalCode}` : `exited with status ${child.exitCode}`;
  const words = (await stderrText).replace(/[\p{Cc}\s]+/gu, " ").trim();
  return words === "" ? ending : `${ending}: ${words}`;
}

/** Reads to the end, so that the program never waits on a full pipe, and gives the start. */
async function readStart(read: () => Promise<{ value?: Uint8Array }>, bytes: number, count: Count): Promise<string> {
  const kept = Buffer.alloc(bytes);
  let length = 0;
  for (let { value } = await read(); value; { value } = await read()) {
    count(value.length);
    const part = value.subarray(0, kept.length - length);
    kept.set(part, length);
    length += part.length;
  }
  return kept.toString("utf8", 0, length);
}

async function settlesWithin(loop: Loop, promise: Promise<unknown>, milliseconds: number): Promise<boolean> {
  const late = Promise.withResolvers<boolean>();
  const timer = loop.timer(() => late.resolve(false));
  timer.setIn(milliseconds);
  try {
    return await Promise.race([promise.then(() => true), late.promise]);
  } finally {
    timer.cancel();
  }
}

function killGroup(pid: number): void {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It has just ended, or has changed user.
  }
}
