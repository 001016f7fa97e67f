import type { Caller } from "../protocol/messages.ts";
import { currentFolder, isSameSession } from "../storage/paths.ts";

let isRemote = false;

/** For a process that ssh has started. Its PATH is not one that the user chose, so commands keep the session's. */
export function callForRemoteUser(): void {
  isRemote = true;
}

/** Where this process's requests to a session come from. */
export function callerIn(session: string): Caller {
  const { ZELLIJ_SESSION_NAME, ZELLIJ_PANE_ID, PATH, PWD } = process.env;
  const isInside = ZELLIJ_PANE_ID && isSameSession(session, ZELLIJ_SESSION_NAME);
  const cwd = currentFolder();
  return {
    cwd,
    pwd: PWD === cwd ? undefined : PWD,
    path: isRemote ? undefined : PATH,
    paneId: isInside ? `terminal_${ZELLIJ_PANE_ID}` : undefined,
    takesParts: true,
  };
}
