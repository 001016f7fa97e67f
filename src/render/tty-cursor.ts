import { type Color, DEFAULT_COLOR } from "../vt/color.ts";
import { colorText } from "../vt/palette.ts";
import type { ByteWriter } from "./byte-writer.ts";

const UNKNOWN = -1;
const BACKSPACE = 0x08;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const RESET_COLOR = "\x1b]112\x1b\\";

/** Where the tty's cursor is and how it looks, and the shortest way to change that. */
export class TtyCursor {
  x = UNKNOWN;
  y = UNKNOWN;
  private visible: boolean | undefined;
  private shape = UNKNOWN;
  /**
   * The cursor's colour. It is never treated as unknown, since resetting a colour that was not ours would undo the
   * user's own.
   */
  private color: Color = DEFAULT_COLOR;

  constructor(private readonly output: ByteWriter) {}

  forget(): void {
    this.x = this.y = this.shape = UNKNOWN;
    this.visible = undefined;
  }

  forgetPosition(): void {
    this.x = this.y = UNKNOWN;
  }

  /** Makes the next move an absolute one. */
  forgetColumn(): void {
    this.x = UNKNOWN;
  }

  /** How far ahead on the cursor's own row a cell is; below zero if it is not, or if that is unknown. */
  distanceTo(x: number, y: number): number {
    return y === this.y && this.x !== UNKNOWN ? x - this.x : -1;
  }

  moveTo(x: number, y: number): void {
    const { output } = this;
    if (y === this.y) {
      if (x === this.x) return;
      if (x === 0) output.byte(CARRIAGE_RETURN);
      else if (x === this.x - 1) output.byte(BACKSPACE);
      else if (this.x !== UNKNOWN && x > this.x) output.control(x - this.x, "C");
      else output.control(x + 1, "G");
    } else if (x === 0 && this.y !== UNKNOWN && y === this.y + 1) {
      output.byte(CARRIAGE_RETURN);
      output.byte(LINE_FEED);
    } else if (x === 0) output.control(y + 1, "H");
    else {
      output.ascii("\x1b[");
      output.decimal(y + 1);
      output.ascii(";");
      output.decimal(x + 1);
      output.ascii("H");
    }
    this.x = x;
    this.y = y;
  }

  /** Sets the scrolling region to rows `[top, bottom)`, which also sends the cursor home. */
  confineTo(top: number, bottom: number): void {
    this.output.control(top + 1, ";");
    this.output.decimal(bottom);
    this.output.ascii("r");
    this.x = this.y = UNKNOWN;
  }

  release(): void {
    this.output.ascii("\x1b[r");
    this.x = this.y = UNKNOWN;
  }

  /** Hides the cursor ahead of everything written so far. */
  hideBeforehand(): void {
    if (this.visible !== false) this.output.prepend("\x1b[?25l");
    this.visible = false;
  }

  setVisible(visible: boolean): void {
    if (visible !== this.visible) this.output.ascii(visible ? "\x1b[?25h" : "\x1b[?25l");
    this.visible = visible;
  }

  setShape(shape: number): void {
    if (shape !== this.shape) this.output.ascii(`\x1b[${shape} q`);
    this.shape = shape;
  }

  setColor(color: Color): void {
    if (color === this.color) return;
    this.output.ascii(color === DEFAULT_COLOR ? RESET_COLOR : `\x1b]12;${colorText(color)}\x1b\\`);
    this.color = color;
  }

  teardown(): string {
    const wasSet = this.color !== DEFAULT_COLOR;
    this.color = DEFAULT_COLOR;
    return wasSet ? RESET_COLOR : "";
  }
}
