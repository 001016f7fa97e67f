import { DIRECTIONS, type Direction, type Point, type Rect, type Size } from "../../layout/rect.ts";
import { clamp } from "../../vt/limits.ts";
import { lastUsedRow } from "../agents/dialog.ts";
import { focusedPane } from "../focus/focus.ts";
import type { Arrangement, Slot } from "../geometry/arrangement.ts";
import { arrangeWithPopups } from "../geometry/popups.ts";
import { activeTab, isPlugin, leadingClient } from "../lookup.ts";
import type { MobileView } from "../model.ts";
import { dockedColumns, dockedSlot } from "../sidebar.ts";
import type { Client, Pane, Session } from "../state.ts";
import type { PaneScreen } from "../text/pane-screen.ts";
import { mobileBarSlots } from "./bars.ts";
import { mobileArea, seesOnePane } from "./mobile.ts";
import { isCramped, panToShow } from "./watcher.ts";

/** The view stays this many columns ahead of the cursor. */
const LEAD_COLUMNS = 8;

/** What one client sees of its tab, in the cells of its own window. */
export function arrangeFor(session: Session, client: Client): Arrangement {
  const tab = activeTab(session, client);
  const inTab = arrangeWithPopups(session, tab, client);
  const adapted = client.mobile ? undefined : session.adapter?.arrangeFor?.(client, inTab);
  if (adapted || !(client.mobile || isCramped(client, tab))) return besideSidebar(session, client, adapted ?? inTab);
  const wanted = (client.mobile ?? client.watcherView)?.pan ?? { x: 0, y: 0 };
  const area = mobileArea(client);
  const focused = inTab.slots.get(focusedPane(session, client)?.id ?? "");
  const alone = seesOnePane(client) && focused ? aloneSlot(session, client, focused) : undefined;
  const whole = alone?.rect ?? tab.size;
  const reach = { x: Math.max(0, whole.columns - area.columns), y: Math.max(0, whole.rows - area.rows) };
  const pan = { x: clamp(wanted.x, 0, reach.x), y: clamp(wanted.y, 0, reach.y) };
  const shift = { x: area.x - pan.x, y: area.y - pan.y };
  const slots = (alone ? [alone] : [...inTab.slots.values()]).map((slot) => shifted(slot, shift));
  slots.push(...mobileBarSlots(client));
  return { viewport: area, slots: new Map(slots.map((slot) => [slot.pane.id, slot])), panning: { pan, reach } };
}

function besideSidebar(session: Session, client: Client, inTab: Arrangement): Arrangement {
  const docked = dockedSlot(session, client);
  if (!docked) return inTab;
  const x = dockedColumns(session, client, activeTab(session, client));
  const slots = [...inTab.slots.values().map((slot) => shifted(slot, { x, y: 0 })), docked];
  const viewport = { ...inTab.viewport, x: inTab.viewport.x + x };
  return { viewport, slots: new Map(slots.map((slot) => [slot.pane.id, slot])) };
}

/** Pans the view of a mobile client or a watcher so that it shows the cursor of the focused pane. */
export function followCursor(session: Session, client: Client): void {
  const { mobile } = client;
  if (!mobile) {
    if (client.watching) followForWatcher(session, client);
    return;
  }
  const { slots } = arrangeWithPopups(session, activeTab(session, client), client);
  const focused = slots.get(focusedPane(session, client)?.id ?? "");
  if (focused) follow(session, client, mobile, seesOnePane(client) ? aloneSlot(session, client, focused) : focused);
  mobile.pan = arrangeFor(session, client).panning?.pan ?? mobile.pan;
}

function followForWatcher(session: Session, client: Client): void {
  const tab = activeTab(session, client);
  const pane = isCramped(client, tab) ? focusedPane(session, client) : undefined;
  const slot = pane && arrangeWithPopups(session, tab, client).slots.get(pane.id);
  if (!slot) {
    client.watcherView &&= undefined;
    return;
  }
  const before = client.watcherView?.paneId === pane.id ? client.watcherView : undefined;
  const screen = session.paneRuntime.screenOf(pane);
  const point = (screen?.frozen ? undefined : screen && pointOfInterest(screen, pane)) ??
    before?.point ?? { x: 0, y: 0 };
  if (before?.isByHand && before.point.x === point.x && before.point.y === point.y) return;
  const inTab = { x: slot.inner.x + point.x, y: slot.inner.y + point.y };
  client.watcherView = { pan: panToShow(inTab, slot.rect, client.size), paneId: pane.id, point, isByHand: false };
}

