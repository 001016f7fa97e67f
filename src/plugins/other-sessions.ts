import { socketNames } from "../os/paths.ts";
import type { After } from "../roster/sessions.ts";
import type { Session } from "../session/state.ts";

/** How often the other sessions are asked while someone is looking at a list of them. */
export const POLL_MS = 1000;

export function otherNames(session: Session): string[] {
  return socketNames().filter((name) => name !== session.name);
}

/** The roster needs the server's timers to give up on a session that does not answer. */
export function timersOf(session: Session): After {
  return (milliseconds, run) => session.host.after(milliseconds, run);
}
