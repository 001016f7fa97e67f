import { UserError } from "../../base/errors.ts";
import { resolve } from "../../base/path.ts";
import type { Layout, PaneSpec, SwapLayouts, TabSpec } from "../../config/layouts/layout.ts";
import { placeFloating } from "../../layout/floating.ts";
import { expand, tilingFrom } from "../../layout/index.ts";
import type { Size } from "../../layout/rect.ts";
import { mapTemplate } from "../../layout/template.ts";
import { showTab } from "../focus/focus.ts";
import { arrange, openMemberOf, placementsOf } from "../geometry/arrangement.ts";
import { activeTab, allPanesOf, everyone, isPlugin, isSelectable, tiledPanes } from "../lookup.ts";
import { newTabSize } from "../mobile/fit.ts";
import type { Client, Pane, Session, Tab } from "../state.ts";
import { defaultTabName, tabName } from "../view/titles.ts";
import {
  createPane,
  discardPane,
  discardPanesOf,
  placeInTab,
  resolveSpec,
  shellFolder,
  startPanes,
} from "./programs.ts";
import { changeSwaps, changeTab, specsOf } from "./specs.ts";

/** The state of a saved tab that a layout cannot express. Panes are counted as in `specsOf`, and then the hidden. */
export interface SavedTabState
  extends Pick<Tab, "base" | "swaps" | "swap" | "synced" | "layoutCwd" | "floatingViewport"> {
  /** Those out of sight, each under a pane that is counted before it. */
  hidden: { under: number; spec: PaneSpec }[];
  fullscreen?: { pane: number; coversBars: boolean };
  /** The n of each `Pane #n`. */
  numbers: number[];
}

export interface TabRequest {
  spec: TabSpec & { savedState?: SavedTabState };
  swaps: SwapLayouts;
  /** Where its panes start, unless they say. */
  cwd: string;
  /** Running panes that take the places of those of the layout, in the order of `specsOf`. */
  running?: readonly (Pane | undefined)[];
}

/** The part of a tab that a layout decides. */
function layoutFields(session: Session, { spec, swaps }: TabRequest): Omit<Tab, "id" | "size" | "synced"> {
  const { tiled, floating } = changeTab(spec.savedState?.base ?? spec, (pane) => ({
    ...resolveSpec(session.config, pane),
    contents: undefined,
    env: undefined,
  }));
  return {
    tiling: tilingFrom({ split: "rows", children: [] }),
    floating: [],
    floatingShown: spec.floating.length > 0 && !spec.hideFloating,
    base: { tiled, floating },
    swaps: changeSwaps(spec.savedState?.swaps ?? swaps, (pane) => resolveSpec(session.config, pane)),
    swap: { tiled: { index: 0, dirty: false }, floating: { index: 0, dirty: false } },
  };
}

/** Fills a tab that has no panes in place yet. If that fails, those that it started are closed again. */
function fill(session: Session, tab: Tab, { spec, cwd, running = [] }: TabRequest): void {
  const specs = specsOf(spec);
  const panes: Pane[] = [];
  const isNew = (pane: Pane): boolean => !running.includes(pane);
  try {
    for (const [index, each] of specs.entries()) panes.push(running[index] ?? createPane(session, tab, each, cwd));
    let tiledCount = 0;
    tab.tiling = tilingFrom(mapTemplate(spec.tiled, () => panes[tiledCount++]!.id));
    const contents = new Map(panes.map((pane, index) => [pane, specs[index]!.contents]));
    startPanes(session, tab, panes.slice(0, tiledCount).filter(isNew), contents);
    // Floating panes are placed within the viewport, which is known only once the bars have started.
    const floating = panes.slice(tiledCount);
    if (floating.length > 0) {
      placeFloatingPanes(session, tab, spec, floating);
      startPanes(session, tab, floating.filter(isNew), contents);
    }
    if (spec.savedState) resume(session, tab, spec.savedState, panes);
  } catch (error) {
    for (const pane of panes.filter(isNew)) discardPane(session, pane);
    throw error;
  }
  const placed = panes.slice(0, specs.length);
  for (const [index, pane] of placed.entries()) {
    if (isNew(pane)) continue;
    placeInTab(session, pane, tab);
    pane.attributes = { ...pane.attributes, ...specs[index]!.attributes };
  }
  // A dump names every tab, and one that had no name of its own should not gain one by it.
  if (spec.name !== undefined) tab.name = spec.name === defaultTabName(tab) ? undefined : spec.name;
  const wanted = placed.filter((pane, index) => specs[index]!.focus && pane.selectable);
  offerFocus(session, tab, wanted);
}

/** Brings a tab back to where it was when it was saved. The hidden panes are added to `panes`. */
function resume(session: Session, tab: Tab, savedState: SavedTabState, panes: Pane[]): void {
  for (const { under, spec } of savedState.hidden) {
    const cover = panes[under]!;
    const pane = createPane(session, tab, spec, cover.cwd);
    panes.push(pane);
    cover.replaced = pane.id;
    const { columns, rows } = session.paneRuntime.screenOf(cover)?.terminal ?? tab.size;
    if (!isPlugin(pane)) session.paneRuntime.fit(pane, { columns, rows });
    startPanes(session, tab, [pane], new Map([[pane, spec.contents]]));
  }
  for (const [index, pane] of panes.entries()) pane.number = savedState.numbers[index] ?? pane.number;
  const { swap, synced, layoutCwd, floatingViewport, fullscreen } = savedState;
  Object.assign(tab, { swap, synced, layoutCwd, floatingViewport });
  if (fullscreen) tab.fullscreen = { paneId: panes[fullscreen.pane]!.id, coversBars: fullscreen.coversBars };
}

