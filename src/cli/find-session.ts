import { Link } from "../roster/link.ts";
import { onlySession } from "../roster/refusals.ts";
import { liveSessions, requireLink } from "../roster/sessions.ts";

/** The session that is named, else the one that the caller is in, else the only one. Never another in its place. */
export async function linkToTarget(named: string | undefined, isBrief = false): Promise<Link> {
  const name =
    named ?? (process.env.ZELLIJ_SESSION_NAME || onlySession(await liveSessions(), "Choose one with --session."));
  return (isBrief && Link.openBriefly(name)) || requireLink(name);
}
