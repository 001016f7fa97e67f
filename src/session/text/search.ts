import type { Eventual } from "../../base/eventual.ts";
import { clamp } from "../../vt/limits.ts";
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

export interface SearchOptions extends Omit<PatternOptions, "ignoreCase"> {
  /** Smart case ignores it unless the text has a capital. */
  case: "smart" | "ignore" | "exact";
  wrap: boolean;
}

/** The letters that stand for options in the title are their default keys. */
function lettersOf({ case: rule, wholeWord, wrap, regex }: SearchOptions): string[] {
  const letters = [rule === "ignore" && "c", rule === "exact" && "C", wholeWord && "o", wrap && "w", regex && "r"];
  return letters.filter((letter) => typeof letter === "string");
}

/** The capitals of an expression's escapes, such as `\S` and `\p{Greek}`, do not count. */
function hasCapital(text: string, isRegex: boolean): boolean {
  return /\p{Lu}/u.test(isRegex ? text.replace(/\\([pPx]\{.*?\}|[pP].|x..|.)/gu, "") : text);
}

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
  options: SearchOptions = { case: "smart", wholeWord: false, wrap: false, regex: undefined };
  /** While an earlier search is shown: how many back it is, and what had been typed. */
  private recalled: { age: number; text: string; typed: string } | undefined;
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
    const letters = lettersOf(this.options);
    const options = letters.length > 0 ? ` [${letters.join(", ")}]` : "";
    if (this.text === "") return `Enter search...${options}`;
    return `SEARCHING: ${this.text}${options} ${this.withPattern((pattern) => this.tally(pattern)) ?? this.problem}`;
  }

  /** How many matches have been counted so far. */
  get counted(): { total: number; isPartial: boolean } | undefined {
    const tally = this.withPattern((pattern) => this.index.tally(pattern));
    return tally && { total: tally.total, isPartial: tally.uncounted.length > 0 };
  }

  /** Where the current match starts, unless its text has gone. */
  get position(): Position | undefined {
    return this.match?.start;
  }

  /** The current match, unless its text has gone. */
  get match(): CellRange | undefined {
    const { current } = this;
    const match = current && this.matchAt(current);
    return match && comparePositions(match.start, current) === 0 ? match : undefined;
  }

  matchAt(cell: Position): CellRange | undefined {
    const covers = ({ start, end }: CellRange): boolean =>
      comparePositions(start, cell) <= 0 && comparePositions(cell, end) < 0;
    return this.matchesIn(cell.row, cell.row + 1).find(covers);
  }

  /** Searches for something else, from where the search stands. */
  change(text: string, options: Partial<SearchOptions> = {}): Eventual<void> {
    this.setPattern(text, options);
    return this.goTo((pattern) => this.nearest(pattern), false);
  }

  /** The text of the search before or after the one that is shown. After the last comes what was being typed. */
  recall(history: readonly string[], direction: "up" | "down"): string {
    const { age, typed } = this.recalled?.text === this.text ? this.recalled : { age: 0, typed: this.text };
    const next = clamp(age + (direction === "up" ? 1 : -1), 0, history.length);
    this.recalled = { age: next, typed, text: next === 0 ? typed : history.at(-next)! };
    return this.recalled.text;
  }

  /** Changes what is highlighted, and goes nowhere. */
  setPattern(text: string, options: Partial<SearchOptions>): void {
    this.text = text;
    this.options = { ...this.options, ...options };
    this.pattern = undefined;
    this.makeCurrent(undefined);
    if (text === "") return;
    const { case: rule, regex } = this.options;
    const ignoreCase = rule === "smart" ? !hasCapital(text, regex !== undefined) : rule === "ignore";
    this.giveUpOnError(() => {
      this.pattern = new Pattern(text, { ...this.options, ignoreCase });
    });
  }

  /** Makes a match the current one: the `count`th from a cell, round the ends as in vi. The view does not move. */
  *jump(from: Position, way: 1 | -1, count: number, wraps: boolean = true): Work<CellRange | undefined> {
    const { pattern } = this;
    let found: CellRange | undefined;
    if (!pattern) return undefined;
    yield* this.whilePatternHolds(pattern, this.nth(pattern, from, way, count, wraps), (match) => {
      found = match;
      this.makeCurrent(match, false);
      this.startCount(pattern);
    });
    return found;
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
    return found || !this.options.wrap ? found : yield* this.seek(pattern, this.startFor(way), way);
  }

  private *nth(
    pattern: Pattern,
    { row, column }: Position,
    way: 1 | -1,
    count: number,
    wraps: boolean,
  ): Work<CellRange | undefined> {
    const first = yield* this.pass(pattern, { row, column: column + (way > 0 ? 1 : 0) }, way, count);
    if (first.match || !wraps) return first.match;
    const left = count - first.passed;
    const round = yield* this.pass(pattern, this.startFor(way), way, left);
    if (round.match || round.passed === 0) return round.match;
    // Whole rounds lead nowhere.
    return (yield* this.pass(pattern, this.startFor(way), way, ((left - 1) % round.passed) + 1)).match;
  }

  /** The end of the text at which a search goes on when it wraps. */
  private startFor(way: 1 | -1): Position {
    return { row: way > 0 ? this.terminal.firstRow : endRowOf(this.terminal), column: 0 };
  }

  /** The first match that starts at or after a position, or upwards the last that starts before it. */
  private *seek(pattern: Pattern, from: Position, way: 1 | -1): Work<CellRange | undefined> {
    return (yield* this.pass(pattern, from, way, 1)).match;
  }

  /** The `count`th such match, or else how many there were. */
  private *pass(
    pattern: Pattern,
    from: Position,
    way: 1 | -1,
    count: number,
  ): Work<{ match?: CellRange; passed: number }> {
    const { index } = this;
    const [first, last] = index.extent;
    const own = index.blockAt(from.row);
    const isAhead = ({ start }: CellRange): boolean => comparePositions(start, from) >= 0 === way > 0;
    let passed = 0;
    for (let block = own; block >= first && block <= last; block += way) {
      let here = index.count(block, pattern);
      if (block === own || passed + here >= count) {
        const matches = index.matchesOf(block, pattern).filter(isAhead);
        const match = matches.at(way > 0 ? count - passed - 1 : passed - count);
        if (match) return { match, passed };
        here = matches.length;
      }
      passed += here;
      yield;
    }
    return { passed };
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

  private makeCurrent(match: CellRange | undefined, reveals: boolean = true): void {
    this.current?.release();
    this.current = match && this.terminal.anchor(match.start.row, match.start.column);
    if (match && reveals) this.view.reveal(match.start.row, match.end.row);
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
