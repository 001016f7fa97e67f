import { arg } from "../actions/core/arg.ts";
import { type Command, defineCommand, sessionArg } from "./command.ts";
import { LIST_ARGS } from "./session-args.ts";

const sessionName = sessionArg({ positional: true, required: true, help: "The session's name" });
const yes = arg.flag({ short: "y", help: "Do not ask first" });

export const SESSION_COMMANDS: readonly Command[] = [
  defineCommand({
    name: "list-sessions",
    alias: "ls",
    summary: "List the sessions, running and exited, oldest first.",
    args: LIST_ARGS,
    run: async (_, args) => (await import("./list-sessions.ts")).listSessions(args),
  }),
  defineCommand({
    name: "kill-session",
    alias: "k",
    summary: "Save a session, and end it and everything in it.",
    args: { name: sessionName },
    run: async (_, { name }) => (await import("./sessions.ts")).killSession(name),
  }),
  defineCommand({
    name: "delete-session",
    alias: "d",
    summary: "Remove the save of a session that has exited, which frees its name.",
    args: { name: sessionName, force: arg.flag({ short: "f", help: "End it first if it is running" }) },
    run: async (_, { name, force }) => (await import("./sessions.ts")).deleteSession(name, force === true),
  }),
  defineCommand({
    name: "kill-all-sessions",
    alias: "ka",
    summary: "Save and end every running session.",
    readsInput: true,
    args: { yes },
    run: async (_, args) => (await import("./sessions.ts")).killAllSessions(args.yes === true),
  }),
  defineCommand({
    name: "delete-all-sessions",
    alias: "da",
    summary: "Remove the save of every session that has exited.",
    readsInput: true,
    args: { yes, force: arg.flag({ short: "f", help: "End and delete the running ones too" }) },
    run: async (_, args) => (await import("./sessions.ts")).deleteAllSessions(args.yes === true, args.force === true),
  }),
];
