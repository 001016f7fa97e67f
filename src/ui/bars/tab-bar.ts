import type { Plugin, PluginHost } from "../../plugins/api/api.ts";
import { Bar } from "../kit/bar.ts";
import { NOTICE_RANKS } from "./notices.ts";
import { openTabMenu } from "./right-click.ts";
import { withSegments } from "./segments.ts";
import { drawTabRow, stepThroughTabs } from "./tab-row.ts";

/** Shows the session and its tabs. A click selects a tab and the wheel steps through them. */
export function tabBar(host: PluginHost): Plugin {
  const style = { newTabButton: true, swapLayout: host.configuration.hide_swap_layout_indication !== "true" };
  return new Bar(host, {
    follows: ["tabs", "focus", "hint", "segments"],
    noticeRank: NOTICE_RANKS.tabBar,
    draw: (state, painter, { columns }) => [
      withSegments(state, painter, columns, (room) => drawTabRow(state, painter, room, style)),
    ],
    wheel: stepThroughTabs,
    rightClick: openTabMenu,
  });
}
