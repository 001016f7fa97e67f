// The pipe writer: a process that takes one pane's output from the server to a file or a command. It does all that can
// wait on the user's path or program, and goes on when the server is replaced.

import { read, type Stats } from "node:fs";
import { open } from "node:fs/promises";
import { promisify } from "node:util";
import { osPath } from "../../../base/os-string.ts";
import { check } from "../../../os/ffi/libc.ts";
import { system } from "../../../os/ffi/system.ts";
import { reasonOf } from "../../../os/files/files.ts";
import { writeAll } from "../../../os/ipc/write-all.ts";
import { applyLimits } from "../../../os/process/limits.ts";
import { leadOwnSession } from "../../../os/process/self.ts";
import { DROP_LINE, type PipeReport, type PipeRequest, type PipeTarget } from "./messages.ts";

const SOCKET = 0;
const F_SETFL = 4;
const NEWLINE = 10;
const MAX_QUEUED_BYTES = 8 * 1024 * 1024;
/** Counted for each read in the queue, so that a trickle of single bytes is bounded too. */
const CHUNK_OVERHEAD = 128;
const MAX_STDERR_LENGTH = 500;
const STDERR_WAIT_MS = 100;

interface Sink {
  write(bytes: Buffer): Promise<void>;
  close(): Promise<void>;
}

function report(message: PipeReport): void {
  writeAll(SOCKET, `${JSON.stringify(message)}\n`);
}

function end(failure?: string): never {
  report({ type: "ended", failure });
  process.exit(failure ? 1 : 0);
}

const readBuffer = Buffer.alloc(256 * 1024);
const readFrom = promisify(read);

/** Undefined at the end. A server that has died with reports unread resets the socket, which is an end too. */
async function receive(): Promise<Buffer | undefined> {
  const { bytesRead } = await readFrom(SOCKET, readBuffer, 0, readBuffer.length, null).catch(() => ({ bytesRead: 0 }));
  return bytesRead > 0 ? Buffer.from(readBuffer.subarray(0, bytesRead)) : undefined;
}

async function openFile(path: string, isRecording: boolean): Promise<Sink> {
  const fail = (error: unknown): never => end(`Cannot write to ${path}: ${reasonOf(error)}.`);
  const file = await open(osPath(path), "a", 0o600).catch(fail);
  const stats: Stats = await file.stat().catch(fail);
  if (isRecording && stats.isFile() && stats.size > 0) end(`${path} is not empty, and a recording needs a new file.`);
  return { write: (bytes) => file.writeFile(bytes).catch(fail), close: () => file.close().catch(fail) };
}

function startCommand({ argv, cwd, env, direction }: Exclude<PipeTarget, { path: string }>): Sink {
  let child: Bun.Subprocess<"pipe", "pipe" | "ignore", "pipe">;
  try {
    child = Bun.spawn([...argv], { cwd, env, stdio: ["pipe", direction ? "pipe" : "ignore", "pipe"] });
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    return end(isMissing ? `Command not found: ${argv[0]}` : `Cannot run ${argv[0]}: ${reasonOf(error)}.`);
  }
  let complaint = "";
  const listening = (async (): Promise<void> => {
    for await (const chunk of child.stderr) complaint = (complaint + Buffer.from(chunk)).slice(-MAX_STDERR_LENGTH);
  })();
  if (direction === "in") void child.stdin.end();
  const typing = (async (): Promise<void> => {
    for await (const chunk of child.stdout ?? [])
      report({ type: "input", base64: Buffer.from(chunk).toString("base64") });
  })();
  let hasAll = false;
  const exited = child.exited.then(async (status): Promise<void> => {
    await typing;
    if (direction && status === 0) end();
    if (hasAll && status === 0) return;
    await Promise.race([listening, Bun.sleep(STDERR_WAIT_MS)]);
    const ending = child.signalCode ? `was killed by ${child.signalCode}` : `exited with status ${status}`;
    const words = complaint.replace(/[\p{Cc}\s]+/gu, " ").trim();
    end(`${argv[0]} ${ending}${words === "" ? "." : `: ${words}`}`);
  });
  return {
    async write(bytes): Promise<void> {
      try {
        await child.stdin.write(bytes);
        await child.stdin.flush();
      } catch {
        // If it has exited, that says more.
        await Promise.race([exited, Bun.sleep(3 * STDERR_WAIT_MS)]);
        end(`${argv[0]} has closed its input.`);
      }
    },
    async close(): Promise<void> {
      hasAll = true;
      // Having no input, it would not notice the end of the pipe.
      if (direction === "in") {
        child.kill("SIGHUP");
        return;
      }
      await child.stdin.end();
      await exited;
    },
  };
}

/** Returns a filter that lets only whole lines through. */
function wholeLines(): (chunk: Buffer) => Buffer {
  let rest: Buffer = Buffer.alloc(0);
  return (chunk) => {
    let bytes = Buffer.concat([rest, chunk]);
    for (let at = bytes.indexOf(DROP_LINE); at >= 0; at = bytes.indexOf(DROP_LINE))
      bytes = Buffer.concat([bytes.subarray(0, bytes.lastIndexOf(NEWLINE, at) + 1), bytes.subarray(at + 1)]);
    rest = bytes.subarray(bytes.lastIndexOf(NEWLINE) + 1);
    return bytes.subarray(0, bytes.length - rest.length);
  };
}

/** Reads ahead of the sink, so that a reader's short pause does not hold the pane up. */
async function pump(first: Buffer, sink: Sink, filter: (chunk: Buffer) => Buffer): Promise<void> {
  const queue: Buffer[] = [];
  let queued = 0;
  let hasWaited = false;
  let writing: Promise<void> = Promise.resolve();
  const flush = async (): Promise<void> => {
    const batch = queue.splice(0);
    const bytes = Buffer.concat(batch);
    if (bytes.length > 0) await sink.write(bytes);
    queued -= bytes.length + batch.length * CHUNK_OVERHEAD;
  };
  for (let chunk: Buffer | undefined = first; chunk; chunk = await receive()) {
    const bytes = filter(chunk);
    queued += bytes.length + CHUNK_OVERHEAD;
    if (queue.push(bytes) === 1) writing = writing.then(flush);
    if (queued < MAX_QUEUED_BYTES) continue;
    if (!hasWaited) report({ type: "behind" });
    hasWaited = true;
    await writing;
  }
  await writing;
  await sink.close();
}

export async function runPipeWriter(): Promise<never> {
  leadOwnSession();
  check(system.fcntl(SOCKET, F_SETFL, 0));
  let start = Buffer.alloc(0);
  while (!start.includes(NEWLINE)) start = Buffer.concat([start, (await receive()) ?? process.exit(1)]);
  const lineEnd = start.indexOf(NEWLINE);
  const { target, isRecording, limits, umask } = JSON.parse(start.toString("utf8", 0, lineEnd)) as PipeRequest;
  if (umask !== undefined) process.umask(umask);
  if (limits) applyLimits(limits);
  const sink = "path" in target ? await openFile(target.path, isRecording) : startCommand(target);
  report({ type: "opened" });
  await pump(start.subarray(lineEnd + 1), sink, isRecording ? wholeLines() : (chunk) => chunk);
  return end();
}
