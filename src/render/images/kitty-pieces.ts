// Cuts and scales a visible patch of a picture into placements that kitty's protocol can express.

import type { Steps } from "../../vt/work.ts";
import type { TtyImages } from "../abilities.ts";
import { nameOf, type Patch, pixelsIn, tilesOf } from "./patches.ts";
import { type Axis, axesOf, type Bitmap, resample } from "./resample.ts";

/** Of a larger picture only what is seen is sent, at the size at which it is seen. */
const MAX_WHOLE_PIXELS = 2_100_000;

/** One placement on the tty, and the image that it needs there. */
export interface Piece {
  patch: Patch;
  imageName: string;
  /** Scales its pixels. Without this, they are the picture's own. */
  scale?(): Steps<Bitmap>;
  /** The cell where it starts. */
  x: number;
  y: number;
  /** The keys that crop and size it. */
  geometry: string;
}

/**
 * A terminal shows an image at its own size, or stretched to the end of a cell. A picture that needs one of these is
 * sent as it is; any other is scaled here, and padded to whole cells.
 */
export function piecesOf(patch: Patch, { cell }: TtyImages): Piece[] {
  const { picture } = patch.placed;
  const [across, down] = axesOf(patch, cell);
  const isNatural = [across, down].every(({ length, sourceLength }) => length === sourceLength);
  const fillsCells = fills(across, cell.width) && fills(down, cell.height);
  const { box, area } = patch;
  if ((isNatural || fillsCells) && picture.width * picture.height <= MAX_WHOLE_PIXELS) {
    const x = crop(across, area.x - box.x, area.columns, cell.width);
    const y = crop(down, area.y - box.y, area.rows, cell.height);
    if (x === undefined || y === undefined) return [];
    const size = fillsCells ? `,c=${x.cells},r=${y.cells}` : "";
    const geometry = `x=${x.start},y=${y.start},w=${x.length},h=${y.length},X=${x.offset},Y=${y.offset}${size}`;
    return [{ patch, imageName: `${picture.key}`, x: box.x + x.cell, y: box.y + y.cell, geometry }];
  }
  const isSmall = pixelsIn(box, cell) <= MAX_WHOLE_PIXELS;
  return (isSmall ? [patch] : tilesOf(patch, cell)).map((part) => {
    const { x, y, columns, rows } = part.area;
    const sent = isSmall ? box : part.area;
    const corner = `x=${(x - sent.x) * cell.width},y=${(y - sent.y) * cell.height}`;
    const geometry = `${corner},w=${columns * cell.width},h=${rows * cell.height},c=${columns},r=${rows}`;
    return { patch: part, imageName: nameOf(part, sent), scale: () => resample(part, sent, cell), x, y, geometry };
  });
}

function fills({ start, length }: Axis, cellSize: number): boolean {
  return start === 0 && length % cellSize === 0;
}

interface Crop {
  /** In the picture's pixels. */
  start: number;
  length: number;
  /** In the box's cells. */
  cell: number;
  cells: number;
  /** In the tty's pixels, from the start of `cell`. */
  offset: number;
}

/** The part of an axis that lies in `cells` cells from `firstCell` on. */
function crop(axis: Axis, firstCell: number, cells: number, cellSize: number): Crop | undefined {
  const from = Math.max(axis.start, firstCell * cellSize);
  const to = Math.min(axis.start + axis.length, (firstCell + cells) * cellSize);
  if (from >= to) return undefined;
  const inSource = (pixel: number): number =>
    axis.sourceStart + ((pixel - axis.start) * axis.sourceLength) / axis.length;
  const start = Math.floor(inSource(from));
  const cell = Math.floor(from / cellSize);
  const length = Math.max(1, Math.round(inSource(to)) - start);
  return { start, length, cell, cells: Math.ceil(to / cellSize) - cell, offset: from % cellSize };
}
