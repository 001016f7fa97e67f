import {
  CLUSTER,
  CODE_POINT_MASK,
  LAST_BLANK,
  PROTECTED,
  SPACER,
  SQUEEZED,
  TAB_END,
  TAB_START,
  TAB_WHOLE,
  WIDE,
  WORDS_PER_CELL,
} from "./cell.ts";
import type { Draft } from "./history/draft.ts";
import { MAX_CODE_POINTS_PER_CELL } from "./limits.ts";
import type { StyleId } from "./style.ts";
import type { RowView } from "./view.ts";

const SPACE = 0x20;
const NO_CLUSTERS = new Uint32Array(0);
/** Up to this many words, a loop clears faster than a call to `fill`. */
const SHORT_CLEAR_WORDS = 16;

let scratch = NO_CLUSTERS;

/** A copy that is valid until the next call. */
function setAside(words: Uint32Array): Uint32Array {
  if (scratch.length < words.length) scratch = new Uint32Array(words.length);
  scratch.set(words);
  return scratch;
}

/** A row of cells. Column ranges are `[from, to)`, and no edit leaves half of a wide character behind. */
export class Row implements RowView {
  readonly columns: number;
  readonly cells: Uint32Array;
  used = 0;
  wrapped = false;
  /** The row wrapped one cell early, because a wide character did not fit. */
  wrappedEarly = false;
  changedAt = 0;
  /** Each cluster is its length, then its code points. Overwritten ones stay until the array is full. */
  clusters: Uint32Array = NO_CLUSTERS;
  clustersEnd = 0;
  /** While there is one, it holds the text and the cells are empty. `Grid.row` never returns such a row. */
  draft: Draft | undefined;

  constructor(columns: number, cells: Uint32Array = new Uint32Array(columns * WORDS_PER_CELL)) {
    this.columns = columns;
    this.cells = cells;
  }

  contentAt(column: number): number {
    return this.cells[column * WORDS_PER_CELL]!;
  }

  styleAt(column: number): StyleId {
    return this.cells[column * WORDS_PER_CELL + 1]!;
  }

  /** The column at which the row's share of its line ends. Empty cells are text only if the line goes on. */
  textEnd(): number {
    if (this.wrapped) {
      const last = this.columns - 1;
      return this.wrappedEarly && this.contentAt(last) === 0 ? last : this.columns;
    }
    let end = this.used;
    while (end > 0 && this.contentAt(end - 1) === 0) end--;
    return end;
  }

  /** The text of a cell: a space if it is blank, nothing if it is the right half of a wide character. */
  textOf(content: number): string {
    if (content & SPACER) return "";
    const value = content & CODE_POINT_MASK;
    if (!(content & CLUSTER)) return String.fromCodePoint(Math.max(value, SPACE));
    const codePoints: number[] = [];
    for (let at = value + 1; at <= value + this.clusters[value]!; at++) codePoints.push(this.clusters[at]!);
    return String.fromCodePoint(...codePoints);
  }

  clusterText(content: number): string {
    return content & SQUEEZED ? "…" : this.textOf(content);
  }

  /** Writes one character. `content` is its code point, with or without PROTECTED. */
  put(column: number, content: number, width: number, style: StyleId): void {
    const end = Math.min(column + width, this.columns);
    this.splitAt(column);
    this.splitAt(end);
    this.used = Math.max(this.used, end);
    if (width === 1) {
      this.set(column, content, style);
    } else if (this.columns === 1) {
      this.set(column, content | SQUEEZED, style);
      this.openCluster(column);
    } else {
      this.set(column, content | WIDE, style);
      this.set(column + 1, SPACER | (content & PROTECTED), style);
    }
  }

  isBlank(from: number, to: number): boolean {
    for (let column = from; column < to; column++) if (this.contentAt(column) > LAST_BLANK) return false;
    return true;
  }

  /** Remembers that a tab passed over some blank cells. They keep their styles. */
  putTab(from: number, to: number): void {
    for (let column = from + 1; column < to - 1; column++) this.cells[column * WORDS_PER_CELL] = 0;
    this.cells[(to - 1) * WORDS_PER_CELL] = TAB_END;
    this.cells[from * WORDS_PER_CELL] = to - from === 1 ? TAB_WHOLE : TAB_START;
    this.used = Math.max(this.used, to);
  }

