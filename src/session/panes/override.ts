import { UserError } from "../../base/errors.ts";
import { resolve } from "../../base/path.ts";
import type { Layout, PaneSpec, TabSpec } from "../../config/layouts/layout.ts";
import { focusedPane, focusPane, showTab } from "../focus/focus.ts";
import { putPane } from "../geometry/placing.ts";
import { activeTab, everyone, isFloating, isPlugin, placedPanes } from "../lookup.ts";
import { newTabSize } from "../mobile/fit.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { discardPane, folderToReopen, resolveSpec, withHidden } from "./programs.ts";
import { folderOf, matchUp, namesProgram, specsOf } from "./specs.ts";
import { adoptLayout, applyLayout, closeTab, openTabs, type TabRequest, tabToShow } from "./tabs.ts";
import { liveProgram } from "./to-layout.ts";

export interface Override {
  /** Where the layout's paths start. */
  start: string;
  retainTerminals: boolean;
  retainPlugins: boolean;
  activeTabOnly: boolean;
}

/** The bars belong to the old layout: one that the new layout lacks would have nowhere to go. */
function isRetained(pane: Pane, { retainTerminals, retainPlugins }: Override): boolean {
  return isPlugin(pane) ? retainPlugins && pane.selectable : retainTerminals;
}

/** For each pane of a layout, a running pane that has the same program. */
function findRunning(session: Session, panes: readonly Pane[], spec: TabSpec, cwd: string): (Pane | undefined)[] {
  const live = new Map(panes.map((pane) => [pane, liveProgram(session, pane)]));
  const folders = new Map(panes.map((pane) => [pane, folderToReopen(session, pane)]));
  const runsIt = ({ program }: PaneSpec, pane: Pane): boolean => {
    if (program.kind === "shell") return pane.program.kind === "shell";
    if (program.kind === "plugin")
      return Bun.deepEquals({ ...program, mayExec: true }, { ...pane.program, mayExec: true });
    return namesProgram(program, live.get(pane)!);
  };
  const runsItThere = (slot: PaneSpec, pane: Pane): boolean =>
    runsIt(slot, pane) && (isPlugin(pane) || folders.get(pane) === folderOf(slot, cwd));
  const slots = specsOf(spec).map((slot) => ({ ...slot, ...resolveSpec(session.config, slot, folderOf(slot, cwd)) }));
  return matchUp(slots, panes, [
    (slot, pane) =>
      !!slot.attributes.purpose && slot.attributes.purpose === pane.attributes.purpose && runsIt(slot, pane),
    (slot, pane) => slot.program.kind !== "shell" && runsItThere(slot, pane),
    runsItThere,
    (slot, pane) => slot.cwd === undefined && runsIt(slot, pane),
  ]);
}

/** A pane that the tiled layer has no room for floats, rather than be lost. */
function putBack(session: Session, tab: Tab, pane: Pane, floating: boolean): void {
  try {
    putPane(session, tab, pane, { kind: floating ? "floating" : "tiled" });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    putPane(session, tab, pane, { kind: "floating" });
  }
}

/** What is retained may be out of sight under what is not, as a shell is under a plugin that was opened in its place. */
function discardUntilRetained(session: Session, top: Pane, how: Override): Pane | undefined {
  for (const pane of withHidden(session, top)) {
    if (isRetained(pane, how)) return pane;
    discardPane(session, pane);
  }
}

function hasRetained(session: Session, tab: Tab, how: Override): boolean {
  const panes = placedPanes(session, tab).flatMap((pane) => withHidden(session, pane));
  return panes.some((pane) => isRetained(pane, how));
}

function overrideTab(session: Session, client: Client, tab: Tab, order: TabRequest, how: Override): void {
  const old = placedPanes(session, tab).map((pane) => ({ pane, floating: isFloating(tab, pane) }));
  const focused = focusedPane(session, client, tab);
  const running = findRunning(session, placedPanes(session, tab), order.spec, order.cwd);
  applyLayout(session, tab, { ...order, running });
  for (const { pane, floating } of old.filter(({ pane }) => !running.includes(pane))) {
    const retained = discardUntilRetained(session, pane, how);
    if (retained) putBack(session, tab, retained, floating);
  }
  if (specsOf(order.spec).some((pane) => pane.focus)) {
    for (const { view } of everyone(session)) delete view.focus[tab.id];
  } else if (focused && focused.id in session.panes && tab.id === client.view.tabId && !tab.floatingShown) {
    focusPane(session, client, focused);
  }
}

function tabsUnder(session: Session, client: Client, how: Override): Tab[] {
  return how.activeTabOnly ? [activeTab(session, client)] : [...session.tabs];
}

/** The terminals that `overrideLayout` would close. */
export function terminalsLostTo(session: Session, client: Client, layout: Layout, how: Override): Pane[] {
  if (how.retainTerminals) return [];
  const cwd = resolve(how.start, layout.cwd ?? ".");
  return tabsUnder(session, client, how).flatMap((tab, index) => {
    const [placed, spec] = [placedPanes(session, tab), layout.tabs[index]];
    const kept = spec ? findRunning(session, placed, spec, cwd) : [];
    const lost = placed.filter((pane) => !kept.includes(pane)).flatMap((pane) => withHidden(session, pane));
    return lost.filter((pane) => !isPlugin(pane));
  });
}

/**
 * Lays a layout's tabs over the session's, in order. Panes that it asks for and that are running stay as they are,
 * the others are started, and what it has no place for is closed unless it is retained.
 */
export function overrideLayout(session: Session, client: Client, layout: Layout, how: Override): void {
  const cwd = resolve(how.start, layout.cwd ?? ".");
  const old = tabsUnder(session, client, how);
  // The steps that can fail come first, so that a failure closes nothing.
  const more = how.activeTabOnly ? [] : layout.tabs.slice(old.length);
  const added = openTabs(session, { ...layout, tabs: more }, newTabSize(session, client), how.start);
  for (const [index, tab] of old.entries()) {
    const spec = layout.tabs[index];
    if (spec) overrideTab(session, client, tab, { spec, swaps: layout.swaps, cwd }, how);
    else if (!hasRetained(session, tab, how)) closeTab(session, tab);
  }
  if (how.activeTabOnly) return;
  adoptLayout(session, layout, how.start);
  if (layout.tabs.some((spec) => spec.focus)) showTab(session, client, tabToShow(layout, [...old, ...added]));
}
