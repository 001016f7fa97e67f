import { arg } from "../actions/core/arg.ts";
import type { OptionValues } from "../protocol/messages.ts";
import { currentFolder } from "../storage/paths.ts";
import { perform, runAction } from "./act.ts";
import { type Command, defineCommand, type Invocation, readArgs, sessionArg } from "./command.ts";
import { defineGroup } from "./group.ts";
import { printLine } from "./output.ts";
import { ATTACH_ARGS } from "./session-args.ts";
import { SESSION_COMMANDS } from "./session-commands.ts";

const TMUX_SUMMARY = "Be tmux: what follows is tmux's own command line.";

// Scripts call actions in loops, so those are loaded up front. Every other command loads its own code.

function withHelpAsFlag(words: readonly string[]): readonly string[] {
  return words[0] === "help" ? [...words.slice(1), "--help"] : words;
}

async function runPipe(invocation: Invocation, path: string, words: readonly string[]): Promise<void> {
  return (await import("./pipe.ts")).runPipe(invocation, path, words);
}

const action: Command = {
  name: "action",
  alias: "ac",
  summary: "Do something in a session, or ask about it.",
  usage: async () => ({ args: {}, children: (await import("./action-usage.ts")).actionOutlines() }),
  run(invocation, words): Promise<void> {
    const [name, ...rest] = withHelpAsFlag(words);
    return name === "pipe" ? runPipe(invocation, "action pipe", rest) : runAction(invocation, action.summary, words);
  },
};

/** A command that is an action of the same name. Its summary is repeated here, as the actions are not loaded. */
function shortcut(name: string, alias: string | undefined, summary: string): Command {
  return {
    name,
    alias,
    summary,
    usage: async () => ({ args: (await import("./action-usage.ts")).actionOutline(name).args }),
    run: (invocation, words) => perform(invocation, name, name, words),
  };
}

const options: Command = {
  name: "options",
  summary: "Start a session with these settings over those of the config file.",
  usage: async () => ({ args: (await import("../actions/core/option-args.ts")).OPTION_ARGS }),
  async run(invocation, words): Promise<void> {
    const values = await readOptionFlags(invocation, "options", words);
    if (values) await (await import("./start.ts")).startCommand(invocation, { options: values });
  },
};

async function readOptionFlags(
  invocation: Invocation,
  path: string,
  words: readonly string[],
): Promise<OptionValues | undefined> {
  const { OPTION_ARGS, withFoldersFrom } = await import("../actions/core/option-args.ts");
  const values = await readArgs(invocation, { path, summary: options.summary, args: OPTION_ARGS }, words);
  return values && withFoldersFrom(currentFolder(), values as OptionValues);
}

const attach: Command = {
  name: "attach",
  alias: "a",
  summary: "Attach to a session. Follow it with `options` and its flags for settings of your own.",
  usage: async () => ({ args: ATTACH_ARGS, children: [await (await import("./outline.ts")).outlineOf(options)] }),
  async run(invocation, given): Promise<void> {
    const words = withHelpAsFlag(given);
    const split = words.includes("options") ? words.indexOf("options") : words.length;
    const args = await readArgs(
      invocation,
      { path: "attach", summary: attach.summary, args: ATTACH_ARGS },
      words.slice(0, split),
    );
    const values =
      split < words.length ? await readOptionFlags(invocation, "attach options", words.slice(split + 1)) : {};
    if (args && values)
      await (await import("./start.ts")).attachCommand(invocation.globals, args, {
        options: split < words.length ? values : undefined,
      });
  },
};

const setup: Command = {
  name: "setup",
  summary: "Check the config, print the defaults, or set up a shell.",
  usage: async () => ({ args: (await import("./setup.ts")).SETUP_ARGS }),
  async run(invocation, given): Promise<void> {
    // --dump-plugins takes an optional path, which the parser cannot express.
    const words = given.at(-1) === "--dump-plugins" ? [...given, ""] : given;
    const { SETUP_ARGS, runSetup } = await import("./setup.ts");
    const args = await readArgs(invocation, { path: "setup", summary: setup.summary, args: SETUP_ARGS }, words);
    if (args?.clean && Object.keys(args).length === 1)
      await (await import("./start.ts")).startCommand(invocation, { clean: true });
    else if (args) await runSetup(invocation, args, COMMANDS);
  },
};

