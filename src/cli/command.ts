import { type Args, type ArgValues, arg, expected } from "../actions/core/arg.ts";
import { parseWords } from "../actions/core/words.ts";
import type { HelpPage } from "./help.ts";
import { printLine } from "./output.ts";

export const OVERVIEW = "A terminal multiplexer. With no command, it starts a session and attaches to it.";

/** Completions offer the sessions for an argument that has this placeholder. */
export const SESSION_PLACEHOLDER = "SESSION";
export const sessionArg: typeof arg.text = (options) => ({ ...arg.text(options), placeholder: SESSION_PLACEHOLDER });

/** The flags that go before the command. */
export const GLOBAL_ARGS = {
  session: sessionArg({ short: "s", help: "The name of the new session, or of the one to act on" }),
  layout: arg.text({ short: "l", help: "A layout's name, file or URL: to start with, or to add to a running session" }),
  layoutString: arg.text({ excludes: ["layout", "newSessionWithLayout"], help: "The same, as KDL" }),
  newSessionWithLayout: arg.text({
    short: "n",
    help: "Start a new session with this layout, even inside one",
  }),
  noFocus: arg.flag({ help: "When adding a layout to a running session, leave everyone's focus where it is" }),
  config: arg.path({ short: "c", help: "The config file" }),
  configDir: arg.path({ help: "The folder that holds config.kdl" }),
  dataDir: arg.path({ help: "The data folder; a new session looks for file: plugins in its plugins/" }),
  maxPanes: arg.custom("one", "N", (value) =>
    /^[1-9]\d{0,8}$/.test(`${value}`) ? Number(value) : expected("a number from 1"),
  )({
    help: "In a new session, opening more tiled panes than this in a tab closes the oldest",
  }),
  debug: arg.flag({ short: "d", help: "Have a new session log every request and action, with its text" }),
  host: arg.text({ help: "Run the command on [user@]host[:port], through ssh" }),
  version: arg.flag({ short: "V", help: "Print the version" }),
};

export type Globals = ArgValues<typeof GLOBAL_ARGS>;

export interface Invocation {
  /** The name that the executable was called by. */
  program: string;
  globals: Globals;
  /** Errors are to be printed as JSON. */
  json: boolean;
}

/** A command or an action with all that can follow it. */
export interface Outline {
  name: string;
  alias?: string;
  summary: string;
  args: Args;
  children?: readonly Outline[];
}

export interface Command {
  name: string;
  alias?: string;
  summary: string;
  /** Only a command that says so is given standard input when it runs on another machine. */
  readsInput?: boolean;
  /** It is followed by a verb, and `NAME VERB` is the action `NAME-VERB`. */
  isGroup?: boolean;
  /** Loads its declarations. */
  usage?(): Promise<Pick<Outline, "args" | "children">>;
  /** Takes the words after the command's name. */
  run(invocation: Invocation, words: readonly string[]): Promise<void>;
}

export async function printHelp(page: HelpPage): Promise<void> {
  const { helpText } = await import("./help.ts");
  printLine(helpText(page));
}

function beforeDashes(words: readonly string[]): readonly string[] {
  return words.slice(0, words.includes("--") ? words.indexOf("--") : undefined);
}

/** Whether any flag before `--` matches. It serves where the words have not been parsed, or cannot be. */
export function hasFlag(words: readonly string[], spelling: RegExp): boolean {
  return beforeDashes(words).some((word) => word.startsWith("-") && spelling.test(word));
}

export function asksForJson(words: readonly string[]): boolean {
  return beforeDashes(words).some((word) => word === "--json" || word === "-j");
}

/** Parses a command's words, or prints its help and returns undefined. */
export async function readArgs<Declared extends Args>(
  invocation: Invocation,
  page: HelpPage & { args: Declared },
  words: readonly string[],
): Promise<ArgValues<Declared> | undefined> {
  invocation.json = "json" in page.args && hasFlag(words, /^(--json|-[a-z]*j[a-z]*)$/);
  const takesText = Object.values(page.args).some(({ positional }) => positional);
  const { values, help } = parseWords(page.args, words[0] === "help" && !takesText ? ["--help"] : words);
  if (help) await printHelp({ ...page, path: `${invocation.program} ${page.path}` });
  invocation.json = values.json === true;
  return help ? undefined : (values as ArgValues<Declared>);
}

export function defineCommand<Declared extends Args>(
  declaration: Omit<Command, "run"> & {
    /** The command that it follows, if it is a verb of one. */
    group?: string;
    args: Declared;
    run(invocation: Invocation, args: ArgValues<Declared>): Promise<void>;
  },
): Command {
  const { name, alias, summary, readsInput, group, args } = declaration;
  const path = group ? `${group} ${name}` : name;
  return {
    name,
    alias,
    summary,
    readsInput,
    usage: async () => ({ args }),
    async run(invocation: Invocation, words: readonly string[]): Promise<void> {
      const values = await readArgs(invocation, { path, summary, args }, words);
      if (values) await declaration.run(invocation, values);
    },
  };
}
