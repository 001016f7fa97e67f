import { MAX_IMAGE_BYTES } from "../limits.ts";
import type { Steps } from "../work.ts";
import {
  addAlpha,
  BYTES_PER_PIXEL,
  type Decoder,
  free,
  ImageError,
  makePicture,
  OPAQUE,
  requireSize,
  tooLarge,
} from "./picture.ts";
import type { Picture } from "./view.ts";
import { Inflater } from "./zlib.ts";

// The PNG libraries for JavaScript inflate without a limit, at least for interlaced files, so this is done here.

const SIGNATURE = "\x89PNG\r\n\x1a\n";
const HEADER_BYTES = 13;
/** A chunk's length and name. */
const HEADING_BYTES = 8;
const CHECKSUM_BYTES = 4;
/** The longest chunk that matters, other than pixels, is a palette. */
const MAX_KEPT_BYTES = 3 * 256;
const WORK_PER_PART = 256;
const INDEXED = 3;
const COLOR_TYPES: Record<number, { channels: number; depths: number[] }> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [INDEXED]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};

/** The first pixel of a pass, and its steps. */
type Pass = [x: number, y: number, across: number, down: number];
const ONE_PASS: Pass[] = [[0, 0, 1, 1]];
const ADAM7: Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

interface Format {
  depth: number;
  channels: number;
  /** RGBA for each index, if the image is indexed. */
  palette: Uint8Array | undefined;
  /** The samples of the one colour that is transparent. */
  colorKey: number[] | undefined;
}

function damaged(): ImageError {
  return new ImageError("EBADPNG:the PNG is damaged");
}

/** Decodes a PNG as it arrives, and keeps only the picture and two of its lines. */
export class PngDecoder implements Decoder {
  /** The part of the file that is being read, and how much of it is still to come. */
  private part = "signature";
  private left = SIGNATURE.length;
  private readonly kept = Buffer.alloc(MAX_KEPT_BYTES);
  private keptLength = 0;
  private readonly chunks: Record<string, Buffer | undefined> = {};
  private raster: Raster | undefined;

  get bytes(): number {
    return this.raster?.rgba.length ?? 0;
  }

  *write(data: Uint8Array): Steps {
    for (let at = 0; at < data.length && this.part !== "IEND"; ) {
      const piece = data.subarray(at, at + this.left);
      at += piece.length;
      this.left -= piece.length;
      if (this.part === "IDAT") {
        this.raster ??= new Raster(this.chunks);
        yield* this.raster.inflater.write(piece);
      } else {
        const wanted = piece.subarray(0, MAX_KEPT_BYTES - this.keptLength);
        this.kept.set(wanted, this.keptLength);
        this.keptLength += wanted.length;
      }
      if (this.left === 0) this.endPart();
      yield WORK_PER_PART;
    }
  }

  finish(): Picture {
    if (!this.raster?.isWhole) throw damaged();
    const { width, height, rgba, inflater } = this.raster;
    inflater.finish();
    inflater.close();
    this.raster = undefined;
    return makePicture(width, height, rgba);
  }

  close(): void {
    if (!this.raster) return;
    this.raster.inflater.close();
    free(this.raster.rgba);
  }

  /** Chunks have names of four letters, and the parts around them longer ones. */
  private endPart(): void {
    const { part } = this;
    const bytes = this.kept.subarray(0, this.keptLength);
    this.keptLength = 0;
    if (part === "signature" && bytes.toString("latin1") !== SIGNATURE) throw damaged();
    if (part === "IHDR" || part === "PLTE" || part === "tRNS") this.chunks[part] = Buffer.from(bytes);
    if (part === "heading") {
      [this.part, this.left] = [bytes.toString("latin1", 4), bytes.readUInt32BE(0)];
      if (!/^[a-z]{4}$/i.test(this.part)) throw damaged();
    } else if (part === "signature" || part === "checksum") {
      [this.part, this.left] = ["heading", HEADING_BYTES];
    } else {
      [this.part, this.left] = ["checksum", CHECKSUM_BYTES];
    }
  }
}

interface Sweep {
  pass: Pass;
  pixels: number;
  lines: number;
  /** With the byte that names the filter. */
  lineBytes: number;
}

/** Turns the compressed lines of a PNG into pixels. */
class Raster {
  readonly width: number;
  readonly height: number;
  readonly rgba: Uint8Array;
  readonly inflater: Inflater;
  private readonly format: Format;
  /** The passes that are still to come, and the line that the first has reached. */
  private readonly sweeps: Sweep[];
  private lineIndex = 0;
  private line: Uint8Array;
  private above: Uint8Array;
  private filled = 0;

  constructor({ IHDR: header, PLTE: colors, tRNS: transparency }: Record<string, Buffer | undefined>) {
    if (header?.length !== HEADER_BYTES) throw damaged();
    const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
    requireSize(width, height);
    this.format = formatOf(header[8]!, header[9]!, colors, transparency);
    const bits = this.format.depth * this.format.channels;
    if ((width * height * bits) / 8 > MAX_IMAGE_BYTES) throw tooLarge();
    const sweepOf = (pass: Pass): Sweep => {
      const [x, y, across, down] = pass;
      const pixels = Math.ceil((width - x) / across);
      return { pass, pixels, lines: Math.ceil((height - y) / down), lineBytes: 1 + Math.ceil((pixels * bits) / 8) };
    };
    this.sweeps = (header[12] ? ADAM7 : ONE_PASS).map(sweepOf).filter(({ pixels, lines }) => pixels > 0 && lines > 0);
    this.width = width;
    this.height = height;
    this.rgba = new Uint8Array(width * height * BYTES_PER_PIXEL);
    this.line = new Uint8Array(1 + Math.ceil((width * bits) / 8));
    this.above = new Uint8Array(this.line.length);
    const size = this.sweeps.reduce((sum, { lines, lineBytes }) => sum + lines * lineBytes, 0);
    this.inflater = new Inflater(size, (bytes) => this.take(bytes));
  }

