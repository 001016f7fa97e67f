import { MAX_IMAGE_BYTES } from "../limits.ts";
import {
  addAlpha,
  BYTES_PER_PIXEL,
  ImageError,
  inflate,
  makePicture,
  OPAQUE,
  requireSize,
  tooLarge,
} from "./picture.ts";
import type { Picture } from "./view.ts";

// The PNG libraries for JavaScript inflate without a limit, at least for interlaced files, so this is done here.

const SIGNATURE = "\x89PNG\r\n\x1a\n";
const HEADER_BYTES = 13;
/** A chunk's length, name and checksum. */
const CHUNK_FRAME_BYTES = 12;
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

export function decodePng(bytes: Uint8Array): Picture {
  const { chunks, compressed } = readChunks(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const header = chunks.IHDR;
  if (header?.length !== HEADER_BYTES) throw damaged();
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  requireSize(width, height);
  const format = formatOf(header[8]!, header[9]!, chunks.PLTE, chunks.tRNS);
  const bits = format.depth * format.channels;
  if ((width * height * bits) / 8 > MAX_IMAGE_BYTES) throw tooLarge();

  const passes = (header[12] ? ADAM7 : ONE_PASS).map(([x, y, across, down]) => {
    const pixels = Math.ceil((width - x) / across);
    const lines = pixels > 0 ? Math.ceil((height - y) / down) : 0;
    return { x, y, across, down, pixels, lines, lineBytes: Math.ceil((pixels * bits) / 8) };
  });
  const size = passes.reduce((sum, { lines, lineBytes }) => sum + lines * (1 + lineBytes), 0);
  const data = inflate(compressed, size);
  if (data.length < size) throw damaged();

  const rgba = new Uint8Array(width * height * BYTES_PER_PIXEL);
  let at = 0;
  for (const { x, y, across, down, pixels, lines, lineBytes } of passes) {
    let above: Uint8Array = new Uint8Array(lineBytes);
    for (let index = 0; index < lines; index++, at += 1 + lineBytes) {
      const line = data.subarray(at + 1, at + 1 + lineBytes);
      unfilter(data[at]!, line, above, Math.ceil(bits / 8));
      const target = rgba.subarray(((y + index * down) * width + x) * BYTES_PER_PIXEL);
      const isPlain = format.depth === 8 && across === 1 && !format.colorKey;
      if (isPlain && format.channels === BYTES_PER_PIXEL) target.set(line);
      else if (isPlain && format.channels === 3) addAlpha(line, target);
      else convert(format, line, pixels, target, across * BYTES_PER_PIXEL);
      above = line;
    }
  }
  return makePicture(width, height, rgba);
}

function readChunks(file: Buffer): { chunks: Record<string, Buffer | undefined>; compressed: Uint8Array } {
  if (file.toString("latin1", 0, SIGNATURE.length) !== SIGNATURE) throw damaged();
  const chunks: Record<string, Buffer> = {};
  const compressed = Buffer.allocUnsafe(file.length);
  let length = 0;
  for (let at = SIGNATURE.length; at + CHUNK_FRAME_BYTES <= file.length; ) {
    const start = at + 8;
    const end = start + file.readUInt32BE(at);
    const name = file.toString("latin1", at + 4, start);
    if (end > file.length || !/^[a-z]{4}$/i.test(name)) throw damaged();
    if (name === "IEND") break;
    if (name === "IDAT") length += file.copy(compressed, length, start, end);
    else if (name === "IHDR" || name === "PLTE" || name === "tRNS") chunks[name] = file.subarray(start, end);
    at = end + 4;
  }
  return { chunks, compressed: compressed.subarray(0, length) };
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
