// How a client's terminal is shared between the status line and the window, and which part of a larger window it shows.

import type { Point, Rect, Size } from "../../layout/rect.ts";
import { arrange } from "../../session/geometry/arrangement.ts";
import { roomForTab } from "../../session/sidebar.ts";
import { clamp } from "../../vt/limits.ts";
import type { TmuxClient, TmuxServer, TmuxSession, TmuxWindow } from "../model.ts";
import { option } from "../options/read.ts";
import { redraw } from "./redraw.ts";

export interface Viewport {
  /** The client's terminal, less girih's docked sidebar. All that tmux draws is placed in this. */
  size: Size;
  status: Rect;
  /** What the status line leaves. */
  area: Rect;
  /** The cell of the window that is at the top left of `area`. */
  offset: Point;
  /** The window does not fit in `area`. */
  isBigger: boolean;
}

/** Where `refresh-client` has moved a client's view to. It holds while the client shows that window. */
const pans = new WeakMap<TmuxClient, Point & { window: TmuxWindow }>();

/** How many rows a session's status line has on a terminal with `rows` rows. */
export function statusRows(server: TmuxServer, session: TmuxSession, rows: number = Number.POSITIVE_INFINITY): number {
  const status = session.isOrdinary ? "off" : option(server, "status", session);
  const wanted = status === "on" ? 1 : Number(status) || 0;
  return rows > wanted ? wanted : 0;
}

/** Where a window's active pane has its cursor, or the top left if that is hidden. */
function cursorOf({ home, tab, active }: TmuxWindow): Point {
  const inner = arrange(home, tab).slots.get(active.pane.id)?.inner;
  const cursor = home.paneRuntime.screenOf(active.pane)?.terminal.cursor;
  return inner && cursor?.visible ? { x: inner.x + cursor.column, y: inner.y + cursor.row } : { x: 0, y: 0 };
}

function follow(cursor: number, seen: number, whole: number): number {
  if (cursor < seen) return 0;
  return cursor > whole - seen ? whole - seen : cursor - (seen >> 1);
}

export function viewportIn(
  server: TmuxServer,
  session: TmuxSession,
  window: TmuxWindow,
  size: Size,
  client?: TmuxClient,
  watcherPan?: Point,
): Viewport {
  const { columns } = size;
  const rows = statusRows(server, session, size.rows);
  const isTop = option(server, "status-position", session) === "top";
  const status = { x: 0, y: isTop ? 0 : size.rows - rows, columns, rows };
  const area = { x: 0, y: isTop ? rows : 0, columns, rows: size.rows - rows };
  const whole = window.tab.size;
  const isBigger = !session.isOrdinary && (whole.columns > columns || whole.rows > area.rows);
  if (!isBigger) return { size, status, area, offset: { x: 0, y: 0 }, isBigger };
  const [pan, cursor] = [client && pans.get(client), cursorOf(window)];
  const { x, y } =
    pan?.window === window
      ? pan
      : (watcherPan ?? { x: follow(cursor.x, columns, whole.columns), y: follow(cursor.y, area.rows, whole.rows) });
  const offset = {
    x: clamp(x, 0, Math.max(0, whole.columns - columns)),
    y: clamp(y, 0, Math.max(0, whole.rows - area.rows)),
  };
  return { size, status, area, offset, isBigger };
}

/** Undefined unless the client's terminal is attached. */
export function viewportOf(server: TmuxServer, client: TmuxClient): Viewport | undefined {
  const { session, viewer } = client;
  if (!session || !viewer) return undefined;
  const { window } = session.current;
  return viewportIn(server, session, window, roomForTab(viewer.home, viewer.client, window.tab), client);
}

/** Where popups are placed. A control client sees none, but their programs need a size. */
export function overlayViewport(server: TmuxServer, client: TmuxClient): Viewport | undefined {
  const { session, isControl, controlSize = { columns: 80, rows: 24 } } = client;
  if (!session || !isControl) return viewportOf(server, client);
  return viewportIn(server, session, session.current.window, controlSize);
}

/** Moves a client's view of a larger window. With no distance, the view follows the cursor again. */
export function panView(server: TmuxServer, client: TmuxClient, by: Point | undefined): void {
  const offset = viewportOf(server, client)?.offset;
  if (by && offset)
    pans.set(client, { x: offset.x + by.x, y: offset.y + by.y, window: client.session!.current.window });
  else pans.delete(client);
  redraw(client);
}

/** The column of a client's terminal at which its viewport starts. */
export function leftEdge(server: TmuxServer, client: TmuxClient): number {
  return (client.viewer?.client.size.columns ?? 0) - (viewportOf(server, client)?.size.columns ?? 0);
}
