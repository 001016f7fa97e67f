// Reads the text at a place in a client's window from the lines of the pane that is there. The composed screen would
// not do: it has lost where lines wrap, and a row of it runs on into the next pane.

import { contains, type Point, type Rect } from "../../layout/rect.ts";
import { type PaneText, type TextQuery, WEB_LINK } from "../../protocol/web.ts";
import { SPACER } from "../../vt/cell.ts";
import { clamp } from "../../vt/limits.ts";
import type { Position } from "../../vt/position.ts";
import { ATTRIBUTES, LINK_SHIFT, WORDS_PER_STYLE } from "../../vt/style.ts";
import { Terminal } from "../../vt/terminal.ts";
import { comparePositions, firstRowOfLine, readRange } from "../../vt/text.ts";
import { findInLine } from "../hints/find.ts";
import { type CellRange, type Line, locate, mostRowsOfLine, readLine } from "../text/search-text.ts";
import { type Stretch, widen } from "../text/text-units.ts";
import type { PaneContent, Scene, ScenePane } from "./scene.ts";

const MAX_LISTED_LINKS = 200;
/** Longer text is cut, so that a question costs the loop little. */
const MAX_READ_CELLS = 256 * 1024;
const NOTHING: PaneText = { text: "", cells: [], links: [] };

type Link = CellRange & { url: string };

/** A pane's terminal, where it is in the window, and the absolute rows `[top, end)` that are in view. */
interface View {
  terminal: Terminal;
  inner: Rect;
  top: number;
  end: number;
}

/** With `onlyShown`, as for a watcher, nothing is read that is covered or out of view. */
export function readText(
  { panes }: Scene,
  focused: PaneContent | undefined,
  { unit, from, to }: TextQuery,
  separators: string,
  onlyShown: boolean,
): PaneText {
  const at = panes.findLastIndex(({ rect, content }) =>
    unit === "focused" ? content === focused : contains(rect, from),
  );
  const view = viewOf(panes[at]);
  if (!view) return NOTHING;
  const { terminal, top, end } = view;
  const whole = { start: { row: top, column: 0 }, end: { row: end - 1, column: terminal.columns } };
  const readable = onlyShown ? uncovered(view, panes.slice(at + 1)) : [whole];
  // Part of an address would lead somewhere else.
  const isReadable = (link: Link): boolean => !onlyShown || readable.some((part) => encloses(part, link));
  if (unit === "link") {
    const cell = cellAt(view, from);
    const isUnder = (link: Link): boolean =>
      comparePositions(link.start, cell) <= 0 && comparePositions(cell, link.end) < 0;
    const link = contains(view.inner, from) && linksIn(terminal, cell.row, cell.row + 1).find(isUnder);
    return link && isReadable(link) ? { text: link.url, cells: cellsOf(view, link), links: [link.url] } : NOTHING;
  }
  if (unit === "pane" || unit === "focused") {
    const urls = linksIn(terminal, top, end)
      .filter(isReadable)
      .map(({ url }) => url);
    return { text: textOf(view, readable).trimEnd(), cells: [], links: [...new Set(urls)].slice(-MAX_LISTED_LINKS) };
  }
  const ends = [cellAt(view, from), cellAt(view, to)].sort(comparePositions) as Stretch;
  const widening = widen(terminal, ends, unit, separators);
  let step = widening.next();
  for (let rows = mostRowsOfLine(terminal); !step.done && rows > 0; rows--) step = widening.next();
  // A word of many screens is selected as its line.
  const [first, last] = step.done ? step.value : (widen(terminal, ends, "line", "").next().value as Stretch);
  const stop = { row: last.row, column: last.column + 1 };
  // A word is not followed to the far side of a cover, which would tell something of what is under it.
  const parts = readable
    .filter(({ start, end }) => comparePositions(start, ends[1]) <= 0 && comparePositions(ends[0], end) < 0)
    .map(({ start, end }) => ({
      start: comparePositions(first, start) > 0 ? first : start,
      end: comparePositions(stop, end) < 0 ? stop : end,
    }));
  return { text: textOf(view, parts), cells: parts.flatMap((part) => cellsOf(view, part)), links: [] };
}

function textOf({ terminal }: View, parts: readonly CellRange[]): string {
  return parts.map(({ start, end }) => readRange(terminal, start, end)).join("\n");
}

function encloses(outer: CellRange, inner: CellRange): boolean {
  return comparePositions(outer.start, inner.start) <= 0 && comparePositions(inner.end, outer.end) <= 0;
}

