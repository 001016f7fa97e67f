import type { Size } from "../../layout/rect.ts";
import { fuzzyFilter, type Match } from "./filter.ts";
import { type Ink, padded, type Tone } from "./ink.ts";
import type { Line } from "./line.ts";

interface Column<Item> {
  /** If any column has one, the list has a row of titles. */
  title?: string;
  text(item: Item): string;
  tone?: Tone | ((item: Item) => Tone);
  /** The filter looks here. It always looks in the first column. */
  searched?: boolean;
  /** It is cut here, so that a few long texts do not crowd out the columns after it. */
  widest?: number;
}

export interface ListDefinition<Item> {
  /** The most important first: the last are cut, and then dropped, when the page is narrow. */
  columns: readonly Column<Item>[];
  /** What keeps the selection on an item when the items are replaced. By default, its first column. */
  identity?(item: Item): string;
  /** Added to the score of an item that matches a query. */
  bonus?(item: Item): number;
  /** Shown when it has no items. */
  empty?: string;
  /** It is only to be read, so no row is shown as selected. */
  isReference?: boolean;
}

const GAP = 2;
const POINTER = "> ";
const NARROWEST_COLUMN = 6;
/** No column takes more than this share of the width from those after it. */
const WIDEST_SHARE = 0.6;

/** Rows in columns, filtered and scrolled, of which one is selected. */
export class List<Item> {
  private all: readonly Item[] = [];
  private shown: (Match & { item: Item })[] = [];
  private query = "";
  private place = 0;
  private top = 0;
  private naturalWidths: number[] | undefined;
  /** Where the items were last drawn. */
  private drawn = { first: 0, rows: 1 };

  constructor(private readonly definition: ListDefinition<Item>) {}

  get selected(): Item | undefined {
    return this.shown[this.place]?.item;
  }

  /** Those that pass the filter, in the order shown. */
  get items(): Item[] {
    return this.shown.map(({ item }) => item);
  }

  /** The selection stays on its item, or else at its place. */
  setItems(items: readonly Item[]): void {
    const { columns, identity = columns[0]!.text } = this.definition;
    const before = this.selected;
    this.all = items;
    this.naturalWidths = undefined;
    this.match();
    if (before !== undefined) this.select((item) => identity(item) === identity(before));
  }

  /** A new query selects its best match. */
  filter(query: string): void {
    if (query === this.query) return;
    this.query = query;
    this.place = 0;
    this.match();
  }

  select(isWanted: (item: Item) => boolean): void {
    const place = this.shown.findIndex(({ item }) => isWanted(item));
    if (place >= 0) this.place = place;
  }

  move(rows: number): void {
    this.place = Math.max(0, Math.min(this.shown.length - 1, this.place + rows));
  }

  /** Returns whether the key is one of a list's. */
  press(name: string): boolean {
    const count = Math.max(1, this.shown.length);
    if (name === "Down" || name === "Ctrl n") this.place = (this.place + 1) % count;
    else if (name === "Up" || name === "Ctrl p") this.place = (this.place + count - 1) % count;
    else if (name === "PageDown") this.move(this.drawn.rows);
    else if (name === "PageUp") this.move(-this.drawn.rows);
    else if (name === "End") this.move(count);
    else if (name === "Home") this.move(-count);
    else return false;
    return true;
  }

  /** Selects the item in a row of what was drawn. Returns whether it was the selected one already. */
  click(row: number): boolean {
    const offset = row - this.drawn.first;
    const place = this.top + offset;
    if (offset < 0 || offset >= this.drawn.rows || place >= this.shown.length) return false;
    const wasSelected = place === this.place;
    this.place = place;
    return wasSelected;
  }

  draw(ink: Ink, size: Size): Line[] {
    const { columns, empty = "Nothing here." } = this.definition;
    const count = this.shown.length;
    if (count === 0) return ink.wrap(this.all.length > 0 ? "Nothing matches." : empty, size.columns, "faint");
    const first = size.rows > 3 && columns.some(({ title }) => title) ? 1 : 0;
    const hasCounter = size.rows > 2 && count > size.rows - first;
    const rows = Math.max(1, size.rows - first - (hasCounter ? 1 : 0));
    this.drawn = { first, rows };
    this.top = Math.max(0, this.place - rows + 1, Math.min(this.top, this.place, count - rows));

    const widths = this.widths(ink, size.columns - POINTER.length);
    const row = (pointer: string, cells: Line[]): Line => [
      ink.text(pointer.padEnd(POINTER.length), "title"),
      ...widths.flatMap((width, place) => [
        ink.text(place > 0 ? " ".repeat(GAP) : ""),
        ...padded(cells[place]!, width),
      ]),
    ];
    const lines = this.shown.slice(this.top, this.top + rows).map(({ item, marks }, offset) => {
      const cells = columns.map(({ text, tone }, place) =>
        ink.marked(text(item), marks[place]!, typeof tone === "function" ? tone(item) : tone),
      );
      const isSelected = this.top + offset === this.place && !this.definition.isReference;
      return isSelected ? ink.selected(row(POINTER, cells), size.columns) : row("", cells);
    });
    const titles = columns.map(({ title = "" }) => [ink.text(title, "faint")]);
    if (first > 0) lines.unshift(row("", titles));
    if (hasCounter) lines.push([ink.text(`  ${this.place + 1}/${count}`, "faint")]);
    return lines;
  }

  private match(): void {
    const { columns } = this.definition;
    this.shown = fuzzyFilter(this.query, this.all, (item) =>
      columns.map(({ text, searched }, place) => (searched || place === 0 ? text(item) : "")),
    );
    const { bonus } = this.definition;
    if (bonus && this.query.trim() !== "")
      this.shown.sort((one, other) => other.score - one.score + (bonus(other.item) - bonus(one.item)));
    this.move(0);
  }

  /** The columns' widths, measured over all the items so that they stay still while the user filters and scrolls. */
  private widths(ink: Ink, columns: number): number[] {
    this.naturalWidths ??= this.definition.columns.map(({ title = "", text, widest = Infinity }) => {
      const longest = this.all.reduce((most, item) => Math.max(most, ink.text(text(item)).width), title.length);
      return Math.min(widest, longest);
    });
    const widths: number[] = [];
    let room = columns;
    for (const [place, natural] of this.naturalWidths.entries()) {
      if (place > 0 && room < Math.min(natural, NARROWEST_COLUMN)) break;
      const wantedAfter = this.naturalWidths.slice(place + 1).reduce((sum, width) => sum + width + GAP, 0);
      const share = Math.ceil(room * WIDEST_SHARE);
      const width = Math.min(
        natural,
        room - share < NARROWEST_COLUMN + GAP ? room : Math.max(share, room - wantedAfter),
      );
      widths.push(width);
      room -= width + GAP;
    }
    return widths;
  }
}
