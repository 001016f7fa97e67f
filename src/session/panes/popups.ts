// Opens popups, and brings a named one to where a client is.

import type { PaneSpec } from "../../config/layouts/layout.ts";
import { focusPane } from "../focus/focus.ts";
import { withdrawPopup } from "../focus/popups.ts";
import { activeTab, allPanes, tabOf } from "../lookup.ts";
import { leaveSidebar } from "../sidebar.ts";
import type { Client, Pane, Popup, Session, Tab } from "../state.ts";
import { createPane, discardPane, placeInTab, startPanes } from "./programs.ts";

export function namedPopup(session: Session, name: string): Pane | undefined {
  return allPanes(session).find(({ popup }) => popup?.name === name);
}

export function showPopup(session: Session, client: Client, pane: Pane): void {
  const tab = activeTab(session, client);
  if (pane.tabId !== tab.id) withdrawPopup(session, tabOf(session, pane), pane);
  placeInTab(session, pane, tab);
  leaveSidebar(client);
  focusPane(session, client, pane);
}

/** Nobody has it in sight yet. */
export function startPopup(session: Session, tab: Tab, spec: PaneSpec, popup: Popup, cwd: string): Pane {
  const pane = Object.assign(createPane(session, tab, spec, cwd), { popup, hidden: { floating: true } });
  try {
    startPanes(session, tab, [pane]);
  } catch (error) {
    discardPane(session, pane);
    throw error;
  }
  return pane;
}

export function openPopup(session: Session, client: Client, spec: PaneSpec, popup: Popup, cwd: string): Pane {
  const pane = startPopup(session, activeTab(session, client), spec, popup, cwd);
  showPopup(session, client, pane);
  return pane;
}
