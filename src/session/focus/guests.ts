// Focus across nested sessions. A guest is a session that runs in one of this session's panes.

import { OPPOSITE } from "../../layout/axis.ts";
import type { Direction } from "../../layout/rect.ts";
import { activeTab, isFloating, isTiled, tabOf } from "../lookup.ts";
import { toggleFullscreen } from "../panes/panes.ts";
import type { Client, Guest, Pane, Session } from "../state.ts";
import { focusedPane, focusPane, neighbourOf, paneAtEdge } from "./focus.ts";

export const GUEST_ANSWERS = ["fullscreen", "descend", "dismiss"] as const;

export type GuestPane = Pane & { guest: Guest };

/** In the other modes keys are commands, so that the focus can be walked across a guest. */
export function isResting({ mode, config }: Client): boolean {
  return mode === config.baseMode || mode === "normal" || mode === "locked";
}

/** The client's focused pane, if it holds a guest (a nested session) that answers pings. */
export function focusedGuest(session: Session, client: Client): GuestPane | undefined {
  const pane = client.watching ? undefined : focusedPane(session, client);
  return pane?.guest?.answering ? (pane as GuestPane) : undefined;
}

function guestWithChoice(session: Session, client: Client, choice: Guest["choices"][number]): GuestPane | undefined {
  const pane = focusedGuest(session, client);
  return pane?.guest.choices[client.id] === choice && isResting(client) && !client.question ? pane : undefined;
}

/** The pane that gets all of a client's keys, bound or not. */
export function descendedInto(session: Session, client: Client): GuestPane | undefined {
  return guestWithChoice(session, client, "descend");
}

/** The pane whose guest the client has yet to decide about. */
export function askedAbout(session: Session, client: Client): GuestPane | undefined {
  return guestWithChoice(session, client, undefined);
}

export function isZoomed(session: Session, pane: Pane): boolean {
  const { fullscreen } = tabOf(session, pane);
  return fullscreen?.paneId === pane.id && fullscreen.coversBars;
}

/** To fill the terminal, a guest needs every outer session to zoom too, so the request is passed outwards. */
export function zoom(session: Session, pane: Pane, on: boolean): void {
  const tab = tabOf(session, pane);
  const changes = isZoomed(session, pane) !== on && (isTiled(tab, pane) || isFloating(tab, pane));
  if (changes) toggleFullscreen(session, pane, true);
  if (!changes && !on) return;
  for (const client of session.clients) {
    if (focusedPane(session, client) === pane) session.clientRuntime.tellOuterSession(client, { type: "zoom", on });
  }
}

export function answerGuest(
  session: Session,
  client: Client,
  pane: GuestPane,
  answer: (typeof GUEST_ANSWERS)[number],
): void {
  pane.guest.choices[client.id] = answer === "dismiss" ? "dismiss" : "descend";
  if (answer === "fullscreen") zoom(session, pane, true);
}

export function ascend(session: Session, client: Client, pane: GuestPane): void {
  answerGuest(session, client, pane, "dismiss");
  zoom(session, pane, false);
}

/** Focuses a pane at the end of a move. If it holds a guest, the move goes on to the guest's nearest pane. */
export function arriveAt(session: Session, client: Client, pane: Pane, direction: Direction): void {
  focusPane(session, client, pane);
  if (pane.guest) pane.guest.enteredGoing = direction;
}

/** The focus has come into this session from a pane of the outer session. */
export function enterFromOuterSession(session: Session, client: Client, direction: Direction): void {
  const tab = activeTab(session, client);
  const isCovered = tab.fullscreen || tab.floatingShown;
  const pane = isCovered ? focusedPane(session, client) : paneAtEdge(session, tab, OPPOSITE[direction]);
  if (pane) arriveAt(session, client, pane, direction);
}

/** The focus has passed the edge of a guest. */
export function leaveGuest(session: Session, client: Client, pane: Pane, direction: Direction): void {
  const neighbour = neighbourOf(session, pane, direction);
  if (neighbour) {
    zoom(session, pane, false);
    arriveAt(session, client, neighbour, direction);
  } else {
    session.clientRuntime.tellOuterSession(client, { type: "focus-host", direction });
  }
}
