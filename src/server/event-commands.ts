// Runs the config's commands on a session's events. What panes have said reaches them only as data.

import { failed } from "../base/errors.ts";
import type { EventCommand } from "../config/event-commands.ts";
import type { Loop } from "../os/loop/loop.ts";
import { runProgram } from "../os/process/run.ts";
import { EVENT_FIELDS } from "../protocol/events.ts";
import type { LoggedEntry } from "../session/events/event-log.ts";
import type { Client, Session } from "../session/state.ts";
import type { Log } from "../storage/log.ts";
import { commandEnvironment } from "./panes/launch.ts";

const LIMIT_MS = 30_000;
/** For each command. Later events are dropped, with a message. */
const MAX_WAITING = 1000;

export interface EventCommandServices {
  readonly session: Session;
  /** A command may outlive the session, and must still be timed out. */
  readonly server: { readonly loop: Loop; readonly exitHolds: Set<object> };
  readonly log: Pick<Log, "warn" | "error">;
  tell(client: Client, error: unknown): void;
}

function fieldsOf({ body }: LoggedEntry): Record<string, unknown> {
  const names: readonly string[] = EVENT_FIELDS[body.event as keyof typeof EVENT_FIELDS] ?? [];
  return Object.fromEntries(Object.entries(body).filter(([name]) => names.includes(name)));
}

function isFor({ event, when }: EventCommand, entry: LoggedEntry): boolean {
  if (event !== entry.body.event) return false;
  const fields = fieldsOf(entry);
  return Object.entries(when).every(([name, value]) => String(fields[name]) === value);
}

export class EventCommands {
  /** By command line. Each runs for one event at a time, in order, and the first of its queue is the one in hand. */
  private readonly queues = new Map<string, LoggedEntry[]>();

  constructor(private readonly runtime: EventCommandServices) {
    const { session } = runtime;
    const listener = (): void => this.take(session.eventLog.after(session.eventLog.lastMark - 1)[0]!);
    // A session does more to find some events when the log has a listener, so there is one only when needed.
    const update = (): void => {
      session.eventLog.listeners[session.config.eventCommands.length > 0 ? "add" : "delete"](listener);
    };
    session.events.subscribe(({ type }) => type === "session_changed" && update());
    update();
  }

  private take(entry: LoggedEntry): void {
    for (const each of this.runtime.session.config.eventCommands) {
      if (!isFor(each, entry)) continue;
      const queue = this.queues.getOrInsert(each.command, []);
      if (queue.length > MAX_WAITING) continue;
      if (queue.push(entry) > MAX_WAITING) this.complain(entry, `is ${MAX_WAITING} events behind, and misses the next`);
      if (queue.length === 1) this.drain(each.command, queue).catch((error: unknown) => this.runtime.log.error(error));
    }
  }

  private async drain(command: string, queue: LoggedEntry[]): Promise<void> {
    const { exitHolds } = this.runtime.server;
    exitHolds.add(queue);
    try {
      for (; queue[0]; queue.shift()) await this.run(command, queue[0]);
    } finally {
      this.queues.delete(command);
      exitHolds.delete(queue);
    }
  }

  private async run(command: string, entry: LoggedEntry): Promise<void> {
    const { session, server } = this.runtime;
    const { body, mark, time } = entry;
    const fields = Object.entries(fieldsOf(entry)).map(([name, value]) => [
      `GIRIH_EVENT_${name.toUpperCase()}`,
      String(value ?? ""),
    ]);
    const fault = await runProgram(server.loop, {
      argv: ["/bin/sh", "-c", command],
      cwd: session.cwd,
      env: { ...commandEnvironment(session), GIRIH_EVENT: body.event, ...Object.fromEntries(fields) },
      input: `${JSON.stringify({ ...body, session: session.name, mark, time: new Date(time).toISOString() })}\n`,
      limitMs: LIMIT_MS,
    });
    if (fault !== undefined) this.complain(entry, fault);
  }

  private complain({ body }: LoggedEntry, fault: string): void {
    const { runtime } = this;
    const error = failed(`The command on ${body.event} ${fault}.`);
    runtime.log.warn(error.message);
    for (const client of runtime.session.clients) runtime.tell(client, error);
  }
}
