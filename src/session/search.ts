import type { Position } from "../vt/position.ts";
import type { Anchor, Terminal } from "../vt/terminal.ts";
import { comparePositions, firstRowOfLine } from "../vt/text.ts";
import type { Highlight } from "./scene.ts";
import { SearchIndex } from "./search-index.ts";
import { Pattern, PatternError, type PatternOptions } from "./search-pattern.ts";
import { type CellRange, locate, mostRowsOfLine, readLine } from "./search-text.ts";

/** Drawing counts the matches in this much new history. More is left for the next key, so that a flood costs little. */
const MAX_ROWS_PER_FRAME = 1000;
/** How long a regular expression may take over one key or frame, and how much longer for each row. */
const REGEX_MS = 200;
const REGEX_MS_PER_ROW = 0.005;

export interface SearchOptions extends PatternOptions {
  wrap: boolean;
}

/** The letters that stand for options in the title are their default keys. */
const OPTION_LETTERS: Record<keyof SearchOptions, string> = { ignoreCase: "c", wholeWord: "o", wrap: "w", regex: "r" };

/** What a search needs of the view that it steers. */
export interface SearchView {
  readonly terminal: Terminal;
  readonly viewTop: number;
  reveal(firstRow: number, lastRow: number): void;
}

/** A search of one pane: what is sought, and which match is the current one. */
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
  /** The size of the pane when the index was last brought up to date. */
  private indexedSize = "";

  constructor(private readonly view: SearchView) {
    const { terminal } = view;
    this.terminal = terminal;
    this.index = new SearchIndex(terminal);
    this.origin = terminal.anchor(view.viewTop + terminal.rows - 1, terminal.columns);
  }

  release(): void {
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

  change(text: string, options: Partial<SearchOptions> = {}): void {
    this.text = text;
    this.options = { ...this.options, ...options };
    this.pattern = undefined;
    this.makeCurrent(undefined);
    if (text === "") return;
    this.giveUpOnError(() => {
      this.pattern = new Pattern(text, this.options);
    });
    this.withPattern((pattern) => {
      this.catchUp(pattern);
      const { row, column } = this.origin;
      this.makeCurrent(this.index.matchAt(Math.max(0, this.index.countBefore({ row, column: column + 1 }) - 1)));
    });
  }

  /** Goes to the next match, or from the view if the user has scrolled away from the current one. */
  step(direction: "up" | "down"): void {
    const { index, position } = this;
    const top = this.view.viewTop;
    const bottom = top + this.terminal.rows;
    const from = position && position.row >= top && position.row < bottom ? position : undefined;
    this.withPattern((pattern) => {
      this.catchUp(pattern);
      const number =
        direction === "up"
          ? index.countBefore(from ?? { row: bottom, column: 0 }) - 1
          : index.countBefore(from ? { ...from, column: from.column + 1 } : { row: top, column: 0 });
      const { total } = index;
      const match = index.matchAt(this.options.wrap ? (number + total) % total : number);
      if (!match) return;
      this.makeCurrent(match);
      this.origin.release();
      this.origin = this.terminal.anchor(match.start.row, match.start.column);
    });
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

  private get size(): string {
    return `${this.terminal.columns}x${this.terminal.rows}`;
  }

  private tally(pattern: Pattern): string {
    const { index, position } = this;
    const mayRead = MAX_ROWS_PER_FRAME + mostRowsOfLine(this.terminal);
    const isBehind = index.prune() > mayRead && this.indexedSize === this.size;
    if (isBehind) index.count(pattern);
    else this.catchUp(pattern);
    const { total } = index;
    if (total === 0 && !isBehind) return "no match";
    const number = position && index.countBefore(position) + 1;
    return `${number && number <= total ? number : "-"}/${total}${isBehind ? "+" : ""}`;
  }

  private catchUp(pattern: Pattern): void {
    this.index.prune();
    this.index.read();
    this.indexedSize = this.size;
    this.allowTime(pattern);
    this.index.count(pattern);
  }

  private makeCurrent(match: CellRange | undefined): void {
    this.current?.release();
    this.current = match && this.terminal.anchor(match.start.row, match.start.column);
    if (match) this.view.reveal(match.start.row, match.end.row);
  }

  private allowTime(pattern: Pattern): void {
    pattern.allow(REGEX_MS + REGEX_MS_PER_ROW * (this.terminal.screenTop - this.terminal.firstRow));
  }

  private withPattern<Result>(work: (pattern: Pattern) => Result): Result | undefined {
    const { pattern } = this;
    if (!pattern) return undefined;
    this.allowTime(pattern);
    return this.giveUpOnError(() => work(pattern));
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