  /** Whether the character in a cell can take no more code points. */
  isClusterFull(column: number): boolean {
    const content = this.contentAt(column);
    return (content & CLUSTER) !== 0 && this.clusters[content & CODE_POINT_MASK] === MAX_CODE_POINTS_PER_CELL;
  }

  /** Adds a code point of no width to the character that covers a column. */
  join(column: number, codePoint: number): void {
    const start = this.openCluster(this.contentAt(column) & SPACER ? column - 1 : column);
    const clusters = this.clusters;
    const length = clusters[start]! + 1;
    if (length > MAX_CODE_POINTS_PER_CELL) return;
    clusters[start] = length;
    clusters[start + length] = codePoint;
    this.clustersEnd++;
  }

  /**
   * Does what `join` does for a character's first mark, if there is room for it, and returns whether it did.
   * The print loop inlines this, which compiles in a fraction of the time that all of `join` takes.
   */
  joinFirst(column: number, codePoint: number): boolean {
    const { cells, clusters, clustersEnd: start } = this;
    const content = cells[column * WORDS_PER_CELL]!;
    if (content & (CLUSTER | SPACER) || start + MAX_CODE_POINTS_PER_CELL >= clusters.length) return false;
    clusters[start] = 2;
    clusters[start + 1] = content & CODE_POINT_MASK;
    clusters[start + 2] = codePoint;
    this.clustersEnd = start + 3;
    cells[column * WORDS_PER_CELL] = (content & ~CODE_POINT_MASK) | CLUSTER | start;
    return true;
  }

  /** Blanks a wide character that lies across the left edge of a column. */
  splitAt(column: number): void {
    if (column >= this.used || !(this.contentAt(column) & SPACER)) return;
    this.cells[(column - 1) * WORDS_PER_CELL] = 0;
    this.cells[column * WORDS_PER_CELL] = 0;
  }

  /** Makes the row as new, but for its background. */
  reset(style: StyleId): void {
    const cells = this.cells;
    const words = this.used * WORDS_PER_CELL;
    if (words > SHORT_CLEAR_WORDS) cells.fill(0, 0, words);
    else for (let at = 0; at < words; at++) cells[at] = 0;
    this.used = 0;
    this.wrapped = false;
    this.clustersEnd = 0;
    if (style !== 0) this.fill(0, this.columns, 0, style);
  }

  /** Sets cells to one narrow character, or empties them if `content` is 0. */
  fill(from: number, to: number, content: number, style: StyleId): void {
    if (from >= to) return;
    this.splitAt(from);
    this.splitAt(to);
    if (content === 0 && style === 0) {
      this.cells.fill(0, from * WORDS_PER_CELL, Math.min(to, this.used) * WORDS_PER_CELL);
      if (to >= this.used) this.used = Math.min(this.used, from);
    } else {
      const { cells } = this;
      for (let at = from * WORDS_PER_CELL; at < to * WORDS_PER_CELL; at += WORDS_PER_CELL) {
        cells[at] = content;
        cells[at + 1] = style;
      }
      this.used = Math.max(this.used, to);
    }
  }

  eraseUnprotected(from: number, to: number, style: StyleId): void {
    let start = from;
    for (let column = from; column < to; column++) {
      if (!(this.contentAt(column) & PROTECTED)) continue;
      this.fill(start, column, 0, style);
      start = column + 1;
    }
    this.fill(start, to, 0, style);
  }

  /** Moves cells right, or left if `distance` is negative. Those pushed out of the range are lost. */
  shift(from: number, to: number, distance: number, style: StyleId): void {
    const count = Math.min(Math.abs(distance), to - from);
    const kept = to - from - count;
    const source = distance > 0 ? from : from + count;
    const target = distance > 0 ? from + count : from;
    const opened = distance > 0 ? from : from + kept;
    this.splitAt(from);
    this.splitAt(distance > 0 ? to - count : from + count);
    this.splitAt(to);
    this.cells.copyWithin(target * WORDS_PER_CELL, source * WORDS_PER_CELL, (source + kept) * WORDS_PER_CELL);
    for (let column = opened; column < opened + count; column++) this.set(column, 0, style);
    if (style !== 0) this.used = Math.max(this.used, to);
    else if (distance > 0) this.used = Math.max(this.used, Math.min(this.used + count, to));
  }

