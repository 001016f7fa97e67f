// For `girih setup --check`: finds the lines of the user's tmux config that have no effect, and runs none of them.

import { UserError } from "../base/errors.ts";
import type { Eventual } from "../base/eventual.ts";
import type { Variables } from "../base/process-defaults.ts";
import { expandGlob, readWholeText } from "../os/files/glob.ts";
import { emptyServer } from "./adapter.ts";
import { configPaths, NO_SUCH_FILE } from "./config-paths.ts";
import { inheritEnvironment, setVariable } from "./environment.ts";
import { expand, isTrue } from "./formats/expand.ts";
import { parseCopyCommand } from "./keys/copy/commands.ts";
import { parseKeyName } from "./keys/names.ts";
import { flagsOf } from "./language/arguments.ts";
import { MAX_NESTING } from "./language/grammar.ts";
import { MAX_TEXT_LENGTH, parseText } from "./language/parse.ts";
import { textOf } from "./language/print.ts";
import type { Argument, CommandList, Flags, ParsedCommand, Place } from "./language/syntax.ts";
import type { TmuxServer } from "./model.ts";
import { matchOption, scopeOf } from "./options/names.ts";
import { globalStore } from "./options/read.ts";
import { set } from "./options/set.ts";
import { parseContext } from "./parse-context.ts";
import { Runner } from "./queue/runner.ts";

export interface ConfigReport {
  /** Those that were read, in order. */
  files: string[];
  /** Each begins with its file and line. */
  warnings: string[];
  /** What these would have set is unknown. */
  shellCommands: number;
}

/** A server with options and variables for the config to set and test, but no sessions, loop or processes. */
function dryServer(variables: Variables): TmuxServer {
  const nothing = (): void => {};
  const host = {
    socketPath: "",
    loop: { timer: () => ({ setIn: nothing, cancel: nothing }) },
    files: { run: async (_path: string, job: (...args: unknown[]) => unknown, ...args: unknown[]) => job(...args) },
  };
  const server = {
    ...emptyServer(),
    host,
    events: { emit: nothing, subscribe: nothing },
    sessions: new Map(),
    windows: new Map(),
    panes: new Map(),
    clients: new Set(),
  } as unknown as TmuxServer;
  inheritEnvironment(server, variables, "/bin/sh");
  return Object.assign(server, { commands: new Runner(server) });
}

/**
 * Whether a command runs as the file is loaded, later for certain (a binding), or only if a shell command says so. The
 * last are often written for other versions of tmux, so their errors are not reported.
 */
type When = "now" | "later" | "perhaps";

class Check {
  readonly report: ConfigReport = { files: [], warnings: [], shellCommands: 0 };
  private depth = 0;

  constructor(
    private readonly server: TmuxServer,
    private readonly cwd: string,
  ) {}

  async file(file: string, when: When): Promise<void> {
    const read = readWholeText(file, MAX_TEXT_LENGTH);
    if (this.report.files.includes(file) || ("reason" in read && read.reason === NO_SUCH_FILE)) return;
    this.report.files.push(file);
    if ("reason" in read) return this.warn({ file, line: 1 }, `the file cannot be read: ${read.reason}`);
    const context = parseContext(this.server, {});
    context.isTrue = (format): boolean => isTrue(this.expand(format, { file }));
    let commands: CommandList = [];
    try {
      commands = parseText(read.value, context, { file, groupsByLine: true });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const [, line, message] = /^:(\d+): (.*)/s.exec(error.message.slice(file.length))!;
      if (when !== "perhaps") this.warn({ file, line: Number(line) }, `${message}, so none of this file is run`);
    }
    await this.list(commands, when, {});
  }

  private warn({ file, line }: Place, message: string): void {
    this.report.warnings.push(`${file}:${line}: warning: ${message}`);
  }

  private expand(format: string, { file = "" }: Place): string {
    return expand(this.server, format, { variables: { current_file: file } }, { runsNoJobs: true });
  }

  private async list(commands: CommandList, when: When, outer: Place): Promise<void> {
    if (this.depth >= MAX_NESTING) return;
    this.depth++;
    for (const command of commands) {
      const place = command.file === undefined ? outer : command;
      await this.reporting(place, when, () => this.command(command, when, place));
    }
    this.depth--;
  }