  get isWhole(): boolean {
    return this.sweeps.length === 0;
  }

  private *take(bytes: Uint8Array): Steps {
    for (let at = 0; at < bytes.length; ) {
      const sweep = this.sweeps[0]!;
      const piece = bytes.subarray(at, at + sweep.lineBytes - this.filled);
      this.line.set(piece, this.filled);
      this.filled += piece.length;
      at += piece.length;
      if (this.filled < sweep.lineBytes) return;
      this.endLine(sweep);
      yield WORK_PER_PART + sweep.lineBytes + sweep.pixels;
    }
  }

  private endLine({ pass: [x, y, across, down], pixels, lines, lineBytes }: Sweep): void {
    const { format } = this;
    const line = this.line.subarray(1, lineBytes);
    unfilter(this.line[0]!, line, this.above.subarray(1), Math.ceil((format.depth * format.channels) / 8));
    const target = this.rgba.subarray(((y + this.lineIndex * down) * this.width + x) * BYTES_PER_PIXEL);
    const isPlain = format.depth === 8 && across === 1 && !format.colorKey;
    if (isPlain && format.channels === BYTES_PER_PIXEL) target.set(line);
    else if (isPlain && format.channels === 3) addAlpha(line, target);
    else convert(format, line, pixels, target, across * BYTES_PER_PIXEL);
    [this.line, this.above] = [this.above, this.line];
    this.filled = 0;
    if (++this.lineIndex < lines) return;
    this.sweeps.shift();
    this.lineIndex = 0;
    this.above.fill(0);
  }
}

function formatOf(depth: number, colorType: number, colors?: Buffer, transparency?: Buffer): Format {
  const type = COLOR_TYPES[colorType];
  if (!type?.depths.includes(depth)) throw damaged();
  const { channels } = type;
  if (colorType !== INDEXED) {
    const colorKey =
      transparency?.length === 2 * channels
        ? Array.from({ length: channels }, (_, channel) => transparency.readUInt16BE(2 * channel))
        : undefined;
    return { depth, channels, palette: undefined, colorKey };
  }
  if (!colors) throw damaged();
  const palette = new Uint8Array(BYTES_PER_PIXEL << depth);
  for (let index = 0; index < 1 << depth; index++) {
    palette.set(colors.subarray(3 * index, 3 * index + 3), index * BYTES_PER_PIXEL);
    palette[index * BYTES_PER_PIXEL + 3] = transparency?.[index] ?? OPAQUE;
  }
  return { depth, channels, palette, colorKey: undefined };
}

/** Adds to each byte what its filter predicted from the bytes to its left and above. */
function unfilter(filter: number, line: Uint8Array, above: Uint8Array, step: number): void {
  if (filter === 0) return;
  if (filter > 4) throw damaged();
  for (let at = 0; at < line.length; at++) {
    const left = at < step ? 0 : line[at - step]!;
    const up = above[at]!;
    if (filter === 1) line[at]! += left;
    else if (filter === 2) line[at]! += up;
    else if (filter === 3) line[at]! += (left + up) >> 1;
    else line[at]! += paeth(left, up, at < step ? 0 : above[at - step]!);
  }
}

const paeth = (left: number, up: number, corner: number): number => {
  const fromLeft = Math.abs(up - corner);
  const fromUp = Math.abs(left - corner);
  const fromCorner = Math.abs(left + up - 2 * corner);
  if (fromLeft <= fromUp && fromLeft <= fromCorner) return left;
  return fromUp <= fromCorner ? up : corner;
};

const sampleAt = (line: Uint8Array, index: number, depth: number): number => {
  if (depth === 8) return line[index]!;
  if (depth === 16) return (line[2 * index]! << 8) | line[2 * index + 1]!;
  const bit = index * depth;
  return (line[bit >> 3]! >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
};

function convert(format: Format, line: Uint8Array, pixels: number, target: Uint8Array, step: number): void {
  const { depth, channels, palette, colorKey } = format;
  const scale = OPAQUE / (2 ** depth - 1);
  const isGrey = channels < 3;
  for (let pixel = 0, at = 0; pixel < pixels; pixel++, at += step) {
    const first = pixel * channels;
    const red = sampleAt(line, first, depth);
    if (palette) {
      for (let byte = 0; byte < BYTES_PER_PIXEL; byte++) target[at + byte] = palette[red * BYTES_PER_PIXEL + byte]!;
      continue;
    }
    const green = isGrey ? red : sampleAt(line, first + 1, depth);
    const blue = isGrey ? red : sampleAt(line, first + 2, depth);
    target[at] = red * scale + 0.5;
    target[at + 1] = green * scale + 0.5;
    target[at + 2] = blue * scale + 0.5;
    if (channels % 2 === 0) target[at + 3] = sampleAt(line, first + channels - 1, depth) * scale + 0.5;
    else if (!colorKey || red !== colorKey[0] || !(isGrey || (green === colorKey[1] && blue === colorKey[2])))
      target[at + 3] = OPAQUE;
  }
}
