// Moves tabs and panes to another session of the same server. A pane arrives as a new object with a new id and the same uid.

import { failed, UserError } from "../../base/errors.ts";
import { mapTiles } from "../../layout/tiling.ts";
import { putPane, substitute } from "../geometry/placing.ts";
import {
  activeTab,
  allPanes,
  allPanesOf,
  isPlugin,
  isSelectable,
  leadingClient,
  registerPane,
  tabOf,
  tiledPanes,
  unregisterPane,
} from "../lookup.ts";
import { newTabSize } from "../mobile/fit.ts";
import type { Pane, PaneId, Session, Tab, Transfer } from "../state.ts";
import { closeIfEmpty, excessPanes, leaveTab, requireMovable, unobtrusively } from "./panes.ts";
import { discardPane, MAX_PANES, placeInTab, withHidden } from "./programs.ts";
import { closeTab } from "./tabs.ts";

const NO_TAB = -1;

/** Each pane that leaves, and what it becomes. */
type Copies = ReadonlyMap<Pane, Pane>;

function refuse(target: Session, reason: string, hint?: string): never {
  throw failed(`Nothing was moved to session "${target.name}". ${reason}`, hint);
}

function refuseExcess(target: Session): never {
  return refuse(target, `Its tabs hold at most ${target.startFlags?.maxPanes} tiled panes (--max-panes).`);
}

/** The panes as the target will have them. Nothing is changed yet. */
function copyPanes(source: Session, target: Session, panes: readonly Pane[]): Copies {
  if (allPanes(target).length + panes.length > MAX_PANES) refuse(target, `It holds at most ${MAX_PANES} panes.`);
  const viewer = panes.find((pane) => source.peers.isAttachedFrom(target, pane));
  if (viewer) refuse(target, `Pane ${viewer.id} is attached to it, and would show itself.`, "Detach there first.");
  const next = { ...target.next };
  const ids = new Map<PaneId | undefined, PaneId>();
  for (const pane of panes)
    ids.set(pane.id, isPlugin(pane) ? `plugin_${next.plugin++}` : `terminal_${next.terminal++}`);
  const copy = (pane: Pane): Pane => ({
    ...pane,
    id: ids.get(pane.id)!,
    tabId: NO_TAB,
    attributes: { ...pane.attributes },
    replaced: ids.get(pane.replaced),
    popup: pane.popup && { ...pane.popup, over: ids.get(pane.popup.over), isWaiting: true },
    bell: pane.bell && "rung",
    guest: pane.guest && { ...pane.guest, choices: {} },
    highlighted: undefined,
  });
  return new Map(panes.map((pane) => [pane, copy(pane)]));
}

/** Nothing can be refused from here on. `close` closes the gap that the panes leave in the source. */
function complete(source: Session, transfer: Transfer, isEmptied: boolean, close: () => void): void {
  const { target, panes } = transfer;
  for (const pane of panes.values()) target.next[isPlugin(pane) ? "plugin" : "terminal"]++;
  // Panes bring marks with them, in their state and on their lines.
  target.mark = Math.max(target.mark, source.mark) + 1;
  source.peers.handOver(transfer, () => {
    if (!isEmptied) return close();
    for (const pane of allPanes(source)) {
      if (panes.has(pane)) unregisterPane(source, pane);
      else discardPane(source, pane);
    }
    source.tabs = [];
  });
}

/** The tab becomes the target's last, with its layout and all its panes, hidden ones too. */
export function transferTab(source: Session, tab: Tab, target: Session): Transfer {
  const most = target.startFlags?.maxPanes;
  if (most !== undefined && tiledPanes(source, tab).filter(isSelectable).length > most) refuseExcess(target);
  const panes = copyPanes(source, target, allPanesOf(source, tab));
  const idOf = (id: PaneId): PaneId => panes.get(source.panes[id]!)!.id;
  const arrived: Tab = {
    ...tab,
    id: target.next.tab++,
    // Programs are resized only for someone who can look at them.
    size: target.clients.length > 0 ? newTabSize(target, leadingClient(target)) : { ...(tab.ownSize ?? tab.size) },
    ownSize: undefined,
    tiling: mapTiles(tab.tiling, (tile) => ({ ...tile, panes: tile.panes.map(idOf), open: idOf(tile.open) })),
    floating: tab.floating.map(({ id, rect }) => ({ id: idOf(id), rect })),
    fullscreen: tab.fullscreen && { ...tab.fullscreen, paneId: idOf(tab.fullscreen.paneId) },
    growth: undefined,
  };
  target.tabs.push(arrived);
  for (const pane of panes.values()) registerPane(target, pane, arrived.id);
  const transfer = { target, panes, tab: arrived };
  complete(source, transfer, source.tabs.length === 1, () => {
    for (const pane of panes.keys()) unregisterPane(source, pane);
    closeTab(source, tab);
  });
  return transfer;
}

