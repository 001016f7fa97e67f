import { invalid, messageOf } from "../../base/errors.ts";
import { proxyFor } from "../../base/proxy.ts";
import { launchPiped, type PipedProgram } from "../../os/process/piped-launch.ts";
import type { PluginContext } from "../api/define.ts";
import { join, type Pieces } from "../sandbox/pieces.ts";

// Programs and web requests that run for a plugin, beside the loop and within limits.

/** The limit on one instance's programs and web requests together. */
export const MAX_JOBS = 64;
export const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
/** The limit on the output that an instance's jobs hold and have not delivered. */
const MAX_HELD_BYTES = 64 * 1024 * 1024;
/** Of a program that was stopped, only the start is handed over, since a flood would swamp the plugin too. */
const STOPPED_OUTPUT_BYTES = 64 * 1024;
const PROGRAM_LIMIT_MS = 60 * 60 * 1000;
/** Plugins often start something and close at once, so it may outlast them by this much. */
const ORPHAN_LIMIT_MS = 10_000;
const REQUEST_LIMIT_MS = 2 * 60 * 1000;
/** How long to wait for the end of a program's output, which something it left behind may hold open. */
const DRAIN_MS = 1000;
/** What Zellij answers when a program cannot start, and when a request has no response. */
const CANNOT_START = 2;
const NO_RESPONSE = 400;

type Pairs = Readonly<Record<string, string>>;
type Job = { signal: AbortSignal; gather(stream: ReadableStream<Uint8Array> | null): Promise<Uint8Array> };

const createLoad = (): { jobs: number; bytes: number } => ({ jobs: 0, bytes: 0 });

function mebibytes(bytes: number): string {
  return `${bytes / 1024 / 1024} MiB`;
}

function errorBytes(error: unknown): Uint8Array {
  return Buffer.from(messageOf(error));
}

/** Reads until the stream ends, `signal` is aborted or `take` refuses a chunk. */
async function readAll(
  stream: ReadableStream<Uint8Array>,
  signal: AbortSignal,
  take: (bytes: number) => boolean,
): Promise<Pieces> {
  const reader = stream.getReader();
  const cancel = (): void => void reader.cancel().catch(() => {});
  signal.addEventListener("abort", cancel);
  const chunks: Uint8Array[] = [];
  for (let { value } = await reader.read(); value && take(value.length); { value } = await reader.read())
    chunks.push(value);
  return chunks;
}

/** The job's signal is aborted, with the reason, when it passes a limit or outlasts the plugin. */
async function withinLimits<Result>(
  plugin: PluginContext,
  limitMs: number,
  work: (job: Job, finish: () => void) => Promise<Result>,
): Promise<Result> {
  plugin.signal.throwIfAborted();
  const load = plugin.perInstance(createLoad);
  if (load.jobs >= MAX_JOBS) throw invalid(`A plugin runs at most ${MAX_JOBS} programs and requests at once.`);
  const [stopping, reading] = [new AbortController(), new AbortController()];
  const stop = (reason: string): void => {
    stopping.abort(new Error(reason));
    reading.abort();
  };
  let cancelGrace: (() => void) | undefined;
  const orphaned = (): void => {
    cancelGrace = plugin.session.scheduler.after(ORPHAN_LIMIT_MS, () => stop("The plugin has ended."));
  };
  const stopObserving = plugin.session.events.subscribe(({ type }) =>
    type === "session_ended" ? stop("The session has ended.") : undefined,
  );
  let gathered = 0;
  const take = (bytes: number): boolean => {
    gathered += bytes;
    load.bytes += bytes;
    if (gathered > MAX_ANSWER_BYTES) stop(`Stopped after more than ${mebibytes(MAX_ANSWER_BYTES)} of output.`);
    if (load.bytes > MAX_HELD_BYTES) stop(`Stopped: the plugin has ${mebibytes(MAX_HELD_BYTES)} of output waiting.`);
    return !stopping.signal.aborted;
  };
  const gather: Job["gather"] = async (stream) =>
    stream ? join(await readAll(stream, reading.signal, take), plugin.services.loop) : new Uint8Array();
  const cancelTimer = plugin.session.scheduler.after(limitMs, () => stop(`Stopped after ${limitMs / 60_000} minutes.`));
  plugin.signal.addEventListener("abort", orphaned);
  load.jobs++;
  try {
    return await work({ signal: stopping.signal, gather }, () => reading.abort());
  } finally {
    load.jobs--;
    load.bytes -= gathered;
    cancelTimer();
    cancelGrace?.();
    stopObserving();
    plugin.signal.removeEventListener("abort", orphaned);
  }
}

