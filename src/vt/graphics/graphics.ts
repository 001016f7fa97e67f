import { MAX_DIMENSION } from "../limits.ts";
import type { ScreenImages } from "../screen/images.ts";
import type { Margins, TerminalState } from "../screen/state.ts";
import type { Transfer } from "./kitty-transfer.ts";
import { placeholderRuns } from "./placeholders.ts";
import { type Box, band, cellIndex, crop, intersect, type Placement, shownBoxes, toPlaced } from "./placement.ts";
import { ImageStore } from "./store.ts";
import type { PlacedPicture } from "./view.ts";

const SPACE = 0x20;
/** Looking at a placement costs about as much as decoding this many pixels. */
const WORK_PER_PLACEMENT = 16;

export function graphicsOf(state: TerminalState): Graphics {
  if (state.images instanceof Graphics) return state.images;
  const graphics = new Graphics(state);
  state.images = graphics;
  return graphics;
}

/**
 * Keeps a terminal's images in step with its text.
 *
 * Placements have absolute rows, so plain scrolling is no work. Nor is printing: the cells under a Sixel image are
 * emptied when it is placed, and `catchUpWithText` takes any that has text again to have been printed over.
 */
export class Graphics implements ScreenImages {
  readonly store: ImageStore;
  /** The kitty image whose chunks are arriving. */
  transfer: Transfer | undefined;
  private seenEpoch = -1;
  private seenFirstRow = 0;

  constructor(readonly state: TerminalState) {
    this.store = new ImageStore(state);
  }

  get version(): number {
    return this.store.version;
  }

  get screenTop(): number {
    return this.state.history.endRow;
  }

  between(fromRow: number, toRow: number): PlacedPicture[] {
    const { state, store } = this;
    const rows = band(Math.max(fromRow, state.firstRow), toRow);
    const found: PlacedPicture[] = [];
    for (const placement of this.touching(rows, store.placements)) {
      const { image, shown, z } = placement;
      store.budget.touch(image);
      const boxes = shown ? shownBoxes(placement, shown).filter((box) => intersect(box, rows)) : [placement];
      for (const box of boxes) {
        const part = crop(placement, box);
        if (part) found.push(toPlaced(image.picture, part, z, shown !== undefined));
      }
    }
    const end = Math.min(toRow, this.screenTop + state.rows);
    const runs = store.virtualCount > 0 ? placeholderRuns(state, store, rows.row, end) : [];
    return found.concat(runs).sort((one, other) => one.z - other.z);
  }

  /** The placements of the screen in use that have a cell in a box. */
  touching(box: Box, among: Set<Placement> = this.store.near): Placement[] {
    const { onAlternate } = this.state;
    const found: Placement[] = [];
    for (const each of among) if (each.onAlternate === onAlternate && intersect(each, box)) found.push(each);
    return found;
  }

  /** Adds to the work meter, including the cost of scanning the placements. */
  private spend(work: number): void {
    this.state.work.spend(work + this.store.near.size * WORK_PER_PLACEMENT);
  }

  /** Hides the Sixel images in a box: in all its cells, or in those that `cells` marks. */
  cover(box: Box, cells?: Uint8Array): void {
    for (const placement of this.touching(box)) {
      this.hideCells(placement, box, (row) => (column) => !cells || cells[cellIndex(box, row, column)] === 1);
    }
  }

  erased(row: number, from: number, to: number): void {
    if (this.store.near.size === 0) return;
    this.cover({ row: this.screenTop + row, rows: 1, column: from, columns: to - from });
    this.spend(0);
  }

  moved({ top, bottom, left, right }: Margins, distance: number): void {
    const { state, store, screenTop } = this;
    if (store.near.size === 0) return;
    // An image may hang over the edge of the screen and still be inside.
    const rows = bottom - top + 1 + (bottom === state.rows - 1 ? MAX_DIMENSION : 0);
    const columns = right - left + 1 + (right === state.columns - 1 ? MAX_DIMENSION : 0);
    const region = { row: screenTop + top, column: left, rows, columns };
    for (const placement of this.touching(region)) {
      const inside = intersect(placement, region)!;
      if (inside.rows < placement.rows || inside.columns < placement.columns) {
        this.hideCells(placement, region, () => () => true);
        continue;
      }
      placement.row += distance;
      store.version++;
      store.keepRows(placement, region.row, distance > 0 ? screenTop + bottom + 1 : region.row + rows);
    }
    this.spend(0);
  }

