import { blankCells, putCells, type StyledCell } from "./cells.ts";
import { type Range, readSections, type SectionName, type Sections } from "./sections.ts";
import { type Align, type Look, PLAIN } from "./style.ts";

export interface DrawnRow {
  cells: StyledCell[];
  ranges: Range[];
}

type Widths = Record<SectionName, number>;
/** Sections and their columns, in the order in which they are drawn. */
type Places = [SectionName, number][];

const SIDES: SectionName[] = ["centre", "right", "left"];
/** Each group has to fit in the row, and gives up columns in this order. */
const CUT_ORDER: Record<Align | "none", SectionName[][]> = {
  none: [SIDES, ["absolute-centre"]],
  left: [["centre", "list", "right", "after", "left"], ["absolute-centre"]],
  centre: [["list", "after", "centre", "right", "left"], ["absolute-centre"]],
  right: [["centre", "list", "right", "after", "left"], ["absolute-centre"]],
  "absolute-centre": [SIDES, ["list", "after", "absolute-centre"]],
};

function half(cells: number): number {
  return cells >> 1;
}

function cutToFit({ cells }: Sections, align: Align | undefined, columns: number): Widths {
  const widths = Object.fromEntries(Object.entries(cells).map(([name, { length }]) => [name, length])) as Widths;
  for (const group of CUT_ORDER[align ?? "none"]) {
    let excess = group.reduce((sum, name) => sum + widths[name], -columns);
    for (const name of group) {
      const cut = Math.max(0, Math.min(excess, widths[name]));
      widths[name] -= cut;
      excess -= cut;
    }
  }
  return widths;
}

function placesOf(widths: Widths, align: Align | undefined, columns: number): Places {
  const { left, centre, right, list, after, "absolute-centre": absolute } = widths;
  const between = (from: number, to: number): number => from + half(to - from);
  const middle = between(left, columns - right);
  const sides: Places = [
    ["left", 0],
    ["right", columns - right],
  ];
  const overAll: Places = [["absolute-centre", half(columns - absolute)]];
  const listAt = (x: number): Places => [
    ["after", x + list],
    ["list", x],
  ];
  switch (align) {
    case undefined:
      return [...sides, ["centre", middle - half(centre)], ...overAll];
    case "left":
      return [
        ...sides,
        ["centre", between(left + list + after, columns - right) - half(centre)],
        ...listAt(left),
        ...overAll,
      ];
    case "centre":
      return [...sides, ["centre", middle - half(list) - centre], ...listAt(middle - half(list)), ...overAll];
    case "right": {
      const x = columns - right - list - after;
      return [["left", 0], ["right", x], ["centre", between(left, x) - half(centre)], ...listAt(x + right), ...overAll];
    }
    case "absolute-centre": {
      const x = half(columns - list - absolute);
      return [...sides, ["centre", middle - centre], ["absolute-centre", x], ...listAt(x + absolute)];
    }
  }
}

/** Draws `width` columns of a section, from its column `from`, at `x`. */
function put(row: DrawnRow, sections: Sections, name: SectionName, x: number, from: number, width: number): void {
  putCells(row.cells, x, sections.cells[name].slice(from, from + width));
  for (const { section, range } of sections.ranges) {
    const [start, end] = [Math.max(range.start, from), Math.min(range.end, from + width)];
    if (section === name && start < end) row.ranges.push({ ...range, start: start - from + x, end: end - from + x });
  }
}

/** Keeps the list's focus in view, and marks the ends that are cut. */
function putList(row: DrawnRow, sections: Sections, x: number, width: number): void {
  const { cells, focus, listAlign } = sections;
  const whole = cells.list.length;
  const centre = focus ? focus.start + half(focus.end - focus.start) : listAlign?.endsWith("centre") ? half(whole) : 0;
  const from = Math.min(Math.max(0, centre - half(width)), whole - width);
  const markerIf = (isCut: boolean, marker: StyledCell[], room: number): StyledCell[] =>
    isCut && room > marker.length ? marker : [];
  const left = markerIf(from > 0, cells["left-marker"], width);
  const right = markerIf(from + width < whole, cells["right-marker"], width - left.length);
  putCells(row.cells, x, left);
  putCells(row.cells, x + width - right.length, right);
  put(row, sections, "list", x + left.length, from + left.length, width - left.length - right.length);
}

/** Draws styled text in a row. `base` is its default look, and `under` what shows where it has nothing. */
export function drawFormat(
  text: string,
  columns: number,
  base: Look,
  under: readonly StyledCell[] = blankCells(columns, base),
): DrawnRow {
  const sections = readSections(text, base);
  const row: DrawnRow = {
    cells: sections?.fill ? blankCells(columns, { ...PLAIN, background: sections.fill }) : [...under],
    ranges: [],
  };
  if (!sections) return row;
  const { cells } = sections;
  let align = sections.listAlign;
  if (align && align !== "absolute-centre" && cutToFit(sections, align, columns).list === 0) {
    // With no room for the list, what follows it joins the text before it. On the right, tmux drops it.
    if (align !== "right")
      cells[align] = cells[align].concat(cells.after.slice(0, cutToFit(sections, align, columns).after));
    align = undefined;
  }
  const widths = cutToFit(sections, align, columns);
  for (const [name, x] of placesOf(widths, align, columns)) {
    const [whole, width] = [cells[name].length, widths[name]];
    const from = name === "right" ? whole - width : name.endsWith("centre") ? half(whole) - half(width) : 0;
    if (name === "list") putList(row, sections, x, width);
    else put(row, sections, name, x, from, width);
  }
  return row;
}
