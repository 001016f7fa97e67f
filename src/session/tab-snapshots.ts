import { haveSameItems, MutationCheck } from "../base/mutation-check.ts";
import { allPanesOf } from "./lookup.ts";
import type { Pane, Session, Tab } from "./state.ts";
import type { PaneScreen } from "./text/pane-screen.ts";

/**
 * A tab and its panes as they were last reconciled. It is the same object until one of them changes, so what is derived
 * from a tab (its checkpoint record, its events, its entry in the bar) can be cached under it.
 */
export interface TabSnapshot {
  readonly tab: Tab;
  readonly panes: readonly Pane[];
  /** The tab and the panes, less the tab's layouts, which are large and immutable. */
  readonly json: string;
}

interface CacheEntry {
  snapshot: TabSnapshot;
  check: MutationCheck;
  settings: readonly unknown[];
  /** The titles are in the terminals, and not in the session's state. */
  titles: readonly { screen: PaneScreen; title: string }[];
  /** All that the snapshot stands for, as values that compare by identity. */
  contents: readonly unknown[];
}

const cache = new WeakMap<Tab, CacheEntry>();

function hasSameTitle({ screen, title }: CacheEntry["titles"][number]): boolean {
  return screen.terminal.title === title;
}

function takeSnapshot(session: Session, tab: Tab): TabSnapshot {
  const panes = allPanesOf(session, tab);
  return { tab, panes, json: JSON.stringify({ tab: { ...tab, base: undefined, swaps: undefined }, panes }) };
}

/** Whether a tab is as its snapshot has it. `settings` are the session-wide values that its look depends on. */
export function isSnapshotCurrent(session: Session, tab: Tab, settings: readonly unknown[]): boolean {
  const entry = cache.get(tab);
  if (!entry?.check.isIntact() || !haveSameItems(entry.settings, settings)) return false;
  if (!haveSameItems(entry.snapshot.panes, allPanesOf(session, tab))) return false;
  return entry.titles.every(hasSameTitle);
}

/** Only `reconcile` calls this. A tab whose fields were rewritten with equal values keeps its snapshot. */
export function updateSnapshot(session: Session, tab: Tab, settings: readonly unknown[]): void {
  const old = cache.get(tab);
  const fresh = takeSnapshot(session, tab);
  const screens = fresh.panes.flatMap((pane) => session.paneRuntime.screenOf(pane) ?? []);
  const titles = screens.map((screen) => ({ screen, title: screen.terminal.title }));
  const contents = [fresh.json, tab.base, tab.swaps, ...fresh.panes, ...titles.map(({ title }) => title), ...settings];
  const snapshot = old && haveSameItems(old.contents, contents) ? old.snapshot : fresh;
  const immutable = [tab.tiling, tab.base, tab.swaps, ...fresh.panes.map(({ program }) => program)];
  const check = new MutationCheck([tab, ...fresh.panes], immutable);
  cache.set(tab, { snapshot, check, settings, titles, contents });
}

export function snapshotOf(session: Session, tab: Tab): TabSnapshot {
  return cache.get(tab)?.snapshot ?? takeSnapshot(session, tab);
}
