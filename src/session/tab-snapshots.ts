import { allPanesOf } from "./lookup.ts";
import type { Pane, Session, Tab } from "./state.ts";

/**
 * Stands for a tab and its panes until anything in them changes. What is worked out from a tab (its part of the
 * checkpoint, its events, its entry in the bar) is kept under its edition, so the tabs that an action leaves alone
 * cost it next to nothing.
 */
export interface TabSnapshot {
  readonly tab: Tab;
  readonly panes: readonly Pane[];
  /** Those two, less the tab's layouts, which are large and immutable. */
  readonly json: string;
}

const latest = new WeakMap<Tab, { edition: TabSnapshot; inputs: unknown[]; isDirty: boolean }>();

/** Says that some tabs may have changed. Whether they have is found by comparing, when they are next asked about. */
export function markDirty(tabs: readonly Tab[]): void {
  for (const tab of tabs) {
    const known = latest.get(tab);
    if (known) known.isDirty = true;
  }
}

export function snapshotOf(session: Session, tab: Tab): TabSnapshot {
  const known = latest.get(tab);
  if (known && !known.isDirty) return known.edition;
  const panes = allPanesOf(session, tab);
  const json = JSON.stringify({ tab: { ...tab, base: undefined, swaps: undefined }, panes });
  const titles = panes.map((pane) => session.paneRuntime.screenOf(pane)?.terminal.title);
  const inputs = [json, tab.base, tab.swaps, session.config, session.frameStyle, ...titles];
  const isSame = known?.inputs.every((input, index) => input === inputs[index]);
  const current = known && isSame ? known : { edition: { tab, panes, json }, inputs };
  latest.set(tab, { ...current, isDirty: false });
  return current.edition;
}
