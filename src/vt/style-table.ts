import { ATTRIBUTES, BACKGROUND, FOREGROUND, type StyleId, UNDERLINE_COLOR, WORDS_PER_STYLE } from "./style.ts";

const INITIAL_CAPACITY = 16;
/** The table grows until a sweep reads no more than this many cells for each id it holds. */
const MAX_CELLS_SWEPT_PER_ID = 4;

/** Sets `inUse[id]` to 1 for each style that is still needed, and returns how many cells it read. */
export type StyleMarker = (inUse: Uint8Array) => number;

function hash(foreground: number, background: number, underlineColor: number, attributes: number): number {
  const mixed =
    Math.imul(foreground, 0x9e3779b1) ^
    Math.imul(background, 0x85ebca6b) ^
    Math.imul(underlineColor, 0xc2b2ae35) ^
    Math.imul(attributes, 0x27d4eb2f);
  const folded = Math.imul(mixed ^ (mixed >>> 16), 0x7feb352d);
  return folded ^ (folded >>> 15);
}

/**
 * Gives each distinct style a small id. When the ids run out, those that no cell uses are taken back, so the
 * table's size follows the screen's and not the amount of output. An id in use never changes.
 */
export class StyleTable {
  words = new Uint32Array(INITIAL_CAPACITY * WORDS_PER_STYLE);
  /**
   * Ids by hash, with linear probing and never more than half full. 0 is an empty bucket. The bits that an id does not
   * need hold those of its hash, so that a probe seldom has to fetch a style to see that it is another.
   */
  private buckets = new Int32Array(INITIAL_CAPACITY * 2);
  /** The ids that the last sweep found in use. All others from `nextId` on are free. */
  private inUse = new Uint8Array(INITIAL_CAPACITY);
  private nextId = 1;
  private readonly mark: StyleMarker;

  constructor(mark: StyleMarker) {
    this.mark = mark;
  }

  /** The id must be stored where the marker finds it before the next call. */
  intern(foreground: number, background: number, underlineColor: number, attributes: number): StyleId {
    if ((foreground | background | underlineColor | attributes) === 0) return 0;
    const { words, buckets, inUse } = this;
    const mask = buckets.length - 1;
    const hashed = hash(foreground, background, underlineColor, attributes);
    let bucket = hashed & mask;
    for (; buckets[bucket] !== 0; bucket = (bucket + 1) & mask) {
      if ((buckets[bucket]! ^ hashed) & ~mask) continue;
      const at = (buckets[bucket]! & mask) * WORDS_PER_STYLE;
      if (
        words[at + FOREGROUND] === foreground &&
        words[at + BACKGROUND] === background &&
        words[at + UNDERLINE_COLOR] === underlineColor &&
        words[at + ATTRIBUTES] === attributes
      ) {
        return buckets[bucket]! & mask;
      }
    }

    let id = this.nextId;
    while (id < inUse.length && inUse[id] === 1) id++;
    if (id === inUse.length) {
      this.sweep();
      return this.intern(foreground, background, underlineColor, attributes);
    }
    this.nextId = id + 1;
    buckets[bucket] = id | (hashed & ~mask);
    const at = id * WORDS_PER_STYLE;
    words[at + FOREGROUND] = foreground;
    words[at + BACKGROUND] = background;
    words[at + UNDERLINE_COLOR] = underlineColor;
    words[at + ATTRIBUTES] = attributes;
    return id;
  }

  /** How much of `words` can hold a style that is in use. */
  wordsInUse(): number {
    return Math.max(this.nextId, this.inUse.lastIndexOf(1) + 1) * WORDS_PER_STYLE;
  }

  private sweep(): void {
    const capacity = this.inUse.length;
    const cellsRead = this.mark(this.inUse.fill(0));
    if (this.countInUse() * 3 > capacity || cellsRead > capacity * MAX_CELLS_SWEPT_PER_ID) this.grow(capacity * 2);
    this.nextId = 1;
    this.rehash();
  }

  private countInUse(): number {
    const inUse = this.inUse;
    let count = 0;
    for (let id = 1; id < inUse.length; id++) count += inUse[id]!;
    return count;
  }

  private grow(capacity: number): void {
    const { words, inUse } = this;
    this.words = new Uint32Array(capacity * WORDS_PER_STYLE);
    this.words.set(words);
    this.inUse = new Uint8Array(capacity);
    this.inUse.set(inUse);
    this.buckets = new Int32Array(capacity * 2);
  }

  private rehash(): void {
    const { words, buckets, inUse } = this;
    const mask = buckets.length - 1;
    buckets.fill(0);
    for (let id = 1; id < inUse.length; id++) {
      if (inUse[id] === 0) continue;
      const at = id * WORDS_PER_STYLE;
      const hashed = hash(words[at]!, words[at + 1]!, words[at + 2]!, words[at + 3]!);
      let bucket = hashed & mask;
      while (buckets[bucket] !== 0) bucket = (bucket + 1) & mask;
      buckets[bucket] = id | (hashed & ~mask);
    }
  }
}
