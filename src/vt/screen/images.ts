import type { ImagesView } from "../graphics/view.ts";

/** A box of cells on the screen. All four edges belong to it. */
interface Region {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

/** What the screen's operations tell a terminal's images. A terminal has none until a program sends one. */
export interface ScreenImages extends ImagesView {
  /** The columns `[from, to)` of a row of the screen were erased. */
  erased(row: number, from: number, to: number): void;
  /** The text of a region moved down, or up if `distance` is negative. */
  moved(region: Region, distance: number): void;
  /** The scrolling region is about to push rows into history. */
  enteringHistory(count: number): void;
  clearScreen(): void;
  clearHistory(): void;
  /** Forgets the alternate screen, and an image that has not arrived in full. */
  programEnded(): void;
  /** Drops every image. */
  reset(): void;
  /** Catches up with text that was printed over images and rows that history lost. Follows each write and resize. */
  catchUpWithText(): void;
}
