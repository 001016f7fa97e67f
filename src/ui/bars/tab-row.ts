import type { FocusInfo, ModeInfo } from "../../plugins/api/api.ts";
import type { Color } from "../../vt/color.ts";
import type { BarState } from "../kit/bar.ts";
import { type Click, clip, ellipsize, firstThatFits, type Line, lineWidth } from "../kit/line.ts";
import type { Painter } from "../kit/painter.ts";
import { findShortcuts, paintShortcuts } from "../kit/shortcuts.ts";
import { breadcrumbs } from "./nesting-hints.ts";
import { drawNotice, drawQuestion } from "./notices.ts";
import { type Tab, TabStrip } from "./tab-strip.ts";

const PROGRAM = " girih ";
const NEXT_SWAP_LAYOUT = { name: "next-swap-layout" };
/** A hint cut shorter than this says nothing. */
const LEAST_HINT_COLUMNS = 16;

/** What sets one bar of tabs apart from another. */
export interface TabRowStyle {
  /** Stands between the names and the tabs, and is never left out. */
  badge?: Line;
  /** Stands at the right end if there is room. */
  trailer?: Line;
  newTabButton: boolean;
  swapLayout: boolean;
}

/** The wheel stops at the ends, or one flick would spin through the tabs several times. */
export function stepThroughTabs({ tabs = [] }: BarState, direction: "up" | "down"): Click {
  if (tabs.at(direction === "up" ? -1 : 0)?.active !== false) return [];
  return [{ name: direction === "up" ? "go-to-next-tab" : "go-to-previous-tab" }];
}

/** A question takes the whole row. A notice takes its right end, or all that it needs. */
export function drawTabRow(state: BarState, painter: Painter, columns: number, style: TabRowStyle): Line {
  const { tabs = [], notice, question } = state;
  if (question !== undefined) return drawQuestion(question, painter, columns);
  const strip = tabs.length > 0 ? new TabStrip(tabs, painter, state.mode.tabNumbers) : undefined;
  if (!notice) return drawTabs(state, strip, painter, columns, style);
  const message = drawNotice(notice, painter, columns);
  const room = columns - lineWidth(message);
  if (room < (strip?.leastWidth ?? 0) + lineWidth(style.badge ?? [])) return message;
  const plain = { ...style, trailer: undefined, swapLayout: false };
  return [...drawTabs({ ...state, hint: undefined }, strip, painter, room, plain), ...message];
}

/** Room goes first to the badge and the active tab, then to the marks, the names, the other tabs and the rest. */
function drawTabs(
  state: BarState,
  strip: TabStrip | undefined,
  painter: Painter,
  columns: number,
  style: TabRowStyle,
): Line {
  const { mode, tabs = [], focus, hint } = state;
  const badge = clip(style.badge ?? [], columns);
  const titles = mode.hideSessionName ? [PROGRAM] : [`${PROGRAM}(${mode.sessionName}) `, PROGRAM];
  const spare = columns - lineWidth(badge) - (strip?.leastWidth ?? 0);
  const watched = firstThatFits(spare, watchedMarks(mode, painter), (line) => line) ?? [];
  const marks = firstThatFits(spare - lineWidth(watched), paneBadges(focus, painter), (line) => line) ?? [];
  const right = [...watched, ...marks];
  // The badge brings its own margin.
  const drawTitle = (title: string): Line => [painter.faint(badge.length > 0 ? title.trimEnd() : title)];
  const margin = badge.length > 0 ? [] : [painter.text(" ")];
  const trails = breadcrumbs(state.nesting, mode.hideSessionName ? "" : mode.sessionName, painter);
  const names = [...trails.map((trail) => [painter.text(PROGRAM), ...trail, ...margin]), ...titles.map(drawTitle)];
  const left = [...(firstThatFits(spare - lineWidth(right), names, (line) => line) ?? []), ...badge];
  const room = (): number => columns - lineWidth(left) - lineWidth(right);
  if (!strip) return painter.spread(left, right, columns);

  left.push(...strip.draw(room()));
  const plus = painter.ribbon("+", { place: tabs.length, click: [{ name: "new-tab" }] });
  if (style.newTabButton && lineWidth(plus) <= room()) left.push(...plus);
  const active = tabs.find((tab) => tab.active);
  const extras =
    hint && room() >= LEAST_HINT_COLUMNS
      ? [[[ellipsize(painter.text(` ${hint} `, mode.theme.text_unselected.emphasis[2]), room())]]]
      : [style.swapLayout ? swapLayout(active, mode, painter) : [], [style.trailer ?? []]];
  for (const forms of extras) right.push(...(firstThatFits(room(), forms, (line) => line) ?? []));
  return painter.spread(left, right, columns);
}

/** Says that the session is being watched, in a long and a short form. */
export function watchedMarks({ watchers }: ModeInfo, painter: Painter): Line[] {
  if (!watchers) return [];
  const { base } = painter.theme.exit_code_error;
  return [` ${watchers} watching `, ` ◉${watchers} `].map((text) => [painter.text(text, base)]);
}

/** What the focused pane's title row would say if it had one, in a long and a short form. */
function paneBadges(focus: FocusInfo | undefined, painter: Painter): Line[] {
  if (!focus?.untitled) return [];
  const { scroll, held, caption } = focus;
  const { exit_code_success, exit_code_error } = painter.theme;
  const marks: { long: string; short: string; color?: Color }[] = [];
  if (caption) marks.push({ long: caption, short: caption.replace(/^[A-Z]+: /, "") });
  if (scroll) {
    const place = `${scroll.position}/${scroll.total}`;
    marks.push({ long: `SCROLL: ${place}`, short: place });
  }
  if (held === "waiting") {
    marks.push({ long: "WAITING TO RUN", short: "WAITING" });
  } else if (held?.status === null) {
    marks.push({ long: "EXITED", short: "EXITED", color: exit_code_error.base });
  } else if (held) {
    const { base } = held.status === 0 ? exit_code_success : exit_code_error;
    marks.push({ long: `EXIT CODE: ${held.status}`, short: `EXIT ${held.status}`, color: base });
  }
  return [
    marks.flatMap(({ long, color }) => [painter.text(" [ "), painter.text(long, color), painter.text(" ]")]),
    marks.map(({ short, color }) => painter.text(` ${short}`, color)),
  ];
}

/** The swap layout's name, lit until panes are rearranged by hand, with and without the keys that change it. */
function swapLayout(tab: Tab | undefined, { keys, mode, theme }: ModeInfo, painter: Painter): Line[] {
  if (!tab?.swapLayout) return [];
  if (theme.roles) {
    // A second filled ribbon would vie with the active tab.
    const color = tab.isSwapLayoutDirty ? theme.roles.faint : theme.roles.accent;
    return [[painter.text(` ${tab.swapLayout.toLowerCase()} `, color, [NEXT_SWAP_LAYOUT])]];
  }
  const name = painter.ribbon(tab.swapLayout.toUpperCase(), {
    selected: !tab.isSwapLayoutDirty,
    click: [NEXT_SWAP_LAYOUT],
  });
  const shortcuts = findShortcuts(keys[mode], [{ name: "previous-swap-layout" }, NEXT_SWAP_LAYOUT]);
  return [[...paintShortcuts(painter, shortcuts, theme.text_unselected.emphasis[0]), ...name], name];
}
