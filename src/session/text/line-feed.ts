import type { Config } from "../../config/config.ts";
import type { Anchor, Terminal } from "../../vt/terminal.ts";
import { readLines, rowsPerStep } from "../../vt/text.ts";
import type { EventBus } from "../events/bus.ts";
import type { Pane } from "../model.ts";
import type { Scheduler } from "../scheduler.ts";
import { endRowOf, measureLine } from "./lines.ts";

/** The history that was there before is read in slices of this many cells, with a turn of the loop between them. */
const SLICE_CELLS = 100_000;
/** A longer line is given in pieces that overlap, since a line is read again whenever it grows. */
const MAX_LINE_CELLS = 32_768;
const OVERLAP_CELLS = 4096;
/** History may pass its limit by this much during one read, so that no row is dropped before it has been seen. */
const SPARE_ROWS = 100_000;
const FULL_READER_MS = 1;

/** What a feed needs of its session. */
interface FeedOwner {
  readonly config: Config;
  readonly events: EventBus;
  readonly scheduler: Scheduler;
  readonly lineFeeds: Map<Terminal, LineFeed>;
}

export interface LineReader {
  /** Only lines written after this mark are given. */
  readonly since: number;
  /** Back-pressure: a full reader gets only as many lines as keep it from falling further behind. */
  isFull(): boolean;
  /** A line comes again when it changes. `isCurrent` says that no more are waiting. */
  take(lines: readonly string[], isCurrent: boolean): void;
}

interface Place {
  /** The start of the first line that is unread or can still change. Unset until the main screen is shown. */
  anchor?: Anchor;
  /** What was last written by this mark has been given already, or is not wanted. */
  seen: number;
  onAlternate: boolean;
  isBehind: boolean;
}

interface Batch {
  lines: string[];
  nextRow: number;
  isCurrent: boolean;
}

function readBatch(terminal: Terminal, from: number, seen: number, mostRows: number): Batch {
  const { columns, screenTop } = terminal;
  const bottom = endRowOf(terminal);
  const overlap = Math.ceil(OVERLAP_CELLS / columns);
  const longest = overlap + Math.ceil(MAX_LINE_CELLS / columns);
  const lines: string[] = [];
  let nextRow = from;
  for (let row = from; row < bottom; ) {
    if (row < screenTop && row - from > mostRows) return { lines, nextRow, isCurrent: false };
    const { end, changedAt } = measureLine(terminal, row, Math.min(bottom, row + longest));
    if (changedAt > seen) lines.push(readLines(terminal, row, end, { join: true })[0]!);
    row = end - row === longest && terminal.rowAt(end - 1).wrapped ? end - overlap : end;
    if (end <= screenTop) nextRow = row;
  }
  return { lines, nextRow, isCurrent: true };
}

/**
 * Gives readers every line of a pane. It looks after each read of output, not later: the time then counts against
 * that pane's share of the loop, so a flood is slowed to the pace of its readers and nothing else is.
 */
export class LineFeed {
  readonly places = new Map<LineReader, Place>();
  private readonly stopObserving: () => void;
  private cancelSlice: (() => void) | undefined;
  private readonly historyLimit: number;
  private lastTop: number;

  constructor(
    private readonly session: FeedOwner,
    pane: Pane,
    private readonly terminal: Terminal,
  ) {
    // The setting may have been lowered since the pane was opened.
    this.historyLimit = Math.max(session.config.options.scroll_buffer_size, terminal.screenTop - terminal.firstRow);
    this.lastTop = terminal.screenTop;
    this.stopObserving = session.events.subscribe((event) => {
      if (event.type === "pane_output" && event.pane === pane) this.look();
      // A resize may have joined rows, and girih itself may have written in the pane.
      else if (event.type === "session_changed") this.lookSoon();
    });
  }

  add(reader: LineReader): void {
    this.places.set(reader, { seen: reader.since, onAlternate: this.terminal.alternateScreen, isBehind: true });
    this.keepUnread();
    this.lookSoon();
  }

  remove(reader: LineReader): void {
    this.places.get(reader)?.anchor?.release();
    if (!this.places.delete(reader) || this.places.size > 0) return;
    this.session.lineFeeds.delete(this.terminal);
    this.stopObserving();
    this.cancelSlice?.();
    this.terminal.setHistoryLimit(this.historyLimit);
  }

  private lookSoon(milliseconds: number = 0): void {
    this.cancelSlice ??= this.session.scheduler.after(milliseconds, () => {
      this.cancelSlice = undefined;
      this.look();
    });
  }

  private look(): void {
    const { terminal } = this;
    // A reader that is behind gets the new rows and a slice more, so that it catches up.
    const newRows = Math.max(0, terminal.screenTop - this.lastTop);
    const behind = this.places.values().reduce((count, place) => count + Number(place.isBehind), 0);
    const sliceRows = SLICE_CELLS / terminal.columns / Math.max(1, behind);
    this.lastTop = terminal.screenTop;
    // Readers that have caught up are all in the same place, and share the work.
    const batches = new Map<string, Batch>();
    for (const [reader, place] of this.places) {
      if (place.onAlternate !== terminal.alternateScreen) place.seen = reader.since;
      place.onAlternate = terminal.alternateScreen;
      const from = this.rowOf(place);
      const isHeldBack = place.isBehind && reader.isFull();
      if (isHeldBack && newRows === 0) {
        this.lookSoon(FULL_READER_MS);
        continue;
      }
      const mostRows = newRows + (isHeldBack ? 0 : sliceRows);
      const { lines, nextRow, isCurrent } = batches.getOrInsertComputed(`${from} ${place.seen} ${mostRows}`, () =>
        readBatch(terminal, from, place.seen, mostRows),
      );
      if (!place.onAlternate) {
        place.anchor?.release();
        place.anchor = terminal.anchor(nextRow, 0);
      }
      place.isBehind = !isCurrent;
      if (isCurrent) place.seen = Math.max(reader.since, terminal.stamp);
      else this.lookSoon();
      if (!isCurrent) this.session.scheduler.slicer.countSteps(mostRows / rowsPerStep(terminal));
      reader.take(lines, isCurrent);
    }
    if (this.places.size > 0) this.keepUnread();
  }

  private rowOf({ anchor }: Place): number {
    return Math.min(anchor?.row ?? this.terminal.firstRow, this.terminal.screenTop);
  }

  private keepUnread(): void {
    const { terminal } = this;
    const unread = terminal.screenTop - Math.min(...this.places.values().map((place) => this.rowOf(place)));
    const kept = Math.max(this.historyLimit, unread);
    // The alternate screen hides how much of history is unread.
    if (!terminal.alternateScreen) terminal.setHistoryLimit(kept);
    terminal.setHistoryLimit(kept + SPARE_ROWS);
  }
}

/** Gives the lines that a pane has, and then those that it prints, until the function that it returns is called. */
export function followLines(session: FeedOwner, pane: Pane, terminal: Terminal, reader: LineReader): () => void {
  const feed = session.lineFeeds.getOrInsertComputed(terminal, () => new LineFeed(session, pane, terminal));
  feed.add(reader);
  return () => feed.remove(reader);
}
