import type { Position } from "../vt/position.ts";
import type { Terminal } from "../vt/terminal.ts";
import { comparePositions } from "../vt/text.ts";
import type { Pattern } from "./search-pattern.ts";
import { type CellRange, type Line, locate, readLine } from "./search-text.ts";

const UNCOUNTED = -1;

interface CountedLine extends Line {
  matches: number;
}

/**
 * The text of a pane and the number of matches in each line. History does not change, so each of its lines is read
 * once; a new pattern is matched against the text that is kept. Matches are numbered from 0, from the top.
 */
export class SearchIndex {
  private lines: CountedLine[] = [];
  /** The rows from here on are unread, or were read while they could still change. */
  private settledRow = 0;
  private epoch = -1;
  /** The pattern that every line has been counted with. */
  private pattern: Pattern | undefined;

  constructor(private readonly terminal: Terminal) {}

  get total(): number {
    return this.lines.reduce((sum, line) => sum + line.matches, 0);
  }

  /** Forgets what has left the pane, and returns how many rows of history are unread. */
  prune(): number {
    const { terminal } = this;
    const { firstRow } = terminal;
    if (this.epoch !== terminal.epoch) {
      this.epoch = terminal.epoch;
      this.lines = [];
      this.settledRow = firstRow;
    }
    const gone = this.lines.findIndex((line) => line.endRow > firstRow);
    this.lines.splice(0, gone < 0 ? this.lines.length : gone);
    this.settledRow = Math.max(this.settledRow, firstRow);
    const first = this.lines[0];
    if (first && first.row < firstRow) {
      this.lines[0] = { ...readLine(terminal, firstRow, first.endRow), matches: UNCOUNTED };
    }
    return terminal.screenTop - this.settledRow;
  }

  /** Reads what is new. It comes after `prune` and before `count`. */
  read(): void {
    const { terminal, lines } = this;
    const { screenTop, rows } = terminal;
    while (lines.length > 0 && lines.at(-1)!.row >= this.settledRow) lines.pop();
    for (let next = this.settledRow; next < screenTop + rows; ) {
      const { row, endRow, text } = readLine(terminal, next);
      lines.push({ row, endRow, text, matches: UNCOUNTED });
      if (endRow <= screenTop) this.settledRow = endRow;
      next = endRow;
    }
  }

  count(pattern: Pattern): void {
    const isNew = pattern !== this.pattern;
    this.pattern = undefined;
    for (const line of this.lines)
      if (isNew || line.matches === UNCOUNTED) line.matches = pattern.spansIn(line.text).length;
    this.pattern = pattern;
  }

  /** How many matches start before a position. */
  countBefore(position: Position): number {
    let count = 0;
    for (const line of this.lines) {
      if (line.endRow > position.row) {
        return count + this.matchesOf(line).filter(({ start }) => comparePositions(start, position) < 0).length;
      }
      count += line.matches;
    }
    return count;
  }

  matchAt(number: number): CellRange | undefined {
    let rest = number;
    for (const line of this.lines) {
      if (rest < line.matches) return this.matchesOf(line)[rest];
      rest -= line.matches;
    }
    return undefined;
  }

  private matchesOf(line: Line): CellRange[] {
    return locate(this.terminal, line, this.pattern?.spansIn(line.text) ?? []);
  }
}