function placeFloatingPanes(session: Session, tab: Tab, spec: TabSpec, panes: readonly Pane[]): void {
  const { viewport } = arrange(session, tab);
  for (const [index, { id }] of panes.entries()) {
    const others = tab.floating.map(({ rect }) => rect);
    tab.floating.push({ id, rect: placeFloating(spec.floating[index]!.geometry, viewport, others) });
  }
  tab.floatingViewport = viewport;
}

/** Chooses each layer's first focus, by making it the pane used last: one that is `wanted`, else the first or top one. */
function offerFocus(session: Session, tab: Tab, wanted: readonly Pane[]): void {
  for (const { id } of wanted) {
    tab.tiling = expand(tab.tiling, id);
    tab.floating.sort((a, b) => Number(a.id === id) - Number(b.id === id));
  }
  const first = tiledPanes(session, tab).find(isSelectable);
  const ids = [...tab.floating.map(({ id }) => id), first && openMemberOf(placementsOf(session, tab), first.id)];
  for (const id of [...ids, ...wanted.map((pane) => pane.id)]) {
    if (id !== undefined) session.panes[id]!.focusedAt = ++session.mark;
  }
}

/** Opens a tab at the end of the bar, without showing it to anyone. If that fails, nothing is left of it. */
export function openTab(session: Session, order: TabRequest & { size: Size }): Tab {
  const tab: Tab = { id: session.next.tab++, size: { ...order.size }, synced: false, ...layoutFields(session, order) };
  fill(session, tab, order);
  session.tabs.push(tab);
  return tab;
}

/** Lays a tab out afresh, or throws and changes nothing. Its panes lose their places, unless they are `running`. */
export function applyLayout(session: Session, tab: Tab, order: TabRequest): void {
  const before = { ...tab, fullscreen: tab.fullscreen, growth: tab.growth };
  Object.assign(tab, layoutFields(session, order), { fullscreen: undefined, growth: undefined });
  try {
    fill(session, tab, order);
  } catch (error) {
    Object.assign(tab, before);
    throw error;
  }
}

/** Its viewers go back to the tab they came from, and its hidden panes run on in another. The last tab takes the session with it. */
export function closeTab(session: Session, tab: Tab): void {
  const position = session.tabs.indexOf(tab);
  const beside = session.tabs[position === 0 ? 1 : position - 1];
  if (beside) for (const pane of allPanesOf(session, tab)) if (pane.hidden) placeInTab(session, pane, beside);
  discardPanesOf(session, tab);
  session.tabs.splice(position, 1);
  if (!beside) {
    session.lifecycle.end();
    return;
  }
  for (const { view } of everyone(session)) {
    delete view.focus[tab.id];
    if (view.previousTabId === tab.id) view.previousTabId = undefined;
    if (view.tabId !== tab.id) continue;
    view.tabId = view.previousTabId ?? beside.id;
    view.previousTabId = undefined;
  }
}

/** Opens all the tabs of a layout, or none. Its paths start from `start`. */
export function openTabs(session: Session, layout: Layout, size: Size, start: string): Tab[] {
  const cwd = resolve(start, layout.cwd ?? ".");
  const tabs: Tab[] = [];
  try {
    for (const spec of layout.tabs) tabs.push(openTab(session, { spec, swaps: layout.swaps, size, cwd }));
  } catch (error) {
    for (const tab of tabs) closeTab(session, tab);
    throw error;
  }
  return tabs;
}

/** Refuses names that repeat, or that any tab but the one being renamed has. */
export function requireFreeNames(session: Session, names: readonly string[], renamed?: Tab): void {
  const taken = new Set(session.tabs.filter((tab) => tab !== renamed).map(tabName));
  for (const name of names) {
    if (taken.has(name))
      throw new UserError({ code: "conflict", message: `Another tab is named ${JSON.stringify(name)}.` });
    taken.add(name);
  }
}

/** Of the tabs made from a layout, the one that asks for the focus. */
export function tabToShow(layout: Layout, tabs: readonly Tab[]): Tab {
  return tabs[layout.tabs.findIndex((spec) => spec.focus)] ?? tabs[0]!;
}

/** Makes a layout the one that later tabs follow. */
export function adoptLayout(session: Session, layout: Layout, start: string): void {
  session.newTab = layout.newTab;
  session.swaps = layout.swaps;
  for (const tab of session.tabs) tab.layoutCwd = layout.cwd === undefined ? undefined : resolve(start, layout.cwd);
}

/** Opens a tab like the session's others. `cwd` replaces the directory that its layout gives. */
export function openLaterTab(
  session: Session,
  client: Client,
  order: Pick<TabRequest, "spec"> & Partial<TabRequest>,
): Tab {
  const { layoutCwd } = activeTab(session, client);
  const cwd = order.cwd ?? layoutCwd ?? shellFolder(session, client);
  const tab = openTab(session, { swaps: session.swaps, size: newTabSize(session, client), ...order, cwd });
  tab.layoutCwd = layoutCwd;
  return tab;
}

/** Starts a session with a layout's tabs. */
export function openLayout(session: Session, client: Client, layout: Layout, cwd: string): Tab[] {
  const start = resolve(cwd, session.config.options.default_cwd ?? ".");
  const tabs = openTabs(session, layout, client.size, start);
  const resumedFolders = tabs.map((tab) => tab.layoutCwd);
  adoptLayout(session, layout, start);
  for (const [index, tab] of tabs.entries()) tab.layoutCwd ??= resumedFolders[index];
  showTab(session, client, tabToShow(layout, tabs));
  return tabs;
}
