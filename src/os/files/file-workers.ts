// Runs file work in other processes, so that a mount that stops answering never holds up the loop. Threads would not
// do: one that waits on FUSE cannot be killed, and keeps its process from exiting and from `execve`.

import { type ErrorDetails, failed, UserError } from "../../base/errors.ts";
import type { ProcessDefaults } from "../../base/process-defaults.ts";
import type { Loop, Timer } from "../loop/loop.ts";
import { RUNNING_EXECUTABLE } from "../process/self.ts";
import { reasonOf } from "./files.ts";
import { remoteMountOf } from "./mounts.ts";

export const FILE_LIMIT_MS = 5000;
/**
 * The limit includes stuck workers. A hung mount takes only one, so it is reached only through many links into that
 * mount.
 */
export const MAX_FILE_WORKERS = 16;
/** For each session. */
const MAX_WAITING_JOBS = 4096;
/** A worker with nothing to do leaves after this long, so an idle server has none. */
const IDLE_MS = 300;
/**
 * A server that was stopped and continued finds its timers due before it has read the answers, so a deadline gets this
 * much more.
 */
const GRACE_MS = 100;
/** A shutdown sends these to every process. A worker ignores them once it has started. */
export const SHUTDOWN_SIGNALS = ["SIGTERM", "SIGHUP", "SIGINT"] as const;
const MAX_STARTS = 3;

type JobDefaults = Partial<Pick<ProcessDefaults, "variables" | "umask">>;

export interface JobRequest extends JobDefaults {
  name: string;
  args: unknown[];
}

export type JobAnswer = { value: unknown } | { refusal: ErrorDetails } | { fault: string };

interface Job extends Pick<PromiseWithResolvers<unknown>, "resolve" | "reject"> {
  request: JobRequest;
  path: string;
  /** The remote mount that the path is in, or else the path. Jobs with the same one run in turn. */
  lane: string;
  limitMs: number;
  starts: number;
}

interface Worker {
  child: Bun.Subprocess;
  /** Its job's deadline, or the end of its idle time. */
  timer: Timer;
  job?: Job | undefined;
  /** It is `stuck` from its deadline until it has died, which is when the mount answers or is removed. */
  state: "idle" | "busy" | "overdue" | "stuck" | "leaving";
}

/** A path gave no answer in time. What was asked may still be done if it answers later. */
export class NoAnswer extends UserError {
  constructor(path: string, limitMs: number) {
    const message = `No answer from ${path} within ${limitMs / 1000} s.`;
    super({ code: "failed", message, hint: "It may be on a network mount that has hung." });
  }
}

export type FileRunner = Pick<FileWorkers, "run">;

/** One session's use of the pool. Its jobs run under its variables and umask, and count against its own limit. */
export class FileWorkers {
  private unanswered = 0;

  /** Without `defaults`, jobs run as the server itself was started. */
  constructor(
    private readonly pool: FileWorkerPool,
    private readonly defaults: () => JobDefaults | undefined = () => undefined,
  ) {}

  /** Whether any job is still to be answered. */
  get isBusy(): boolean {
    return this.unanswered > 0;
  }

