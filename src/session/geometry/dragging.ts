import { edgeOf, signOf } from "../../layout/axis.ts";
import { fitFloating, moveFloatingEdge } from "../../layout/floating.ts";
import { isRefusal, moveEdge, type Refusal, resize, type Tiling } from "../../layout/index.ts";
import type { Direction, Point, Rect } from "../../layout/rect.ts";
import type { Pane, Session, Tab } from "../state.ts";
import { areaOf, placementsOf } from "./arrangement.ts";
import { hasOwnRect, requireResizable, reshapeFloating, resizePane, type SizeChange } from "./moving.ts";
import { retile } from "./placing.ts";
import { arrangeWithPopups } from "./popups.ts";

// Changes made with the pointer. They stop at a limit with no error, since the user sees them stop.

/** The rectangle whose sides are dragged. For a member of a stack, it is the whole stack's. */
export function outlineOf(session: Session, tab: Tab, pane: Pane): Rect {
  const placement = placementsOf(session, tab).get(pane.id);
  return placement?.stack?.whole ?? placement?.rect ?? arrangeWithPopups(session, tab).slots.get(pane.id)!.rect;
}

/** Moves one side of a pane towards a column or row of the tab. */
export function dragEdge(session: Session, pane: Pane, side: Direction, to: number): void {
  const tab = requireResizable(session, pane);
  const cells = signOf(side) * (to - edgeOf(outlineOf(session, tab, pane), side));
  if (tab.fullscreen?.paneId === pane.id || cells === 0) return;
  if (hasOwnRect(tab, pane))
    reshape(session, tab, pane, (rect, viewport) => moveFloatingEdge(rect, viewport, side, cells));
  else retileIfPossible(tab, moveEdge(tab.tiling, areaOf(session, tab), pane.id, side, cells));
}

export function dragFloating(session: Session, pane: Pane, corner: Point): void {
  const tab = requireResizable(session, pane);
  if (!hasOwnRect(tab, pane) || tab.fullscreen?.paneId === pane.id) return;
  reshape(session, tab, pane, (rect, viewport) => fitFloating({ ...rect, ...corner }, viewport));
}

/** Resizes by the small step whatever `stacked_resize` says, since a wheel sends its notches in bursts. */
export function nudgeSize(session: Session, pane: Pane, change: SizeChange): void {
  const tab = requireResizable(session, pane);
  if (hasOwnRect(tab, pane)) resizePane(session, pane, change, undefined);
  else retileIfPossible(tab, resize(tab.tiling, areaOf(session, tab), pane.id, change, undefined));
}

/** A pane that is fullscreen underneath stays so. */
function reshape(session: Session, tab: Tab, pane: Pane, change: (rect: Rect, viewport: Rect) => Rect): void {
  const { fullscreen } = tab;
  reshapeFloating(session, tab, pane, change);
  tab.fullscreen = fullscreen;
}

function retileIfPossible(tab: Tab, result: Tiling | Refusal): void {
  if (!tab.fullscreen && !isRefusal(result)) retile(tab, result);
}