const web: Command = {
  name: "web",
  summary: "Serve sessions to browsers, and manage the tokens that log in.",
  usage: async () => ({ args: (await import("./web.ts")).WEB_ARGS }),
  async run(invocation, words): Promise<void> {
    const { WEB_ARGS, runWeb } = await import("./web.ts");
    const args = await readArgs(invocation, { path: "web", summary: web.summary, args: WEB_ARGS }, words);
    if (args) await runWeb(invocation, args);
  },
};

export const COMMANDS: readonly Command[] = [
  attach,
  defineCommand({
    name: "watch",
    alias: "w",
    summary: "Look at a session without being able to change it. The arrows pan, and Esc or Ctrl c leaves.",
    args: { name: ATTACH_ARGS.name },
    run: async ({ globals }, { name }) => (await import("./start.ts")).watchCommand(globals, name),
  }),
  ...SESSION_COMMANDS,
  defineCommand({
    name: "upgrade-session",
    summary: "Hand a running session, and the others of its server, to this executable.",
    args: {
      name: sessionArg({ positional: true, help: "The session's name; otherwise the one that this runs in" }),
      all: arg.flag({ excludes: ["name"], help: "Upgrade every running session" }),
    },
    run: async ({ globals }, { name, all }) =>
      (await import("./upgrade.ts")).upgradeSessions(name ?? globals.session, all === true),
  }),
  action,
  shortcut("run", "r", "Run a command in a new pane, and print the pane's id."),
  shortcut("edit", "e", "Open a file in the editor in a new pane, and print the pane's id."),
  shortcut("plugin", "p", "Open a plugin in a new pane, and print the pane's id."),
  shortcut("exec", undefined, "Run a line in a pane's own shell, print its output, and exit with its status."),
  shortcut("wait", undefined, "Wait for a pane to print something, to go quiet, to exit or to reach a state."),
  shortcut("events", undefined, "Print what happens in a session, as lines of JSON."),
  shortcut("subscribe", undefined, "Print the text of panes, and again whenever it changes."),
  defineGroup({
    name: "agent",
    summary: "Start, prompt, read and list coding agents.",
    ownVerbs: async () => (await import("./agent-verbs.ts")).AGENT_VERBS,
  }),
  defineGroup({ name: "worktree", summary: "Work on a git branch in a folder and a tab of its own." }),
  defineCommand({
    name: "mcp",
    summary: "Serve the Model Context Protocol on standard input and output, for coding agents.",
    readsInput: true,
    args: { readOnly: arg.flag({ help: "Offer only the tools that change nothing" }) },
    async run({ globals }, { readOnly }) {
      const [{ serveMcp }, { configPlace }] = await Promise.all([
        import("../mcp/serve.ts"),
        import("./config-place.ts"),
      ]);
      return serveMcp(globals.session, readOnly === true, () => configPlace(globals, undefined) ?? {});
    },
  }),
  defineCommand({
    name: "list-aliases",
    alias: "la",
    summary: "List the plugin aliases.",
    args: {},
    run: async ({ globals }) => (await import("./setup.ts")).listAliases(globals),
  }),
  options,
  setup,
  {
    name: "tmux",
    summary: TMUX_SUMMARY,
    readsInput: true,
    usage: async () => ({ args: {} }),
    async run({ program }, words): Promise<void> {
      if (words[0] !== "--help") return (await import("./tmux/main.ts")).runTmux(words);
      const { USAGE } = await import("./tmux/flags.ts");
      printLine(`${TMUX_SUMMARY}\n\n${USAGE.replace("usage:", `Usage: ${program}`)}`);
    },
  },
  defineCommand({
    name: "tmux-env",
    summary: "Run a program in this pane with the variables and the tmux command that it would have in tmux.",
    readsInput: true,
    args: { command: arg.command({ help: "The program and its arguments" }) },
    run: async (_, { command }) => (await import("./tmux-env.ts")).runAsInTmux(command),
  }),
  {
    ...shortcut("pipe", undefined, "Send a message to plugins, and print what they send back."),
    readsInput: true,
    run: (invocation, words) => runPipe(invocation, "pipe", words),
  },
  web,
];