  /** Copies cells from another row. A wide character that the range cuts in two arrives blank. */
  copyFrom(source: Row, from: number, to: number, target: number): void {
    this.fill(target, target + to - from, 0, 0);
    const end = Math.min(to, source.used);
    if (end <= from) return;
    this.used = Math.max(this.used, target + end - from);
    if (source.clustersEnd === 0) {
      this.cells.set(source.cells.subarray(from * WORDS_PER_CELL, end * WORDS_PER_CELL), target * WORDS_PER_CELL);
      if (source.contentAt(from) & SPACER) this.cells[target * WORDS_PER_CELL] = 0;
      if (source.contentAt(to - 1) & WIDE) this.cells[(target + to - 1 - from) * WORDS_PER_CELL] = 0;
      return;
    }
    for (let column = from; column < end; column++) {
      let content = source.contentAt(column);
      const isCut = (column === from && content & SPACER) || (column === to - 1 && content & WIDE);
      if (isCut || (content & SQUEEZED && this.columns > 1)) content = 0;
      if (content & CLUSTER) {
        this.reserveClusterRoom();
        content = this.appendCluster(source.clusters, content);
      }
      this.set(target + column - from, content, source.styleAt(column));
    }
  }

  private set(column: number, content: number, style: StyleId): void {
    this.cells[column * WORDS_PER_CELL] = content;
    this.cells[column * WORDS_PER_CELL + 1] = style;
  }

  /** Makes a cell's text the last cluster, where it can grow. Returns the cluster's index. */
  private openCluster(column: number): number {
    this.reserveClusterRoom();
    const at = column * WORDS_PER_CELL;
    const content = this.cells[at]!;
    const value = content & CODE_POINT_MASK;
    const start = this.clustersEnd;
    if (content & CLUSTER) {
      if (value + 1 + this.clusters[value]! === start) return value;
      this.cells[at] = this.appendCluster(this.clusters, content);
      return start;
    }
    this.clusters[start] = 1;
    this.clusters[start + 1] = Math.max(value, SPACE);
    this.clustersEnd = start + 2;
    this.cells[at] = (content & ~CODE_POINT_MASK) | CLUSTER | start;
    if (column >= this.used) this.used = column + 1;
    return start;
  }

  /** Copies the cluster that `content` names, and returns the content that names the copy. */
  private appendCluster(source: Uint32Array, content: number): number {
    const from = content & CODE_POINT_MASK;
    const start = this.clustersEnd;
    const { clusters } = this;
    const words = 1 + source[from]!;
    for (let index = 0; index < words; index++) clusters[start + index] = source[from + index]!;
    this.clustersEnd = start + words;
    return (content & ~CODE_POINT_MASK) | start;
  }

  private reserveClusterRoom(): void {
    if (this.clustersEnd + MAX_CODE_POINTS_PER_CELL >= this.clusters.length) this.compactClusters();
  }

  /** Moves the clusters that are still shown to the start of an array that has room to spare. */
  private compactClusters(): void {
    let old = this.clusters;
    let liveWords = 0;
    for (let column = 0; column < this.columns; column++) {
      const content = this.contentAt(column);
      if (content & CLUSTER) liveWords += 1 + old[content & CODE_POINT_MASK]!;
    }
    // A row that is written over and over keeps its array, so that it makes no garbage.
    if (4 * (liveWords + MAX_CODE_POINTS_PER_CELL) <= 3 * old.length) old = setAside(old);
    else this.clusters = new Uint32Array(2 * (liveWords + MAX_CODE_POINTS_PER_CELL));
    this.clustersEnd = 0;
    for (let at = 0; at < this.cells.length; at += WORDS_PER_CELL) {
      if (this.cells[at]! & CLUSTER) this.cells[at] = this.appendCluster(old, this.cells[at]!);
    }
  }
}
