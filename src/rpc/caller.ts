import type { Caller } from "../protocol/messages.ts";
import { type Environment, paneUidIn } from "../protocol/pane-variables.ts";
import { currentFolder, isSameSession } from "../storage/paths.ts";

let isRemote = false;

/** For a process that ssh has started. Its PATH is not one that the user chose, so commands keep the session's. */
export function callForRemoteUser(): void {
  isRemote = true;
}

export function ownPaneUid(variables: Environment = process.env): string | undefined {
  return paneUidIn(variables);
}

/** Where this process's requests to a session come from. */
export function callerIn(session: string, variables: Environment = process.env): Caller {
  const { ZELLIJ_SESSION_NAME, ZELLIJ_PANE_ID, GIRIH_STALE_PANE_ID, PATH, PWD } = variables;
  const ownId = ZELLIJ_PANE_ID ? `terminal_${ZELLIJ_PANE_ID}` : undefined;
  const paneUid = ownPaneUid(variables);
  const cwd = currentFolder();
  return {
    cwd,
    pwd: PWD === cwd ? undefined : PWD,
    path: isRemote ? undefined : PATH,
    paneId: ownId && isSameSession(session, ZELLIJ_SESSION_NAME) ? ownId : undefined,
    paneUid,
    formerPaneId: paneUid && ownId,
    stalePaneId: GIRIH_STALE_PANE_ID && `terminal_${GIRIH_STALE_PANE_ID}`,
    takesParts: true,
  };
}
