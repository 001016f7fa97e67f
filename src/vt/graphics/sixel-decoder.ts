import { MAX_IMAGE_BYTES, MAX_IMAGE_SIDE, MAX_SIXEL_WORK, SIXEL_REGISTERS } from "../limits.ts";
import { type Steps, WORK_PER_CHECK } from "../work.ts";
import { BYTES_PER_PIXEL, free, isAllowedSize, makePicture, OPAQUE } from "./picture.ts";
import type { Picture } from "./view.ts";

const REPEAT = 0x21;
const RASTER = 0x22;
const COLOR = 0x23;
const RETURN = 0x24;
const NEXT_BAND = 0x2d;
const ZERO = 0x30;
const NINE = 0x39;
const SEMICOLON = 0x3b;
const FIRST_SIXEL = 0x3f;
const LAST_SIXEL = 0x7e;

const BAND_HEIGHT = 6;
const HLS = 1;
const RGB = 2;
const MAX_NUMBERS = 5;
const MAX_NUMBER = 1 << 20;
const MAX_PIXELS = MAX_IMAGE_BYTES / BYTES_PER_PIXEL;

/** The VT340's registers, in percent. */
// biome-ignore format: eight colours to a line
const DEFAULT_COLORS = [
  [0, 0, 0], [20, 20, 80], [80, 13, 13], [20, 80, 20], [80, 20, 80], [20, 80, 80], [80, 80, 20], [53, 53, 53],
  [26, 26, 26], [33, 33, 60], [60, 26, 26], [33, 60, 33], [60, 33, 60], [33, 60, 60], [60, 60, 33], [80, 80, 80],
] as const;

/** A pixel as a little-endian word. */
function fromPercent(red: number, green: number, blue: number): number {
  const byte = (percent: number): number => Math.round((Math.min(percent, 100) * 255) / 100);
  return byte(red) | (byte(green) << 8) | (byte(blue) << 16) | (OPAQUE << 24);
}

/** DEC's hues start at blue, and have red at 120 degrees. */
function fromHls(hue: number, lightness: number, saturation: number): number {
  const light = Math.min(lightness, 100);
  const reach = (Math.min(saturation, 100) / 100) * Math.min(light, 100 - light);
  const channel = (offset: number): number => {
    const hour = (offset + (hue + 240) / 30) % 12;
    return light - reach * Math.max(-1, Math.min(hour - 3, 9 - hour, 1));
  };
  return fromPercent(channel(0), channel(8), channel(4));
}

/** Paints Sixel data as it arrives, cut anywhere. Each image has its own registers. Unpainted pixels are clear. */
export class SixelDecoder {
  /** The pixels painted and copied so far. */
  private work = 0;
  private isAbandoned = false;
  private canvas = new Int32Array(0);
  private canvasWidth = 0;
  private canvasHeight = 0;
  private width = 0;
  private height = 0;
  private x = 0;
  private y = 0;
  private readonly registers = new Int32Array(SIXEL_REGISTERS).fill(fromPercent(0, 0, 0));
  private color: number;
  private repeat = 1;
  /** The command whose numbers are being read, or 0. */
  private command = 0;
  /** The last takes whatever is beyond the most that a command has. */
  private readonly numbers = new Int32Array(MAX_NUMBERS + 1);
  private lastNumber = 0;

  constructor() {
    this.registers.set(DEFAULT_COLORS.map(([red, green, blue]) => fromPercent(red, green, blue)));
    // As in xterm.
    this.color = this.registers[3]!;
  }

  get bytes(): number {
    return this.canvas.byteLength;
  }

  *write(bytes: Uint8Array): Steps {
    for (let at = 0; at < bytes.length && !this.isAbandoned; ) {
      const before = this.work;
      at = this.read(bytes, at);
      yield this.work - before;
      if (this.isCramped && !this.isAbandoned) yield* this.grow();
    }
  }

  /** Nothing, if the image is empty or passed a limit. */
  *finish(): Steps<Picture | undefined> {
    this.endCommand();
    const { width, height } = this;
    if (this.isAbandoned || width === 0 || height === 0) return undefined;
    if (this.canvasWidth !== width || this.canvasHeight !== height) yield* this.reshape(width, height);
    if (this.isAbandoned) return undefined;
    const { buffer } = this.canvas;
    this.canvas = new Int32Array(0);
    return makePicture(width, height, new Uint8Array(buffer));
  }

  /** Frees the pixels, and ignores the rest of the data. */
  abandon(): void {
    this.isAbandoned = true;
    free(this.canvas);
    this.canvas = new Int32Array(0);
  }

