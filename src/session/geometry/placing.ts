import { failed } from "../../base/errors.ts";
import { axisOf } from "../../layout/axis.ts";
import { type FloatingGeometry, placeFloating } from "../../layout/floating.ts";
import {
  amongBars,
  isRefusal,
  paneIds,
  placeAutomatically,
  type Refusal,
  remove,
  replace,
  split,
  splitExactly,
  stackOnto,
  type Tiling,
} from "../../layout/index.ts";
import type { Direction } from "../../layout/rect.ts";
import { cellsOf, type Extent } from "../../layout/template.ts";
import { everyone, isFloating, isSelectable, isTiled, tiledPanes, usedLast } from "../lookup.ts";
import { placeInTab } from "../panes/programs.ts";
import { keepFocusOpen, layOutAutomatically, noteArrangedByHand, noteArrangedByLayout } from "../panes/swapping.ts";
import type { Pane, Session, Tab } from "../state.ts";
import { areaOf, arrange } from "./arrangement.ts";

/** Where a pane goes in its tab. `beside` is a tiled pane, by default the one used last. `length` is along `direction`. */
export type Place =
  | { kind: "tiled"; beside?: Pane; direction?: Direction; length?: Extent }
  | { kind: "stacked"; beside?: Pane }
  | { kind: "floating"; geometry?: FloatingGeometry };

export function unlessRefused(result: Tiling | Refusal): Tiling {
  if (isRefusal(result)) throw failed(result.refused);
  return result;
}

/** Takes a tiling that the user made by hand, which ends automatic layout in that tab. */
export function retile(tab: Tab, result: Tiling | Refusal): void {
  tab.tiling = unlessRefused(result);
  noteArrangedByHand(tab, "tiled");
  tab.fullscreen = undefined;
  tab.growth = undefined;
}

/** Puts a pane into a tab's geometry, or throws and changes nothing. */
export function putPane(session: Session, tab: Tab, pane: Pane, place: Place): void {
  if (place.kind === "floating") {
    putFloating(session, tab, pane, place.geometry ?? {});
  } else {
    putTiled(session, tab, pane, place);
    tab.tiling = keepFocusOpen(session, tab, tab.tiling);
    tab.fullscreen = undefined;
    placeInTab(session, pane, tab);
  }
}

function putFloating(session: Session, tab: Tab, pane: Pane, geometry: FloatingGeometry): void {
  const others = tab.floating.map(({ rect }) => rect);
  const rect = placeFloating(geometry, arrange(session, tab).viewport, others);
  tab.floating = [...tab.floating, { id: pane.id, rect }];
  placeInTab(session, pane, tab);
  const placedByHand = Object.values(geometry).some((extent) => extent !== undefined);
  if (placedByHand || !layOutAutomatically(session, tab, "floating")) noteArrangedByHand(tab, "floating");
}

function putTiled(session: Session, tab: Tab, pane: Pane, place: Exclude<Place, { kind: "floating" }>): void {
  const area = areaOf(session, tab);
  const beside = place.beside ?? usedLast(tiledPanes(session, tab).filter(isSelectable));
  if (!beside) {
    tab.tiling = amongBars(tab.tiling, pane.id);
  } else if (place.kind === "stacked") {
    retile(tab, stackOnto(tab.tiling, area, beside.id, pane.id));
  } else if (place.direction && place.length) {
    const cells = cellsOf(place.length, arrange(session, tab).viewport[axisOf(place.direction)]);
    retile(tab, splitExactly(tab.tiling, area, beside.id, pane.id, place.direction, cells));
  } else if (place.direction) {
    retile(tab, split(tab.tiling, area, beside.id, pane.id, place.direction));
  } else if (!layOutAutomatically(session, tab, "tiled", [...paneIds(tab.tiling), pane.id])) {
    const stackedResize = session.config.options.stacked_resize;
    retile(tab, placeAutomatically(tab.tiling, area, beside.id, pane.id, { stackedResize }));
  }
}

/** Takes a pane out of a tab's geometry and gives its room to the others. */
export function takePane(session: Session, tab: Tab, pane: Pane): void {
  if (isFloating(tab, pane)) {
    takeFloating(session, tab, pane);
  } else if (isTiled(tab, pane)) {
    const others = paneIds(tab.tiling).filter((id) => id !== pane.id);
    if (!layOutAutomatically(session, tab, "tiled", others)) {
      tab.tiling = remove(tab.tiling, areaOf(session, tab), pane.id);
    }
    tab.fullscreen = undefined;
    tab.growth = undefined;
  }
}

function takeFloating(session: Session, tab: Tab, pane: Pane): void {
  tab.floating = tab.floating.filter(({ id }) => id !== pane.id);
  if (tab.fullscreen?.paneId === pane.id) tab.fullscreen = undefined;
  if (tab.floating.length === 0) {
    tab.floatingShown = false;
    noteArrangedByLayout(tab, "floating", 0);
  } else if (!layOutAutomatically(session, tab, "floating")) {
    noteArrangedByHand(tab, "floating");
  }
}

/** Gives one pane's place, and every client's focus on it, to another. */
export function substitute(session: Session, tab: Tab, leaving: Pane, arriving: Pane): void {
  if (isTiled(tab, leaving)) tab.tiling = replace(tab.tiling, leaving.id, arriving.id);
  tab.floating = tab.floating.map((entry) => (entry.id === leaving.id ? { ...entry, id: arriving.id } : entry));
  if (tab.fullscreen?.paneId === leaving.id) tab.fullscreen = { ...tab.fullscreen, paneId: arriving.id };
  tab.growth = undefined;
  if (leaving.attributes.pinned) arriving.attributes.pinned ??= true;
  placeInTab(session, arriving, tab);
  arriving.focusedAt = leaving.focusedAt;
  for (const { view } of everyone(session)) {
    const focus = view.focus[tab.id];
    for (const kind of ["tiled", "floating", "alone"] as const)
      if (focus?.[kind] === leaving.id) focus[kind] = arriving.id;
  }
}
