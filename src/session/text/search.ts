import type { Eventual } from "../../base/eventual.ts";
import type { Position } from "../../vt/position.ts";
import type { Anchor, Terminal } from "../../vt/terminal.ts";
import { comparePositions, firstRowOfLine } from "../../vt/text.ts";
import type { Highlight } from "../view/scene.ts";
import { restartOnReflow } from "./history-reader.ts";
import type { JobQueue } from "./job-queue.ts";
import { endRowOf } from "./lines.ts";
import { SearchIndex } from "./search-index.ts";
import { Pattern, PatternError, type PatternOptions } from "./search-pattern.ts";
import { type CellRange, locate, mostRowsOfLine, readLine } from "./search-text.ts";
import type { Slicer, Work } from "./slices.ts";

/** Drawing counts the matches in this many blocks. More are left for the next key, so that a flood costs little. */
const MAX_BLOCKS_PER_FRAME = 16;
/** A count goes over what was printed meanwhile, but a flood would keep it going for ever. */
const MAX_COUNT_ROUNDS = 3;

export interface SearchOptions extends PatternOptions {
  wrap: boolean;
}

/** The letters that stand for options in the title are their default keys. */
const OPTION_LETTERS: Record<keyof SearchOptions, string> = { ignoreCase: "c", wholeWord: "o", wrap: "w", regex: "r" };

/** What a search needs of the view that it scrolls. */
export interface SearchView {
  readonly terminal: Terminal;
  readonly viewTop: number;
  readonly jobs: JobQueue;
  reveal(firstRow: number, lastRow: number): void;
}

/** What a search needs of the session. */
export interface SearchPorts {
  slicer: Slicer;
  /** A count that took several turns is ready to be shown. */
  counted(): void;
}

/** A search of one pane: its pattern, and which match is the current one. */
export class Search {
  text = "";
  options: SearchOptions = { ignoreCase: false, wholeWord: false, wrap: false, regex: undefined };
  private pattern: Pattern | undefined;
  private problem: string | undefined;
  private readonly terminal: Terminal;
  private readonly index: SearchIndex;
  /** Typing finds the nearest match that starts here or before. */
  private origin: Anchor;
  private current: Anchor | undefined;
  /** The pattern whose matches are being counted in the background. */
  private counting: Pattern | undefined;
  /** The terminal's epoch when the last count began. A resize or a change of screen calls for another. */
  private countedEpoch = -1;

  constructor(
    private readonly view: SearchView,
    private readonly ports: SearchPorts,
  ) {
    const { terminal } = view;
    this.terminal = terminal;
    this.index = new SearchIndex(terminal);
    this.origin = terminal.anchor(view.viewTop + terminal.rows - 1, terminal.columns);
  }

  release(): void {
    this.pattern = undefined;
    this.origin.release();
    this.current?.release();
  }

  get caption(): string {
    const letters = Object.entries(OPTION_LETTERS).filter(([name]) => this.options[name as keyof SearchOptions]);
    const options = letters.length > 0 ? ` [${letters.map(([, letter]) => letter).join(", ")}]` : "";
    if (this.text === "") return `Enter search...${options}`;
    return `SEARCHING: ${this.text}${options} ${this.withPattern((pattern) => this.tally(pattern)) ?? this.problem}`;
  }

  /** Where the current match starts, unless its text has gone. */
  get position(): Position | undefined {
    const { current } = this;
    if (!current) return undefined;
    return this.matchesIn(current.row, current.row + 1).find(({ start }) => comparePositions(start, current) === 0)
      ?.start;
  }

  change(text: string, options: Partial<SearchOptions> = {}): Eventual<void> {
    this.text = text;
    this.options = { ...this.options, ...options };
    this.pattern = undefined;
    this.makeCurrent(undefined);
    if (text === "") return;
    this.giveUpOnError(() => {
      this.pattern = new Pattern(text, this.options);
    });
    return this.goTo((pattern) => this.nearest(pattern), false);
  }

  /** Goes to the next match, or from the view if the user has scrolled away from the current one. */
  step(direction: "up" | "down"): Eventual<void> {
    return this.goTo((pattern) => this.next(pattern, direction === "up" ? -1 : 1), true);
  }

  /** The matches on the absolute rows `[fromRow, toRow)`. */
  highlights(fromRow: number, toRow: number): Highlight[] {
    const highlights: Highlight[] = [];
    for (const { start, end } of this.matchesIn(fromRow, toRow)) {
      const kind = this.current && comparePositions(start, this.current) === 0 ? "current-match" : "match";
      for (let row = Math.max(fromRow, start.row); row < toRow && row <= end.row; row++) {
        const to = row === end.row ? end.column : this.terminal.rowAt(row).textEnd();
        highlights.push({ kind, row, start: row === start.row ? start.column : 0, end: to });
      }
    }
    return highlights;
  }