  private get isCramped(): boolean {
    return this.width > this.canvasWidth || this.height > this.canvasHeight;
  }

  /** Returns where it stopped: at the end, after much work, or where the canvas has to grow. */
  private read(bytes: Uint8Array, from: number): number {
    const numbers = this.numbers;
    const enough = this.work + WORK_PER_CHECK;
    let at = from;
    for (; at < bytes.length && this.work < enough; at++) {
      const byte = bytes[at]!;
      if (byte >= FIRST_SIXEL && byte <= LAST_SIXEL) {
        if (this.command !== 0) this.endCommand();
        if (!this.paint(byte - FIRST_SIXEL)) break;
      } else if (byte >= ZERO && byte <= NINE) {
        numbers[this.lastNumber] = Math.min(numbers[this.lastNumber]! * 10 + byte - ZERO, MAX_NUMBER);
      } else if (byte === SEMICOLON) {
        this.lastNumber = Math.min(this.lastNumber + 1, MAX_NUMBERS);
      } else if (byte === RETURN || byte === NEXT_BAND) {
        this.endCommand();
        this.x = 0;
        this.repeat = 1;
        if (byte === NEXT_BAND) this.y = Math.min(this.y + BAND_HEIGHT, MAX_IMAGE_SIDE);
      } else if (byte >= REPEAT && byte <= COLOR) {
        this.endCommand();
        this.command = byte;
        this.lastNumber = 0;
        for (let index = 0; index < MAX_NUMBERS; index++) numbers[index] = 0;
      }
    }
    return at;
  }

  private endCommand(): void {
    const { command, numbers } = this;
    this.command = 0;
    if (command === REPEAT) {
      this.repeat = numbers[0] || 1;
    } else if (command === RASTER) {
      // The first two numbers are the shape of a pixel, which xterm also takes to be square.
      this.extend(numbers[2]!, numbers[3]!);
    } else if (command === COLOR) {
      const register = numbers[0]! % SIXEL_REGISTERS;
      const define = numbers[1] === RGB ? fromPercent : numbers[1] === HLS ? fromHls : undefined;
      if (define) this.registers[register] = define(numbers[2]!, numbers[3]!, numbers[4]!);
      this.color = this.registers[register]!;
    }
  }

  /** Returns false, having done nothing, if there is no room. */
  private paint(bits: number): boolean {
    const { x, y, repeat, color } = this;
    if (bits !== 0) {
      const bottom = y + 32 - Math.clz32(bits);
      if (x + repeat > this.width || bottom > this.height) this.extend(x + repeat, bottom);
      if (this.work > MAX_SIXEL_WORK) this.abandon();
      if (this.isAbandoned || this.isCramped) return false;
      this.work += repeat * BAND_HEIGHT;
    }
    this.x = Math.min(x + repeat, MAX_IMAGE_SIDE);
    this.repeat = 1;
    const { canvas, canvasWidth } = this;
    for (let left = bits, at = y * canvasWidth + x; left !== 0; left >>= 1, at += canvasWidth) {
      if (!(left & 1)) continue;
      if (repeat === 1) canvas[at] = color;
      else canvas.fill(color, at, at + repeat);
    }
    return true;
  }

  private extend(right: number, bottom: number): void {
    this.width = Math.max(this.width, right);
    this.height = Math.max(this.height, bottom);
    if (!isAllowedSize(this.width, this.height) || this.work > MAX_SIXEL_WORK) this.abandon();
  }

  private *grow(): Steps {
    const grown = (has: number, needs: number, across: number): number =>
      Math.min(needs > has ? Math.max(needs, 2 * has) : has, MAX_IMAGE_SIDE, Math.floor(MAX_PIXELS / across));
    const canvasWidth = grown(this.canvasWidth, this.width, this.height);
    yield* this.reshape(canvasWidth, grown(this.canvasHeight, this.height, canvasWidth));
  }

  private *reshape(width: number, height: number): Steps {
    const canvas = new Int32Array(width * height);
    const copied = Math.min(this.width, this.canvasWidth);
    for (let row = 0; row < Math.min(this.height, this.canvasHeight); row++) {
      const start = row * this.canvasWidth;
      canvas.set(this.canvas.subarray(start, start + copied), row * width);
      yield copied;
      if (this.isAbandoned) return;
    }
    this.work += canvas.length;
    free(this.canvas);
    this.canvas = canvas;
    this.canvasWidth = width;
    this.canvasHeight = height;
  }
}
