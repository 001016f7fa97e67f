/** Reads any amount of a pane's text in slices, and sees it all as it was when the reading began. */

import type { Eventual } from "../../base/eventual.ts";
import type { TextSink } from "../../base/text-feed.ts";
import type { Row } from "../../vt/row.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { rowsPerStep } from "../../vt/text.ts";
import type { TextSource } from "../../vt/text-source.ts";
import type { Slicer, Work } from "./slices.ts";

/** The terminal itself until the work first pauses, and a frozen copy from then on. So a short read copies nothing. */
class StableText implements TextSource {
  readonly columns: number;
  readonly rows: number;
  readonly firstRow: number;
  readonly screenTop: number;
  readonly alternateScreen: boolean;

  constructor(public source: TextSource) {
    this.columns = source.columns;
    this.rows = source.rows;
    this.firstRow = source.firstRow;
    this.screenTop = source.screenTop;
    this.alternateScreen = source.alternateScreen;
  }

  get cursor(): TextSource["cursor"] {
    return this.source.cursor;
  }

  get styleWords(): Uint32Array {
    return this.source.styleWords;
  }

  get scrollback(): TextSource["scrollback"] {
    return this.source.scrollback;
  }

  rowAt(absoluteRow: number): Row {
    return this.source.rowAt(absoluteRow);
  }
}

export type Reading<Result> = (text: TextSource) => Work<Result>;

export function readInSlices<Result>(
  slicer: Slicer,
  terminal: Terminal,
  read: Reading<Result>,
  signal?: AbortSignal,
): Eventual<Result> {
  const text = new StableText(terminal);
  const beforePause = (): void => {
    text.source = terminal.freeze();
  };
  return slicer.run(read(text), { signal, beforePause });
}

/** For work that finds a place in the live terminal: it starts afresh whenever the rows get other numbers. */
export function* restartOnReflow<Result>(terminal: Terminal, start: () => Work<Result>): Work<Result> {
  let { epoch } = terminal;
  for (let work = start(); ; ) {
    const step = work.next();
    if (step.done) return step.value;
    yield step.value;
    if (terminal.epoch !== epoch) work = start();
    epoch = terminal.epoch;
  }
}

/** The first step of a walk is this short, since most walks end within a few rows. */
const FIRST_STEP_ROWS = 8;

/**
 * Shows `visit` what `look` makes of each row from `from` to `last`, upwards if `way` is -1, until it returns true.
 * History is slow to read backwards, so the rows of each step are looked at from the top.
 */
export function* walkRows<Seen>(
  text: TextSource,
  { from, last, way }: { from: number; last: number; way: 1 | -1 },
  look: (row: number) => Seen,
  visit: (seen: Seen, row: number) => boolean,
  mostRows: number = rowsPerStep(text),
): Work<void> {
  let size = Math.min(FIRST_STEP_ROWS, mostRows);
  for (let next = from; (last - next) * way >= 0; ) {
    const count = Math.min(size, (last - next) * way + 1);
    const top = way > 0 ? next : next - count + 1;
    const seen: Seen[] = [];
    for (let row = top; row < top + count; row++) seen.push(look(row));
    for (let left = count; left > 0; left--, next += way) if (visit(seen[next - top]!, next)) return;
    if (size === mostRows) yield;
    size = Math.min(2 * size, mostRows);
  }
}

/** Reads the same part of a text, in pieces, each time that it is called. */
export type Passage = (text: TextSource) => Iterable<string>;

export function* pour(pieces: Iterable<string>, sink: TextSink): Work<void> {
  for (const piece of pieces) yield sink(piece);
}
