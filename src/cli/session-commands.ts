import { arg } from "../actions/arg.ts";
import { type Command, defineCommand } from "./command.ts";

const sessionName = arg.text({ positional: true, required: true, help: "The session's name" });

export const LIST_ARGS = {
  noFormatting: arg.flag({ short: "n", help: "Leave out the colours" }),
  short: arg.flag({ short: "s", help: "Print only the names" }),
  reverse: arg.flag({ short: "r", help: "Put the newest first" }),
  json: arg.flag({ help: "Print JSON" }),
};

export const SESSION_COMMANDS: readonly Command[] = [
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
];
