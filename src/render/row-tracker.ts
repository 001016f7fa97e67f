import type { RowView } from "../vt/view.ts";
import type { Frame, Scroll } from "./frame.ts";

/** A row of the screen is known by its identity. A row of history never changes, and is known by its number. */
export type RowSource = RowView | number | undefined;

/** Scrolling the tty costs some twenty bytes, so it has to save more cells than that. */
const FEWEST_CELLS_WORTH_SCROLLING = 32;

/** Remembers where each row of a view came from, to tell the rows that changed from those that moved or stayed. */
export class RowTracker {
  private sources: RowSource[] = [];
  private stamps: number[] = [];
  private formerSources: RowSource[] = [];
  private formerStamps: number[] = [];

  /** Starts a pass, in which `note` is called for every row from the top. */
  begin(): void {
    const { sources, stamps } = this;
    this.sources = this.formerSources;
    this.stamps = this.formerStamps;
    this.formerSources = sources;
    this.formerStamps = stamps;
  }

  /** Says whether the row differs from the last pass. */
  note(y: number, source: RowSource, stamp: number): boolean {
    this.sources[y] = source;
    this.stamps[y] = stamp;
    return source !== this.formerSources[y] || stamp !== this.formerStamps[y];
  }

  /** How the rows `[top, bottom)` of a frame have moved since the last pass, if enough of them moved together. */
  findScroll(frame: Frame, top: number, bottom: number): Scroll | undefined {
    let distance = 0;
    let savedCells = 0;
    for (let y = top; y < bottom; y++) {
      const from = distance === 0 ? this.formerSources.indexOf(this.sources[y], top) : y + distance;
      if (from < top || from >= bottom || from === y) continue;
      if (this.formerSources[from] !== this.sources[y] || this.formerStamps[from] !== this.stamps[y]) continue;
      distance = from - y;
      savedCells += frame.used[y]!;
    }
    return savedCells >= FEWEST_CELLS_WORTH_SCROLLING ? { top, bottom, distance } : undefined;
  }
}
