// `server.commands`: the parser and the queues, put together for one server.

import { AsyncLocalStorage } from "node:async_hooks";
import { attempt, type Eventual } from "../../base/eventual.ts";
import type { Command } from "../command.ts";
import { COMMANDS } from "../commands/index.ts";
import { CommandTable } from "../language/lookup.ts";
import { parseText, parseWords } from "../language/parse.ts";
import { writeCommands } from "../language/print.ts";
import type { Argument, CommandList, ParsedCommand, Place } from "../language/syntax.ts";
import type { CommandRunner, Origin, TmuxServer } from "../model.ts";
import { parseContext } from "../parse-context.ts";
import { reportError, showConfigErrors } from "../report.ts";
import { sync } from "../tree/sync.ts";
import { execute } from "./execute.ts";
import { type Outcome, Queues } from "./queue.ts";

export class Runner implements CommandRunner {
  readonly table: CommandTable<Command> = new CommandTable([...COMMANDS.values()]);
  private readonly queues: Queues;
  /** Follows a hook's command past its awaits, since what it does after them must fire no hooks either. */
  private readonly hookRun = new AsyncLocalStorage<{ isRunning: boolean }>();

  constructor(private readonly server: TmuxServer) {
    this.queues = new Queues(server.host.loop, {
      execute: (command, origin) => this.execute(command, origin),
      report: (message, { client }, command) => reportError(server, client, message, command),
      waits: ({ name }) => this.table.find(name).waits === true,
      isConnected: (client) => server.clients.has(client),
    });
    server.events.subscribe(({ name }) => {
      if (name === "client-session-changed") this.later(() => void showConfigErrors(server));
    });
  }

  get isInHook(): boolean {
    return this.hookRun.getStore()?.isRunning === true;
  }

  get isBusy(): boolean {
    return this.queues.isServerBusy;
  }

  parse(source: Argument, origin: Origin = {}, { file, line }: Place = {}): CommandList {
    return typeof source === "string" ? parseText(source, parseContext(this.server, origin), { file, line }) : source;
  }

  parseWords(words: readonly Argument[]): CommandList {
    return parseWords(words, parseContext(this.server, {}));
  }

  print(commands: CommandList): string {
    return writeCommands(commands);
  }

  run(commands: CommandList, origin: Origin): Eventual<void> {
    const { client } = origin;
    const isBarred = client?.flags.has("read-only") && !origin.isHook;
    if (!isBarred || commands.every(({ name }) => this.table.find(name).isReadOnly))
      return this.queues.add(commands, origin);
    client?.sink.begin?.(origin);
    reportError(this.server, client, "client is read-only");
    client?.sink.end?.(origin, true);
  }

  later(make: Parameters<CommandRunner["later"]>[0]): void {
    const { host } = this.server;
    this.queues.later(() => {
      host.changed();
      try {
        const made = make();
        return made?.lists.map((commands) => ({ commands, origin: made.origin })) ?? [];
      } catch (error) {
        host.logError(error);
        return [];
      }
    });
  }

  private execute(command: ParsedCommand, origin: Origin): Eventual<Outcome> {
    const declaration = this.table.find(command.name);
    const run = (): Eventual<Outcome> => execute(this.server, declaration, command, origin);
    // As in tmux, only the hooks in the server's queue keep notifications from running theirs.
    if (!origin.isHook || origin.client) return run();
    // What has happened meanwhile is not the hook's doing, and must still fire its own hooks.
    attempt(
      () => sync(this.server),
      (error) => this.server.host.logError(error),
    );
    const state = { isRunning: true };
    const outcome = this.hookRun.run(state, run);
    const finish = (): void => {
      state.isRunning = false;
    };
    if (outcome instanceof Promise && !declaration.waits) return outcome.finally(finish);
    finish();
    return outcome;
  }
}
