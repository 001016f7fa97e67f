// Codex runs the commands, hooks and MCP servers of all its terminals in one daemon, which has the variables of the pane
// that happened to start it. So a caller under it is placed by the conversation that it serves. This also runs on Node.

import { type Environment, paneUidIn, withoutPane } from "../protocol/pane-variables.ts";
import type { OpenSocket } from "./transport.ts";

function idsAmong(values: readonly unknown[]): string[] {
  return [...new Set(values.filter((value): value is string => typeof value === "string" && value !== ""))];
}

/** The conversation that a command is run for. A subagent's thread is in no pane, so its parent's is given too. */
export function conversationsInVariables({ CODEX_THREAD_ID, CODEX_SESSION_ID }: Environment): string[] {
  return idsAmong([CODEX_THREAD_ID, CODEX_SESSION_ID]);
}

/** The same for an MCP call, from its `_meta`. */
export function conversationsInMeta(meta: Readonly<Record<string, unknown>> = {}): string[] {
  return idsAmong([meta.threadId, meta.sessionId]);
}

/** Whether a process is the server whose children are panes. */
export function isGirihServer([program = "", role]: readonly string[]): boolean {
  return /(^|\/)girih$/.test(program) && (role === "--server" || role === "--resume");
}

function isDaemon([program = "", ...words]: readonly string[]): boolean {
  return /(^|\/)codex[^/]*$/.test(program) && words.includes("app-server");
}

/** Whether the variables may be another pane's. Those that a script has set by hand are its choice, and stand. */
export function hasDaemonsVariables(variables: Environment, ancestors: Iterable<{ argv: readonly string[] }>): boolean {
  if (variables.ZELLIJ_SESSION_NAME && paneUidIn(variables) === undefined) return false;
  for (const { argv } of ancestors) {
    if (isDaemon(argv)) return true;
    if (isGirihServer(argv)) return false;
  }
  // A sandbox hides the ancestors, and a background job outlives them.
  return conversationsInVariables(variables).length > 0;
}

/** The variables, naming the pane that holds the conversation. Unless exactly one does, they name no pane or session. */
export async function variablesByConversation(
  variables: Environment,
  conversations: readonly string[],
  open: OpenSocket,
): Promise<Environment> {
  const found =
    conversations.length > 0 && (await (await import("./locate-pane.ts")).locateConversation(conversations, open));
  const GIRIH_STALE_PANE_ID = variables.GIRIH_STALE_PANE_ID ?? variables.ZELLIJ_PANE_ID;
  return { ...withoutPane(variables), GIRIH_STALE_PANE_ID, ...found };
}
