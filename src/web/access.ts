// Which sessions a login may see. Lists and attaching both ask here.

import type { SessionInfo } from "../protocol/info.ts";
import type { Holder } from "../storage/tokens.ts";

/** Whether the token's list of sessions, if it has one, has this name. */
export function coversName({ sessions }: Holder, name: string): boolean {
  return sessions?.includes(name) ?? true;
}

/** A full token sees every session, since it can open a shell. */
export function maySee(holder: Holder, session: Pick<SessionInfo, "name" | "exited" | "web_watchable">): boolean {
  if (!holder.readOnly) return true;
  return !session.exited && session.web_watchable === true && coversName(holder, session.name);
}
