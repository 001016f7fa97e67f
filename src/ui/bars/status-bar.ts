import type { Mode } from "../../config/keys/modes.ts";
import type { ModeInfo, Plugin, PluginHost } from "../../plugins/api/api.ts";
import { Bar, type BarState } from "../kit/bar.ts";
import { itemsThatFit, type Line, lineWidth, span } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";
import { paintShortcuts, soleActions, toggleShortcut } from "../kit/shortcuts.ts";
import { drawClassic } from "./classic-bar.ts";
import { MODE_TITLES, modeHints } from "./hints.ts";
import { drawKeyTable } from "./key-table.ts";
import { drawNestingHint } from "./nesting-hints.ts";
import { drawNotice, drawQuestion, NOTICE_RANKS } from "./notices.ts";
import {
  drawMenu,
  FULL_FORM,
  hintLabel,
  keyColor,
  MORE,
  modeRibbon,
  NARROW_COLUMNS,
  paintMenu,
} from "./status-menu.ts";

/** Shows the mode, and what the keys that are actually bound in it do. */
export function statusBar(host: PluginHost): Plugin {
  const classic = host.configuration.classic === "true";
  return new Bar(host, {
    follows: ["focus", "group"],
    noticeRank: NOTICE_RANKS.statusBar,
    draw: (state, painter, { columns, rows }) =>
      classic && rows > 1 && !state.mode.keyTable
        ? drawClassic(state, painter, columns)
        : [draw(state, painter, columns)],
  });
}

function draw(state: BarState, painter: Painter, columns: number): Line {
  const { mode } = state.mode;
  if (state.question !== undefined) return drawQuestion(state.question, painter, columns);
  if (state.notice) {
    const head = modeRibbon(state.mode, painter, columns);
    return [...head, ...drawNotice(state.notice, painter, columns - lineWidth(head))];
  }
  if (state.mode.keyTable) return drawKeyTable(state.mode.keyTable, painter, columns);
  const nesting = drawNestingHint(state, painter, columns);
  if (nesting) return nesting;
  if (mode === "normal" || mode === "locked") return drawMenu(state, painter, columns);
  return drawHints(state.mode, mode, painter, columns);
}

function drawHints(info: ModeInfo, mode: Exclude<Mode, "normal" | "locked">, painter: Painter, columns: number): Line {
  const hints = modeHints(info, mode);
  const paintHints = (form: "label" | "short"): Line[] =>
    hints.map(({ shortcuts, [form]: label }) => [
      ...paintShortcuts(painter, shortcuts, keyColor(painter)),
      ...hintLabel(painter, label, soleActions(shortcuts)),
    ]);

  const head = drawHead(info, painter, columns);
  const room = columns - lineWidth(head);
  const long = paintHints("label").flat();
  return [...head, ...(lineWidth(long) <= room ? long : itemsThatFit(room, paintHints("short"), painter.text(MORE)))];
}

/** The mode's name with the key that leaves it again, and a stripe between that and the hints. */
function drawHead(info: ModeInfo, painter: Painter, columns: number): Line {
  const title = modeRibbon(info, painter, columns);
  if (columns < NARROW_COLUMNS) return title;
  const shortcuts = toggleShortcut(info.keys, "normal", info.mode);
  const item = shortcuts && { label: MODE_TITLES[info.mode], shortcuts, selected: true };
  const accent = painter.theme.text_unselected.emphasis[0];
  const stripe = painter.theme.roles ? [] : painter.withArrows([span(" ", { foreground: accent, background: accent })]);
  return [...(item ? paintMenu(painter, [item], FULL_FORM) : title), ...stripe];
}
