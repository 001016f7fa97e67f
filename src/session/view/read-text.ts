// Reads the text at a place in a client's window from the lines of the pane that is there. The composed screen would
// not do: it has lost where lines wrap, and a row of it runs on into the next pane.

import { contains, type Point, type Rect } from "../../layout/rect.ts";
import { type PaneText, type TextQuery, WEB_LINK } from "../../protocol/web.ts";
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

export function readText(
  { panes }: Scene,
  focused: PaneContent | undefined,
  { unit, from, to }: TextQuery,
  separators: string,
): PaneText {
  const view = viewOf(
    panes.findLast(({ rect, content }) => (unit === "focused" ? content === focused : contains(rect, from))),
  );
  if (!view) return NOTHING;
  const { terminal, top, end } = view;
  if (unit === "link") {
    const cell = cellAt(view, from);
    const isUnder = (link: Link): boolean =>
      comparePositions(link.start, cell) <= 0 && comparePositions(cell, link.end) < 0;
    const link = contains(view.inner, from) && linksIn(terminal, cell.row, cell.row + 1).find(isUnder);
    return link ? { text: link.url, cells: cellsOf(view, link), links: [link.url] } : NOTHING;
  }
  const whole = { start: { row: top, column: 0 }, end: { row: end - 1, column: terminal.columns } };
  if (unit === "pane" || unit === "focused") {
    const links = [...new Set(linksIn(terminal, top, end).map(({ url }) => url))].slice(-MAX_LISTED_LINKS);
    return { text: readRange(terminal, whole.start, whole.end).trimEnd(), cells: [], links };
  }
  const ends = [cellAt(view, from), cellAt(view, to)].sort(comparePositions) as Stretch;
  const widening = widen(terminal, ends, unit, separators);
  let step = widening.next();
  for (let rows = mostRowsOfLine(terminal); !step.done && rows > 0; rows--) step = widening.next();
  // A word of many screens is selected as its line.
  const [first, last] = step.done ? step.value : (widen(terminal, ends, "line", "").next().value as Stretch);
  const range = {
    start: first.row < top ? whole.start : first,
    end: last.row >= end ? whole.end : { row: last.row, column: last.column + 1 },
  };
  return { text: readRange(terminal, range.start, range.end), cells: cellsOf(view, range), links: [] };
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