/** The unbroken stretches of a view that no pane in front hides, in reading order. */
function uncovered({ terminal, inner, top, end }: View, inFront: readonly ScenePane[]): CellRange[] {
  const covers = inFront.map(({ rect }) => rect).sort((a, b) => a.x - b.x);
  const width = Math.min(inner.columns, terminal.columns);
  const parts: CellRange[] = [];
  const add = (row: number, from: number, to: number): void => {
    if (from >= to) return;
    // A wide character that is half covered is not drawn.
    const splits = (column: number): number => {
      const cells = terminal.rowAt(row);
      return column > 0 && column < cells.used && cells.contentAt(column) & SPACER ? 1 : 0;
    };
    const part = { start: { row, column: from + splits(from) }, end: { row, column: to - splits(to) } };
    const last = parts.at(-1);
    if (from === 0 && last?.end.row === row - 1 && last.end.column === terminal.columns) last.end = part.end;
    else if (part.start.column < part.end.column) parts.push(part);
  };
  for (let row = top; row < end; row++) {
    let from = 0;
    for (const cover of covers) {
      if (!contains(cover, { x: cover.x, y: inner.y + row - top })) continue;
      add(row, from, Math.min(width, cover.x - inner.x));
      from = Math.max(from, cover.x + cover.columns - inner.x);
    }
    add(row, from, width);
  }
  return parts;
}

function viewOf(pane: ScenePane | undefined): View | undefined {
  const { content, inner } = pane ?? {};
  const terminal = content?.terminal;
  if (!(terminal instanceof Terminal) || !inner || inner.rows < 1 || inner.columns < 1) return undefined;
  const top = content?.scrolledTo ?? terminal.screenTop;
  const rows = Math.min(inner.rows, terminal.rows, Math.ceil(MAX_READ_CELLS / terminal.columns));
  return { terminal, inner, top, end: top + rows };
}

/** The nearest cell. Above the pane that is its first, and below it its last. */
function cellAt({ terminal, inner, top, end }: View, { x, y }: Point): Position {
  const row = top + y - inner.y;
  const column = row < top ? 0 : row >= end ? terminal.columns : x - inner.x;
  return { row: clamp(row, top, end - 1), column: clamp(column, 0, terminal.columns - 1) };
}

function cellsOf({ inner, top, end }: View, range: CellRange): Rect[] {
  const cells: Rect[] = [];
  for (let row = Math.max(top, range.start.row); row <= range.end.row && row < end; row++) {
    const from = row === range.start.row ? range.start.column : 0;
    const to = Math.min(inner.columns, row === range.end.row ? range.end.column : inner.columns);
    if (to > from) cells.push({ x: inner.x + from, y: inner.y + row - top, columns: to - from, rows: 1 });
  }
  return cells;
}

/** The web links that touch the rows `[from, to)`. Those that a program has made come before addresses in the text. */
function linksIn(terminal: Terminal, from: number, to: number): Link[] {
  const links: Link[] = [];
  for (let row = from; row < to; row++) links.push(...hyperlinksIn(terminal, row));
  const reach = mostRowsOfLine(terminal) >> 1;
  for (let row = firstRowOfLine(terminal, from, reach); row < to; ) {
    const line = readLine(terminal, row);
    links.push(...addressesIn(terminal, line));
    row = line.endRow;
  }
  return links.filter(({ url, start, end }) => WEB_LINK.test(url) && end.row >= from && start.row < to);
}

function addressesIn(terminal: Terminal, line: Line): Link[] {
  if (!line.text.includes("://")) return [];
  // An address that reaches the end of a line that is too long to read whole has been cut.
  const cutAt = terminal.rowAt(line.endRow - 1).wrapped ? line.text.length : undefined;
  const spans = findInLine(line.text).flatMap(({ span, opens }) =>
    opens && "url" in opens && span[1] !== cutAt ? [span] : [],
  );
  return locate(terminal, line, spans).map((range, index) => ({ ...range, url: line.text.slice(...spans[index]!) }));
}

function hyperlinksIn(terminal: Terminal, row: number): Link[] {
  const cells = terminal.rowAt(row);
  const idAt = (column: number): number =>
    terminal.styleWords[cells.styleAt(column) * WORDS_PER_STYLE + ATTRIBUTES]! >>> LINK_SHIFT;
  const links: Link[] = [];
  for (let column = 0; column < cells.used; ) {
    const [start, id] = [{ row, column }, idAt(column)];
    while (column < cells.used && idAt(column) === id) column++;
    const url = id !== 0 && terminal.linkTarget(id);
    if (url) links.push({ url, start, end: { row, column } });
  }
  return links;
}
