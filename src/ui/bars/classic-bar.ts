import type { ModeInfo } from "../../plugins/api/api.ts";
import type { BarState } from "../kit/bar.ts";
import { itemsThatFit, type Line, lineWidth } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";
import { keysText, soleActions, toggleShortcut } from "../kit/shortcuts.ts";
import { type BoundHint, bindHints, groupHints, MODE_TITLES, modeHints, quickHints } from "./hints.ts";
import { drawNestingHint } from "./nesting-hints.ts";
import { drawNotice, drawQuestion } from "./notices.ts";
import { drawModeKeys, MORE, menuItems, modeRibbon, NARROW_COLUMNS } from "./status-menu.ts";

/** The status bar in two rows: all the modes with the current one lit, and under them that mode's keys or a tip. */
export function drawClassic(state: BarState, painter: Painter, columns: number): Line[] {
  return [drawModes(state.mode, painter, columns), drawSecondRow(state, painter, columns)];
}

function drawModes(info: ModeInfo, painter: Painter, columns: number): Line {
  const { mode, keys } = info;
  if (mode === "normal" || mode === "locked") return drawModeKeys(info, menuItems(info), painter, columns);
  const items = menuItems({ ...info, mode: "normal" }).map((item) =>
    item.label === MODE_TITLES[mode]
      ? { ...item, shortcuts: toggleShortcut(keys, "normal", mode) ?? item.shortcuts, selected: true }
      : item,
  );
  if (columns < NARROW_COLUMNS || items.some(({ label }) => label === MODE_TITLES[mode])) {
    return drawModeKeys(info, items, painter, columns);
  }
  return modeRibbon(info, painter, columns);
}

function drawSecondRow(state: BarState, painter: Painter, columns: number): Line {
  const { mode: info, notice, question, group } = state;
  if (question !== undefined) return drawQuestion(question, painter, columns);
  if (notice) return drawNotice(notice, painter, columns);
  const nesting = drawNestingHint(state, painter, columns);
  if (nesting) return nesting;
  const { mode, keys, baseMode } = info;
  if (mode !== "normal" && mode !== "locked") return drawHints(modeHints(info, mode), painter, columns);
  if (mode === "locked" && baseMode !== "locked") return [painter.text(" -- INTERFACE LOCKED -- ")];
  const tips = bindHints(keys[mode], group ? groupHints() : quickHints());
  if (tips.length === 0) return [];
  const lead = painter.text(group ? " Group:" : " Tip:");
  return [lead, ...drawHints(tips, painter, columns - lead.width)];
}

/** `<n> New / <x> Close`, with short labels if the long ones do not fit. */
function drawHints(hints: readonly BoundHint[], painter: Painter, columns: number): Line {
  const paint = (form: "label" | "short"): Line[] =>
    hints.map(({ shortcuts, [form]: label }, place) => {
      const click = soleActions(shortcuts);
      return [
        painter.text(place === 0 ? " " : " / "),
        painter.text(keysText(shortcuts), painter.theme.text_unselected.emphasis[2], click),
        painter.text(` ${label}`, undefined, click),
      ];
    });
  const long = paint("label").flat();
  return lineWidth(long) <= columns ? long : itemsThatFit(columns, paint("short"), painter.text(MORE));
}
