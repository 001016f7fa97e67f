import type { Layout, PaneSpec, SwapLayouts, TabSpec } from "../config/layout.ts";
import { tilingFrom } from "../layout/index.ts";
import type { Size } from "../layout/rect.ts";
import { mapTemplate } from "../layout/template.ts";
import { showTab } from "./focus.ts";
import { isSelectable } from "./lookup.ts";
import { putPane } from "./placing.ts";
import { createPane, discardPane, discardPanesOf, startPanes } from "./programs.ts";
import type { Client, Pane, Session, Tab } from "./state.ts";

export interface TabOrder {
  spec: TabSpec;
  swaps: SwapLayouts;
  size: Size;
  /** Where its panes start, unless they say. */
  cwd: string;
  /** A running pane that takes the first terminal's place. It must have left its old tab. */
  adopt?: Pane;
}

/** Opens a tab at the end of the bar, without showing it to anyone. If that fails, nothing is left of it. */
export function openTab(session: Session, { spec, swaps, size, cwd, adopt }: TabOrder): Tab {
  const id = session.next.tab++;
  const created: Pane[] = [];
  const wantFocus: Pane[] = [];
  let unplaced = adopt;
  const paneFor = (paneSpec: PaneSpec): Pane => {
    const adopted = paneSpec.program.kind === "plugin" ? undefined : unplaced;
    const pane = adopted ?? createPane(session, { id }, paneSpec, cwd);
    if (adopted) unplaced = undefined;
    else created.push(pane);
    if (paneSpec.focus) wantFocus.push(pane);
    return pane;
  };
  try {
    const tab: Tab = {
      id,
      name: spec.name,
      size: { ...size },
      tiling: tilingFrom(mapTemplate(spec.tiled, (paneSpec) => paneFor(paneSpec).id)),
      floating: [],
      floatingShown: spec.floating.length > 0 && !spec.hideFloating,
      synced: false,
      base: spec.tiled,
      swaps,
      swap: { index: 0, dirty: false },
    };
    startPanes(session, tab, created);
    if (unplaced) putPane(session, tab, unplaced, { kind: "tiled" });
    // Floating panes are placed within the viewport, which is known only once the bars have started.
    const floating = spec.floating.map((paneSpec) => {
      const pane = paneFor(paneSpec);
      putPane(session, tab, pane, { kind: "floating", geometry: paneSpec.geometry });
      return pane;
    });
    if (floating.length > 0) startPanes(session, tab, floating);
    for (const pane of [...floating, ...created.filter(isSelectable).slice(0, 1), ...wantFocus]) {
      pane.focusedAt = ++session.mark;
    }
    session.tabs.push(tab);
    if (adopt) moveWithHidden(session, adopt, tab);
    return tab;
  } catch (error) {
    for (const pane of created) discardPane(session, pane);
    throw error;
  }
}

/** Records that a pane, and any that it was opened in place of, now belong to a tab. */
export function moveWithHidden(session: Session, pane: Pane, tab: Tab): void {
  pane.tabId = tab.id;
  const hidden = pane.replaced === undefined ? undefined : session.panes[pane.replaced];
  if (hidden) moveWithHidden(session, hidden, tab);
}

/** Its viewers go back to the tab they came from. The last tab takes the session with it. */
export function closeTab(session: Session, tab: Tab): void {
  const position = session.tabs.indexOf(tab);
  discardPanesOf(session, tab);
  session.tabs.splice(position, 1);
  const beside = session.tabs[Math.max(0, position - 1)];
  if (!beside) {
    session.host.end();
    return;
  }
  for (const { view } of [session.standIn, ...session.clients]) {
    delete view.focus[tab.id];
    if (view.previousTabId === tab.id) view.previousTabId = undefined;
    if (view.tabId !== tab.id) continue;
    view.tabId = view.previousTabId ?? beside.id;
    view.previousTabId = undefined;
  }
}

/** Opens all the tabs of a layout, or none, and shows `client` the one that asks for the focus. */
export function openLayout(session: Session, client: Client, layout: Layout, cwd: string): Tab[] {
  const tabs: Tab[] = [];
  try {
    for (const spec of layout.tabs) tabs.push(openTab(session, { spec, swaps: layout.swaps, size: client.size, cwd }));
  } catch (error) {
    for (const tab of tabs) closeTab(session, tab);
    throw error;
  }
  showTab(session, client, tabs.find((_, index) => layout.tabs[index]!.focus) ?? tabs[0]!);
  return tabs;
}
