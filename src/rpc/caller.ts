import { currentFolder, isSameSession } from "../os/paths.ts";
import type { Caller } from "../protocol/messages.ts";

/** Where this process's requests to a session come from. */
export function callerIn(session: string): Caller {
  const { ZELLIJ_SESSION_NAME, ZELLIJ_PANE_ID } = process.env;
  const isInside = ZELLIJ_PANE_ID && isSameSession(session, ZELLIJ_SESSION_NAME);
  return { cwd: currentFolder(), paneId: isInside ? `terminal_${ZELLIJ_PANE_ID}` : undefined, takesParts: true };
}
