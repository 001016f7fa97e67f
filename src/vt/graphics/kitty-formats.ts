// Decoders for the pixel formats of kitty's graphics protocol: raw RGB and RGBA, PNG, and either of them compressed.

import { MAX_IMAGE_BYTES } from "../limits.ts";
import type { Steps } from "../work.ts";
import type { Command } from "./kitty-command.ts";
import { BYTES_PER_PIXEL, type Decoder, free, ImageError, makePicture, OPAQUE, requireSize } from "./picture.ts";
import { PngDecoder } from "./png.ts";
import type { Picture } from "./view.ts";
import { Inflater } from "./zlib.ts";

const RGB = 24;
const RGBA = 32;
const PNG = 100;

export function decoderFor({ compression, format, pixelWidth: width, pixelHeight: height }: Command): Decoder {
  const bits = format || RGBA;
  if (compression !== "" && compression !== "z") throw new ImageError("EINVAL:unknown compression");
  if (bits !== PNG && bits !== RGB && bits !== RGBA) throw new ImageError("EINVAL:unknown format");
  const decoder = bits === PNG ? new PngDecoder() : new RawDecoder(width, height, bits === RGBA);
  if (!compression) return decoder;
  return new CompressedDecoder(decoder, bits === PNG ? MAX_IMAGE_BYTES : (width * height * bits) / 8);
}

/** Three or four bytes for each pixel. Whatever follows the last is passed over. */
class RawDecoder implements Decoder {
  private rgba: Uint8Array;
  private filled = 0;

  constructor(
    private readonly width: number,
    private readonly height: number,
    private readonly hasAlpha: boolean,
  ) {
    requireSize(width, height);
    this.rgba = new Uint8Array(width * height * BYTES_PER_PIXEL);
  }

  get bytes(): number {
    return this.rgba.length;
  }

  *write(data: Uint8Array): Steps {
    if (this.hasAlpha) {
      const wanted = data.subarray(0, this.rgba.length - this.filled);
      this.rgba.set(wanted, this.filled);
      this.filled += wanted.length;
    } else {
      this.addOpaque(data);
    }
    yield data.length;
  }

  finish(): Picture {
    const { rgba } = this;
    if (this.filled < rgba.length) throw new ImageError("ENODATA:there is too little data for the image's size");
    this.rgba = new Uint8Array(0);
    return makePicture(this.width, this.height, rgba);
  }

  close(): void {
    free(this.rgba);
  }

  private addOpaque(data: Uint8Array): void {
    const { rgba } = this;
    let to = this.filled;
    for (let from = 0; from < data.length && to < rgba.length; from++) {
      rgba[to++] = data[from]!;
      if ((to & 3) === 3) rgba[to++] = OPAQUE;
    }
    this.filled = to;
  }
}

class CompressedDecoder implements Decoder {
  private readonly inflater: Inflater;

  constructor(
    private readonly inner: Decoder,
    limit: number,
  ) {
    this.inflater = new Inflater(limit, (bytes) => this.take(bytes));
  }

  get bytes(): number {
    return this.inner.bytes;
  }

  write(data: Uint8Array): Steps {
    return this.inflater.write(data);
  }

  finish(): Picture {
    this.inflater.finish();
    return this.inner.finish();
  }

  close(): void {
    this.inflater.close();
    this.inner.close();
  }

  /** Inflating is work even if the inner decoder passes over what it gives. */
  private *take(bytes: Uint8Array): Steps {
    yield* this.inner.write(bytes);
    yield bytes.length;
  }
}
