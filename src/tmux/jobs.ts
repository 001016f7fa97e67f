// Runs shell commands that have no pane: those of `run-shell`, `if-shell`, `#()` and `copy-pipe`.

import { constants } from "node:os";
import { failed } from "../base/errors.ts";
import { resolve } from "../base/path.ts";
import { reasonOf } from "../os/files/files.ts";
import { signalGroup } from "../os/process/children.ts";
import type { Shims } from "../os/process/launch-request.ts";
import { launchPiped, type PipedProgram } from "../os/process/piped-launch.ts";
import { installedExecutable } from "../os/process/self.ts";
import { withoutShims } from "../os/process/shell-hook.ts";
import { sharedShimFolder } from "../storage/links.ts";
import { lookUpVariable, variablesFor } from "./environment.ts";
import type { TmuxClient, TmuxServer, TmuxSession } from "./model.ts";

/** That run at once in one server. */
export const MAX_JOBS = 256;
const TERMINAL_VARIABLES = ["TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLORTERM"];

export interface JobRequest {
  /** For `/bin/sh`. */
  command: string;
  /** Whose environment it has, over the global one. */
  session?: TmuxSession | undefined;
  /** Without it, the session's directory, or else the home directory. */
  cwd?: string | undefined;
  input?: Uint8Array | undefined;
  /** Its standard error is part of its output, and is not thrown away. */
  showsErrors?: boolean;
  output?(bytes: Uint8Array): void;
}

export interface JobEnd {
  /** 128 + N for signal N. */
  status: number;
  signal?: number;
}

export interface Job {
  readonly pid: number;
  /** Resolves when the shell has exited and its output has closed. It never rejects. */
  readonly ended: Promise<JobEnd>;
  /** Signals its process group, and reads no more. */
  kill(signal?: NodeJS.Signals): void;
}

const running = new WeakMap<TmuxServer, Map<Job, string>>();

/** Each with its command. */
export function jobsOf(server: TmuxServer): Map<Job, string> {
  return running.getOrInsertComputed(server, () => new Map());
}

/** Where a client's command runs, and what its relative paths start from. */
export function folderFor(server: TmuxServer, client: TmuxClient | undefined, session?: TmuxSession): string {
  const callers = client && !client.session ? client.cwd : undefined;
  const cwd = server.loading?.cwd ?? callers ?? (session ?? client?.session)?.cwd ?? lookUpVariable(server, "HOME");
  return resolve("/", cwd ?? "/");
}

function environmentFor(server: TmuxServer, session: TmuxSession | undefined): Record<string, string> {
  const variables = variablesFor(server, session);
  if (!server.loading) return variables;
  // A config asks which terminal the server was started from.
  for (const name of TERMINAL_VARIABLES) {
    const outer = lookUpVariable(server, name, session);
    if (outer === undefined) delete variables[name];
    else variables[name] = outer;
  }
  return variables;
}

const shimsOfJobs = new WeakMap<TmuxServer, Shims | undefined>();

function findShims(): Shims | undefined {
  const executable = installedExecutable();
  const folder = sharedShimFolder(executable);
  return folder ? { folder, executable, hasZellij: false, hasTmux: true } : undefined;
}

function launch(server: TmuxServer, { command, session, cwd, input, showsErrors }: JobRequest): PipedProgram<"pipe"> {
  const env = environmentFor(server, session);
  const shims = shimsOfJobs.getOrInsertComputed(server, findShims);
  // A plugin calls `tmux`, and the one on its PATH may be the real one.
  if (shims) env.PATH = `${shims.folder}:${withoutShims(env.PATH ?? "/usr/bin:/bin")}`;
  const argv = ["/bin/sh", "-c", `exec 2>${showsErrors ? "&1" : "/dev/null"}\n${command}`];
  const request = { argv, env, shims, cwd: cwd ?? folderFor(server, undefined, session), mayStartNearby: true };
  try {
    return launchPiped(server.host.loop, request, input ?? "ignore", "pipe");
  } catch (error) {
    throw failed(`failed to run command: ${command}: ${reasonOf(error)}`);
  }
}

/** Throws if it cannot be started. */
export function startJob(server: TmuxServer, request: JobRequest): Job {
  const jobs = jobsOf(server);
  if (jobs.size >= MAX_JOBS) throw failed(`too many jobs: at most ${MAX_JOBS}`);
  const { child } = launch(server, request);
  const reader = child.stdout.getReader();
  const finish = async (): Promise<JobEnd> => {
    try {
      for (let { value } = await reader.read(); value; { value } = await reader.read()) request.output?.(value);
    } catch (error) {
      server.host.logError(error);
      job.kill();
    }
    await child.exited;
    jobs.delete(job);
    server.host.changed();
    const signal = typeof child.signalCode === "string" ? constants.signals[child.signalCode] : child.signalCode;
    return signal ? { status: 128 + signal, signal } : { status: child.exitCode ?? 1 };
  };
  const job: Job = {
    pid: child.pid,
    ended: finish(),
    kill(signal = "SIGTERM"): void {
      if (!jobs.has(job)) return;
      // Once the shell has been reaped, its pid may be another's.
      if (child.exitCode === null && child.signalCode === null) signalGroup(child.pid, signal);
      reader.cancel().catch((error: unknown) => server.host.logError(error));
    },
  };
  jobs.set(job, request.command);
  return job;
}

/** For when the server ends. */
export function killJobs(server: TmuxServer): void {
  for (const job of jobsOf(server).keys()) job.kill();
}