  enteringHistory(count: number): void {
    const { margins, rows } = this.state;
    if (margins.bottom === rows - 1 || this.store.near.size === 0) return;
    // What is below the region stays where it is on the screen, and so gets new row numbers.
    const below = this.screenTop + margins.bottom + 1;
    for (const placement of this.touching(band(below, below + rows))) {
      if (placement.row < below) continue;
      placement.row += count;
      this.store.version++;
    }
    this.spend(0);
  }

  clearScreen(): void {
    const { state, store, screenTop } = this;
    for (const placement of this.touching(band(screenTop, Number.POSITIVE_INFINITY))) {
      store.keepRows(placement, state.firstRow, screenTop);
    }
    this.spend(0);
  }

  clearHistory(): void {
    const { store, screenTop } = this;
    for (const placement of store.placements) store.keepRows(placement, screenTop, Number.MAX_SAFE_INTEGER);
    this.spend(store.placements.size * WORK_PER_PLACEMENT);
  }

  programEnded(): void {
    this.endTransfer();
    for (const placement of this.store.near) if (placement.onAlternate) this.store.remove(placement);
  }

  reset(): void {
    this.endTransfer();
    for (const image of this.store.images) this.store.drop(image);
  }

  endTransfer(): void {
    this.transfer?.release();
    this.transfer = undefined;
  }

  catchUpWithText(): void {
    const { state, store, screenTop } = this;
    const { firstRow } = state.history;
    // Resizing can bring rows back from history.
    if (state.epoch !== this.seenEpoch) {
      for (const each of store.placements) if (each.row + each.rows > screenTop) store.near.add(each);
      if (store.placements.size > 0) store.version++;
    }
    if (state.epoch !== this.seenEpoch || firstRow !== this.seenFirstRow) {
      for (const placement of store.placements) {
        store.keepRows(placement, placement.onAlternate ? screenTop : firstRow, Number.MAX_SAFE_INTEGER);
      }
    }
    this.seenEpoch = state.epoch;
    this.seenFirstRow = firstRow;
    for (const placement of store.near) {
      this.hideUnderText(placement);
      if (placement.row + placement.rows <= screenTop) store.near.delete(placement);
    }
    // Any write may have printed or erased placeholders.
    if (store.virtualCount > 0) store.version++;
  }

  private hideUnderText(placement: Placement): void {
    const { state, screenTop } = this;
    const screen = placement.onAlternate ? state.alternate : state.main;
    this.hideCells(placement, band(state.history.firstRow, screenTop + state.rows), (row) => {
      const text = row < screenTop ? state.historyRow(row) : screen?.grid.row(row - screenTop);
      if (text?.changedAt !== state.stamp) return undefined;
      return (column) => column < text.used && text.contentAt(column) >= SPACE;
    });
  }

  /** Hides a Sixel image's cells in a box: in each row, those that pass the test that `testFor` gives. */
  private hideCells(
    placement: Placement,
    within: Box,
    testFor: (row: number) => ((column: number) => boolean) | undefined,
  ): void {
    const { shown } = placement;
    const box = shown && intersect(placement, within);
    if (!shown || !box) return;
    let hasChanged = false;
    for (let row = box.row; row < box.row + box.rows; row++) {
      const isHidden = testFor(row);
      for (let column = box.column; isHidden && column < box.column + box.columns; column++) {
        const index = cellIndex(placement, row, column);
        if (shown[index] === 0 || !isHidden(column)) continue;
        shown[index] = 0;
        hasChanged = true;
      }
    }
    if (!hasChanged) return;
    this.store.version++;
    if (!shown.includes(1)) this.store.remove(placement);
  }
}
