import { MAX_IMAGE_BYTES, MAX_IMAGE_SIDE } from "../limits.ts";
import type { Steps } from "../work.ts";
import type { Picture } from "./view.ts";

export const BYTES_PER_PIXEL = 4;
export const OPAQUE = 0xff;

/** Why an image was refused. The message is a reply of the kitty protocol: a code, a colon and some words. */
export class ImageError extends Error {}

/** Takes an image's data in pieces, cut anywhere. Both calls may throw an `ImageError`. */
export interface Decoder {
  /** The memory that it has taken for pixels. */
  readonly bytes: number;
  write(data: Uint8Array): Steps;
  finish(): Picture;
  /** Frees what it has, but for a picture that it has finished. */
  close(): void;
}

/** Anything smaller is left to the collector. */
const LEAST_FREED_BYTES = 64 << 10;

let lastKey = 0;

export function makePicture(width: number, height: number, rgba: Uint8Array): Picture {
  return { key: ++lastKey, width, height, rgba, pins: 0, isDropped: false };
}

export function isAllowedSize(width: number, height: number): boolean {
  return Math.max(width, height) <= MAX_IMAGE_SIDE && width * height * BYTES_PER_PIXEL <= MAX_IMAGE_BYTES;
}

export function tooLarge(): ImageError {
  return new ImageError(`EFBIG:an image may have ${MAX_IMAGE_SIDE} pixels a side and ${MAX_IMAGE_BYTES >> 20} MiB`);
}

export function requireSize(width: number, height: number): void {
  if (width === 0 || height === 0) throw new ImageError("EINVAL:the image has no width or no height");
  if (!isAllowedSize(width, height)) throw tooLarge();
}

/** Frees pixels now. The collector would wait until there is as much garbage as there are pictures. */
export function free({ buffer }: ArrayBufferView): void {
  if (buffer.byteLength >= LEAST_FREED_BYTES) (buffer as ArrayBuffer).transfer(0);
}

/** Keeps a picture's pixels for drawing, even if its terminal drops it, until `unpin`. */
export function pin(picture: Picture): void {
  picture.pins++;
}

export function unpin(picture: Picture): void {
  picture.pins--;
  if (picture.isDropped) drop(picture);
}

/** The picture's terminal has no more use for it. */
export function drop(picture: Picture): void {
  picture.isDropped = true;
  if (picture.pins === 0) free(picture.rgba);
}

export function addAlpha(rgb: Uint8Array, rgba: Uint8Array): void {
  for (let from = 0, to = 0; from < rgb.length; from += 3, to += BYTES_PER_PIXEL) {
    rgba[to] = rgb[from]!;
    rgba[to + 1] = rgb[from + 1]!;
    rgba[to + 2] = rgb[from + 2]!;
    rgba[to + 3] = OPAQUE;
  }
}
