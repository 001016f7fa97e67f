import type { Plugin, PluginHost } from "../../plugins/api/api.ts";
import { Bar } from "../kit/bar.ts";
import { NOTICE_RANKS } from "./notices.ts";
import { drawTabRow, stepThroughTabs } from "./tab-row.ts";

/** Shows the session and its tabs. A click selects a tab and the wheel steps through them. */
export function tabBar(host: PluginHost): Plugin {
  const style = { newTabButton: true, swapLayout: host.configuration.hide_swap_layout_indication !== "true" };
  return new Bar(host, {
    follows: ["tabs", "focus", "hint"],
    noticeRank: NOTICE_RANKS.tabBar,
    draw: (state, painter, { columns }) => [drawTabRow(state, painter, columns, style)],
    wheel: stepThroughTabs,
  });
}
