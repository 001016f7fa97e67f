import { arg, expected } from "../actions/arg.ts";
import { MAX_COLUMNS, MAX_ROWS, type Window } from "../protocol/messages.ts";
import { perform, runAction } from "./act.ts";
import { type Command, defineCommand } from "./command.ts";

// Scripts call actions in loops, so those are loaded up front. Every other command loads its own code.

function readSize(value: unknown): Window {
  const [columns = 0, rows = 0] = /^(\d+)x(\d+)$/.exec(`${value}`)?.slice(1).map(Number) ?? [];
  if (columns >= 1 && columns <= MAX_COLUMNS && rows >= 1 && rows <= MAX_ROWS) return { columns, rows };
  return expected(`columns and rows from 1x1 to ${MAX_COLUMNS}x${MAX_ROWS}`);
}

const sessionName = arg.text({ positional: true, required: true, help: "The session's name" });

export const ATTACH_ARGS = {
  name: arg.text({ positional: true, help: "A session's name, or the start of one" }),
  create: arg.flag({ short: "c", help: "Start the session if it is not running" }),
  createBackground: arg.flag({ short: "b", help: "Start the session without attaching to it" }),
  size: arg.custom(
    "one",
    "COLSxROWS",
    readSize,
  )({ needs: ["createBackground"], help: "Its size until a client attaches (120x50)" }),
  index: arg.integer({ excludes: ["name"], help: "Choose the Nth session, from 0, oldest first" }),
};

export const LIST_ARGS = {
  noFormatting: arg.flag({ short: "n", help: "Leave out the colours" }),
  short: arg.flag({ short: "s", help: "Print only the names" }),
  reverse: arg.flag({ short: "r", help: "Put the newest first" }),
  json: arg.flag({ help: "Print JSON" }),
};

const action: Command = {
  name: "action",
  alias: "ac",
  summary: "Do something in a session, or ask about it.",
  run: (invocation, words) => runAction(invocation, action.summary, words),
};

const run: Command = {
  name: "run",
  alias: "r",
  summary: "Run a command in a new pane, and print the pane's id.",
  run: (invocation, words) => perform(invocation, "run", "run", words),
};

export const COMMANDS: readonly Command[] = [
  defineCommand({
    name: "attach",
    alias: "a",
    summary: "Attach to a session.",
    args: ATTACH_ARGS,
    run: async ({ globals }, args) => (await import("./start.ts")).attachCommand(globals, args),
  }),
  defineCommand({
    name: "list-sessions",
    alias: "ls",
    summary: "List the sessions, oldest first.",
    args: LIST_ARGS,
    run: async (_, args) => (await import("./sessions.ts")).listSessions(args),
  }),
  defineCommand({
    name: "kill-session",
    alias: "k",
    summary: "End a session and everything in it.",
    args: { name: sessionName },
    run: async (_, { name }) => (await import("./sessions.ts")).killSession(name),
  }),
  defineCommand({
    name: "delete-session",
    alias: "d",
    summary: "Remove what is left of a session that has ended.",
    args: { name: sessionName, force: arg.flag({ short: "f", help: "End it first if it is running" }) },
    run: async (_, { name, force }) => (await import("./sessions.ts")).deleteSession(name, force === true),
  }),
  action,
  run,
];