/** Moves the view of a mobile client or a watcher, as far as it can go. Returns whether it moved. */
export function panBy(session: Session, client: Client, by: Point): boolean {
  const { panning } = arrangeFor(session, client);
  const view = client.mobile ?? client.watcherView;
  if (!panning || !view) return false;
  const { pan, reach } = panning;
  const to = { x: clamp(pan.x + by.x, 0, reach.x), y: clamp(pan.y + by.y, 0, reach.y) };
  const hasMoved = to.x !== pan.x || to.y !== pan.y;
  view.pan = to;
  if (hasMoved && "isByHand" in view) view.isByHand = true;
  return hasMoved;
}

/** Some of what the client looks at lies outside its window. */
export function isPanning({ panning }: Arrangement): boolean {
  return panning !== undefined && panning.reach.x + panning.reach.y > 0;
}

export function waysToPan({ panning }: Arrangement): Direction[] {
  if (!panning) return [];
  const { pan, reach } = panning;
  const room = { left: pan.x, right: reach.x - pan.x, up: pan.y, down: reach.y - pan.y };
  return DIRECTIONS.filter((direction) => room[direction] > 0);
}

function aloneSlot(session: Session, client: Client, { pane, inner, floating }: Slot): Slot {
  // A plugin draws for each client at that client's size, and a watcher sees the leading one's.
  const owner = client.watching ? leadingClient(session) : client;
  const drawn: Size = seesOnePane(owner) ? mobileArea(owner) : inner;
  const { columns, rows } = isPlugin(pane) ? drawn : (session.paneRuntime.screenOf(pane)?.terminal ?? inner);
  const rect = { x: 0, y: 0, columns, rows };
  return { pane, rect, inner: rect, floating, shown: true, decoration: { kind: "bare" } };
}

function shifted(slot: Slot, by: Point): Slot {
  const move = (rect: Rect): Rect => ({ ...rect, x: rect.x + by.x, y: rect.y + by.y });
  const stackRow = slot.stackRow && { ...slot.stackRow, rect: move(slot.stackRow.rect) };
  return { ...slot, rect: move(slot.rect), inner: move(slot.inner), stackRow };
}

/** The point that the view follows (the cursor or a search match), from the top left of a pane's view. */
function pointOfInterest(screen: PaneScreen, pane: Pane): Point | undefined {
  const { terminal, cursorAt, viewTop, scrolledTo } = screen;
  if (cursorAt) return { x: cursorAt.column, y: cursorAt.row - viewTop };
  const match = screen.search && screen.highlights().find(({ kind }) => kind === "current-match");
  if (match) return { x: match.end - 1, y: match.row - viewTop };
  if (scrolledTo !== undefined) return scrolledTo <= terminal.firstRow ? { x: 0, y: 0 } : undefined;
  const { column, row, visible } = terminal.cursor;
  if (visible) return { x: column, y: row };
  // A program that prints with its cursor hidden still prints at the end; a full-screen one leaves it anywhere.
  if (!terminal.alternateScreen) return { x: 0, y: row };
  // A question is at the foot of what has been drawn.
  return pane.activity?.state === "blocked" ? { x: 0, y: lastUsedRow(terminal) } : undefined;
}

function follow(session: Session, client: Client, mobile: MobileView, { pane, inner }: Slot): void {
  const { columns, rows } = mobileArea(client);
  const screen = session.paneRuntime.screenOf(pane);
  const before = mobile.followed;
  const isNewPane = before?.paneId !== pane.id;
  // The cursor of an update that is not finished is on its way somewhere else.
  const point = (screen?.frozen ? undefined : screen && pointOfInterest(screen, pane)) ?? (isNewPane && { x: 0, y: 0 });
  if (!point) return;
  const [x, y] = [inner.x + point.x, inner.y + point.y];
  const room = `${columns} ${rows}`;
  if (!isNewPane && before.x === x && before.y === y && before.room === room) return;
  mobile.followed = { x, y, paneId: pane.id, room };
  const from = isNewPane ? inner : mobile.pan;
  const isInSight = x >= from.x && x < from.x + columns;
  const fromStart = x < inner.x + columns ? inner.x : x + Math.min(LEAD_COLUMNS, columns >> 1) - columns + 1;
  mobile.pan = { x: isInSight ? from.x : fromStart, y: clamp(from.y, y - rows + 1, y) };
}
