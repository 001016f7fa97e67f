// Places and draws the menu that a client has open. server/input/menu.ts works it.

import type { Point, Rect, Size } from "../../layout/rect.ts";
import type { GivenMenu } from "../../session/adapter.ts";
import type { Arrangement } from "../../session/geometry/arrangement.ts";
import type { OpenMenu } from "../../session/model.ts";
import type { Client, Session } from "../../session/state.ts";
import { clamp } from "../../vt/limits.ts";
import { Ink, padded } from "../kit/ink.ts";
import { ellipsize, type Line, toSgr } from "../kit/line.ts";
import { type Menu, type MenuEntry, menuFor } from "./entries.ts";

/** The border and a space on each side, and the key after a gap. */
const MARGINS = 8;
const LEAST_COLUMNS = 22;
const BORDERS = 2;

export interface PlacedMenu {
  title: string;
  rect: Rect;
  entries: readonly MenuEntry[];
  /** A menu that the adapter gives may have none. */
  selected: MenuEntry | undefined;
  closed?: GivenMenu["closed"];
  /** What is between the borders. Undefined is a rule. */
  rows: readonly (MenuEntry | undefined)[];
}

/** In a low window the rules go first, and then the entries that are far from the selected one. */
function rowsOf({ groups }: Menu, selected: number, room: number): PlacedMenu["rows"] {
  const ruled = groups.flatMap((group) => [undefined, ...group]).slice(1);
  if (ruled.length <= room) return ruled;
  const first = Math.max(0, selected - room + 1);
  return groups.flat().slice(first, first + room);
}

/** Beside the pointer and never under it, so that a click that slips chooses nothing. */
function cornerOf({ at, target }: OpenMenu, size: Size, window: Size, { slots, viewport }: Arrangement): Point {
  if (at) return { x: at.x + 1 + size.columns <= window.columns ? at.x + 1 : at.x - size.columns, y: at.y };
  const over = ("paneId" in target && slots.get(target.paneId)?.rect) || viewport;
  return { x: over.x + ((over.columns - size.columns) >> 1), y: over.y + ((over.rows - size.rows) >> 1) };
}

export function placeMenu(session: Session, client: Client, arrangement: Arrangement): PlacedMenu | undefined {
  const { menu: open, size: window } = client;
  const given = open && "isGiven" in open.target && session.adapter?.menuOf?.(client);
  if (given) return { ...given, title: "", selected: given.entries[open.selected] };
  const menu = open && menuFor(session, client, open.target);
  if (!menu || window.rows <= BORDERS || window.columns <= MARGINS) return undefined;
  const entries = menu.groups.flat();
  const selected = Math.min(open.selected, entries.length - 1);
  const rows = rowsOf(menu, selected, window.rows - BORDERS);
  const wanted = Math.max(LEAST_COLUMNS, ...entries.map(({ label }) => label.length + MARGINS));
  const size = { columns: Math.min(wanted, window.columns), rows: rows.length + BORDERS };
  const { x, y } = cornerOf(open, size, window, arrangement);
  // The row that was clicked, such as the tab bar, stays in sight.
  const top = open.at ? y + 1 : y;
  const rect = { ...size, x: clamp(x, 0, window.columns - size.columns), y: clamp(top, 0, window.rows - size.rows) };
  return { title: menu.title, rect, entries, selected: entries[selected]!, rows };
}

/** Its rows, as text with SGR sequences. */
export function drawMenu({ title, rect, rows, selected }: PlacedMenu, { config }: Client): string[] {
  const ink = new Ink(config.theme, false);
  const inside = rect.columns - BORDERS;
  const edge = (text: string): Line[number] => ink.text(text, "faint");
  const drawEntry = (entry: MenuEntry): Line => {
    const line = [...padded([ink.text(` ${entry.label}`)], inside - 3), ink.text(` ${entry.key} `, "key")];
    return [edge("│"), ...(entry === selected ? ink.selected(line, inside) : line), edge("│")];
  };
  const name = ellipsize(ink.text(title, "title"), inside - 3);
  const lines = [
    [edge("╭─ "), name, edge(` ${"─".repeat(inside - 3 - name.width)}╮`)],
    ...rows.map((entry) => (entry ? drawEntry(entry) : [edge(`├${"─".repeat(inside)}┤`)])),
    [edge(`╰${"─".repeat(inside)}╯`)],
  ];
  return lines.map((line) => toSgr(line));
}
