import type { Arrangement, Slot } from "../../session/geometry/arrangement.ts";
import { activeTab } from "../../session/lookup.ts";
import { roomForTab } from "../../session/sidebar.ts";
import type { Client, Session } from "../../session/state.ts";
import { clientFor, linkTo, ownerOf, targetOf, windowFor } from "../lookup.ts";
import type { Target, TmuxClient, TmuxServer } from "../model.ts";
import { type Viewport, viewportIn } from "./viewport.ts";

/** What one of girih's clients looks at, in tmux's terms. */
export interface View {
  server: TmuxServer;
  home: Session;
  viewer: Client;
  /** What formats are expanded for. A watcher may have no client. */
  scope: Target & { client: TmuxClient | undefined };
  viewport: Viewport;
  /** It has girih's bars and frames: in an ordinary session, and in the mobile view. */
  isGirihs: boolean;
}

/** Undefined until `sync` has seen the client's tab. */
export function viewOf(server: TmuxServer, home: Session, viewer: Client): View | undefined {
  const client = clientFor(server, viewer);
  const tab = activeTab(home, viewer);
  const current = client?.session?.current.window;
  const window = current?.tab === tab ? current : windowFor(server, tab);
  const session = client?.session ?? ownerOf(server, home);
  const link = window && ((session && linkTo(session, window)) ?? window.links[0]);
  if (!link) return undefined;
  // A terminal that has not panned follows the cursor as tmux does.
  const pan = viewer.isWeb || viewer.watcherView?.isByHand ? viewer.watcherView?.pan : undefined;
  const viewport = viewportIn(server, link.session, link.window, roomForTab(home, viewer, tab), client, pan);
  return {
    server,
    home,
    viewer,
    scope: { ...targetOf(link), client },
    viewport,
    isGirihs: link.session.isOrdinary === true || viewer.mobile !== undefined,
  };
}

/** Moves a window's panes past the status line and to the part that is in view, and takes girih's lines from them. */
export function arrangeWindow(
  { isGirihs, viewport, home, viewer }: View,
  { slots }: Arrangement,
): Arrangement | undefined {
  if (isGirihs) return undefined;
  const { area, offset } = viewport;
  const place = (slot: Slot): Slot => {
    if (slot.pane.popup) return slot;
    const move = ({ x, y, ...size }: Slot["rect"]): Slot["rect"] => ({
      ...size,
      x: x + area.x - offset.x,
      y: y + area.y - offset.y,
    });
    const inner = move(slot.inner);
    return slot.floating
      ? { ...slot, inner, rect: move(slot.rect) }
      : { ...slot, inner, rect: inner, decoration: { kind: "bare" }, stackRow: undefined };
  };
  const { columns, rows } = activeTab(home, viewer).size;
  const reach = { x: Math.max(0, columns - area.columns), y: Math.max(0, rows - area.rows) };
  const panning = viewer.watcherView && { pan: offset, reach };
  return { viewport: area, slots: new Map([...slots].map(([id, slot]) => [id, place(slot)])), panning };
}
