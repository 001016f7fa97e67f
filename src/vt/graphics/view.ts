// Images as the renderer sees them.

export interface Picture {
  /** Unique in the process. A picture's pixels never change. */
  readonly key: number;
  readonly width: number;
  readonly height: number;
  readonly rgba: Uint8Array;
  /** How many drawings in progress need its pixels; see `pin`. */
  pins: number;
  /** Its terminal has no more use for it, so the last `unpin` frees its pixels. */
  isDropped: boolean;
}

/** A part of a picture, in pixels. */
export interface PixelRect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface PlacedPicture {
  readonly picture: Picture;
  readonly source: PixelRect;
  /** Absolute. With `column`, `columns` and `rows`, the box of cells that it touches. */
  readonly row: number;
  readonly column: number;
  readonly columns: number;
  readonly rows: number;
  /** The size at which `source` is shown, in cells and fractions of them. It fits in the box. */
  readonly width: number;
  readonly height: number;
  /** How far from the box's corner it starts, in fractions of a cell. Without them, it starts at the corner. */
  readonly left?: number;
  readonly top?: number;
  /** Below zero, it lies under the text. */
  readonly z: number;
  /** It is a Sixel image, whose cells are lost to text that is printed in them. */
  readonly textErases: boolean;
}

export interface ImagesView {
  /** Rises when placements change, other than by scrolling with the text. It is 0 until the first image. */
  readonly version: number;
  /**
   * What touches the rows `[fromRow, toRow)`, back to front. It includes what Unicode placeholders in those rows
   * stand for, and leaves out the parts that text has erased.
   */
  between(fromRow: number, toRow: number): readonly PlacedPicture[];
}

export const NO_IMAGES: ImagesView = { version: 0, between: () => [] };
