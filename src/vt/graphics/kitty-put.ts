import { cellPixelsOf } from "../callbacks.ts";
import { MAX_DIMENSION, MAX_VIRTUAL_PLACEMENTS } from "../limits.ts";
import { carriageReturn } from "../screen/cursor.ts";
import { index } from "../screen/scroll.ts";
import type { Steps } from "../work.ts";
import type { Graphics } from "./graphics.ts";
import type { Command } from "./kitty-command.ts";
import { ImageError } from "./picture.ts";
import type { Geometry, Image } from "./placement.ts";

/** Keeps a rounding error from costing a whole cell. */
const TOLERANCE = 1e-9;
/** Scrolling by a row costs about as much as decoding this many pixels. */
const WORK_PER_ROW = 50;

/** Shows an image at the cursor, or makes it ready for placeholders. */
export function* put(graphics: Graphics, image: Image, command: Command): Steps {
  const { state, store } = graphics;
  const { cursor, onAlternate } = state;
  if (command.parentId !== 0) throw new ImageError("ENOTSUPPORTED:a placement cannot be relative to another");
  const geometry = measure(image, command, cellPixelsOf(state.callbacks));
  const id = image.id === 0 ? 0 : command.placementId;
  const others = image.virtual.filter((each) => each.id !== id || (id === 0 && !command.isVirtual));
  for (const placement of image.placements) if (id !== 0 && placement.id === id) store.remove(placement);
  if (command.isVirtual) {
    store.setVirtual(image, [...others, { ...geometry, id }].slice(-MAX_VIRTUAL_PLACEMENTS));
    return;
  }
  store.setVirtual(image, others);
  const corner = { row: graphics.screenTop + cursor.row, column: cursor.column, onAlternate };
  store.place({ ...geometry, ...corner, image, id, z: command.z, shown: undefined });
  if (command.keepsCursor) return;

  // The cursor goes to the cell after the image's last.
  for (let row = 1; row < geometry.rows; row++) {
    index(state);
    yield WORK_PER_ROW;
  }
  cursor.pendingWrap = false;
  if (cursor.column + geometry.columns < state.columns) {
    cursor.column += geometry.columns;
  } else {
    carriageReturn(state);
    index(state);
  }
}

function measure({ picture }: Image, command: Command, cell: { width: number; height: number }): Geometry {
  const { x, y } = command;
  const source = {
    x,
    y,
    width: Math.min(command.width || picture.width, picture.width - x),
    height: Math.min(command.height || picture.height, picture.height - y),
  };
  if (source.width <= 0 || source.height <= 0) throw new ImageError("EINVAL:the rectangle is outside the image");
  let left = Math.min(command.offsetX, cell.width - 1) / cell.width;
  let top = Math.min(command.offsetY, cell.height - 1) / cell.height;

  // With only one side given, the other keeps the image's shape.
  const natural = { width: source.width / cell.width, height: source.height / cell.height };
  const across = command.columns && (command.columns - left) / natural.width;
  const down = command.rows && (command.rows - top) / natural.height;
  let width = natural.width * (across || down || 1);
  let height = natural.height * (down || across || 1);
  const columns = command.columns || Math.max(1, Math.ceil(left + width - TOLERANCE));
  const rows = command.rows || Math.max(1, Math.ceil(top + height - TOLERANCE));
  if (Math.max(columns, rows) > MAX_DIMENSION) throw new ImageError("EINVAL:the placement has too many cells");

  // Placeholders never stretch an image: it is as large as fits, in the middle of its box.
  if (command.isVirtual) {
    const scale = Math.min(columns / natural.width, rows / natural.height);
    width = Math.min(natural.width * scale, columns);
    height = Math.min(natural.height * scale, rows);
    left = (columns - width) / 2;
    top = (rows - height) / 2;
  }
  return { row: 0, column: 0, columns, rows, source, left, top, width, height };
}
