// Where a client's sidebar is: in the pane that the tab's layout has for it, or else docked at the left of the window.

import type { Size } from "../layout/rect.ts";
import { arrange, type Slot } from "./geometry/arrangement.ts";
import { activeTab, tiledPanes } from "./lookup.ts";
import type { Client, Pane, Session, Tab } from "./state.ts";

const FULL_COLUMNS = 32;
/** The rail has one mark for each agent, and a line. */
const RAIL_COLUMNS = 4;
const LEAST_WINDOW_FOR_FULL = 100;
const LEAST_WINDOW_FOR_RAIL = 40;
/** In fewer columns than this the sidebar draws the rail. */
export const LEAST_LIST_COLUMNS = 16;

/** The scene is made of panes, so the docked sidebar has one, which is in no tab. */
export const DOCKED_SIDEBAR: Pane = {
  id: "docked sidebar",
  uid: "docked sidebar",
  tabId: -1,
  program: { kind: "plugin", url: "girih:sidebar", configuration: {} },
  cwd: "/",
  attributes: {},
  number: 0,
  selectable: false,
  focusedAt: 0,
};

function isSidebar({ program }: Pane): boolean {
  return program.kind === "plugin" && /^(zellij|girih):sidebar$/.test(program.url);
}

/** The sidebar of the tab's layout, while it is in sight. */
export function placedSidebar(session: Session, tab: Tab): Slot | undefined {
  const pane = tiledPanes(session, tab).find(isSidebar);
  const slot = pane && arrange(session, tab).slots.get(pane.id);
  return slot?.shown && slot.inner.columns > 0 && slot.inner.rows > 0 ? slot : undefined;
}

export function isInSidebar({ sidebar, mobile }: Client): boolean {
  return sidebar?.isFocused === true && !mobile;
}

/** Gives the keyboard back to the focused pane. Returns whether the sidebar had it. */
export function leaveSidebar({ sidebar }: Client): boolean {
  if (!sidebar?.isFocused) return false;
  sidebar.isFocused = false;
  return true;
}

/** The columns that the docked sidebar takes from a tab. Taking the keyboard never changes them. */
export function dockedColumns(session: Session, client: Client, tab: Tab): number {
  const { sidebar, mobile, size } = client;
  if (!sidebar?.isDocked || mobile || size.columns < LEAST_WINDOW_FOR_RAIL || placedSidebar(session, tab)) return 0;
  return size.columns < LEAST_WINDOW_FOR_FULL ? RAIL_COLUMNS : FULL_COLUMNS;
}

/** The part of a client's window that is left for a tab. */
export function roomForTab(session: Session, client: Client, tab: Tab): Size {
  return { ...client.size, columns: client.size.columns - dockedColumns(session, client, tab) };
}

/** While a collapsed sidebar has the keyboard, it opens over the panes. */
export function dockedSlot(session: Session, client: Client): Slot | undefined {
  if (!client.sidebar) return undefined;
  const tab = activeTab(session, client);
  const isOpened = isInSidebar(client) && (placedSidebar(session, tab)?.inner.columns ?? 0) < LEAST_LIST_COLUMNS;
  const columns = isOpened ? Math.min(FULL_COLUMNS, client.size.columns) : dockedColumns(session, client, tab);
  if (columns === 0) return undefined;
  const rect = { x: 0, y: 0, columns, rows: client.size.rows };
  return { pane: DOCKED_SIDEBAR, rect, inner: rect, decoration: { kind: "bare" }, floating: false, shown: true };
}

/** The sidebar that a client sees and uses. */
export function sidebarOf(session: Session, client: Client): Pane | undefined {
  return (dockedSlot(session, client) ?? placedSidebar(session, activeTab(session, client)))?.pane;
}