  private async reporting(place: Place, when: When, check: () => Eventual<void>): Promise<void> {
    try {
      await check();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (when !== "perhaps") this.warn(place, error.message);
    }
  }

  private async nested(source: Argument | undefined, when: When, place: Place): Promise<void> {
    const context = {
      ...parseContext(this.server, {}),
      isTrue: (format: string) => isTrue(this.expand(format, place)),
    };
    await this.reporting(place, when, () =>
      this.list(typeof source === "string" ? parseText(source, context) : (source ?? []), when, place),
    );
  }

  private async command(command: ParsedCommand, when: When, place: Place): Promise<void> {
    const { server } = this;
    const flags = flagsOf(command.flags);
    const [first, ...rest] = command.operands;
    const text = textOf(first ?? "");
    const later = when === "perhaps" ? when : "later";
    switch (command.name) {
      case "set-option":
      case "set-window-option":
      case "set-hook":
        // With -q, an option that does not exist is no error.
        return this.reporting(place, flags.has("q") ? "perhaps" : when, () => this.option(command, flags, when, place));
      case "set-environment":
        if (when === "now" && flags.has("g") && rest[0] !== undefined)
          setVariable(server.environment, text, this.expandIfAsked(textOf(rest[0]), flags, place));
        return;
      case "source-file":
        if (when !== "later") await this.source(command, flags, when, place);
        return;
      case "bind-key":
        if (parseKeyName(text) === undefined && when !== "perhaps") this.warn(place, `unknown key: ${text}`);
        return this.nested(rest.length === 1 ? rest[0] : server.commands.parseWords(rest), later, place);
      case "send-keys":
        if (flags.has("X") && first !== undefined) parseCopyCommand(command.operands.map(textOf));
        return;
      case "unbind-key":
        if (first !== undefined && parseKeyName(text) === undefined && when !== "perhaps" && !flags.has("q"))
          this.warn(place, `unknown key: ${text}`);
        return;
      case "if-shell":
        if (when === "now" && flags.has("F"))
          return this.nested(rest[isTrue(this.expand(text, place)) ? 0 : 1], when, place);
        if (when === "now") this.report.shellCommands++;
        for (const branch of rest) await this.nested(branch, "perhaps", place);
        return;
      case "run-shell":
        if (when === "now" && first !== undefined && !flags.has("C")) this.report.shellCommands++;
        if (typeof first === "object") await this.list(first, when, place);
        return;
      default:
        for (const block of command.operands) if (typeof block === "object") await this.list(block, later, place);
    }
  }

  private expandIfAsked(text: string, flags: Flags, place: Place): string {
    return flags.has("F") ? this.expand(text, place) : text;
  }

  private async source({ operands }: ParsedCommand, flags: Flags, when: When, place: Place): Promise<void> {
    for (const operand of operands) {
      const pattern = this.expandIfAsked(textOf(operand), flags, place);
      const found = expandGlob(pattern, this.cwd);
      if ("value" in found && found.value.length > 0) for (const file of found.value) await this.file(file, when);
      else if (when === "now" && !flags.has("q"))
        this.warn(place, `${"reason" in found ? found.reason : NO_SUCH_FILE}: ${pattern}`);
    }
  }

  private option(
    { name, operands: [given, value] }: ParsedCommand,
    flags: Flags,
    when: When,
    place: Place,
  ): Eventual<void> {
    const { server } = this;
    const named = matchOption(this.expand(textOf(given!), place));
    const { declaration } = named;
    if (flags.has("u") || flags.has("U") || flags.has("R")) return;
    if (declaration?.noEffect) this.warn(place, `${named.name} has no effect: ${declaration.noEffect}`);
    if (declaration?.type === "command") return this.nested(value, when === "perhaps" ? when : "later", place);
    if (when !== "now") return;
    const store = globalStore(server, scopeOf(flags, name === "set-window-option", declaration));
    if (flags.has("o") && Object.hasOwn(store, named.name)) return;
    const text = value === undefined ? undefined : this.expandIfAsked(textOf(value), flags, place);
    return set(server, { store }, named, text, flags.has("a"));
  }
}

export async function checkTmuxConfig(variables: Variables, cwd: string): Promise<ConfigReport> {
  const check = new Check(dryServer(variables), cwd);
  for (const file of configPaths((name) => variables[name])) await check.file(file, "now");
  return check.report;
}
