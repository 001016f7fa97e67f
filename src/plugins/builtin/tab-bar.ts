import type { Color } from "../../vt/color.ts";
import type { FocusInfo, ModeInfo, Plugin, PluginHost } from "../api.ts";
import { Bar, type BarState } from "./kit/bar.ts";
import { type Click, firstThatFits, type Line, lineWidth } from "./kit/line.ts";
import type { Painter } from "./kit/painter.ts";
import { findShortcuts, paintShortcuts } from "./kit/shortcuts.ts";
import { type Tab, TabStrip } from "./tab-strip.ts";

const PROGRAM = " girih ";
const NEXT_SWAP_LAYOUT = { name: "next-swap-layout" };

/** Shows the session and its tabs. A click selects a tab and the wheel steps through them. */
export function tabBar(host: PluginHost): Plugin {
  const showsSwapLayout = host.configuration.hide_swap_layout_indication !== "true";
  return new Bar(host, {
    follows: ["tabs", "focus"],
    draw: (state, painter, columns) => draw(state, painter, columns, showsSwapLayout),
    wheel,
  });
}

/** The wheel stops at the ends, or one flick would spin through the tabs several times. */
function wheel({ tabs = [] }: BarState, direction: "up" | "down"): Click {
  if (tabs.at(direction === "up" ? -1 : 0)?.active !== false) return [];
  return [{ name: direction === "up" ? "go-to-next-tab" : "go-to-previous-tab" }];
}

/** Room goes first to the active tab, then to the pane's marks, the names, the other tabs, `+` and the swap layout. */
function draw({ mode, tabs = [], focus }: BarState, painter: Painter, columns: number, showsSwapLayout: boolean): Line {
  const titles = mode.hideSessionName ? [PROGRAM] : [`${PROGRAM}(${mode.sessionName}) `, PROGRAM];
  const drawTitle = (room: number): Line => firstThatFits(room, titles, (title) => [painter.text(title)]) ?? [];
  if (tabs.length === 0) return drawTitle(columns);

  const strip = new TabStrip(tabs, painter);
  const spare = columns - strip.leastWidth;
  const marks = firstThatFits(spare, paneMarks(focus, painter), (line) => line) ?? [];
  const title = drawTitle(spare - lineWidth(marks));
  const left = [...title, ...strip.draw(columns - lineWidth(title) - lineWidth(marks))];
  const room = (): number => columns - lineWidth(left) - lineWidth(marks);

  const plus = painter.ribbon("+", { place: tabs.length, click: [{ name: "new-tab" }] });
  if (lineWidth(plus) <= room()) left.push(...plus);
  const layouts = showsSwapLayout
    ? swapLayout(
        tabs.find((tab) => tab.active),
        mode,
        painter,
      )
    : [];
  const layout = firstThatFits(room(), layouts, (line) => line) ?? [];
  return painter.spread(left, [...marks, ...layout], columns);
}

/** What the focused pane's title row would say if it had one, in a long and a short form. */
function paneMarks(focus: FocusInfo | undefined, painter: Painter): Line[] {
  if (!focus?.untitled) return [];
  const { scroll, held } = focus;
  const { exit_code_success, exit_code_error } = painter.theme;
  const marks: { long: string; short: string; color?: Color }[] = [];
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
  if (!tab?.active_swap_layout_name) return [];
  const name = painter.ribbon(tab.active_swap_layout_name.toUpperCase(), {
    selected: !tab.is_swap_layout_dirty,
    click: [NEXT_SWAP_LAYOUT],
  });
  const shortcuts = findShortcuts(keys[mode], [{ name: "previous-swap-layout" }, NEXT_SWAP_LAYOUT]);
  return [[...paintShortcuts(painter, shortcuts, theme.text_unselected.emphasis[0]), ...name], name];
}