  /** Reads the rows themselves, so it is right even while the index is behind. */
  private matchesIn(fromRow: number, toRow: number): CellRange[] {
    const { terminal } = this;
    const found = this.withPattern((pattern) => {
      const matches: CellRange[][] = [];
      // Half a piece back leaves the other half for the rows in view.
      for (let row = firstRowOfLine(terminal, fromRow, mostRowsOfLine(terminal) >> 1); row < toRow; ) {
        const line = readLine(terminal, row);
        matches.push(locate(terminal, line, pattern.spansIn(line.text)));
        row = line.endRow;
      }
      return matches.flat();
    });
    return found ?? [];
  }

  /** Finds a match in slices and makes it the current one. The rest are counted after that. */
  private goTo(find: (pattern: Pattern) => Work<CellRange | undefined>, movesOrigin: boolean): Eventual<void> {
    const { pattern, terminal } = this;
    if (!pattern) return;
    const arrive = (match: CellRange | undefined): void => {
      if (match) this.makeCurrent(match);
      if (match && movesOrigin) {
        this.origin.release();
        this.origin = terminal.anchor(match.start.row, match.start.column);
      }
      this.startCount(pattern);
    };
    const work = restartOnReflow(terminal, () => find(pattern));
    return this.view.jobs.run(() => this.ports.slicer.run(this.whilePatternHolds(pattern, work, arrive)));
  }

  /** Does some work, but drops it as soon as the pattern is changed. */
  private *whilePatternHolds<Result>(pattern: Pattern, work: Work<Result>, use: (result: Result) => void): Work<void> {
    while (this.pattern === pattern) {
      const step = this.giveUpOnError(() => work.next());
      if (step?.done) return use(step.value);
      yield;
    }
  }

  private *nearest(pattern: Pattern): Work<CellRange | undefined> {
    const after = { row: this.origin.row, column: this.origin.column + 1 };
    return (yield* this.seek(pattern, after, -1)) ?? (yield* this.seek(pattern, after, 1));
  }

  private *next(pattern: Pattern, way: 1 | -1): Work<CellRange | undefined> {
    const { terminal, position } = this;
    const top = this.view.viewTop;
    const bottom = top + terminal.rows;
    const isInView = position && position.row >= top && position.row < bottom;
    const from = isInView
      ? { row: position.row, column: position.column + (way > 0 ? 1 : 0) }
      : { row: way > 0 ? top : bottom, column: 0 };
    const found = yield* this.seek(pattern, from, way);
    if (found || !this.options.wrap) return found;
    return yield* this.seek(pattern, { row: way > 0 ? terminal.firstRow : endRowOf(terminal), column: 0 }, way);
  }

  /** The first match that starts at or after a position, or upwards the last that starts before it. */
  private *seek(pattern: Pattern, from: Position, way: 1 | -1): Work<CellRange | undefined> {
    const { index } = this;
    const [first, last] = index.extent;
    for (let block = index.blockAt(from.row); block >= first && block <= last; block += way) {
      const matches = index.matchesOf(block, pattern);
      const found =
        way > 0
          ? matches.find(({ start }) => comparePositions(start, from) >= 0)
          : matches.findLast(({ start }) => comparePositions(start, from) < 0);
      if (found) return found;
      yield;
    }
    return undefined;
  }

  private startCount(pattern: Pattern): void {
    this.countedEpoch = this.terminal.epoch;
    if (this.counting === pattern) return;
    this.counting = pattern;
    const work = restartOnReflow(this.terminal, () => this.count(pattern));
    const counted = this.ports.slicer.run(
      this.whilePatternHolds(pattern, work, () => {
        this.counting = undefined;
      }),
    );
    if (counted) void counted.finally(() => this.ports.counted());
  }

  private *count(pattern: Pattern): Work<void> {
    for (let round = 0; round < MAX_COUNT_ROUNDS; round++) {
      const { uncounted } = this.index.tally(pattern);
      for (const block of uncounted.reverse()) {
        this.index.count(block, pattern);
        yield;
      }
      if (uncounted.length <= MAX_BLOCKS_PER_FRAME) return;
    }
  }

  private tally(pattern: Pattern): string {
    const { index, position } = this;
    if (this.countedEpoch !== this.terminal.epoch) this.startCount(pattern);
    let tally = index.tally(pattern, position);
    if (tally.uncounted.length > 0 && tally.uncounted.length <= MAX_BLOCKS_PER_FRAME) {
      for (const block of tally.uncounted) index.count(block, pattern);
      tally = index.tally(pattern, position);
    }
    const { total, before, uncounted } = tally;
    if (total === 0 && uncounted.length === 0) return "no match";
    return `${before !== undefined && before < total ? before + 1 : "-"}/${total}${uncounted.length > 0 ? "+" : ""}`;
  }

  private makeCurrent(match: CellRange | undefined): void {
    this.current?.release();
    this.current = match && this.terminal.anchor(match.start.row, match.start.column);
    if (match) this.view.reveal(match.start.row, match.end.row);
  }

  private withPattern<Result>(work: (pattern: Pattern) => Result): Result | undefined {
    const { pattern } = this;
    return pattern && this.giveUpOnError(() => work(pattern));
  }

  private giveUpOnError<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof PatternError)) throw error;
      this.pattern = undefined;
      this.problem = error.message;
      return undefined;
    }
  }
}
