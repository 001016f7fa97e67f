// The toast: a box over the top right corner that says which panes have just become blocked or done.

import type { Config } from "../config/config.ts";
import type { Mode } from "../config/keys/modes.ts";
import { rolesOf } from "../config/themes/roles.ts";
import type { Rect } from "../layout/rect.ts";
import { type Alert, alertPlace, alertSubject } from "../protocol/alerts.ts";
import { type Color, DEFAULT_COLOR } from "../vt/color.ts";
import { type Click, ellipsize, type Line, type Look, lineWidth, type Span, span, toSgr } from "./kit/line.ts";
import { routeLabel, routesOf } from "./kit/routes.ts";

const [MIN_COLUMNS, MAX_COLUMNS] = [30, 56];
/** In a smaller area there is no toast. */
const [MIN_AREA_COLUMNS, MIN_AREA_ROWS] = [24, 5];
const MOST_SHOWN = 3;
/** The border and a space, on each side. */
const SIDES = 4;
const NEXT_ATTENTION = "focus-next-attention";

/** The terminal's own colours suit it, whether it is light or dark. */
const PLAIN: Look = { foreground: DEFAULT_COLOR, background: DEFAULT_COLOR };

export interface Toast {
  rect: Rect;
  /** Each row as text with SGR sequences, and what a click on it runs. */
  rows: { text: string; click: Click }[];
}

interface Viewer {
  config: Pick<Config, "keys" | "baseMode" | "theme">;
  mode: Mode;
}

/** The colours of the bars' selected ribbon and of a failed command, which every theme makes stand out. */
function badge({ event }: Alert, { theme }: Viewer["config"]): Span {
  const look =
    event === "blocked"
      ? rolesOf(theme).alarm
      : { foreground: theme.ribbon_selected.base, background: theme.ribbon_selected.background };
  return span(` ${event} `, look);
}

/** The keys that lead to the first pane, from the mode that the client is in. */
function keyHint({ config, mode }: Viewer): string {
  const routes = routesOf({ keys: config.keys, baseMode: mode });
  const route = routes.find(({ actions, keys }) => keys && actions.some(({ name }) => name === NEXT_ATTENTION));
  return route ? ` ${routeLabel(route)} to go there ` : "";
}

/** In the theme's colour for it, or else dimmed. */
function lesser(text: string, color: Color | undefined): string {
  return toSgr(
    [span(text, { ...PLAIN, foreground: color ?? DEFAULT_COLOR, attributes: 0 })],
    undefined,
    color === undefined,
  );
}

function goTo({ uid }: Alert): Click {
  return [{ name: "go-to-pane", args: { uid } }];
}

/** `area` is what the panes have of the client's window. The first row of that is left for a pane's title. */
export function layOutToast(alerts: readonly Alert[], viewer: Viewer, area: Rect): Toast | undefined {
  if (alerts.length === 0 || area.columns < MIN_AREA_COLUMNS || area.rows < MIN_AREA_ROWS) return undefined;
  const shown = alerts.slice(0, Math.min(MOST_SHOWN, Math.max(1, Math.floor(area.rows / 6)))).map((alert) => ({
    alert,
    subject: span([alertSubject(alert), alert.state_message].filter(Boolean).join(": "), PLAIN),
    place: span(alertPlace(alert), PLAIN),
  }));
  const indent = Math.max(...shown.map(({ alert }) => badge(alert, viewer.config).width)) + 1;
  const more = alerts.length > shown.length ? ` +${alerts.length - shown.length} more ` : "";
  const hint = span(keyHint(viewer), { ...PLAIN, foreground: viewer.config.theme.roles?.accent ?? DEFAULT_COLOR });
  const wanted = Math.max(...shown.flatMap(({ subject, place }) => [subject.width, place.width])) + indent;
  const columns = Math.min(
    Math.max(MIN_COLUMNS, Math.max(wanted, more.length + hint.width) + SIDES),
    MAX_COLUMNS,
    area.columns - 2,
  );
  const room = columns - SIDES;

  const { roles } = viewer.config.theme;
  const faint = (text: string): string => lesser(text, roles?.faint);
  const boxed = (line: Line, isFaint: boolean): string => {
    const content = isFaint ? faint(line.map(({ text }) => text).join("")) : toSgr(line);
    return `${faint("│ ")}${content}${faint(`${" ".repeat(room - lineWidth(line))} │`)}`;
  };
  const body = shown.flatMap(({ alert, subject, place }) => {
    const mark = badge(alert, viewer.config);
    const first = [mark, span(" ".repeat(indent - mark.width), PLAIN), ellipsize(subject, room - indent)];
    const second = [span(" ".repeat(indent), PLAIN), ellipsize(place, room - indent)];
    return [boxed(first, false), boxed(second, true)].map((text) => ({ text, click: goTo(alert) }));
  });
  const key = more.length + hint.width <= room ? [hint] : [];
  const rule = "─".repeat(room - more.length - lineWidth(key));
  const click = goTo(alerts[0]!);
  const rows = [
    { text: faint(`╭${"─".repeat(columns - 2)}╮`), click },
    ...body,
    { text: faint(`╰─${more}${rule}`) + toSgr(key) + faint("─╯"), click },
  ];
  return { rect: { x: area.x + area.columns - columns - 1, y: area.y + 1, columns, rows: rows.length }, rows };
}
