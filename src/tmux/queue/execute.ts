// Runs one command: finds its targets, reports its errors, and gathers the commands and hooks that follow it.

import { messageOf, UserError } from "../../base/errors.ts";
import type { Eventual } from "../../base/eventual.ts";
import { currentClient } from "../clients/find.ts";
import { logMessage } from "../clients/messages.ts";
import { type Call, type Command, Runaway } from "../command.ts";
import { commandHook } from "../hooks/run.ts";
import { flagsOf } from "../language/arguments.ts";
import { printCommand, textOf } from "../language/print.ts";
import type { Argument, CommandList, Flags, ParsedCommand } from "../language/syntax.ts";
import { isValid } from "../lookup.ts";
import type { Origin, Scope, Target, TmuxClient, TmuxServer } from "../model.ts";
import { OPTIONS } from "../options/table.ts";
import { printTo, reportError } from "../report.ts";
import { defaultTarget, resolveTarget } from "../targets.ts";
import { sync } from "../tree/sync.ts";
import { commandBegan, commandEnded } from "./new-panes.ts";
import type { Insertion, Outcome } from "./queue.ts";

/**
 * After other commands the whole model is compared with its checkpoint. Tools poll and type with these, which change
 * nothing in it, or call `host.changed` when they do.
 */
const LEAVES_MODEL = /^(has|list|show)-|^(capture-pane|display-message|send-keys)$/;

class Execution implements Call {
  readonly client: TmuxClient | undefined;
  readonly flags: Flags;
  readonly operands: readonly string[];
  readonly arguments: readonly Argument[];
  target: Partial<Target> = {};
  source: Partial<Target> = {};
  private readonly inserted: Insertion[] = [];
  private hook: { name: string; target?: Partial<Target> } | undefined;
  private isGuarded = true;

  constructor(
    readonly server: TmuxServer,
    private readonly declaration: Command,
    readonly command: ParsedCommand,
    readonly origin: Origin,
  ) {
    this.client = origin.client;
    this.flags = flagsOf(command.flags);
    this.arguments = command.operands;
    this.operands = command.operands.map(textOf);
    this.hook = { name: `after-${command.name}` };
  }

  get scope(): Scope {
    const { mouse, variables } = this.origin;
    const client = currentClient(this.server, this.origin);
    return {
      ...this.target,
      client,
      caller: this.client,
      mouse,
      variables: { ...variables, command: this.command.name },
    };
  }

  // Commands take these out of the call, so they are bound to it.
  readonly print = (output: string | Uint8Array): void => printTo(this.server, this.client, output);

  readonly error = (message: string): void => reportError(this.server, this.client, message, this.command);

  readonly insert = (commands: CommandList, origin: Origin = this.origin): void => {
    this.inserted.push({ commands, origin });
  };

  readonly after = (target: Partial<Target>, command: string = this.command.name): void => {
    this.hook = { name: `after-${command}`, target };
  };

  readonly skipAfter = (): void => {
    this.hook = undefined;
  };

  run(): Eventual<Outcome> {
    const { server, declaration, origin, flags } = this;
    try {
      commandBegan(server, this.client);
      this.client?.sink.begin?.(origin);
      if (!server.loading)
        logMessage(server, `${this.client ? `${this.client.name} ` : ""}command: ${printCommand(this.command)}`);
      sync(server);
      if (declaration.source) this.source = resolveTarget(server, origin, declaration.source, flags.get("s"));
      this.target = declaration.target
        ? resolveTarget(server, origin, declaration.target, flags.get("t"))
        : (defaultTarget(server, origin) ?? {});
      const result = declaration.run(this);
      if (!(result instanceof Promise)) return this.finish();
      if (declaration.waits) this.endGuard(false);
      return result.then(
        () => this.finish(),
        (error: unknown) => this.finish({ error }),
      );
    } catch (error) {
      return this.finish({ error });
    }
  }

  private endGuard(hasFailed: boolean): void {
    if (!this.isGuarded) return;
    this.isGuarded = false;
    commandEnded(this.server);
    this.client?.sink.end?.(this.origin, hasFailed);
  }

  private finish(failure?: { error: unknown }): Outcome {
    const { host } = this.server;
    try {
      if (failure && !(failure.error instanceof UserError)) host.logError(failure.error);
      if (failure) this.error(messageOf(failure.error));
      this.endGuard(failure !== undefined);
      sync(this.server);
      if (failure) this.insertHook("command-error");
      else if (this.hook) this.insertHook(this.hook.name, this.hook.target);
    } catch (error) {
      host.logError(error);
    }
    if (!LEAVES_MODEL.test(this.command.name)) host.changed();
    return { inserted: this.inserted, skips: failure && (failure.error instanceof Runaway ? "insertions" : "line") };
  }

  private insertHook(name: string, target: Partial<Target> = this.target): void {
    const { server, origin } = this;
    if (origin.isHook || !OPTIONS.has(name)) return;
    const current = isValid(server, target) ? target : (defaultTarget(server, origin) ?? {});
    const hook = commandHook(server, name, this.command, current, { client: this.client, mouse: origin.mouse });
    for (const commands of hook?.lists ?? []) this.insert(commands, hook?.origin);
  }
}

/** It never throws or rejects. */
export function execute(
  server: TmuxServer,
  declaration: Command,
  command: ParsedCommand,
  origin: Origin,
): Eventual<Outcome> {
  return new Execution(server, declaration, command, origin).run();
}
