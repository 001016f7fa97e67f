import { rolesOf } from "../../config/themes/roles.ts";
import type { Direction, Size } from "../../layout/rect.ts";
import type { MobileInfo, ModeInfo } from "../../plugins/api/api.ts";
import { needOf } from "../../protocol/needs.ts";
import { watchedMarks } from "../bars/tab-row.ts";
import type { BarState } from "../kit/bar.ts";
import { ellipsize, type Line, lineWidth, span } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";
import { button, toggleMenu } from "./buttons.ts";

/** A narrower bar names the mode only when it is not the usual one. */
const COLUMNS_FOR_BASE_MODE = 48;
/** The session's name gives way before the title is cut to less than this. */
const LEAST_TITLE_COLUMNS = 10;
const LEAST_NAME_COLUMNS = 4;
const MODE_LABELS: Readonly<Record<string, string>> = {
  entersearch: "search",
  renamepane: "rename",
  renametab: "rename",
};

function modeButton({ mode, baseMode }: ModeInfo, painter: Painter, columns: number): Line {
  const isUsual = mode === baseMode;
  if (isUsual && columns < COLUMNS_FOR_BASE_MODE) return [];
  const next = !isUsual ? baseMode : mode === "locked" ? "normal" : "locked";
  const label = ` ${(MODE_LABELS[mode] ?? mode).toUpperCase()} `;
  const click = [{ name: "switch-mode", args: { mode: next } }];
  return [isUsual ? painter.text(label, undefined, click) : button(painter, label, click, true)];
}

/** Both stay while either leads anywhere, so that a second tap finds the first one's button. */
function panButtons({ waysToPan }: MobileInfo, painter: Painter): Line {
  const arrow = (direction: Direction, glyph: string): Line[number] =>
    painter.text(waysToPan.includes(direction) ? glyph : "  ", painter.theme.text_unselected.emphasis[2], [
      { name: "pan-mobile-view", args: { direction } },
    ]);
  return waysToPan.includes("left") || waysToPan.includes("right") ? [arrow("left", " «"), arrow("right", "» ")] : [];
}

function attentionMark({ panes }: MobileInfo, { theme }: Painter): Line {
  const count = panes.filter((pane) => !pane.isFocused && needOf(pane)).length;
  const look = rolesOf(theme).alarm;
  return count > 0 ? [span(` !${count} `, { ...look, click: [toggleMenu("panes")] })] : [];
}

function titleOf({ mode, focus, tabs }: BarState, { panes }: MobileInfo): string {
  if (mode.mode === "renametab") return tabs?.find(({ active }) => active)?.label ?? "";
  const pane = panes.find(({ isFocused }) => isFocused);
  const mark = focus?.scroll ? `[↑${focus.scroll.position}] ` : pane?.state ? `[${pane.state}] ` : "";
  return focus?.caption ?? mark + (pane?.title ?? "");
}

/** The session and the pane, each of which opens its list; and on the right, the marks and the menu. */
export function drawTopBar(state: BarState, painter: Painter, { columns }: Size): Line[] {
  const { mobile, mode } = state;
  if (!mobile) return [];
  const right = [
    ...panButtons(mobile, painter),
    ...(watchedMarks(mode, painter).at(-1) ?? []),
    ...attentionMark(mobile, painter),
    ...modeButton(mode, painter, columns),
    button(painter, " ≡ ", [toggleMenu(mobile.menu ?? "main")], mobile.menu !== undefined),
  ];
  const room = columns - lineWidth(right);
  const [toSessions, toPanes] = [[toggleMenu("sessions")], [toggleMenu("panes")]];
  const nameRoom = Math.min(Math.floor(columns / 3), room - LEAST_TITLE_COLUMNS) - 2;
  const name = ellipsize(painter.text(mode.sessionName), nameRoom).text;
  const showsName = !mode.hideSessionName && nameRoom >= LEAST_NAME_COLUMNS && !state.focus?.caption;
  const session = showsName ? [button(painter, ` ${name} `, toSessions)] : [];
  const titleRoom = Math.max(0, room - lineWidth(session));
  const title = ellipsize(painter.text(` ${titleOf(state, mobile)}`, undefined, toPanes), titleRoom);
  return [[...session, title, painter.text(" ".repeat(titleRoom - title.width), undefined, toPanes), ...right]];
}
