import type { Rect, Size } from "../../layout/rect.ts";
import type { Client, MobilePreferences, Session, Tab } from "../state.ts";

const LEAST_ROWS_FOR_BAR = 3;
const LEAST_ROWS_FOR_KEYS = 6;

export function isBrowser({ mobileWishes }: Client): boolean {
  return mobileWishes?.device === "phone" || mobileWishes?.device === "desktop";
}

function shouldBeMobile(client: Client): boolean {
  const { mobile_layout: layout, mobile_threshold_cols: columns, mobile_threshold_rows: rows } = client.config.options;
  const { mobileWishes: preferences, size } = client;
  if (preferences?.chosen !== undefined) return preferences.chosen;
  if (layout === "never" || (layout === "web" && !isBrowser(client))) return false;
  if (preferences?.device === "phone" || columns === 0 || rows === 0 || size.columns <= columns) return true;
  // A laptop's browser is often short, and the bars of the mobile view would make it shorter still.
  return preferences?.device !== "desktop" && size.rows <= rows;
}

export function decideMobile(client: Client): void {
  if (shouldBeMobile(client)) client.mobile ??= { pan: { x: 0, y: 0 }, sticky: 0 };
  else client.mobile &&= undefined;
}

export function setPreferences(client: Client, preferences: MobilePreferences): void {
  client.mobileWishes = { ...client.mobileWishes, ...preferences };
}

export function seesOnePane(client: Client): boolean {
  return client.mobile !== undefined && !client.mobileWishes?.wholeTab;
}

/** A page has its own buttons, and a watcher could press none. */
export function hasMobileBars(client: Client): boolean {
  return client.mobile !== undefined && !isBrowser(client) && !isUndecided(client) && !client.watching;
}

/** The part of a client's window that the bars of mobile mode leave. */
export function mobileArea(client: Client): Rect {
  const { columns, rows } = client.size;
  const above = Number(hasMobileBars(client) && rows >= LEAST_ROWS_FOR_BAR);
  const below = Number(hasMobileBars(client) && rows >= LEAST_ROWS_FOR_KEYS);
  return { x: 0, y: above, columns, rows: rows - above - below };
}

/** Whether anyone else sees the whole of a tab. */
export function isTabInOthersSight(session: Session, client: Client, tab: Tab): boolean {
  return session.clients.some((other) => other !== client && other.view.tabId === tab.id && !seesOnePane(other));
}

/** A browser has attached, and has yet to say whether it is a phone. */
export function isUndecided(client: Client): boolean {
  return client.isWeb === true && client.mobileWishes?.device === undefined;
}

/** Only desktop clients decide the size of a tab and show in others' frames, so a phone does not disturb them. */
export function isDesktop(client: Client): boolean {
  return !client.mobile && !isUndecided(client);
}

export function smallest(sizes: readonly Size[]): Size {
  return {
    columns: Math.min(...sizes.map(({ columns }) => columns)),
    rows: Math.min(...sizes.map(({ rows }) => rows)),
  };
}