  /**
   * Calls a function that is listed in server/file-worker-main.ts. Its arguments and result are copied, so they must
   * be plain data. `path` is what it mainly touches. Rejects with what it throws, or with `NoAnswer`.
   */
  run<Args extends unknown[], Result>(
    path: string,
    job: (...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    return this.runWithin(FILE_LIMIT_MS, path, job, ...args);
  }

  runWithin<Args extends unknown[], Result>(
    limitMs: number,
    path: string,
    { name }: (...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    if (this.unanswered >= MAX_WAITING_JOBS)
      return Promise.reject(failed(`${MAX_WAITING_JOBS} file operations are waiting.`));
    const { variables, umask } = this.defaults() ?? {};
    const answer = this.pool.submit({ name, args, variables, umask }, path, limitMs);
    this.unanswered++;
    return answer.finally(() => this.unanswered--) as Promise<Awaited<Result>>;
  }

  tryAgain(path: string): void {
    this.pool.tryAgain(path);
  }
}

/** A server's worker processes, which all its sessions share. They start on demand. */
export class FileWorkerPool {
  private readonly workers = new Set<Worker>();
  private waiting: Job[] = [];
  /** Gives the descriptor that each new worker inherits. */
  standardInput: () => number | undefined = () => undefined;

  constructor(private readonly loop: Pick<Loop, "timer">) {}

  get pids(): number[] {
    return Array.from(this.workers, ({ child }) => child.pid);
  }

  submit(request: JobRequest, path: string, limitMs: number): Promise<unknown> {
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    this.waiting.push({ request, path, lane: remoteMountOf(path) ?? path, limitMs, starts: 0, resolve, reject });
    this.assign();
    return promise;
  }

  /** A path that has hung is refused at once while its worker is stuck. Call this when it may lead elsewhere now. */
  tryAgain(path: string): void {
    for (const { job, state } of this.workers) if (state === "stuck" && job?.lane === path) job.lane = "";
  }

  private assign(): void {
    this.waiting = this.waiting.filter((job) => {
      try {
        return !this.tryToStart(job);
      } catch (error) {
        job.reject(error instanceof UserError ? error : failed(`Cannot reach ${job.path}: ${reasonOf(error)}.`));
        return false;
      }
    });
  }

  /** Returns false if the job has to wait. */
  private tryToStart(job: Job): boolean {
    const workers = [...this.workers];
    const ahead = workers.find((worker) => worker.job?.lane === job.lane);
    if (ahead?.state === "stuck") throw new NoAnswer(job.path, ahead.job!.limitMs);
    if (ahead) return false;
    let worker = workers.find(({ state }) => state === "idle");
    // The last worker is reserved for jobs with a longer timeout, which are the saves.
    const places = job.limitMs > FILE_LIMIT_MS ? MAX_FILE_WORKERS : MAX_FILE_WORKERS - 1;
    const taken = workers.filter(({ state }) => state !== "idle");
    if (taken.filter(({ state }) => state === "stuck").length >= places)
      throw failed(`Cannot reach ${job.path}: ${places} other file operations have hung.`);
    if (taken.length >= places) return false;
    worker ??= this.spawn();
    worker.child.send(job.request);
    job.starts++;
    worker.job = job;
    worker.state = "busy";
    worker.timer.setIn(job.limitMs);
    return true;
  }

  private spawn(): Worker {
    const child = Bun.spawn([RUNNING_EXECUTABLE, "--file-worker"], {
      stdio: [this.standardInput() ?? "ignore", "ignore", "ignore"],
      argv0: "girih",
      cwd: "/",
      env: process.env,
      detached: true,
      ipc: (answer: JobAnswer) => this.answered(worker, answer),
      onExit: () => this.exited(worker),
    });
    const worker: Worker = { child, state: "idle", timer: this.loop.timer(() => this.timedOut(worker)) };
    worker.timer.setIn(IDLE_MS);
    this.workers.add(worker);
    return worker;
  }

  private answered(worker: Worker, answer: JobAnswer): void {
    const { job } = worker;
    if (!job || worker.state === "stuck") return;
    worker.job = undefined;
    worker.state = "idle";
    worker.timer.setIn(IDLE_MS);
    if ("refusal" in answer) job.reject(new UserError(answer.refusal));
    else if ("fault" in answer) job.reject(new Error(answer.fault));
    else job.resolve(answer.value);
    this.assign();
  }

  private timedOut(worker: Worker): void {
    if (worker.state === "busy") {
      worker.state = "overdue";
      worker.timer.setIn(GRACE_MS);
      return;
    }
    const { job } = worker;
    worker.state = job ? "stuck" : "leaving";
    worker.child.kill("SIGKILL");
    job?.reject(new NoAnswer(job.path, job.limitMs));
    this.assign();
  }

  private exited(worker: Worker): void {
    const { job, state, child, timer } = worker;
    timer.cancel();
    this.workers.delete(worker);
    if (job && state !== "stuck") {
      const hadNotStarted = SHUTDOWN_SIGNALS.some((signal) => signal === child.signalCode);
      if (hadNotStarted && job.starts < MAX_STARTS) this.waiting.unshift(job);
      else job.reject(failed(`The process that worked on ${job.path} ended (${child.signalCode ?? child.exitCode}).`));
    }
    this.assign();
  }
}
