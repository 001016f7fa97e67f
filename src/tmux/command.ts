import { UserError } from "../base/errors.ts";
import type { Eventual } from "../base/eventual.ts";
import type { Argument, CommandList, Flags, ParsedCommand, Signature } from "./language/syntax.ts";
import type { Origin, Scope, Target, TmuxClient, TmuxServer } from "./model.ts";

/** How `-t` or `-s` is resolved. */
export interface TargetRule {
  kind: "session" | "window" | "pane";
  /** One that is not found is left unset, and is no error. */
  mayFail?: boolean;
  /** With no flag, it is the marked pane if there is one. */
  prefersMarked?: boolean;
  prefersUnattached?: boolean;
}

type Resolved<Rule> = Rule extends { mayFail: true }
  ? Partial<Target>
  : Rule extends TargetRule
    ? Target
    : Partial<Target>;

/** One run of a command. */
export interface Call<Found = Partial<Target>, Source = Partial<Target>> {
  server: TmuxServer;
  origin: Origin;
  /** Whose command it is. Hooks and the config file may have none. */
  client: TmuxClient | undefined;
  command: ParsedCommand;
  flags: Flags;
  /** A block is given as its text. */
  operands: readonly string[];
  /** The operands with their blocks, for `server.commands.parse`. */
  arguments: readonly Argument[];
  /** From `-t`. With no rule for that, it is the default target, as far as there is one. */
  target: Found;
  /** From `-s`. */
  source: Source;
  /** For formats: the target, the current client, the mouse and the variables of a hook or a file. */
  readonly scope: Scope;
  print(output: string | Uint8Array): void;
  /** Reports an error and goes on. To stop, throw. */
  error(message: string): void;
  /** Runs commands right after this one. */
  insert(commands: CommandList, origin?: Origin): void;
  /** Fires the command's after-hook for something other than its target, or that of the command named. */
  after(target: Partial<Target>, command?: string): void;
  /** Leaves the command's after-hook out. */
  skipAfter(): void;
}

interface Declaration<Rule, SourceRule> extends Signature {
  summary: string;
  target?: Rule;
  source?: SourceRule;
  /** A read-only client may run it. */
  isReadOnly?: boolean;
  /** Its promise waits for a person or another process, so a control client is told at once that it has ended. */
  waits?: boolean;
  /** What it throws is its error, in tmux's words. The queue waits for a promise. */
  run(call: Call<Resolved<Rule>, Resolved<SourceRule>>): Eventual<void>;
}

export type Command = Omit<Declaration<TargetRule, TargetRule>, "run"> & { run(call: Call): Eventual<void> };

export function defineCommand<
  const Rule extends TargetRule | undefined = undefined,
  const SourceRule extends TargetRule | undefined = undefined,
>(declaration: Declaration<Rule, SourceRule>): Command {
  return declaration as Command;
}

/** The error of commands that call each other without end. It stops them all, and not just the rest of a line. */
export class Runaway extends UserError {
  constructor(message: string) {
    super({ code: "failed", message });
  }
}
