// Which popups a client has in sight. A popup is in neither layer of its tab: it lies over the view of the client that
// opened it, so the focus under it, the tab's floating panes and the other clients stay as they were.

import { allPanesOf, everyone } from "../lookup.ts";
import type { Client, Pane, PaneId, Session, Tab } from "../state.ts";

/** From back to front. The last has the keyboard. */
export function popupsOf(session: Session, client: Client, tab: Tab): Pane[] {
  return popupsAmong(session, tab, client.view.focus[tab.id]?.popups);
}

/** Leaves out those that have since closed, moved to another tab or become ordinary panes. */
export function popupsAmong(session: Session, tab: Tab, ids: readonly PaneId[] = []): Pane[] {
  return ids.flatMap((id) => session.panes[id] ?? []).filter((pane) => pane.popup && pane.tabId === tab.id);
}

function setPopups(client: Client, tab: Tab, popups: readonly Pane[]): void {
  const { focus } = client.view;
  if (popups.length === 0 && !focus[tab.id]?.popups) return;
  focus[tab.id] = Object.assign(focus[tab.id] ?? {}, {
    popups: popups.length > 0 ? popups.map(({ id }) => id) : undefined,
  });
}

export function raisePopup(session: Session, client: Client, tab: Tab, pane: Pane): void {
  setPopups(client, tab, [...popupsOf(session, client, tab).filter((other) => other !== pane), pane]);
  pane.popup!.isWaiting = undefined;
}

export function lowerPopup(session: Session, client: Client, tab: Tab, pane: Pane): void {
  const others = popupsOf(session, client, tab).filter((other) => other !== pane);
  setPopups(client, tab, others);
}

/** Takes a popup out of everybody's sight. One with no name has no key to bring it back, so it waits at its pane. */
export function withdrawPopup(session: Session, tab: Tab, pane: Pane): void {
  for (const client of everyone(session)) lowerPopup(session, client, tab, pane);
  pane.popup!.isWaiting = true;
}

/** The client's focus is going from `under` to `next`. A named popup hides, and any other stays with `under`. */
export function leavePopups(session: Session, client: Client, tab: Tab, under: Pane | undefined, next: Pane): void {
  for (const pane of popupsOf(session, client, tab)) {
    if (pane.popup!.name === undefined && next === under) continue;
    lowerPopup(session, client, tab, pane);
    Object.assign(pane.popup!, { over: under?.id, isWaiting: true });
  }
}

/** The popups that only a departing client had in sight wait for another to come to their panes. */
export function abandonPopups(session: Session, client: Client): void {
  for (const tab of session.tabs) {
    const seen = session.clients.flatMap((other) => popupsOf(session, other, tab));
    for (const pane of popupsOf(session, client, tab)) if (!seen.includes(pane)) pane.popup!.isWaiting = true;
  }
}

/** Shows a client that has just come to a pane the popups that wait there, or whose own pane has left the tab. */
export function resumePopups(session: Session, client: Client, tab: Tab, arrivedAt: Pane): void {
  for (const pane of allPanesOf(session, tab)) {
    const { popup } = pane;
    if (!popup?.isWaiting || popup.name !== undefined) continue;
    const over = session.panes[popup.over ?? ""];
    if (over === arrivedAt || over?.tabId !== tab.id || over.hidden) raisePopup(session, client, tab, pane);
  }
}
