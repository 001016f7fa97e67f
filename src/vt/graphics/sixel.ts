import { cellPixelsOf } from "../callbacks.ts";
import { noteGarbage } from "../garbage.ts";
import { cursorIsBetweenSides, index, scrollsIntoHistory } from "../screen/scroll.ts";
import type { TerminalState } from "../screen/state.ts";
import type { Steps } from "../work.ts";
import { type Graphics, graphicsOf } from "./graphics.ts";
import { BYTES_PER_PIXEL } from "./picture.ts";
import { crop, type Geometry, type Placement } from "./placement.ts";
import { SixelDecoder } from "./sixel-decoder.ts";
import type { Picture } from "./view.ts";

/** A Sixel string that is being read. */
export class SixelString {
  private readonly decoder = new SixelDecoder();
  private readonly graphics: Graphics;
  private heldBytes = 0;

  /** If `isTransparent`, the cells in which the image paints nothing keep what they show. */
  constructor(
    state: TerminalState,
    private readonly isTransparent: boolean,
  ) {
    this.graphics = graphicsOf(state);
  }

  /** The bytes are copied, since a pause may outlast them. */
  write(bytes: Uint8Array, from: number, to: number): void {
    this.graphics.state.work.run(this.decode(new Uint8Array(bytes.subarray(from, to))));
  }

  end(isComplete: boolean): void {
    if (isComplete) this.graphics.state.work.run(this.show());
    else this.release();
  }

  private *decode(bytes: Uint8Array): Steps {
    const { decoder } = this;
    noteGarbage(bytes.length);
    yield* decoder.write(bytes);
    if (decoder.bytes === this.heldBytes) return;
    this.heldBytes = decoder.bytes;
    this.graphics.store.budget.hold(decoder, decoder.bytes, () => decoder.abandon());
  }

  private *show(): Steps {
    let picture: Picture | undefined;
    try {
      picture = yield* this.decoder.finish();
    } finally {
      this.release();
    }
    if (picture) yield* place(this.graphics, picture, this.isTransparent);
  }

  private release(): void {
    this.graphics.store.budget.release(this.decoder);
    this.decoder.abandon();
  }
}

/** As in xterm, the cursor ends in the image's last row, and in the column where it was. */
function* place(graphics: Graphics, picture: Picture, isTransparent: boolean): Steps {
  const { state, store } = graphics;
  const { cursor, margins } = state;
  const isAtHome = state.modes.sixelAtHome;
  const cell = cellPixelsOf(state.callbacks);
  const [width, height] = [picture.width / cell.width, picture.height / cell.height];
  const column = isAtHome ? 0 : cursor.column;
  const columns = Math.min(Math.ceil(width), state.columns - column);
  const allRows = Math.ceil(height);
  const cells = isTransparent ? yield* paintedCells(picture, cell, columns) : new Uint8Array(columns * allRows).fill(1);

  const firstRow = isAtHome ? 0 : cursor.row;
  const scrolls = !isAtHome && cursor.row <= margins.bottom && cursorIsBetweenSides(state);
  const rows = scrolls ? allRows : Math.min(allRows, state.rows - firstRow);
  for (let row = 0; row < rows; row++) {
    if (row > 0 && !isAtHome) index(state);
    emptyCells(state, isAtHome ? row : cursor.row, column, cells.subarray(row * columns, (row + 1) * columns));
    if (!isAtHome) yield columns;
  }

  const row = graphics.screenTop + (isAtHome ? 0 : cursor.row - rows + 1);
  const source = { x: 0, y: 0, width: picture.width, height: picture.height };
  const whole: Geometry = { row, column, columns, rows, source, left: 0, top: 0, width, height };
  const shown = cells.subarray(0, rows * columns);
  graphics.cover(whole, shown);
  if (!shown.includes(1)) return;
  const { onAlternate } = state;
  const placement: Placement = { ...crop(whole, whole)!, image: store.add(picture), id: 0, z: 0, shown, onAlternate };
  store.place(placement);
  if (scrolls && !scrollsIntoHistory(state)) {
    store.keepRows(placement, graphics.screenTop + Math.min(firstRow, margins.top), row + rows);
  }
}

function emptyCells(state: TerminalState, rowIndex: number, column: number, cells: Uint8Array): void {
  const row = state.editRow(rowIndex);
  for (let at = column; at < Math.min(row.used, column + cells.length); at++) {
    if (cells[at - column] === 1 && row.contentAt(at) !== 0) row.fill(at, at + 1, 0, state.eraseStyle());
  }
}

/** 1 for each cell in which the picture has a pixel. */
function* paintedCells(picture: Picture, cell: { width: number; height: number }, columns: number): Steps<Uint8Array> {
  const cells = new Uint8Array(columns * Math.ceil(picture.height / cell.height));
  for (let y = 0; y < picture.height; y++) {
    const first = Math.floor(y / cell.height) * columns;
    for (let column = 0; column < columns; column++) {
      const end = Math.min((column + 1) * cell.width, picture.width);
      for (let x = Math.floor(column * cell.width); x < end && cells[first + column] === 0; x++) {
        if (picture.rgba[(y * picture.width + x) * BYTES_PER_PIXEL + 3] !== 0) cells[first + column] = 1;
      }
    }
    yield picture.width;
  }
  return cells;
}
