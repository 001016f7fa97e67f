import { defaultFloatingSwaps, defaultTiledSwaps } from "../../layout/default-swaps.ts";
import type { Template } from "../../layout/template.ts";
import type { Layout, PaneSpec, TabSpec } from "./layout.ts";

const SHELL: PaneSpec = { program: { kind: "shell" }, attributes: {} };

function bar(url: string): Template<PaneSpec> {
  const pane: PaneSpec = { program: { kind: "plugin", url, configuration: {} }, attributes: { borderless: true } };
  return { pane, size: { cells: 1 } };
}

function betweenBars(body: Template<PaneSpec>): Template<PaneSpec> {
  return { split: "rows", children: [bar("tab-bar"), body, bar("status-bar")] };
}

/** One shell between the two bars. It is typed data so that starting needs no KDL parser. */
export function defaultLayout(): Layout {
  const tab: TabSpec = { tiled: betweenBars({ pane: SHELL }), floating: [] };
  const floating = defaultFloatingSwaps().map(({ name, entries }) => ({
    name,
    entries: entries.map((entry) => ({ ...entry, layout: entry.layout.map((geometry) => ({ ...SHELL, geometry })) })),
  }));
  return { tabs: [tab], newTab: tab, swaps: { tiled: defaultTiledSwaps(SHELL, betweenBars, 2), floating } };
}
