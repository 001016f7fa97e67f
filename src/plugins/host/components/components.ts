import type { ComponentColors, Theme } from "../../../config/themes/theme.ts";
import { type Color, DEFAULT_COLOR } from "../../../vt/color.ts";
import { MAX_DIMENSION } from "../../../vt/limits.ts";
import { BOLD, ITALIC } from "../../../vt/style.ts";
import { textWidth } from "../../../vt/width.ts";
import { type Item, type Pen, paintItem, parseItem, penFor, sgr } from "./item.ts";

export interface ComponentLook {
  theme: Theme;
  arrowFonts: boolean;
}

/** Without a corner, a component starts at the cursor. */
interface Place {
  corner?: { x: number; y: number };
  width?: number | undefined;
  height?: number | undefined;
}

/** Yields text and sequences a piece at a time, so that drawing can stop in the middle of a huge component. */
type Component = (parameters: string[], place: Place, look: ComponentLook) => Iterable<string>;

const COORDINATES = /^(\d+)\/(\d+)\/(\d*)\/(\d*)$/;
const ARROW = "\ue0b0";
const RESET = "\x1b[m";
/** A ribbon's arrows and the spaces beside them. */
const RIBBON_ENDS = 4;

function itemsOf(parameters: string[]): Item[] {
  return parameters.flatMap((parameter) => parseItem(parameter) ?? []);
}

function toRow({ corner }: Place, row: number): string {
  if (corner) return `\x1b[${corner.y + row + 1};${corner.x + 1}H`;
  return row === 0 ? "" : "\r\n";
}

/** Disabled text is italic, and has no emphasis. */
function paintLabel(item: Item, pen: Pen, colors: ComponentColors, theme: Theme, width?: number): string {
  if (!item.disabled) return paintItem(item, pen, colors, theme, width);
  return paintItem({ ...item, levels: new Map() }, { ...pen, attributes: ITALIC }, colors, theme, width);
}

function* text(parameters: string[], place: Place, { theme }: ComponentLook): Iterable<string> {
  const [item] = itemsOf(parameters);
  if (!item) return;
  const colors = item.selected && !item.disabled ? theme.text_selected : theme.text_unselected;
  yield toRow(place, 0) + paintLabel(item, penFor(item, colors), colors, theme, place.width);
}

function* ribbon(parameters: string[], place: Place, { theme, arrowFonts }: ComponentLook): Iterable<string> {
  const [item] = itemsOf(parameters);
  if (!item) return;
  const colors = item.selected && !item.disabled ? theme.ribbon_selected : theme.ribbon_unselected;
  const around = theme.text_unselected.background;
  const arrow = (foreground: Color, background: Color): string => {
    if (!arrowFonts) return "";
    if (foreground !== DEFAULT_COLOR) return sgr({ foreground, background, attributes: BOLD }) + ARROW;
    // The terminal's own background can be drawn with only in reverse.
    return background === DEFAULT_COLOR
      ? " "
      : `${sgr({ foreground: background, background: foreground, attributes: 0 })}\x1b[7m${ARROW}${RESET}`;
  };
  const pen = { foreground: colors.base, background: colors.background, attributes: item.disabled ? ITALIC : BOLD };
  const width = place.width === undefined ? undefined : place.width - (arrowFonts ? RIBBON_ENDS : 0);
  const label = paintLabel(item, pen, colors, theme, width);
  yield `${toRow(place, 0)}${arrow(around, colors.background)}${sgr(pen)} ${label} ${arrow(colors.background, around)}${RESET}`;
}

/** The widths of the columns that fit, each with a space after it. */
function columnWidths(cells: Item[], columns: number, room = Number.POSITIVE_INFINITY): number[] {
  const widths: number[] = [];
  for (const [index, cell] of cells.entries()) {
    widths[index % columns] = Math.max(widths[index % columns] ?? 0, textWidth(cell.text));
  }
  let used = 0;
  return widths.filter((width) => {
    used += width + 1;
    return used <= room;
  });
}

function* table([count, , ...parameters]: string[], place: Place, { theme }: ComponentLook): Iterable<string> {
  const columns = Number(count);
  if (!Number.isInteger(columns) || columns < 1) return;
  const cells = itemsOf(parameters);
  const widths = columnWidths(cells, columns, place.width);
  const rows = widths.length === 0 ? 0 : Math.ceil(cells.length / columns);
  yield toRow(place, 0);
  for (let row = 0; row < Math.min(rows, place.height ?? rows); row++) {
    const shown = cells.slice(row * columns, row * columns + widths.length);
    for (const [column, cell] of shown.entries()) {
      const ordinary = cell.selected ? theme.table_cell_selected : theme.table_cell_unselected;
      const colors = row === 0 ? theme.table_title : ordinary;
      const gap = column < shown.length - 1 ? " " : "";
      yield paintItem(cell, penFor(cell, colors), colors, theme, widths[column]) + gap + RESET;
    }
    yield toRow(place, row + 1);
  }
}

function bulletOf({ depth }: Item): string {
  return " ".repeat(2 * depth + 1) + (depth % 2 === 0 ? "> " : "- ");
}

function* nestedList(parameters: string[], place: Place, { theme }: ComponentLook): Iterable<string> {
  const items = itemsOf(parameters);
  const width = place.width ?? items.reduce((most, item) => Math.max(most, textWidth(bulletOf(item) + item.text)), 0);
  for (const [row, item] of items.slice(0, place.height).entries()) {
    const colors = item.selected ? theme.list_selected : theme.list_unselected;
    const pen = penFor(item, colors);
    const bullet = bulletOf(item);
    const label = paintItem(item, pen, colors, theme, width - bullet.length);
    yield toRow(place, row) + sgr({ ...pen, attributes: 0 }) + bullet + label + RESET;
  }
}

const COMPONENTS = new Map<string | undefined, Component>([
  ["text", text],
  ["ribbon", ribbon],
  ["table", table],
  ["nested_list", nestedList],
]);

function parsePlace(parameter = ""): Place {
  const [x, y, width, height] = (COORDINATES.exec(parameter)?.slice(1) ?? []).map((digits) =>
    digits === "" ? undefined : Math.min(Number(digits), MAX_DIMENSION),
  );
  return x === undefined || y === undefined ? {} : { corner: { x, y }, width, height };
}

/** Turns `name;x/y/w/h;item;item` into text and sequences. What cannot be read draws nothing. */
export function expandComponent(source: string, look: ComponentLook): Iterable<string> {
  const [name, ...parameters] = source.split(";");
  const place = parsePlace(parameters[0]);
  return COMPONENTS.get(name)?.(parameters.slice(place.corner ? 1 : 0), place, look) ?? [];
}
