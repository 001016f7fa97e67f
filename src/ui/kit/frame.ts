import type { Point, Size } from "../../layout/rect.ts";
import { TextField } from "./field.ts";
import { drawFooter, type PageKey } from "./footer.ts";
import { type Ink, shortened } from "./ink.ts";
import type { Line } from "./line.ts";
import { plainText } from "./page.ts";

/** What takes the rows that are left: a `List`, or a `Prose`. */
export interface Body {
  draw(ink: Ink, size: Size): Line[];
  press(name: string): boolean;
  move(rows: number): void;
  /** Returns true if the click should do what Enter does. */
  click?(row: number): boolean;
}

/** What a manager shows, from the top, and what its keys do. */
export interface Page {
  top?: readonly (Line | TextField)[];
  /** The field that is typed in. By default, the first in `top`. */
  focus?: TextField | undefined;
  body?: Body | undefined;
  /** Details, which are the first to go when rows are short. */
  bottom?: readonly Line[];
  keys: readonly PageKey[];
}

export interface Frame {
  lines: Line[];
  cursor: Point | undefined;
  bodyTop: number;
  keyAt(point: Point): PageKey | undefined;
}

const MARGIN_FROM_COLUMNS = 30;
const SPACING_FROM_ROWS = 12;
const LEAST_BODY_ROWS = 5;
/** The footer and the status each have at most this share of the rows. */
const FOOT_SHARE = 1 / 4;

export function focusOf({ focus, top }: Page): TextField | undefined {
  return focus ?? top?.find((part) => part instanceof TextField);
}

/** The columns that a page's content has in a pane. */
export function contentColumns(columns: number): number {
  return columns >= MARGIN_FROM_COLUMNS ? columns - 2 : columns;
}

/** Fits a page to any size. The status and the field that is typed in are the last to go. */
export function drawFrame(ink: Ink, page: Page, status: readonly Line[], size: Size): Frame {
  const columns = contentColumns(size.columns);
  const margin = (size.columns - columns) / 2;
  const footRows = Math.floor(size.rows * FOOT_SHARE);
  const said = status.slice(0, Math.max(1, footRows));
  const footer = drawFooter(ink, page.keys, columns, footRows);
  const gap: Line[] = size.rows >= SPACING_FROM_ROWS ? [[]] : [];
  let room = size.rows - said.length - footer.lines.length;

  const focus = focusOf(page);
  const wanted = (page.top ?? []).filter((part) => gap.length > 0 || part instanceof TextField || part.length > 0);
  const topRows = Math.max(0, room > 1 && page.body ? room - 1 : room);
  const skipped = focus ? Math.max(0, wanted.indexOf(focus) + 1 - topRows) : 0;
  let cursor: Point | undefined;
  const top = wanted.slice(skipped, skipped + topRows).map((part, y) => {
    if (!(part instanceof TextField)) return part;
    const { line, caret } = part.draw(ink, columns);
    if (part === focus) cursor = { x: margin + caret, y };
    return line;
  });
  if (top.length > 0 && room - top.length > LEAST_BODY_ROWS) top.push(...gap);
  room -= top.length;

  const details = page.bottom?.length ? [...gap, ...page.bottom] : [];
  // The status takes the place of the gap above the footer, so that nothing moves when it appears.
  const bottom = [...details, ...(said.length > 0 ? [] : gap)].slice(
    0,
    Math.max(0, room - (page.body ? LEAST_BODY_ROWS : 0)),
  );
  const rows = room - bottom.length;
  const body = rows > 0 ? (page.body?.draw(ink, { columns, rows }) ?? []) : [];
  const lines = [...top, ...Array.from({ length: rows }, (_, y) => body[y] ?? []), ...bottom, ...said, ...footer.lines];
  const footerTop = lines.length - footer.lines.length;
  return {
    lines: lines.map((line) => [plainText(" ".repeat(margin)), ...shortened(line, columns)]),
    cursor,
    bodyTop: top.length,
    keyAt: ({ x, y }) =>
      footer.buttons.find(({ row, from, to }) => row === y - footerTop && x - margin >= from && x - margin < to)?.key,
  };
}
