import { CLUSTER, CODE_POINT_MASK } from "../vt/cell.ts";
import { LINK_SHIFT } from "../vt/style.ts";
import { CELL_ATTRIBUTES, CELL_WORDS, type Frame } from "./frame.ts";

/** An id must fit above the flags of a cell's attributes. */
const MAX_TEXTS = 2 ** (31 - LINK_SHIFT);
const FEWEST_TEXTS_TO_SWEEP = 4096;
const REPLACEMENT_CHARACTER = 0xfffd;

/** Numbers the clusters and links of one client's frames, so that cells can be compared as words. */
export class TextTable {
  private readonly ids = new Map<string, number>();
  private readonly texts: string[] = [""];
  private readonly freeIds: number[] = [];
  private sweepAt = FEWEST_TEXTS_TO_SWEEP;

  /** Returns 0, the id of no text, when the table is full. */
  idOf(text: string): number {
    const known = this.ids.get(text);
    if (known !== undefined) return known;
    const id = this.freeIds.pop() ?? this.texts.length;
    if (id >= MAX_TEXTS) return 0;
    this.texts[id] = text;
    this.ids.set(text, id);
    return id;
  }

  /** The content of a cell that shows several code points. */
  clusterOf(text: string): number {
    const id = this.idOf(text);
    return id === 0 ? REPLACEMENT_CHARACTER : CLUSTER | id;
  }

  textOf(id: number): string {
    return this.texts[id]!;
  }

  get needsSweep(): boolean {
    return this.ids.size >= this.sweepAt;
  }

  /** Forgets every text that none of the frames shows. */
  sweep(frames: readonly Frame[]): void {
    const shown = new Uint8Array(this.texts.length);
    for (const { cells } of frames) {
      for (let at = 0; at < cells.length; at += CELL_WORDS) {
        if (cells[at]! & CLUSTER) shown[cells[at]! & CODE_POINT_MASK] = 1;
        shown[cells[at + CELL_ATTRIBUTES]! >>> LINK_SHIFT] = 1;
      }
    }
    for (const [text, id] of this.ids) {
      if (shown[id]) continue;
      this.ids.delete(text);
      this.texts[id] = "";
      this.freeIds.push(id);
    }
    this.sweepAt = Math.max(FEWEST_TEXTS_TO_SWEEP, 2 * this.ids.size);
  }
}
