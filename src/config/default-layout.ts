import { defaultFloatingSwaps, defaultTiledSwaps } from "../layout/default-swaps.ts";
import type { Template } from "../layout/template.ts";
import type { Layout, PaneSpec, SwapLayouts, TabSpec } from "./layout.ts";

export const SHELL: PaneSpec = { program: { kind: "shell" }, attributes: {} };

/** Puts bars around the panes of a tab. */
export type Surround = (body: Template<PaneSpec>) => Template<PaneSpec>;

export function pluginPane(url: string, configuration: Record<string, string> = {}): PaneSpec {
  return { program: { kind: "plugin", url, configuration }, attributes: {} };
}

export function bar(url: string, rows = 1, configuration: Record<string, string> = {}): Template<PaneSpec> {
  return { pane: { ...pluginPane(url, configuration), attributes: { borderless: true } }, size: { cells: rows } };
}

/** The usual swap layouts, for a tab in which `surround` adds `added` panes. */
export function standardSwaps(surround: Surround, added: number): SwapLayouts {
  const floating = defaultFloatingSwaps().map(({ name, entries }) => ({
    name,
    entries: entries.map((entry) => ({ ...entry, layout: entry.layout.map((geometry) => ({ ...SHELL, geometry })) })),
  }));
  return { tiled: defaultTiledSwaps(SHELL, surround, added), floating };
}

/** A layout whose first tab and later tabs are alike. */
export function layoutOf(tiled: Template<PaneSpec>, swaps: SwapLayouts = { tiled: [], floating: [] }): Layout {
  const tab: TabSpec = { tiled, floating: [] };
  return { tabs: [tab], newTab: tab, swaps };
}

/** One shell between the two bars. It is typed data so that starting needs no KDL parser. */
export function defaultLayout(): Layout {
  const surround: Surround = (body) => ({ split: "rows", children: [bar("tab-bar"), body, bar("status-bar")] });
  return layoutOf(surround({ pane: SHELL }), standardSwaps(surround, 2));
}
