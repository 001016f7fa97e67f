// The sizes of tabs and panes, given the desktop and mobile clients that view them.

import type { Size } from "../../layout/rect.ts";
import { focusedPane } from "../focus/focus.ts";
import { activeTab } from "../lookup.ts";
import { roomForTab } from "../sidebar.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import {
  isDesktop,
  isTabInOthersSight,
  isUndecided,
  mobileArea,
  seesOnePane,
  setPreferences,
  smallest,
} from "./mobile.ts";

/** Of two phones that show the same thing, the one that attached first has it fitted. */
function disturbsNobody(session: Session, client: Client): boolean {
  const pane = focusedPane(session, client);
  return !session.clients.some((other, index) => {
    if (other === client || other.view.tabId !== client.view.tabId || isUndecided(other)) return false;
    if (!other.mobile) return true;
    if (seesOnePane(client) !== seesOnePane(other)) return seesOnePane(client);
    const seesTheSame = !seesOnePane(client) || focusedPane(session, other) === pane;
    return seesTheSame && index < session.clients.indexOf(client);
  });
}

/** Whether what a mobile client shows takes the size of its window. Otherwise it pans. */
export function isFitted(session: Session, client: Client): boolean {
  if (!client.mobile || client.watching) return false;
  return client.mobileWishes?.fit ?? disturbsNobody(session, client);
}

/** A choice that equals the automatic one is not stored, so the fit still gives way to the next client that attaches. */
export function askForFit(session: Session, client: Client, fit: boolean): void {
  setPreferences(client, { fit: fit === disturbsNobody(session, client) ? undefined : fit });
}

/** A tab takes the smallest size of those who view it. A phone shrinks it only while attached: see `ownSize`. */
export function sizeTab(session: Session, tab: Tab, present: readonly Client[]): void {
  const ordinary = present.filter(isDesktop).map((client) => roomForTab(session, client, tab));
  const borrowers = present.filter((client) => !seesOnePane(client) && isFitted(session, client));
  const own = ordinary.length > 0 ? smallest(ordinary) : (tab.ownSize ?? tab.size);
  tab.ownSize = borrowers.length > 0 ? own : undefined;
  tab.size = borrowers.length > 0 ? smallest([...ordinary, ...borrowers.map(mobileArea)]) : own;
}

/** The size that a session keeps when this client is the last to go. */
export function sizeLeftBy(session: Session, client: Client): Size {
  const tab = session.tabs.find(({ id }) => id === client.view.tabId);
  return tab && !isDesktop(client) ? (tab.ownSize ?? tab.size) : client.size;
}

/** A phone's new tab is as large as the one that it comes from, so that the panes it does not show have room. */
export function newTabSize(session: Session, client: Client): Size {
  if (client.sidebar && isDesktop(client)) return roomForTab(session, client, activeTab(session, client));
  const { columns, rows } = sizeLeftBy(session, client);
  return { columns: Math.max(columns, client.size.columns), rows: Math.max(rows, client.size.rows) };
}

/** The size of a terminal whose place in its tab has room for `inner`: that, unless a phone has it fitted. */
export function fittedSize(session: Session, pane: Pane, inner: Size): Size {
  if (!session.clients.some(seesOnePane)) return inner;
  const phones = session.clients.filter(
    (client) => seesOnePane(client) && focusedPane(session, client) === pane && isFitted(session, client),
  );
  const [first] = phones;
  if (!first) return inner;
  // Whoever sees it in its place must still see all of it.
  const isInPlace = isTabInOthersSight(session, first, activeTab(session, first)) && inner.columns * inner.rows > 0;
  return smallest([...phones.map(mobileArea), ...(isInPlace ? [inner] : [])]);
}