/** Gives the copies their places in a tab, or throws and leaves the target as it was. */
function place(target: Session, tab: Tab, copies: Copies, put: () => void): void {
  for (const pane of copies.values()) registerPane(target, pane);
  try {
    put();
  } catch (error) {
    for (const pane of copies.values()) unregisterPane(target, pane);
    throw error;
  }
  for (const pane of copies.values()) placeInTab(target, pane, tab);
}

/** The pane joins the target's active tab, wherever there is room. */
export function transferPane(source: Session, pane: Pane, target: Session, floating: boolean): Transfer {
  const tab = activeTab(target, leadingClient(target));
  return transferPaneTo(source, pane, target, tab, (arrived) => {
    if (!floating && excessPanes(target, tab, 1).length > 0) refuseExcess(target);
    try {
      unobtrusively(tab, () => {
        putPane(target, tab, arrived, { kind: floating ? "floating" : "tiled" });
        return arrived;
      });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refuse(target, error.message, "With --floating the pane needs no room.");
    }
  });
}

/**
 * The pane joins a tab, with those that it was opened in place of. The last pane in sight also takes the hidden
 * terminals along, which would otherwise end with their session. `put` gives it its place, or throws.
 */
export function transferPaneTo(
  source: Session,
  pane: Pane,
  target: Session,
  tab: Tab,
  put: (arrived: Pane) => void,
): Transfer {
  const from = pane.hidden ? tabOf(source, pane) : requireMovable(source, pane);
  const covered = withHidden(source, pane);
  const others = allPanes(source).filter((other) => !covered.includes(other));
  const isEmptied = source.tabs.length === 1 && others.every(({ hidden, selectable }) => hidden || !selectable);
  const stranded = isEmptied ? others.filter((other) => other.hidden && !isPlugin(other)) : [];
  const panes = copyPanes(source, target, [...covered, ...stranded]);
  const arrived = Object.assign(panes.get(pane)!, { hidden: undefined, focusedAt: 0 });
  place(target, tab, panes, () => put(arrived));
  const transfer = { target, panes, tab, pane: arrived };
  complete(source, transfer, isEmptied, () => {
    leaveTab(source, from, pane);
    for (const each of covered) unregisterPane(source, each);
    closeIfEmpty(source, from);
  });
  return transfer;
}

/** Two panes of different sessions take each other's places. `placed` gets what they have become, in the same order. */
export function exchangePanes(
  first: Session,
  a: Pane,
  second: Session,
  b: Pane,
  placed: (a: Pane, b: Pane) => void,
): void {
  const plan = (source: Session, pane: Pane, target: Session, replaced: Pane): Transfer & { pane: Pane } => {
    const panes = copyPanes(source, target, withHidden(source, pane));
    return { target, panes, tab: requireMovable(target, replaced), pane: panes.get(pane)! };
  };
  const [there, back] = [plan(first, a, second, b), plan(second, b, first, a)];
  place(second, there.tab, there.panes, () => substitute(second, there.tab, b, there.pane));
  place(first, back.tab, back.panes, () => substitute(first, back.tab, a, back.pane));
  placed(there.pane, back.pane);
  // Both have left before either session is reconciled.
  complete(first, there, false, () =>
    complete(second, back, false, () => {
      for (const pane of there.panes.keys()) unregisterPane(first, pane);
      for (const pane of back.panes.keys()) unregisterPane(second, pane);
    }),
  );
}