function signalGroup(leader: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leader, signal);
  } catch {
    // It has just ended, or has changed user.
  }
}

interface ProgramRequest {
  command: readonly string[];
  env?: Pairs | undefined;
  cwd?: string | undefined;
}

type Ended = { exitCode?: number | undefined; stdout: Uint8Array; stderr: Uint8Array };

function spawn({ folders, services, pane }: PluginContext, job: ProgramRequest): PipedProgram<"pipe"> {
  if (!job.command[0]) throw invalid("The command is empty.");
  const cwd = folders.resolve(job.cwd ?? ".");
  const env: Pairs = { ...services.environmentOf(pane), ...job.env };
  return launchPiped(services.loop, { argv: job.command, cwd, env, mayStartNearby: false }, "ignore", "pipe");
}

/** A program that passes a limit is killed with its group, and the reason follows what it wrote on standard error. */
export function runForPlugin(plugin: PluginContext, job: ProgramRequest): Promise<Ended> {
  return withinLimits(plugin, PROGRAM_LIMIT_MS, async ({ signal, gather }, finish): Promise<Ended> => {
    const { child, failure } = spawn(plugin, job);
    signal.addEventListener("abort", () => signalGroup(child.pid, "SIGKILL"));
    const output = Promise.all([gather(child.stdout), gather(child.stderr)]);
    await child.exited;
    const [stdout, stderr] = await output.finally(plugin.session.scheduler.after(DRAIN_MS, finish));
    const refusal = await failure;
    const [name] = job.command;
    if (refusal) throw invalid(refusal.reason ? `Cannot run ${name}: ${refusal.reason}` : `Command not found: ${name}`);
    if (!signal.aborted) return { exitCode: child.exitCode ?? undefined, stdout, stderr };
    const explained = Buffer.concat([stderr.subarray(0, STOPPED_OUTPUT_BYTES), errorBytes(signal.reason)]);
    return { stdout: stdout.subarray(0, STOPPED_OUTPUT_BYTES), stderr: explained };
  }).catch((error) => ({ exitCode: CANNOT_START, stdout: new Uint8Array(), stderr: errorBytes(error) }));
}

interface Request {
  url: string;
  method?: string | undefined;
  headers?: Pairs | undefined;
  body?: Uint8Array | undefined;
}

type Answer = { status: number; headers: Pairs; body: Uint8Array };

export function fetchForPlugin(plugin: PluginContext, { url, method, headers, body }: Request): Promise<Answer> {
  return withinLimits(plugin, REQUEST_LIMIT_MS, async ({ signal, gather }): Promise<Answer> => {
    // The runtime would also fetch files, which this permission does not cover.
    const address = URL.parse(url);
    if (address?.protocol !== "http:" && address?.protocol !== "https:")
      throw invalid(`${JSON.stringify(url)} is not an http or https address.`);
    const sent = body?.length ? new Uint8Array(body) : undefined;
    const proxy = proxyFor(address, plugin.session.defaults.variables);
    const response = await fetch(address, { method, headers, body: sent, signal, proxy });
    const received = await gather(response.body);
    signal.throwIfAborted();
    return { status: response.status, headers: Object.fromEntries(response.headers), body: received };
  }).catch((error) => ({ status: NO_RESPONSE, headers: {}, body: errorBytes(error) }));
}
