// Why a session cannot be reached. `girih/client` says the same, so nothing here may need Bun.

import { UserError } from "../base/errors.ts";
import type { SessionInfo } from "../protocol/info.ts";

export function noSession(message: string, hint?: string): UserError {
  return new UserError({ code: "no_session", message, hint });
}

export function unknownSession(name: string): UserError {
  return noSession(`There is no session named ${JSON.stringify(name)}.`, "Run `girih list-sessions` to see them.");
}

export async function notRunning(name: string): Promise<UserError> {
  if (!(await import("../storage/saves.ts")).isSaved(name)) return unknownSession(name);
  return noSession(`Session ${JSON.stringify(name)} has exited.`, `\`girih attach ${name}\` resurrects it.`);
}

export function onlySession(sessions: readonly SessionInfo[], remedy: string): string {
  if (sessions.length === 1) return sessions[0]!.name;
  if (sessions.length === 0) throw noSession("There is no active session!", "Start one with `girih`.");
  throw noSession(`There are several sessions: ${sessions.map(({ name }) => name).join(", ")}.`, remedy);
}
