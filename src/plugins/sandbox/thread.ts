import { failed, messageOf, type UserError } from "../../base/errors.ts";
import { andThen, attempt, type Eventual } from "../../base/eventual.ts";
import type { Loop, Timer } from "../../os/loop/loop.ts";
import { MAX_REPLY_BYTES, MEBIBYTE } from "./limits.ts";
import { Mailbox } from "./mailbox.ts";
import type { Changes, FromThread, Results, Setup, Task, ToThread } from "./messages.ts";

const WATCH_MS = 5000;
/** The watchdog counts rounds, not seconds, so that a suspended server does not take its threads for stuck. */
const MAX_SILENT_ROUNDS = 4;

/** In the executable, paths are taken from src/; elsewhere, from this file. */
const ENTRY = Bun.isStandaloneExecutable
  ? "./plugins/sandbox/thread-main.ts"
  : new URL("thread-main.ts", import.meta.url).href;

export interface RemoteHandlers {
  command(message: Uint8Array): Eventual<Uint8Array | undefined>;
  log(text: string): void;
  /** It has ended, for whatever reason. `isTold` is set if a task is being rejected with the same error. */
  ended(error: UserError, isTold: boolean): void;
}

/** The server's end of one instance. */
export class RemoteInstance {
  readonly id: number;
  readonly stopped = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private task: PromiseWithResolvers<Results[keyof Results]> | undefined;
  /** The command whose reply the thread is waiting for. */
  private ticket: number | undefined;
  private changes: Changes | undefined;
  private ending: UserError | undefined;

  constructor(
    private readonly thread: Thread,
    readonly location: string,
    private readonly handlers: RemoteHandlers,
  ) {
    this.id = ++thread.lastId;
    thread.instances.set(this.id, this);
  }

  get isBusy(): boolean {
    return this.task !== undefined;
  }

  get isOwedReply(): boolean {
    return this.ticket !== undefined;
  }

  run<Given extends Task>(task: Given): Promise<Results[Given["type"]]> {
    if (this.ending) return Promise.reject(this.ending);
    if (this.task) return Promise.reject(new Error("Calls into a plugin must not overlap."));
    this.task = Promise.withResolvers();
    this.thread.post({ ...task, id: this.id, changes: task.type === "start" ? undefined : this.takeChanges() });
    return this.task.promise as Promise<Results[Given["type"]]>;
  }

  change(changes: Changes): void {
    this.changes = { ...this.changes, ...changes };
  }

  end(error: UserError): void {
    if (this.ending) return;
    this.ending = error;
    Atomics.store(this.stopped, 0, 1);
    Atomics.notify(this.stopped, 0);
    if (this.ticket !== undefined) this.thread.wakeStopped(this.ticket);
    this.ticket = undefined;
    this.thread.remove(this);
    this.task?.reject(error);
    this.handlers.ended(error, this.isBusy);
  }

  receive(message: FromThread): void {
    if (message.type === "log") this.handlers.log(message.text);
    else if (message.type === "command") this.runCommand(message.ticket, message.message);
    else if (message.type === "done") {
      this.task?.resolve(message.result);
      this.task = undefined;
    } else {
      // The thread has moved on, and a late answer could overwrite one that another instance is reading.
      this.ticket = undefined;
      this.end(failed(message.reason));
    }
  }

  private runCommand(ticket: number, message: Uint8Array): void {
    this.ticket = ticket;
    const answer = (reply: Uint8Array | undefined): void => {
      if (this.ticket !== ticket) return;
      if (!this.thread.mailbox.put(ticket, { reply, changes: this.takeChanges() }))
        throw new Error(`its reply is larger than ${MAX_REPLY_BYTES / MEBIBYTE} MiB.`);
      this.ticket = undefined;
    };
    attempt(
      () => andThen(this.handlers.command(message), answer),
      (error) => this.end(failed(`One of the plugin's commands failed: ${messageOf(error)}`)),
    );
  }

  private takeChanges(): Changes | undefined {
    const { changes } = this;
    this.changes = undefined;
    return changes;
  }
}

/** A thread that runs instances, and ends with the last of them. */
export class Thread {
  readonly instances = new Map<number, RemoteInstance>();
  readonly mailbox = new Mailbox();
  lastId = 0;
  private readonly worker = new Worker(ENTRY, { smol: true, env: {} });
  private readonly watchdog: Timer;
  private lastPulse = 0;
  private silentRounds = 0;

  constructor(
    loop: Loop,
    shared: Int32Array,
    private readonly ended: (thread: Thread) => void,
  ) {
    this.watchdog = loop.timer(() => this.watch());
    this.worker.onmessage = ({ data }: MessageEvent<FromThread>): void => {
      try {
        this.receive(data);
      } catch (error) {
        loop.report(error);
      }
    };
    this.worker.onerror = ({ message }: ErrorEvent): void => {
      loop.report(new Error(message));
      this.abandon("The plugin's thread failed. The log says why.");
    };
    this.worker.addEventListener("close", () => this.abandon("The plugin's thread ended unexpectedly."));
    this.worker.postMessage({ mailbox: this.mailbox.buffer, shared } satisfies Setup);
  }

  /** The bytes of a call are handed over, not copied. */
  post(message: ToThread): void {
    this.worker.postMessage(message, message.type === "call" ? [message.message.buffer as ArrayBuffer] : []);
    if (!this.watchdog.isSet) this.watchdog.setIn(WATCH_MS);
  }

  /** Wakes an instance that waits for a reply, so that it finds out that it has been stopped. */
  wakeStopped(ticket: number): void {
    this.mailbox.put(ticket, { reply: undefined, changes: undefined });
  }

  remove(remote: RemoteInstance): void {
    this.instances.delete(remote.id);
    this.worker.postMessage({ id: remote.id, type: "stop" } satisfies ToThread);
    if (this.instances.size > 0) return;
    this.watchdog.cancel();
    this.ended(this);
    // Terminating it could leave its files open and the lock held, so it is asked to leave.
    this.worker.postMessage({ id: remote.id, type: "leave" } satisfies ToThread);
  }

  private receive(message: FromThread): void {
    const remote = this.instances.get(message.id);
    if (remote) remote.receive(message);
    else if (message.type === "command") this.wakeStopped(message.ticket);
  }

  /** Deadlines are kept on the thread itself. This is for when it cannot keep them, as on a disk that hangs. */
  private watch(): void {
    const instances = [...this.instances.values()];
    const isAlive = this.mailbox.pulse !== this.lastPulse || instances.some((remote) => remote.isOwedReply);
    this.lastPulse = this.mailbox.pulse;
    this.silentRounds = isAlive ? 0 : this.silentRounds + 1;
    if (!instances.some((remote) => remote.isBusy)) return;
    if (this.silentRounds < MAX_SILENT_ROUNDS) this.watchdog.setIn(WATCH_MS);
    else this.abandon("The plugin's thread stopped responding.");
  }

  private abandon(reason: string): void {
    for (const remote of [...this.instances.values()]) remote.end(failed(reason));
    this.worker.terminate();
  }
}
