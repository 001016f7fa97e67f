/** Chooses the lines that `dump-screen` and `edit-scrollback` give, and reads them. */

import { UserError } from "../../base/errors.ts";
import type { TextSink } from "../../base/text-feed.ts";
import { MAX_DIMENSION } from "../../vt/limits.ts";
import { isBlank, type ReadOptions, readPieces } from "../../vt/text.ts";
import type { TextSource } from "../../vt/text-source.ts";
import { pour, walkRows } from "./history-reader.ts";
import { EVER, endRowOf } from "./lines.ts";
import type { Work } from "./slices.ts";

/** The rows `[from, to)`. */
interface Rows {
  from: number;
  to: number;
}

export interface DumpOptions extends ReadOptions {
  /** By default, the history and the screen. */
  rows?: Rows | undefined;
  /** Only the last so many lines. */
  lines?: number | undefined;
  /** Only the lines that were written after this mark. */
  since?: number | undefined;
}

interface Line extends Rows {
  changedAt: number;
  isBlank: boolean;
}

/** Shows `visit` the lines of some rows from the last to the first, until it returns true. Returns whether it did. */
function* walkLines(text: TextSource, rows: Rows, join: boolean, visit: (line: Line) => boolean): Work<boolean> {
  let line: Line | undefined;
  let isStopped = false;
  const look = (index: number): Line & { wrapped: boolean } => {
    const row = text.rowAt(index);
    return { from: index, to: index + 1, changedAt: row.changedAt, isBlank: isBlank(row), wrapped: row.wrapped };
  };
  yield* walkRows(text, { from: rows.to - 1, last: rows.from, way: -1 }, look, (row) => {
    if (line && join && row.wrapped) {
      line.from = row.from;
      line.changedAt = Math.max(line.changedAt, row.changedAt);
      line.isBlank &&= row.isBlank;
    } else {
      isStopped = line !== undefined && visit(line);
      line = row;
    }
    return isStopped;
  });
  return isStopped || (line !== undefined && visit(line));
}

function* withoutBlankEnd(text: TextSource, { from, to }: Rows): Work<Rows[]> {
  let end = from;
  const look = (row: number): boolean => isBlank(text.rowAt(row));
  yield* walkRows(text, { from: to - 1, last: from, way: -1 }, look, (blank, row) => {
    if (!blank) end = row + 1;
    return !blank;
  });
  return end > from ? [{ from, to: end }] : [];
}

export function droppedError(since: number): UserError {
  return new UserError({
    code: "gone",
    message: `Some of what was written after mark ${since} has left the pane's history.`,
    hint: "It was cleared, or is beyond scroll_buffer_size. dump-screen --full gives what is left.",
  });
}

/** The rows of the last `lines` lines that were written after a mark, with the blank lines between them. */
function* chooseLines(text: TextSource, rows: Rows, { lines, since, join = false }: DumpOptions): Work<Rows[]> {
  const chosen: Rows[] = [];
  let wanted = lines ?? Number.POSITIVE_INFINITY;
  /** Nothing but blank rows lies between the line in hand and the chosen one below it. */
  let isNextToChosen = false;
  let lastNewRow = rows.to;
  const isComplete = yield* walkLines(text, rows, join, (line) => {
    if (wanted <= 0) return true;
    if (line.changedAt <= (since ?? EVER)) {
      isNextToChosen &&= line.isBlank;
      // Rows more than a screen above an old one were in history by the mark, and history does not change.
      return lastNewRow - line.to > MAX_DIMENSION;
    }
    lastNewRow = line.from;
    const below = chosen.at(-1);
    if (below && isNextToChosen) {
      const gap = below.from - line.to;
      below.from = gap < wanted ? line.from : below.from - wanted;
      wanted -= gap + 1;
    } else if (below || !line.isBlank) {
      chosen.push({ from: line.from, to: line.to });
      isNextToChosen = true;
      wanted--;
    }
    return false;
  });
  const needsMore = !isComplete && wanted > 0 && !text.alternateScreen;
  if (needsMore && since !== undefined && text.scrollback.hasDroppedSince(since)) throw droppedError(since);
  return chosen.reverse();
}

/** Lines are parted by newlines, and none follows the last. Blank lines at the end are left out. */
export function* dump(text: TextSource, options: DumpOptions, sink: TextSink): Work<void> {
  const rows = options.rows ?? { from: text.firstRow, to: endRowOf(text) };
  const isWhole = (options.lines ?? options.since) === undefined;
  const chosen = yield* isWhole ? withoutBlankEnd(text, rows) : chooseLines(text, rows, options);
  for (const [index, { from, to }] of chosen.entries()) {
    const wait = index > 0 ? sink("\n") : undefined;
    if (wait) yield wait;
    yield* pour(readPieces(text, { row: from, column: 0 }, { row: to - 1, column: text.columns }, options), sink);
  }
}

/** The number of the line that has a row, from 1, in a dump of all the text. A row after the last line gives that line. */
export function* lineNumberAt(text: TextSource, row: number): Work<number> {
  const [written] = yield* withoutBlankEnd(text, { from: text.firstRow, to: endRowOf(text) });
  let line = 1;
  const rows = { from: text.firstRow, last: Math.min(row, (written?.to ?? 0) - 1) - 1, way: 1 } as const;
  yield* walkRows(
    text,
    rows,
    (index) => text.rowAt(index).wrapped,
    (wrapped) => {
      if (!wrapped) line++;
      return false;
    },
  );
  return line;
}
