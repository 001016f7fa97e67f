import { failed } from "../../base/errors.ts";
import { focusPane } from "../../session/focus/focus.ts";
import { barsOf } from "../../session/geometry/arrangement.ts";
import { activeTab } from "../../session/lookup.ts";
import { nothingToDo, requireAttached } from "../core/common.ts";
import { defineAction } from "../core/define.ts";

export const toggleBars = defineAction({
  name: "toggle-bars",
  summary: "Hide the bars of every tab and give their rows to the panes, or show them again.",
  run(context) {
    const { session, client, mayAsk } = context;
    if (!session.barsHidden && barsOf(session, activeTab(session, client)).length === 0)
      return nothingToDo(context, "This tab has no bars.");
    session.barsHidden = session.barsHidden ? undefined : true;
    // The key hints go with the bars, so someone who has slipped needs to be told the way back.
    if (session.barsHidden && mayAsk)
      client.notice = { level: "info", text: "The bars are hidden. The same keys, or a right click, show them again." };
  },
});

export const openPaneMenu = defineAction({
  name: "open-pane-menu",
  summary: "Focus a pane and show its menu, as a right click does.",
  target: "pane",
  run(context) {
    const { session, client, pane } = context;
    requireAttached(context);
    if (!pane.selectable || pane.hidden) throw failed(`Pane ${pane.id} cannot have the focus, and so has no menu.`);
    focusPane(session, client, pane);
    client.menu = { target: { paneId: pane.id }, selected: 0 };
  },
});

export const openTabMenu = defineAction({
  name: "open-tab-menu",
  summary: "Show a tab's menu, as a right click on the tab does.",
  target: "tab",
  run(context) {
    requireAttached(context);
    context.client.menu = { target: { tabId: context.tab.id }, selected: 0 };
  },
});
