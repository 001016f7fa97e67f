import type { TerminalHost } from "../host.ts";
import { MAX_IMAGE_BYTES } from "../limits.ts";
import type { ImageBudget } from "./budget.ts";
import type { Command } from "./kitty-command.ts";
import { addAlpha, BYTES_PER_PIXEL, ImageError, inflate, makePicture, requireSize, tooLarge } from "./picture.ts";
import { decodePng } from "./png.ts";
import type { Picture } from "./view.ts";

const RGB = 24;
const RGBA = 32;
const PNG = 100;
const BASE64_GROUP = 4;

/** The data of one kitty command, which may come in chunks. After a failure, the rest of them are only read. */
export class Transfer {
  private bytes = Buffer.alloc(0);
  private length = 0;
  /** Base64 that waits for the rest of its group. */
  private leftOver = "";
  private failure: ImageError | undefined;

  constructor(
    readonly command: Command,
    private readonly budget: ImageBudget,
  ) {}

  append(base64: string, isLast: boolean): void {
    if (this.failure) return;
    const text = this.leftOver + base64;
    const whole = isLast ? text.length : text.length - (text.length % BASE64_GROUP);
    this.leftOver = text.slice(whole);
    const chunk = Buffer.from(text.slice(0, whole), "base64");
    const length = this.length + chunk.length;
    if (length > MAX_IMAGE_BYTES) {
      this.fail(tooLarge());
      return;
    }
    if (length > this.bytes.length) {
      this.bytes = Buffer.concat([this.bytes], isLast ? length : Math.min(2 * length, MAX_IMAGE_BYTES));
      if (!isLast) this.budget.hold(this, this.bytes.length, () => this.fail(new ImageError("ENOSPC:out of room")));
    }
    this.bytes.set(chunk, this.length);
    this.length = length;
  }

  release(): void {
    this.budget.release(this);
  }

  decode(host: TerminalHost): Picture {
    if (this.failure) throw this.failure;
    const { command } = this;
    const data = this.bytes.subarray(0, this.length);
    if (command.medium === "" || command.medium === "d") return decodePixels(command, data);
    if (command.medium === "f" || command.medium === "t") return decodeFile(command, data.toString(), host);
    throw new ImageError("ENOTSUPPORTED:images come only in the stream or in files");
  }

  private fail(failure: ImageError): void {
    this.failure = failure;
    this.bytes = Buffer.alloc(0);
    this.release();
  }
}

/** Every failure reads the same, so that a program on another machine learns nothing of this one's files. */
function decodeFile(command: Command, path: string, host: TerminalHost): Picture {
  const { fileOffset: offset, fileBytes: length, medium } = command;
  const data = host.readImageFile?.({ path, offset, length, isTemporary: medium === "t" });
  try {
    if (data) return decodePixels(command, data);
  } catch (error) {
    if (!(error instanceof ImageError)) throw error;
  }
  throw new ImageError("EBADF:the file cannot be read as an image");
}

function decodePixels(command: Command, data: Uint8Array): Picture {
  const { compression, pixelWidth: width, pixelHeight: height } = command;
  const format = command.format || RGBA;
  if (compression !== "" && compression !== "z") throw new ImageError("EINVAL:unknown compression");
  if (format === PNG) return decodePng(compression ? inflate(data, MAX_IMAGE_BYTES) : data);
  if (format !== RGB && format !== RGBA) throw new ImageError("EINVAL:unknown format");
  requireSize(width, height);
  const size = (width * height * format) / 8;
  const samples = compression ? inflate(data, size) : data;
  if (samples.length < size) throw new ImageError("ENODATA:there is too little data for the image's size");
  const rgba = new Uint8Array(width * height * BYTES_PER_PIXEL);
  if (format === RGBA) rgba.set(samples.subarray(0, size));
  else addAlpha(samples.subarray(0, size), rgba);
  return makePicture(width, height, rgba);
}
