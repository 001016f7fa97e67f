import type { Rect } from "../../layout/rect.ts";
import type { Picture } from "../../vt/graphics/view.ts";
import type { Steps } from "../../vt/work.ts";
import type { CellPixels } from "../abilities.ts";
import type { Patch } from "./patches.ts";

export type Bitmap = Pick<Picture, "width" | "height" | "rgba">;

/** A pixel is the mean of at most this many along each side, so the work depends on the result's size alone. */
const MAX_SAMPLES = 3;
const OUTSIDE = -1;

/** How a side of a picture's source lies along a side of its box, in the tty's pixels. */
export interface Axis {
  sourceStart: number;
  sourceLength: number;
  start: number;
  length: number;
}

export function axesOf({ placed }: Patch, cell: CellPixels): [across: Axis, down: Axis] {
  const { source, left = 0, top = 0, width, height } = placed;
  const axis = (sourceStart: number, sourceLength: number, offset: number, cells: number, pixels: number): Axis => {
    const start = Math.round(offset * pixels);
    return { sourceStart, sourceLength, start, length: Math.max(1, Math.round((offset + cells) * pixels) - start) };
  };
  return [
    axis(source.x, source.width, left, width, cell.width),
    axis(source.y, source.height, top, height, cell.height),
  ];
}

/** A patch's picture as it looks in an area of the window: transparent wherever it does not reach. */
export function* resample(patch: Patch, area: Rect, cell: CellPixels): Steps<Bitmap> {
  const { picture } = patch.placed;
  const [across, down] = axesOf(patch, cell);
  const width = area.columns * cell.width;
  const height = area.rows * cell.height;
  const columns = samplesAlong(across, (area.x - patch.box.x) * cell.width, width, picture.width);
  const rows = samplesAlong(down, (area.y - patch.box.y) * cell.height, height, picture.height);
  const rowSamples = rows.length / height;
  const rgba = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    if (rows[y * rowSamples] === OUTSIDE) continue;
    const line = rgba.subarray(y * width * 4, (y + 1) * width * 4);
    resampleLine(picture, rows.subarray(y * rowSamples, (y + 1) * rowSamples), columns, line);
    yield width + columns.length * rowSamples;
  }
  return { width, height, rgba };
}

/** This runs for every pixel. Colours are weighted by their opacity, or hidden ones would tint the edges. */
function resampleLine({ width, rgba: source }: Picture, rows: Int32Array, columns: Int32Array, line: Uint8Array): void {
  const columnSamples = (4 * columns.length) / line.length;
  for (let at = 0, first = 0; at < line.length; at += 4, first += columnSamples) {
    if (columns[first] === OUTSIDE) continue;
    let red = 0;
    let green = 0;
    let blue = 0;
    let opacity = 0;
    for (let row = 0; row < rows.length; row++) {
      for (let column = first; column < first + columnSamples; column++) {
        const from = (rows[row]! * width + columns[column]!) * 4;
        const alpha = source[from + 3]!;
        red += source[from]! * alpha;
        green += source[from + 1]! * alpha;
        blue += source[from + 2]! * alpha;
        opacity += alpha;
      }
    }
    if (opacity === 0) continue;
    line[at] = red / opacity;
    line[at + 1] = green / opacity;
    line[at + 2] = blue / opacity;
    line[at + 3] = opacity / (rows.length * columnSamples);
  }
}

/** For each of `count` pixels from `first` on, an equal number of the source's pixels that it stands for. */
function samplesAlong(axis: Axis, first: number, count: number, limit: number): Int32Array {
  const step = axis.sourceLength / axis.length;
  const each = Math.max(1, Math.min(MAX_SAMPLES, Math.ceil(step)));
  return new Int32Array(count * each).map((_, index) => {
    const position = first - axis.start + (index + 0.5) / each;
    if (position < 0 || position >= axis.length) return OUTSIDE;
    return Math.min(limit - 1, Math.floor(axis.sourceStart + position * step));
  });
}
