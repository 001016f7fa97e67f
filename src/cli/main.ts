// The command line: reads the global flags, runs the command that is named, and reports its failure.

import { version } from "../../package.json";
import { parseWords } from "../actions/core/words.ts";
import { EXIT_STATUS, invalid, messageOf, UserError } from "../base/errors.ts";
import { nearestHint } from "../base/nearest.ts";
import { ZELLIJ_VERSION } from "../protocol/zellij-version.ts";
import { asksForJson, GLOBAL_ARGS, type Globals, type Invocation, OVERVIEW, printHelp } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { printError, printLine } from "./output.ts";

function programName(): string {
  const called = process.env.GIRIH_CALLED_AS ?? process.argv0.slice(process.argv0.lastIndexOf("/") + 1);
  delete process.env.GIRIH_CALLED_AS;
  return called === "zellij" ? "zellij" : "girih";
}

function printOverview({ program }: Invocation): Promise<void> {
  const entries = COMMANDS.map(({ name, alias, summary }) => [alias ? `${name}, ${alias}` : name, summary] as const);
  return printHelp({
    path: program,
    summary: OVERVIEW,
    args: GLOBAL_ARGS,
    list: { heading: "Commands", placeholder: "[COMMAND]", entries },
  });
}

/** Codex marks its commands, and gives its hooks a pipe for input. Other callers are spared the search for their pane. */
function mayBeUnderDaemon(): boolean {
  if (process.env.CODEX_THREAD_ID !== undefined) return true;
  if (process.env.GIRIH_PANE_UID === undefined) return false;
  // Loading node:tty would cost as much as the search.
  const { bind }: typeof import("../os/ffi/libc.ts") = require("../os/ffi/libc.ts");
  return bind({ isatty: { args: ["i32"], returns: "i32" } }).isatty(0) === 0;
}

/** For a word that is no command. */
async function hintFor(name: string, { program }: Invocation): Promise<string> {
  const { ACTIONS } = await import("../actions/registry.ts");
  const { tmuxHint } = await import("../actions/tmux-names.ts");
  if (ACTIONS.has(name)) return `It is an action: run \`${program} action ${name}\`.`;
  const commands = COMMANDS.map((each) => each.name);
  return tmuxHint(name) ?? nearestHint(name, commands) ?? `Try \`${program} --help\`.`;
}

async function run(invocation: Invocation, words: readonly string[]): Promise<void> {
  // A bad global flag is found before the command's own are parsed, so look for --json among the raw words.
  invocation.json = asksForJson(words);
  const { values, help, rest } = parseWords(GLOBAL_ARGS, words, true);
  const [name, ...others] = rest[0] === "help" && rest.length > 1 ? [...rest.slice(1), "--help"] : rest;
  invocation.globals = values as Globals;
  if (help || name === "help") return printOverview(invocation);
  const command = COMMANDS.find((each) => each.name === name || each.alias === name);
  const takesAddress = command?.name === "attach" || command?.name === "watch";
  const address = takesAddress ? others.find((word) => word.startsWith("ssh://")) : undefined;
  if (values.host !== undefined || address !== undefined) {
    const { runRemotely } = await import("./remote/near-end.ts");
    process.exit(await runRemotely(invocation, { words: rest, command, address }));
  }
  if (values.version)
    return printLine(invocation.program === "zellij" ? `zellij ${ZELLIJ_VERSION}` : `girih ${version}`);
  if (values.noFocus && (name !== undefined || (values.layout ?? values.layoutString) === undefined))
    throw invalid("Here --no-focus needs --layout, and no command.", "A command's own flags go after its name.");
  // A hook and the MCP server have better evidence of their pane, which they read from their input.
  const findsOwnPane = name === "mcp" || (name === "agent" && others[0] === "hook");
  if (!findsOwnPane && mayBeUnderDaemon()) await (await import("./own-pane.ts")).correctOwnPane();
  if (name === undefined) return (await import("./start.ts")).startCommand(invocation);
  if (command) return command.run(invocation, others);
  throw invalid(`There is no command named ${JSON.stringify(name)}.`, await hintFor(name, invocation));
}

function report(error: unknown, json: boolean): number {
  const { code, message, hint } =
    error instanceof UserError ? error : ({ code: "failed", message: messageOf(error), hint: undefined } as const);
  printError(json ? JSON.stringify({ error: code, message }) : hint ? `${message}\n${hint}` : message);
  return EXIT_STATUS[code] ?? EXIT_STATUS.failed;
}

export async function runCommandLine(words: readonly string[]): Promise<void> {
  const invocation: Invocation = { program: programName(), globals: {} as Globals, json: false };
  const failure = (error: unknown): number => report(error, invocation.json);
  if (words[0] !== "--remote") process.exit(await run(invocation, words).then(() => 0, failure));
  await (await import("./remote/far-end.ts")).serveCaller((sent) => run(invocation, sent), failure);
}
