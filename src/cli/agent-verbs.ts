// The verbs of `girih agent` that need no session. Every action named `agent-VERB` is a verb too.

import { arg } from "../actions/core/arg.ts";
import { CHANGE_ARGS, SETUP_SUMMARIES, STATUS_ARGS } from "../actions/core/setup-args.ts";
import { REPORTED_STATES } from "../protocol/info.ts";
import { perform } from "./act.ts";
import { type Command, defineCommand, hasFlag } from "./command.ts";

function changeCommand(direction: "install" | "uninstall"): Command {
  return defineCommand({
    group: "agent",
    name: direction,
    summary: SETUP_SUMMARIES[direction],
    args: CHANGE_ARGS,
    run: async ({ globals }, args) => (await import("./agent-setup.ts")).changeSetup(direction, globals, args),
  });
}

export const AGENT_VERBS: readonly Command[] = [
  {
    name: "list",
    summary: "List the panes, in every session, that run a known agent or have reported a state.",
    usage: async () => ({ args: (await import("../actions/registry.ts")).requireAction("agent-list").args }),
    run(invocation, words): Promise<void> {
      const isScoped = invocation.globals.session !== undefined || hasFlag(words, /^--all-sessions$/);
      return perform(invocation, "agent list", "agent-list", isScoped ? words : ["--all-sessions", ...words]);
    },
  },
  changeCommand("install"),
  changeCommand("uninstall"),
  defineCommand({
    group: "agent",
    name: "status",
    summary: SETUP_SUMMARIES.status,
    args: STATUS_ARGS,
    run: async ({ globals }, args) => (await import("./agent-setup.ts")).printStatus(globals, args),
  }),
  defineCommand({
    group: "agent",
    name: "dump",
    summary: "Print an agent's declaration, as agents.kdl would have it.",
    args: { kind: arg.text({ positional: true, required: true, help: "The kind of agent" }) },
    run: async ({ globals }, { kind }) => (await import("./agent-dump.ts")).dumpAgent(globals, kind),
  }),
  defineCommand({
    group: "agent",
    name: "hook",
    summary: "For an agent's hooks: report the state, and the conversation in the JSON on standard input.",
    args: { state: arg.choice(REPORTED_STATES)({ positional: true, help: "The state" }) },
    run: async (_, { state }) => (await import("./agent-hook.ts")).runHook(state),
  }),
];
