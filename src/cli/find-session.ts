import type { SessionInfo } from "../protocol/info.ts";
import { Link } from "../roster/link.ts";
import { liveSessions, noSession, requireLink } from "../roster/sessions.ts";

export function onlySession(sessions: readonly SessionInfo[], remedy: string): string {
  if (sessions.length === 1) return sessions[0]!.name;
  if (sessions.length === 0) throw noSession("There is no active session!", "Start one with `girih`.");
  throw noSession(`There are several sessions: ${sessions.map(({ name }) => name).join(", ")}.`, remedy);
}

/** The session that is named, else the one that the caller is in, else the only one. Never another in its place. */
export async function linkToTarget(named: string | undefined, isBrief = false): Promise<Link> {
  const name =
    named ?? (process.env.ZELLIJ_SESSION_NAME || onlySession(await liveSessions(), "Choose one with --session."));
  return (isBrief && Link.openBriefly(name)) || requireLink(name);
}
