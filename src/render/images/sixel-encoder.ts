import { free } from "../../vt/graphics/picture.ts";
import type { Steps } from "../../vt/work.ts";
import { ByteWriter } from "../byte-writer.ts";
import { quantize, TRANSPARENT } from "./quantize.ts";
import type { Bitmap } from "./resample.ts";

export const BAND_HEIGHT = 6;
/** The character for six pixels of which none is set. */
const EMPTY_SIXEL = 0x3f;
const SHORTEST_REPEAT = 4;
/** Enough for choosing a colour and returning to the left edge. */
const BYTES_AROUND_PASS = 16;

/** A whole Sixel sequence with square pixels, which leaves the screen alone where the bitmap is transparent. */
export function* encodeSixel(bitmap: Bitmap, registers: number): Steps<Uint8Array> {
  const { width, height } = bitmap;
  const { palette, indexes } = yield* quantize(bitmap, registers);
  if (palette.length === 0) return new Uint8Array(0);
  const output = new ByteWriter();
  output.text(`\x1bP0;1q"1;1;${width};${height}`);
  for (const [index, color] of palette.entries()) {
    output.text(`#${index};2;${color.map((channel) => Math.round((channel * 100) / 255)).join(";")}`);
  }
  // A band is drawn in one pass for each of its colours: a row of `sixels`, which is empty from `ends` on.
  const sixels = new Uint8Array(palette.length * width);
  const ends = new Int32Array(palette.length);
  for (let top = 0; top < height; top += BAND_HEIGHT) {
    fillBand(indexes.subarray(top * width, Math.min(height, top + BAND_HEIGHT) * width), width, sixels, ends);
    if (top > 0) output.text("-");
    for (let index = 0; index < palette.length; index++) {
      if (ends[index]! > 0) writePass(output, index, sixels.subarray(index * width, index * width + ends[index]!));
    }
    yield BAND_HEIGHT * width + ends.reduce((sum, end) => sum + end, 0) / 2;
    sixels.fill(0);
    ends.fill(0);
  }
  output.text("\x1b\\");
  const image = output.view().slice();
  for (const used of [indexes, sixels, output.bytes]) free(used);
  return image;
}

function fillBand(indexes: Int16Array, width: number, sixels: Uint8Array, ends: Int32Array): void {
  for (let start = 0, bit = 1; start < indexes.length; start += width, bit <<= 1) {
    for (let x = 0; x < width; x++) {
      const index = indexes[start + x]!;
      if (index === TRANSPARENT) continue;
      sixels[index * width + x]! |= bit;
      if (x >= ends[index]!) ends[index] = x + 1;
    }
  }
}

function writePass(output: ByteWriter, index: number, sixels: Uint8Array): void {
  output.reserve(sixels.length + BYTES_AROUND_PASS);
  output.ascii("#");
  output.decimal(index);
  for (let x = 0; x < sixels.length; ) {
    const start = x;
    const bits = sixels[x]!;
    while (x < sixels.length && sixels[x] === bits) x++;
    const isRepeat = x - start >= SHORTEST_REPEAT;
    if (isRepeat) {
      output.ascii("!");
      output.decimal(x - start);
    }
    for (let count = isRepeat ? 1 : x - start; count > 0; count--) output.byte(EMPTY_SIXEL + bits);
  }
  output.ascii("$");
}
