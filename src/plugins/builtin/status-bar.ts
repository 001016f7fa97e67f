import type { Mode } from "../../config/modes.ts";
import type { ModeInfo, Notice, Plugin, PluginHost } from "../api.ts";
import { MODE_TITLES, modeHints } from "./hints.ts";
import { Bar, type BarState } from "./kit/bar.ts";
import { ellipsize, itemsThatFit, type Line, lineWidth, span } from "./kit/line.ts";
import type { Painter } from "./kit/painter.ts";
import { findShortcuts, paintShortcuts, soleActions, switchTo, toggleShortcut } from "./kit/shortcuts.ts";
import { drawMenu, FULL_FORM, MORE, modeRibbon, NARROW_COLUMNS, paintMenu } from "./status-menu.ts";

/** Shows the mode, and what the keys that are actually bound in it do. */
export function statusBar(host: PluginHost): Plugin {
  return new Bar(host, { follows: ["focus", "notice"], draw });
}

function draw(state: BarState, painter: Painter, columns: number): Line {
  const { mode } = state.mode;
  if (state.notice) return drawNotice(state.mode, state.notice, painter, columns);
  if (mode === "normal" || mode === "locked") return drawMenu(state, painter, columns);
  return drawHints(state.mode, mode, painter, columns);
}

function drawNotice(info: ModeInfo, { level, text }: Notice, painter: Painter, columns: number): Line {
  const { text_unselected, exit_code_error } = painter.theme;
  const isError = level === "error";
  const alarm = { foreground: text_unselected.base, background: exit_code_error.base };
  const mark = isError ? painter.withArrows([span(" ! ", alarm)]) : [];
  const head = [...modeRibbon(info, painter, columns), ...mark];
  const message = painter.text(` ${text.replace(/\s+/g, " ")}`, isError ? undefined : text_unselected.emphasis[2]);
  return [...head, ellipsize(message, columns - lineWidth(head))];
}

function drawHints(info: ModeInfo, mode: Exclude<Mode, "normal" | "locked">, painter: Painter, columns: number): Line {
  const keys = info.keys[mode];
  const { emphasis } = painter.theme.text_unselected;
  // A keymap need not lead back to the mode that the session starts in.
  const exits = [info.baseMode, "normal", "locked"] as const;
  const leave = switchTo(exits.find((exit) => findShortcuts(keys, [switchTo(exit)]).length > 0) ?? info.baseMode);
  const hints = modeHints(mode, leave)
    .map((hint) => ({ ...hint, shortcuts: findShortcuts(keys, hint.actions) }))
    .filter(({ shortcuts }) => shortcuts.length > 0);
  const paintHints = (form: "label" | "short"): Line[] =>
    hints.map(({ shortcuts, [form]: label }) => [
      ...paintShortcuts(painter, shortcuts, emphasis[2]),
      ...painter.ribbon(label, { click: soleActions(shortcuts) }),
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
  const stripe = painter.withArrows([span(" ", { foreground: accent, background: accent })]);
  return [...(item ? paintMenu(painter, [item], FULL_FORM) : title), ...stripe];
}
