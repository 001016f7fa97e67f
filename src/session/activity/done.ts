// A pane is done when its agent has gone from working to idle, and nobody has looked at it since.

import { focusedPane } from "../focus/focus.ts";
import type { Client, Pane, Session } from "../state.ts";

/** The pane that a person has before their eyes. Scripts, watchers and the headless client look at none. */
export function paneLookedAt(session: Session, client: Client): Pane | undefined {
  if (client === session.headlessClient || client.watching || client.inBackground || client.mobile?.menu)
    return undefined;
  return focusedPane(session, client);
}

export function isLookedAt(session: Session, pane: Pane): boolean {
  return session.clients.some((client) => paneLookedAt(session, client) === pane);
}

export function isDone(session: Session, pane: Pane): boolean {
  return pane.unseenTurn !== undefined && pane.activity?.state === "idle" && !isLookedAt(session, pane);
}

/**
 * Notes that a turn has begun. That takes a hook or a rule: an ordinary command, with or without a progress bar, leaves
 * nothing to look at. A turn outlasts its agent, but does not pass to the next one that is started.
 */
export function followTurn(pane: Pane): void {
  const { state, source, agent } = pane.activity ?? {};
  const turn = pane.unseenTurn;
  if (state === "working" && (source === "report" || source === "rule")) {
    if (!turn || turn.agent !== agent) pane.unseenTurn = { agent };
  } else if (turn && (state === "exited" || (state === "working" && !agent))) pane.unseenTurn = undefined;
  else if (turn && turn.agent !== agent) pane.unseenTurn = agent ? undefined : {};
}

/** A client sees the end of the turn in the pane that it looks at, and needs no toast about that pane. */
export function noteLook(session: Session, client: Client): void {
  const pane = paneLookedAt(session, client);
  if (!pane) return;
  if (pane.activity?.state === "idle") pane.unseenTurn &&= undefined;
  client.toast &&= client.toast.filter(({ uid }) => uid !== pane.uid);
}
