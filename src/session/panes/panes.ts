import { failed } from "../../base/errors.ts";
import type { PaneSpec } from "../../config/layouts/layout.ts";
import type { Ending } from "../adapter.ts";
import { failedResume } from "../conversations/failed-resume.ts";
import { focusedPane, focusPane, layerFocus } from "../focus/focus.ts";
import { arrange } from "../geometry/arrangement.ts";
import { type Place, putPane, substitute, takePane } from "../geometry/placing.ts";
import {
  allPanesOf,
  floatingPanes,
  isFloating,
  isSelectable,
  isTiled,
  placedPanes,
  selectablePanes,
  tabOf,
  tiledPanes,
  usedLast,
} from "../lookup.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { reportFailure } from "./popup-failure.ts";
import { createPane, discardPane, holdFailed, leaveShell, placeInTab, startPanes, withHidden } from "./programs.ts";
import { closeTab } from "./tabs.ts";

export type OpenPlace = Place | { kind: "in-place"; of: Pane; closeReplaced?: boolean };

/** Opens a pane without focusing it. If that fails, the tab is left as it was. */
export function openPane(session: Session, tab: Tab, spec: PaneSpec, place: OpenPlace, cwd: string): Pane {
  if (place.kind === "in-place") requirePlaced(session, place.of);
  const before = { ...tab, fullscreen: tab.fullscreen, growth: tab.growth };
  const pane = createPane(session, tab, spec, cwd);
  try {
    if (place.kind === "in-place") substitute(session, tab, place.of, pane);
    else putPane(session, tab, pane, place);
    startPanes(session, tab, [pane]);
  } catch (error) {
    if (place.kind === "in-place") substitute(session, tab, pane, place.of);
    Object.assign(tab, before);
    discardPane(session, pane);
    throw error;
  }
  if (place.kind === "in-place") {
    pane.replaced = place.closeReplaced ? place.of.replaced : place.of.id;
    if (place.closeReplaced) discardPane(session, place.of);
  } else if (place.kind !== "floating") {
    closeExcess(session, tab);
  }
  return pane;
}

/** Opens a terminal that has no place until it is shown. Meanwhile it is as large as the tab's viewport. */
export function openHidden(session: Session, tab: Tab, spec: PaneSpec, cwd: string): Pane {
  const pane = createPane(session, tab, spec, cwd);
  pane.hidden = { floating: false };
  try {
    const { columns, rows } = arrange(session, tab).viewport;
    session.paneRuntime.fit(pane, { columns, rows });
    startPanes(session, tab, [pane]);
  } catch (error) {
    discardPane(session, pane);
    throw error;
  }
  return pane;
}

/** The oldest tiled panes of a tab, which `--max-panes` has no room for once `added` more are open. */
export function excessPanes(session: Session, tab: Tab, added = 0): Pane[] {
  const most = session.startFlags?.maxPanes;
  if (most === undefined) return [];
  const tiled = allPanesOf(session, tab).filter((pane) => pane.selectable && isTiled(tab, pane));
  return tiled.slice(0, Math.max(0, tiled.length + added - most));
}

function closeExcess(session: Session, tab: Tab): void {
  // A pane that closes may give its place back to one that it covered.
  for (let [oldest] = excessPanes(session, tab); oldest; [oldest] = excessPanes(session, tab))
    closePane(session, oldest);
}

/** Adds a pane to a tab so that it covers nothing: a fullscreen pane stays so, and a floating one stays on top. */
export function unobtrusively(tab: Tab, add: () => Pane): Pane {
  const { fullscreen } = tab;
  const floatingCount = tab.floating.length;
  const pane = add();
  tab.fullscreen ??= fullscreen;
  if (tab.floating.length > floatingCount)
    tab.floating.sort((a, b) => Number(b.id === pane.id) - Number(a.id === pane.id));
  return pane;
}

/** Throws if a pane has no geometry: it is hidden, or another is open in its place. */
export function requirePlaced(session: Session, pane: Pane): Tab {
  const tab = tabOf(session, pane);
  if (isTiled(tab, pane) || isFloating(tab, pane)) return tab;
  if (pane.popup) throw failed(`Pane ${pane.id} is a popup.`, "`toggle-pane-embed-or-floating` makes it a tiled pane.");
  if (pane.hidden) throw failed(`Pane ${pane.id} is hidden.`, "Focusing it by its id shows it.");
  throw failed(`Pane ${pane.id} is hidden by a pane that was opened in its place.`);
}

/** Throws if a pane cannot be focused or rearranged, as a bar cannot. */
export function requireMovable(session: Session, pane: Pane): Tab {
  if (!pane.selectable) throw failed(`Pane ${pane.id} is a bar: it cannot be focused, moved or resized.`);
  return requirePlaced(session, pane);
}

export function requireFloating(session: Session, pane: Pane): Tab {
  const tab = requirePlaced(session, pane);
  if (isFloating(tab, pane)) return tab;
  throw failed(`Pane ${pane.id} is not floating.`);
}

