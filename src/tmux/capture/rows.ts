// Rows of a pane as `capture-pane` prints them.

import { SPACER } from "../../vt/cell.ts";
import type { Row } from "../../vt/row.ts";
import { restoreTabs, rowsPerStep, textBetween, withoutEndSpaces } from "../../vt/text.ts";
import type { TextSource } from "../../vt/text-source.ts";
import { type LinkLookup, Rendition } from "./rendition.ts";

export interface CaptureOptions {
  /** With it, styles and links are written as escape sequences. */
  linkOf?: LinkLookup | undefined;
  /** Escapes are written as `\033`, and backslashes doubled. */
  isQuoted?: boolean;
  joins?: boolean;
  keepsSpaces?: boolean;
  /** A row ends with its last character. */
  skipsEmptyCells?: boolean;
}

const MAX_LINE = 2 ** 15 - 1;

/** The absolute rows from `-S` to `-E`, both included. What is no number counts as not given. */
export function chooseRows(
  text: Pick<TextSource, "firstRow" | "screenTop" | "rows">,
  start: string | undefined,
  end: string | undefined,
): [number, number] {
  const lastRow = text.screenTop + text.rows - 1;
  const rowOf = (line: string | undefined, ifDash: number, otherwise: number): number => {
    if (line === "-") return ifDash;
    if (!/^\s*[+-]?\d+$/.test(line ?? "") || Number(line) > MAX_LINE) return otherwise;
    return Math.min(Math.max(text.screenTop + Number(line), text.firstRow), lastRow);
  };
  const [first, last] = [rowOf(start, text.firstRow, text.screenTop), rowOf(end, lastRow, lastRow)];
  return first <= last ? [first, last] : [last, first];
}

function writtenEnd(row: Row): number {
  let end = row.used;
  while (end > 0 && row.contentAt(end - 1) === 0) end--;
  return end;
}

/** tmux keeps a row in a quarter, a half or all of the width, and prints the empty cells of that too. */
function paddedEnd({ used, columns }: Row): number {
  if (used === 0) return 0;
  return [columns >> 2, columns >> 1].find((width) => used < width) ?? columns;
}

function styledText(text: TextSource, row: Row, end: number, rendition: Rendition): string {
  let styled = "";
  for (let from = 0, to = 0; from < end; from = to) {
    const style = row.styleAt(from);
    for (to = from + 1; to < end && (row.styleAt(to) === style || row.contentAt(to) & SPACER); ) to++;
    styled += rendition.changeTo(text.styleWords, style) + textBetween(row, from, to, true);
  }
  return styled + rendition.endRow();
}

/** In pieces of a step's worth of rows. A newline follows each row, unless it is joined to the next. */
export function* captureRows(
  text: TextSource,
  [first, last]: readonly [number, number],
  { linkOf, isQuoted, joins, keepsSpaces, skipsEmptyCells }: CaptureOptions,
): Generator<string> {
  const rendition = linkOf && new Rendition(linkOf);
  const step = rowsPerStep(text);
  // Padding would only be trimmed again, unless it has a style.
  const isPadded = !joins && !skipsEmptyCells && (keepsSpaces || rendition !== undefined);
  for (let top = first; top <= last; top += step) {
    const lines: string[] = [];
    for (let index = top; index <= Math.min(last, top + step - 1); index++) {
      const row = text.rowAt(index);
      const end = isPadded ? paddedEnd(row) : writtenEnd(row);
      const line = restoreTabs(rendition ? styledText(text, row, end, rendition) : textBetween(row, 0, end, true));
      lines.push(joins || keepsSpaces ? line : withoutEndSpaces(line), joins && row.wrapped ? "" : "\n");
    }
    const piece = lines.join("");
    yield isQuoted ? piece.replaceAll("\\", "\\\\").replaceAll("\x1b", "\\033") : piece;
  }
}
