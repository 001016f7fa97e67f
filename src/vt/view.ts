import type { ImagesView } from "./graphics/view.ts";
import type { ColorOverrides } from "./palette.ts";

/** One row of cells, as readers outside the emulator see it. */
export interface RowView {
  /** `WORDS_PER_CELL` words for each column; see cell.ts. */
  readonly cells: Uint32Array;
  /** Every cell from this column on is empty and has the default style. */
  readonly used: number;
  /** The text goes on in the next row. */
  readonly wrapped: boolean;
  /** The terminal's `stamp` when the row was last written. Scrolling moves a row without changing it. */
  readonly changedAt: number;
  /** The text of a cell whose content has the CLUSTER flag. */
  clusterText(content: number): string;
}

export interface CursorView {
  readonly column: number;
  /** From the top of the screen. */
  readonly row: number;
  readonly visible: boolean;
  /** As in DECSCUSR; 0 is the tty's default. */
  readonly shape: number;
}

/**
 * What drawing needs from an emulator.
 *
 * Rows have absolute numbers that scrolling does not change: history is `[firstRow, screenTop)` and the screen
 * is `[screenTop, screenTop + rows)`.
 */
export interface TerminalView {
  readonly columns: number;
  readonly rows: number;
  readonly firstRow: number;
  readonly screenTop: number;
  readonly cursor: CursorView;
  /** Rises with every write. */
  readonly stamp: number;
  /** Rises when rows may look different although they were not written, as after a resize. */
  readonly epoch: number;
  /** The whole screen is shown in reverse video. */
  readonly reverseVideo: boolean;
  /** The colours that the program has set. The object is replaced when they change, and `epoch` rises. */
  readonly colors: ColorOverrides;
  /** The style table; see style.ts. Unpacking history can replace it, so read it after `rowAt`. */
  readonly styleWords: Uint32Array;
  readonly images: ImagesView;
  /** A screen row keeps its identity as it scrolls. A history row is unpacked, and valid until the next call. */
  rowAt(absoluteRow: number): RowView;
  /** The target of the hyperlink that a style names. */
  linkTarget(linkId: number): string | undefined;
}