export function closePane(session: Session, pane: Pane): void {
  const tab = tabOf(session, pane);
  const covering = Object.values(session.panes).find((other) => other.replaced === pane.id);
  const replaced = pane.replaced === undefined ? undefined : session.panes[pane.replaced];
  const { fullscreen } = tab;
  if (covering) covering.replaced = pane.replaced;
  else if (replaced) substitute(session, tab, pane, replaced);
  else leaveTab(session, tab, pane);
  discardPane(session, pane);
  // A job that ends out of sight is no reason to end fullscreen, so long as something is still hidden by it.
  const filling = fullscreen && session.panes[fullscreen.paneId];
  if (filling && (fullscreen.coversBars || !isLastTiled(session, tab, filling))) tab.fullscreen ??= fullscreen;
  closeIfEmpty(session, tab);
}

/** Takes a pane out of its tab. If it is the last tiled one, a floating pane comes down to fill the hole. */
export function leaveTab(session: Session, tab: Tab, pane: Pane): void {
  const heir = isLastTiled(session, tab, pane) && usedLast(floatingPanes(session, tab).filter(isSelectable));
  if (heir) {
    takePane(session, tab, heir);
    substitute(session, tab, pane, heir);
  } else {
    takePane(session, tab, pane);
  }
}

/** A tab of nothing but bars closes, unless one of them was opened in a pane's place, which that pane gets back. */
export function closeIfEmpty(session: Session, tab: Tab): void {
  if (selectablePanes(session, tab).length > 0) return;
  const covering = placedPanes(session, tab).find((bar) => withHidden(session, bar).some(isSelectable));
  if (covering) closePane(session, covering);
  else closeTab(session, tab);
}

function isLastTiled(session: Session, tab: Tab, pane: Pane): boolean {
  const selectable = tiledPanes(session, tab).filter(isSelectable);
  return selectable.length === 1 && selectable[0] === pane;
}

/** A shell's or an editor's pane closes with it; a command's stays, to show how it ended. */
export function programEnded(session: Session, pane: Pane, status: number | null, ending: Ending = {}): void {
  const complaint = ending.failure ? undefined : failedResume(pane, status);
  if (complaint) {
    leaveShell(session, pane, complaint);
    return;
  }
  if (session.adapter?.programEnded?.(pane, status, ending)) return;
  if (ending.failure) {
    holdFailed(session, pane, ending.failure, status);
    return;
  }
  if (pane.program.kind !== "command" || pane.program.closeOnExit) {
    if (pane.popup) reportFailure(session, pane, status);
    closePane(session, pane);
    return;
  }
  pane.held = { status };
  // The keys that a held pane answers must not be encoded for a program that has gone.
  session.paneRuntime.screenOf(pane)?.terminal.resetModes();
}

/** Moves a pane between the tiled and the floating layer. The focus of `client` goes with it. */
export function toggleFloating(session: Session, client: Client, pane: Pane): void {
  const tab = pane.popup ? tabOf(session, pane) : requireMovable(session, pane);
  const focused = focusedPane(session, client) === pane;
  if (pane.popup) {
    putPane(session, tab, pane, { kind: "tiled" });
    pane.hidden = undefined;
  } else if (isFloating(tab, pane)) {
    // It floats on until it has a tiled place, which may be refused.
    putPane(session, tab, pane, { kind: "tiled" });
    takePane(session, tab, pane);
    placeInTab(session, pane, tab);
  } else {
    if (isLastTiled(session, tab, pane)) throw failed("The only tiled pane of a tab cannot float.");
    takePane(session, tab, pane);
    putPane(session, tab, pane, { kind: "floating" });
  }
  if (focused) focusPane(session, client, pane);
}

/** The layer on top has the keyboard, so the focus of `client` follows if it is in that tab. */
export function showFloating(session: Session, client: Client, tab: Tab, shown: boolean): void {
  tab.floatingShown = shown;
  if (tab.floating.some(({ id }) => id === tab.fullscreen?.paneId)) tab.fullscreen = undefined;
  focusLayer(session, client, tab, shown);
}

export function focusLayer(session: Session, client: Client, tab: Tab, floating: boolean): void {
  const pane = layerFocus(session, client, tab)[floating ? "floating" : "tiled"];
  if (pane && tab.id === client.view.tabId) focusPane(session, client, pane);
}

export function toggleFullscreen(session: Session, pane: Pane, coversBars: boolean): void {
  if (pane.popup && !coversBars) {
    pane.popup.isFullscreen = !pane.popup.isFullscreen;
    return;
  }
  const tab = requireMovable(session, pane);
  const floating = isFloating(tab, pane);
  if (tab.fullscreen?.paneId === pane.id && (tab.fullscreen.coversBars === coversBars || !coversBars)) {
    tab.fullscreen = undefined;
  } else if (coversBars || floating || !isLastTiled(session, tab, pane)) {
    tab.fullscreen = { paneId: pane.id, coversBars };
    tab.floatingShown = floating;
  }
}
