import { MAX_IMAGE_BYTES, MAX_IMAGE_SIDE } from "../limits.ts";
import type { Picture } from "./view.ts";

export const BYTES_PER_PIXEL = 4;
export const OPAQUE = 0xff;

/** Why an image was refused. The message is a reply of the kitty protocol: a code, a colon and some words. */
export class ImageError extends Error {}

let lastKey = 0;

export function makePicture(width: number, height: number, rgba: Uint8Array): Picture {
  return { key: ++lastKey, width, height, rgba };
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

/** Stops as soon as the output passes `limit`. */
export function inflate(bytes: Uint8Array, limit: number): Uint8Array {
  const { inflateSync }: typeof import("node:zlib") = require("node:zlib");
  try {
    return inflateSync(bytes, { maxOutputLength: limit });
  } catch {
    throw new ImageError("EINVAL:the compressed data is damaged, or larger than the image");
  }
}

export function addAlpha(rgb: Uint8Array, rgba: Uint8Array): void {
  for (let from = 0, to = 0; from < rgb.length; from += 3, to += BYTES_PER_PIXEL) {
    rgba[to] = rgb[from]!;
    rgba[to + 1] = rgb[from + 1]!;
    rgba[to + 2] = rgb[from + 2]!;
    rgba[to + 3] = OPAQUE;
  }
}
