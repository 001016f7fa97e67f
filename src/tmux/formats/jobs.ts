// `#()`. A format never waits for one: it shows what the command last printed, and starts it again if it has ended.
// As in tmux, each client has jobs of its own, which end when it leaves.

import { UserError } from "../../base/errors.ts";
import { decodeOs } from "../../base/os-string.ts";
import type { Timer } from "../../os/loop/loop.ts";
import { redraw } from "../draw/redraw.ts";
import { folderFor, type Job, startJob } from "../jobs.ts";
import type { TmuxClient, TmuxServer } from "../model.ts";
import type { Subject } from "./variables/variable.ts";

/** For each client. The one that has gone unused for longest makes way. */
const MAX_REMEMBERED = 256;
/** For the whole server, so that `run-shell` is left some of its limit. */
const MAX_RUNNING = 128;
const MAX_LINE_BYTES = 64 * 1024;
/** A job that prints more is stopped, and started again like one that has ended. */
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
/** A job starts at most this often, and what it prints while it runs is drawn no more often. */
const PERIOD_MS = 1000;
const NEWLINE = 10;

interface Entry {
  command: string;
  job?: Job | undefined;
  /** When it last started or ended, by `performance.now()`. */
  changedAt: number;
  line?: string;
}

/** Each window or pane has its own run of a command. The status line keeps one as its client goes from pane to pane. */
function tagOf({ kind, window, pane, caller }: Subject): string {
  if (kind === "window") return `@${window?.id}`;
  return kind === "pane" && pane !== caller?.session?.current.window.active ? `%${pane?.id}` : "";
}

class FormatJobs {
  private readonly tables = new Map<TmuxClient | undefined, Map<string, Entry>>();
  private readonly undrawn = new Set<TmuxClient | undefined>();
  private readonly timer: Timer;
  private isTimerSet = false;
  private running = 0;

  constructor(private readonly server: TmuxServer) {
    this.timer = server.host.loop.timer(() => this.tick());
    server.events.subscribe(({ name }) => {
      if (name === "client-detached") this.tickSoon();
    });
  }

  output(source: string, command: string, subject: Subject): string {
    const client = subject.caller;
    const table = this.tables.getOrInsertComputed(client, () => new Map());
    const key = `${tagOf(subject)} ${source}`;
    const entry = table.get(key) ?? { command, changedAt: Number.NEGATIVE_INFINITY };
    table.delete(key);
    table.set(key, entry);
    if (table.size > MAX_REMEMBERED) this.forget(table, table.keys().next().value!);
    const age = performance.now() - entry.changedAt;
    if (entry.command !== command || (!entry.job && age >= PERIOD_MS)) this.start(entry, command, client);
    else if (entry.job && age >= 2 * PERIOD_MS) entry.line ??= `<'${source}' not ready>`;
    if (client && !client.session) this.tickSoon();
    return entry.line ?? "";
  }

  /** The next expansion starts each of a client's jobs again. */
  restart(client: TmuxClient): void {
    for (const entry of this.tables.get(client)?.values() ?? []) entry.command = "";
  }

  private stop(entry: Entry): void {
    if (!entry.job) return;
    entry.job.kill();
    entry.job = undefined;
    this.running--;
  }

  private forget(table: Map<string, Entry>, key: string): void {
    this.stop(table.get(key)!);
    table.delete(key);
  }

  private start(entry: Entry, command: string, client: TmuxClient | undefined): void {
    this.stop(entry);
    entry.command = command;
    entry.changedAt = performance.now();
    let unfinished = Buffer.alloc(0);
    let total = 0;
    let hasLine = false;
    const show = (bytes: Buffer): void => {
      const line = decodeOs(bytes.subarray(0, MAX_LINE_BYTES)).replace(/\r$/, "");
      if (line !== entry.line) this.undrawn.add(client);
      entry.line = line;
      hasLine = true;
    };
    const output = (bytes: Uint8Array): void => {
      if (entry.job !== job) return;
      const text = Buffer.concat([unfinished, bytes]);
      const end = text.lastIndexOf(NEWLINE);
      if (end >= 0) show(text.subarray(text.subarray(0, end).lastIndexOf(NEWLINE) + 1, end));
      unfinished = text.subarray(end + 1, end + 1 + MAX_LINE_BYTES);
      if (this.undrawn.size > 0) this.tickSoon();
      total += bytes.length;
      if (total > MAX_OUTPUT_BYTES) job?.kill();
    };
    const job = this.launch(command, client, output);
    if (!job) {
      entry.line = `<'${command}' didn't start>`;
      return;
    }
    entry.job = job;
    this.running++;
    void job.ended.then(() => {
      if (entry.job !== job) return;
      this.stop(entry);
      // Or else drawing what a slow job has printed would start it again at once.
      entry.changedAt = performance.now();
      if (unfinished.length > 0 || !hasLine) show(unfinished);
      if (this.undrawn.delete(client)) this.draw(client);
    });
  }

  private launch(
    command: string,
    client: TmuxClient | undefined,
    output: (bytes: Uint8Array) => void,
  ): Job | undefined {
    if (this.running >= MAX_RUNNING) return undefined;
    try {
      return startJob(this.server, { command, cwd: folderFor(this.server, client, undefined), output });
    } catch (error) {
      if (error instanceof UserError) return undefined;
      throw error;
    }
  }

  private draw(owner: TmuxClient | undefined): void {
    for (const client of this.server.clients) if (!owner || client === owner) redraw(client);
  }

  private tickSoon(): void {
    if (!this.isTimerSet) this.timer.setIn(PERIOD_MS);
    this.isTimerSet = true;
  }

  /** Draws new output, and ends the jobs of clients that have left. One that never attached leaves with no event. */
  private tick(): void {
    this.isTimerSet = false;
    for (const client of this.undrawn) this.draw(client);
    this.undrawn.clear();
    for (const [client, table] of this.tables) {
      if (!client) continue;
      if (!this.server.clients.has(client)) {
        for (const key of table.keys()) this.forget(table, key);
        this.tables.delete(client);
      } else if (!client.session) this.tickSoon();
    }
  }
}

const jobsByServer = new WeakMap<TmuxServer, FormatJobs>();

/** `source` is what the format has, and `command` what that has expanded to. */
export function jobOutput(source: string, command: string, subject: Subject): string {
  return jobsByServer
    .getOrInsertComputed(subject.server, (server) => new FormatJobs(server))
    .output(source, command, subject);
}

/** For `refresh-client`. */
export function restartJobs(server: TmuxServer, client: TmuxClient): void {
  jobsByServer.get(server)?.restart(client);
}
