import { keyName, parseKey } from "../../input/key.ts";
import type { Size } from "../../layout/rect.ts";
import type { ModeInfo, Plugin, PluginHost } from "../../plugins/api/api.ts";
import { Bar, type BarState } from "../kit/bar.ts";
import type { Line } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";
import { drawNestingHint } from "./nesting-hints.ts";
import { NOTICE_RANKS } from "./notices.ts";
import { openTabMenu } from "./right-click.ts";
import { withSegments } from "./segments.ts";
import { drawTabRow, stepThroughTabs } from "./tab-row.ts";

/** The session, the mode and the tabs in one row. With `tooltip`, that key shows and hides a box of key hints. */
export function compactBar(host: PluginHost): Plugin {
  const { tooltip } = host.configuration;
  const parsed = tooltip === undefined ? undefined : parseKey(tooltip);
  const key = parsed && keyName(parsed);

  const drawTrailer = (painter: Painter): Line => {
    const { text_unselected, exit_code_error } = painter.theme;
    if (key) return [painter.text(` ${key} `, text_unselected.emphasis[3]), ...painter.ribbon("Tooltip")];
    return tooltip === undefined ? [] : [painter.text(` tooltip: no key is named "${tooltip}" `, exit_code_error.base)];
  };

  return new Bar(host, {
    follows: ["tabs", "focus", "hint", "segments"],
    noticeRank: NOTICE_RANKS.compactBar,
    hintsKey: key,
    draw(state: BarState, painter: Painter, { columns }: Size): Line[] {
      const trailer = drawNestingHint(state, painter, columns / 2) ?? drawTrailer(painter);
      const ends = { badge: modeBadge(state.mode, painter), trailer };
      const style = { ...ends, newTabButton: false, swapLayout: true };
      return [withSegments(state, painter, columns, (room) => drawTabRow(state, painter, room, style))];
    },
    wheel: stepThroughTabs,
    rightClick: openTabMenu,
  });
}

function modeBadge({ mode, keyTable, theme }: ModeInfo, painter: Painter): Line {
  const emphasis = mode === "locked" ? 3 : mode === "normal" ? 2 : 0;
  return [painter.text(` ${keyTable?.title ?? mode.toUpperCase()} `, theme.text_unselected.emphasis[emphasis])];
}
