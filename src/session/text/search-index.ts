import type { Position } from "../../vt/position.ts";
import type { Terminal } from "../../vt/terminal.ts";
import { comparePositions, firstRowOfLine } from "../../vt/text.ts";
import { endRowOf } from "./lines.ts";
import type { Pattern } from "./search-pattern.ts";
import { type CellRange, type Line, locate, mostRowsOfLine, readLine } from "./search-text.ts";

/** A line that is searched in pieces is cut at every so many blocks. */
const BLOCKS_PER_PIECE = 4;
/** This much text is kept, so that a history of the usual size is read once and not at every key. */
const MAX_CACHED_CHARACTERS = 2 << 20;

/** Whole lines, on the rows `[from, to)`. */
interface Block {
  from: number;
  to: number;
  /** It is stale once history has dropped this row. */
  needsRow: number;
  /** The terminal's stamp when it was read, if it had rows that could still change. */
  stamp: number | undefined;
  /** Its lines, parted by newlines, if they are cached. */
  text: string | undefined;
  pattern: Pattern;
  matches: number;
}

export interface Tally {
  total: number;
  /** How many matches start before the position that was given, if all above it have been counted. */
  before: number | undefined;
  uncounted: number[];
}

/**
 * The number of matches in each block of a pane's rows. Block N has the lines that end in the Nth run of rows, so
 * blocks can be counted in any order, and stay right while the pane prints and history is trimmed.
 */
export class SearchIndex {
  private readonly blocks = new Map<number, Block>();
  private cachedCharacters = 0;
  private epoch = -1;

  constructor(private readonly terminal: Terminal) {}

  /** The numbers of the first and the last block. */
  get extent(): [number, number] {
    const { terminal, blockRows } = this;
    return [Math.floor(terminal.firstRow / blockRows), Math.floor(endRowOf(terminal) / blockRows)];
  }

  /** The number of the block that has a row. */
  blockAt(row: number): number {
    const [first, last] = this.extent;
    let number = Math.max(first, Math.min(last, Math.floor(row / this.blockRows)));
    while (number < last && this.startOf(number + 1).row <= row) number++;
    return number;
  }

  /** The number of matches in a block, which is read if it has to be. */
  count(number: number, pattern: Pattern): number {
    const known = this.freshBlock(number);
    if (known && isCounted(known, pattern)) return known.matches;
    if (known?.text !== undefined) {
      known.matches = pattern.countIn(known.text);
      known.pattern = pattern;
      return known.matches;
    }
    const { row: from, needsRow } = this.startOf(number);
    const to = this.startOf(number + 1).row;
    const text = this.linesOf(from, to)
      .map((line) => line.text)
      .join("\n");
    const matches = pattern.countIn(text);
    const isCached = this.cachedCharacters + text.length <= MAX_CACHED_CHARACTERS;
    if (isCached) this.cachedCharacters += text.length;
    const stamp = (number + 1) * this.blockRows < this.terminal.screenTop ? undefined : this.terminal.stamp;
    this.blocks.set(number, { from, to, needsRow, stamp, text: isCached ? text : undefined, pattern, matches });
    return matches;
  }

  matchesOf(number: number, pattern: Pattern): CellRange[] {
    if (this.count(number, pattern) === 0) return [];
    const { from, to } = this.blocks.get(number)!;
    return this.linesOf(from, to).flatMap((line) => locate(this.terminal, line, pattern.spansIn(line.text)));
  }

  /** Adds up what has been counted. */
  tally(pattern: Pattern, position?: Position): Tally {
    const [first, last] = this.extent;
    for (const number of this.blocks.keys()) if (number < first) this.forget(number);
    const tally: Tally = { total: 0, before: undefined, uncounted: [] };
    const own = position && this.blockAt(position.row);
    for (let number = first; number <= last; number++) {
      const block = this.freshBlock(number);
      if (!block || !isCounted(block, pattern)) {
        tally.uncounted.push(number);
        continue;
      }
      if (number === own && tally.uncounted.length === 0) {
        const earlier = this.matchesOf(number, pattern).filter(({ start }) => comparePositions(start, position!) < 0);
        tally.before = tally.total + earlier.length;
      }
      tally.total += block.matches;
    }
    return tally;
  }

  private get blockRows(): number {
    return Math.ceil(mostRowsOfLine(this.terminal) / BLOCKS_PER_PIECE);
  }

  /** Where a block starts, and the highest row that was read to find that. */
  private startOf(number: number): { row: number; needsRow: number } {
    const { terminal, blockRows } = this;
    const edge = Math.max(terminal.firstRow, number * blockRows);
    if (edge >= endRowOf(terminal) && number > this.extent[1]) return { row: endRowOf(terminal), needsRow: edge };
    const cut = (number - (number % BLOCKS_PER_PIECE)) * blockRows;
    const highest = cut - BLOCKS_PER_PIECE * blockRows;
    const start = firstRowOfLine(terminal, edge, edge - highest);
    return { row: start > highest ? start : cut, needsRow: start };
  }

  private linesOf(from: number, to: number): Line[] {
    const lines: Line[] = [];
    for (let row = from; row < to; row = lines.at(-1)!.endRow) lines.push(readLine(this.terminal, row, to));
    return lines;
  }

  private freshBlock(number: number): Block | undefined {
    const { epoch, firstRow, stamp } = this.terminal;
    if (this.epoch !== epoch) {
      this.epoch = epoch;
      this.blocks.clear();
      this.cachedCharacters = 0;
    }
    const block = this.blocks.get(number);
    if (!block || (block.needsRow >= firstRow && (block.stamp ?? stamp) === stamp)) return block;
    this.forget(number);
    return undefined;
  }

  private forget(number: number): void {
    this.cachedCharacters -= this.blocks.get(number)?.text?.length ?? 0;
    this.blocks.delete(number);
  }
}

function isCounted(block: Block, pattern: Pattern): boolean {
  return block.pattern === pattern || (block.matches === 0 && pattern.narrows(block.pattern));
}
