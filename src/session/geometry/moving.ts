import { failed } from "../../base/errors.ts";
import { geometryOf, moveFloating, resizeFloating } from "../../layout/floating.ts";
import { isRefusal, resize, stackedResize, stackedShrink, swap } from "../../layout/index.ts";
import type { Direction, Rect } from "../../layout/rect.ts";
import { filterTemplate, leavesOf, mapTemplate } from "../../layout/template.ts";
import { focusedPane, focusPane, layerOrder, neighbourOf, stepFrom } from "../focus/focus.ts";
import { isFloating, selectablePanes, tabOf } from "../lookup.ts";
import { closeIfEmpty, leaveTab, requireMovable, toggleFullscreen } from "../panes/panes.ts";
import { SHELL } from "../panes/specs.ts";
import { noteArrangedByHand } from "../panes/swapping.ts";
import { openLaterTab, openTab } from "../panes/tabs.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { areaOf } from "./arrangement.ts";
import { putPane, retile } from "./placing.ts";
import { arrangeWithPopups } from "./popups.ts";

export const SIZE_CHANGES = ["increase", "decrease"] as const;
export type SizeChange = (typeof SIZE_CHANGES)[number];

/** A floating pane or a popup: its rectangle is its own, and changing it moves no other pane. */
export function hasOwnRect(tab: Tab, pane: Pane): boolean {
  return pane.popup !== undefined || isFloating(tab, pane);
}

export function requireResizable(session: Session, pane: Pane): Tab {
  return pane.popup ? tabOf(session, pane) : requireMovable(session, pane);
}

export function reshapeFloating(
  session: Session,
  tab: Tab,
  pane: Pane,
  reshape: (rect: Rect, viewport: Rect) => Rect,
): void {
  if (!pane.popup) tab.fullscreen = undefined;
  const { viewport, slots } = arrangeWithPopups(session, tab);
  const rect = reshape(slots.get(pane.id)!.rect, viewport);
  if (pane.popup) {
    pane.popup = { ...pane.popup, geometry: geometryOf(rect), isFullscreen: undefined };
    return;
  }
  tab.floating = tab.floating.map((entry) => (entry.id === pane.id ? { ...entry, rect } : entry));
  noteArrangedByHand(tab, "floating");
}

/** A floating pane slides. A tiled one changes places with its neighbour on that side, or the next in order. */
export function movePane(session: Session, pane: Pane, toward: Direction | 1 | -1): void {
  const tab = requireMovable(session, pane);
  if (tab.fullscreen) return;
  const floating = isFloating(tab, pane);
  if (floating && typeof toward === "string") {
    reshapeFloating(session, tab, pane, (rect, viewport) => moveFloating(rect, viewport, toward));
    return;
  }
  const other =
    typeof toward === "string" ? neighbourOf(session, pane, toward) : stepFrom(layerOrder(session, pane), pane, toward);
  if (!other || other === pane) return;
  if (floating) {
    const [one, another] = tab.floating.filter(({ id }) => id === pane.id || id === other.id);
    if (one && another) [one.rect, another.rect] = [another.rect, one.rect];
    noteArrangedByHand(tab, "floating");
  } else {
    tab.tiling = swap(tab.tiling, pane.id, other.id);
    tab.growth = undefined;
  }
}

export function resizePane(session: Session, pane: Pane, change: SizeChange, direction: Direction | undefined): void {
  const tab = requireResizable(session, pane);
  if (hasOwnRect(tab, pane)) {
    reshapeFloating(session, tab, pane, (rect, viewport) => resizeFloating(rect, viewport, change, direction));
  } else if (direction || !session.config.options.stacked_resize) {
    if (!tab.fullscreen) retile(tab, resize(tab.tiling, areaOf(session, tab), pane.id, change, direction));
  } else if (change === "increase") {
    grow(session, tab, pane);
  } else {
    shrink(session, tab, pane);
  }
}

function grow(session: Session, tab: Tab, pane: Pane): void {
  if (tab.fullscreen) return;
  const grown = stackedResize(tab.tiling, areaOf(session, tab), pane.id);
  if (grown === "fullscreen") {
    toggleFullscreen(session, pane, false);
    return;
  }
  const steps = [...(tab.growth?.paneId === pane.id ? tab.growth.steps : []), tab.tiling];
  retile(tab, grown);
  tab.growth = { paneId: pane.id, steps };
}

function shrink(session: Session, tab: Tab, pane: Pane): void {
  const earlier = tab.growth?.paneId === pane.id && !tab.fullscreen ? tab.growth.steps.pop() : undefined;
  if (tab.fullscreen) tab.fullscreen = undefined;
  else if (earlier) tab.tiling = earlier;
  else {
    const shrunk = stackedShrink(tab.tiling, areaOf(session, tab), pane.id);
    if (!isRefusal(shrunk)) retile(tab, shrunk);
  }
}

/** Moves a pane to another tab, keeping its layer. A tab that it leaves empty closes. */
export function movePaneToTab(session: Session, client: Client, pane: Pane, target: Tab): void {
  const tab = requireMovable(session, pane);
  if (tab === target) return;
  const focused = focusedPane(session, client) === pane;
  putPane(session, target, pane, { kind: isFloating(tab, pane) ? "floating" : "tiled" });
  leaveTab(session, tab, pane);
  if (focused) focusPane(session, client, pane);
  closeIfEmpty(session, tab);
}

/** Moves a pane to a new tab, which has the bars of the session's other tabs. */
export function breakPane(session: Session, client: Client, pane: Pane): Tab {
  const focused = focusedPane(session, client) === pane;
  const target = breakOutOfTab(session, pane, client);
  if (focused) focusPane(session, client, pane);
  return target;
}

/** Nobody follows the pane. The new tab is as large as `client`'s would be, or with no client as the old one. */
export function breakOutOfTab(session: Session, pane: Pane, client?: Client): Tab {
  const tab = requireMovable(session, pane);
  if (selectablePanes(session, tab).length < 2) {
    throw failed("The only pane of a tab cannot be broken out of it.");
  }
  // The template's other terminals are left out: moving a pane must not start commands.
  let terminals = 0;
  const frame = filterTemplate(session.newTab.tiled, ({ program }) => program.kind === "plugin" || terminals++ === 0);
  const tiled = mapTemplate(terminals > 0 ? frame : { pane: SHELL }, (slot) =>
    slot.program.kind === "plugin" ? slot : SHELL,
  );
  const running = leavesOf(tiled).map((slot) => (slot === SHELL ? pane : undefined));
  const order = { spec: { tiled, floating: [] }, running };
  const target = client
    ? openLaterTab(session, client, order)
    : openTab(session, { ...order, swaps: session.swaps, size: tab.size, cwd: session.cwd });
  leaveTab(session, tab, pane);
  return target;
}
