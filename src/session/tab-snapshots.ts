import { haveSameItems, MutationCheck } from "../base/mutation-check.ts";
import { allPanesOf } from "./lookup.ts";
import type { Pane, Session, Tab } from "./state.ts";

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
  titles: readonly (string | undefined)[];
  /** All that the snapshot stands for, as values that compare by identity. */
  contents: readonly unknown[];
}

const cache = new WeakMap<Tab, CacheEntry>();

function titleOf(session: Session, pane: Pane): string | undefined {
  return session.paneRuntime.screenOf(pane)?.terminal.title;
}

function takeSnapshot(session: Session, tab: Tab): TabSnapshot {
  const panes = allPanesOf(session, tab);
  return { tab, panes, json: JSON.stringify({ tab: { ...tab, base: undefined, swaps: undefined }, panes }) };
}

/** Whether a tab is as its snapshot has it. `settings` are the session-wide values that its look depends on. */
export function isSnapshotCurrent(session: Session, tab: Tab, settings: readonly unknown[]): boolean {
  const entry = cache.get(tab);
  if (!entry?.check.isIntact() || !haveSameItems(entry.settings, settings)) return false;
  const { panes } = entry.snapshot;
  if (!haveSameItems(panes, allPanesOf(session, tab))) return false;
  for (let index = 0; index < panes.length; index++)
    if (entry.titles[index] !== titleOf(session, panes[index]!)) return false;
  return true;
}

/** Only `reconcile` calls this. A tab whose fields were rewritten with equal values keeps its snapshot. */
export function updateSnapshot(session: Session, tab: Tab, settings: readonly unknown[]): void {
  const old = cache.get(tab);
  const fresh = takeSnapshot(session, tab);
  const titles = fresh.panes.map((pane) => titleOf(session, pane));
  const contents = [fresh.json, tab.base, tab.swaps, ...fresh.panes, ...titles, ...settings];
  const snapshot = old && haveSameItems(old.contents, contents) ? old.snapshot : fresh;
  const check = new MutationCheck([tab, ...fresh.panes], [tab.tiling, tab.base, tab.swaps]);
  cache.set(tab, { snapshot, check, settings, titles, contents });
}

export function snapshotOf(session: Session, tab: Tab): TabSnapshot {
  return cache.get(tab)?.snapshot ?? takeSnapshot(session, tab);
}
