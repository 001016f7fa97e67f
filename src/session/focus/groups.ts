// Pane groups: the panes that a client has marked, and the operations on all of them.

import { failed, UserError } from "../../base/errors.ts";
import { stackTogether } from "../../layout/index.ts";
import { areaOf } from "../geometry/arrangement.ts";
import { breakPane, movePaneToTab } from "../geometry/moving.ts";
import { retile } from "../geometry/placing.ts";
import { activeTab, isFloating, selectablePanes, tabOf } from "../lookup.ts";
import { closePane, requireMovable, toggleFloating } from "../panes/panes.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { focusedPane, focusPane } from "./focus.ts";

/** Something done to all the marked panes, which are given in the order of marking. */
export type GroupOperation = (session: Session, client: Client, panes: readonly Pane[]) => void;

export function isGrouping(client: Client): boolean {
  return client.marking || client.group.length > 0;
}

/** When the last marked pane closes, marking ends with it. */
export function dropClosedPanes(session: Session, client: Client): void {
  if (client.group.every((id) => id in session.panes)) return;
  client.group = client.group.filter((id) => id in session.panes);
  if (client.group.length === 0) client.marking = false;
}

export function clearGroup(client: Client): void {
  client.group = [];
  client.marking = false;
}

export function toggleInGroup(session: Session, client: Client, pane: Pane): void {
  if (!pane.selectable) throw failed(`Pane ${pane.id} is a bar: it cannot be marked.`);
  dropClosedPanes(session, client);
  const others = client.group.filter((id) => id !== pane.id);
  client.group = others.length < client.group.length ? others : [...others, pane.id];
}

export function toggleMarking(session: Session, client: Client): void {
  dropClosedPanes(session, client);
  client.marking = !client.marking;
  const pane = focusedPane(session, client);
  if (client.marking && pane && !client.group.includes(pane.id)) client.group.push(pane.id);
}

/** Runs an operation, which ends the group whether or not it is refused. */
export function operateOnGroup(session: Session, client: Client, operation: GroupOperation): void {
  dropClosedPanes(session, client);
  const panes = client.group.map((id) => session.panes[id]!);
  clearGroup(client);
  if (panes.length === 0) throw failed("No panes are marked.", "Mark them with `girih action toggle-pane-in-group`.");
  operation(session, client, panes);
}

/** A pane that refuses does not hold up the others. The first refusal is thrown at the end. */
function forEachPane(panes: readonly Pane[], change: (pane: Pane) => void): void {
  let refusal: UserError | undefined;
  for (const pane of panes) {
    try {
      change(pane);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refusal ??= error;
    }
  }
  if (refusal) throw refusal;
}

/** Runs a move, and then shows its panes: the one that had the focus, or else the one marked last. */
function following(session: Session, client: Client, panes: readonly Pane[], move: () => void): void {
  const focused = focusedPane(session, client);
  move();
  focusPane(session, client, focused && panes.includes(focused) ? focused : panes.at(-1)!);
}

function gather(session: Session, client: Client, panes: readonly Pane[], tab: Tab): void {
  forEachPane(panes, (pane) => movePaneToTab(session, client, pane, tab));
}

/** A pane that is alone has a tab of its own already, which can take the others. */
function tabOfLonePane(session: Session, panes: readonly Pane[]): Tab | undefined {
  return panes.map((pane) => tabOf(session, pane)).find((tab) => selectablePanes(session, tab).length === 1);
}

export function breakOut(session: Session, client: Client, panes: readonly Pane[]): void {
  const own = panes.length > 1 ? tabOfLonePane(session, panes) : undefined;
  following(session, client, panes, () => gather(session, client, panes, own ?? breakPane(session, client, panes[0]!)));
}

/** Moves panes to a tab, or to one of their own. The client goes with them or, if its tab is left, stays there. */
export function breakTo(
  session: Session,
  client: Client,
  panes: readonly Pane[],
  how: { tab: Tab | undefined; follows: boolean },
): Tab {
  for (const pane of panes) requireMovable(session, pane);
  const { tabId, previousTabId } = client.view;
  const focused = focusedPane(session, client);
  const tab = how.tab ?? tabOfLonePane(session, panes) ?? breakPane(session, client, panes[0]!);
  gather(session, client, panes, tab);
  const isOpen = (id: number | undefined): boolean => session.tabs.some((each) => each.id === id);
  if (how.follows) focusPane(session, client, focused && panes.includes(focused) ? focused : panes.at(-1)!);
  else if (isOpen(tabId))
    Object.assign(client.view, { tabId, previousTabId: isOpen(previousTabId) ? previousTabId : undefined });
  return tab;
}

/** With no tab on that side, the panes get a new one there. */
export function breakSideways(session: Session, client: Client, panes: readonly Pane[], side: "left" | "right"): void {
  const beside = session.tabs[session.tabs.indexOf(activeTab(session, client)) + (side === "left" ? -1 : 1)];
  following(session, client, panes, () => {
    const target = beside ?? breakPane(session, client, panes[0]!);
    if (!beside && side === "left") session.tabs = [target, ...session.tabs.filter((tab) => tab !== target)];
    gather(session, client, panes, target);
  });
}

/** The stack takes the place of the pane marked first. */
export function stack(session: Session, client: Client, panes: readonly Pane[]): void {
  if (panes.length < 2) throw failed("A stack needs at least two marked panes.");
  const [tab] = panes.map((pane) => requireMovable(session, pane)) as [Tab];
  following(session, client, panes, () => {
    gather(session, client, panes, tab);
    moveToLayer(session, client, panes, "tiled");
    const ids = panes.map(({ id }) => id);
    retile(tab, stackTogether(tab.tiling, areaOf(session, tab), ids));
  });
}

export function moveToLayer(
  session: Session,
  client: Client,
  panes: readonly Pane[],
  layer: "tiled" | "floating",
): void {
  forEachPane(panes, (pane) => {
    if (isFloating(tabOf(session, pane), pane) === (layer === "floating")) return;
    toggleFloating(session, client, pane);
    if (pane.tabId === client.view.tabId) focusPane(session, client, pane);
  });
}

export function close(session: Session, _: Client, panes: readonly Pane[]): void {
  for (const pane of panes) if (pane.id in session.panes) closePane(session, pane);
}
