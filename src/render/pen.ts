import { ANSI_COLOR, ansiColor, COLOR_KIND_MASK, type Color, DEFAULT_COLOR, RGB_COLOR } from "../vt/color.ts";
import {
  BLINK,
  BOLD,
  DIM,
  FLAGS_MASK,
  HIDDEN,
  INVERSE,
  ITALIC,
  LINK_SHIFT,
  OVERLINE,
  STRIKE,
  UNDERLINE_MASK,
  UNDERLINE_SHIFT,
} from "../vt/style.ts";
import type { TtyAbilities } from "./abilities.ts";
import type { ByteWriter } from "./byte-writer.ts";
import { hidesFaintText, reduceColor, reduceForeground } from "./reduce-color.ts";
import type { TextTable } from "./text-table.ts";

const SWITCHES = [
  { flag: BOLD, on: "1;", off: "" },
  { flag: DIM, on: "2;", off: "" },
  { flag: ITALIC, on: "3;", off: "23;" },
  { flag: BLINK, on: "5;", off: "25;" },
  { flag: INVERSE, on: "7;", off: "27;" },
  { flag: HIDDEN, on: "8;", off: "28;" },
  { flag: STRIKE, on: "9;", off: "29;" },
  { flag: OVERLINE, on: "53;", off: "55;" },
] as const;
const UNDERLINES = ["24;", "4;", "4:2;", "4:3;", "4:4;", "4:5;"];
const SINGLE_UNDERLINE = 1 << UNDERLINE_SHIFT;
const ANSI_BLACK = ansiColor(0);

/** The first SGR code of each colour's range. */
const FOREGROUND_CODES = 30;
const BACKGROUND_CODES = 40;
const UNDERLINE_CODES = 50;
const EXTENDED = 8;
const DEFAULT = 9;
const BRIGHT = 60;

const ESCAPE = 0x1b;
const BRACKET = 0x5b;
const COLON = 0x3a;
const SEMICOLON = 0x3b;
const LETTER_M = 0x6d;
const DIGIT_2 = 0x32;
const DIGIT_5 = 0x35;

/** The style that the tty prints with, and the shortest way to change it. */
export class Pen {
  /** The style last asked for, as in a frame's cell. The `tty...` fields are what was sent. */
  foreground: Color = DEFAULT_COLOR;
  background: Color = DEFAULT_COLOR;
  underlineColor: Color = DEFAULT_COLOR;
  attributes = 0;

  /** The style that was sent, reduced to what the tty supports. */
  private ttyForeground: Color = DEFAULT_COLOR;
  private ttyBackground: Color = DEFAULT_COLOR;
  private ttyUnderlineColor: Color = DEFAULT_COLOR;
  private ttyFlags = 0;

  constructor(
    public tty: TtyAbilities,
    private readonly output: ByteWriter,
    private readonly texts: TextTable,
  ) {}

  /** Brings a terminal in an unknown state to the default style. */
  reset(): void {
    this.output.ascii("\x1b[m");
    if (this.tty.hyperlinks) this.writeLink(0);
    this.foreground = this.background = this.underlineColor = this.attributes = 0;
    this.ttyForeground = this.ttyBackground = this.ttyUnderlineColor = this.ttyFlags = 0;
  }

  set(foreground: Color, background: Color, underlineColor: Color, attributes: number): void {
    const { colors, styledUnderlines, hyperlinks } = this.tty;
    const link = attributes >>> LINK_SHIFT;
    if (hyperlinks && link !== this.attributes >>> LINK_SHIFT) this.writeLink(link);
    this.foreground = foreground;
    this.background = background;
    this.underlineColor = underlineColor;
    this.attributes = attributes;

    let flags = attributes & FLAGS_MASK;
    if (!styledUnderlines && flags & UNDERLINE_MASK) flags = (flags & ~UNDERLINE_MASK) | SINGLE_UNDERLINE;
    const reduced = reduceForeground(foreground, background, colors);
    const ground = reduceColor(background, colors);
    if (flags & DIM && hidesFaintText(background, ground)) flags &= ~DIM;
    // Terminals brighten a bold ANSI black to grey, which would hide text that was meant to be dark on a grey ground.
    if (reduced === ANSI_BLACK && reduced !== foreground) flags &= ~BOLD;
    this.writeRendition(
      reduced,
      ground,
      styledUnderlines && flags & UNDERLINE_MASK ? reduceColor(underlineColor, colors) : DEFAULT_COLOR,
      flags,
    );
  }

  /** Terminals erase with the pen's background, or not, so erasing is done with the default style. */
  useDefault(): void {
    if (this.foreground | this.background | this.underlineColor | this.attributes) this.set(0, 0, 0, 0);
  }

  endLink(): void {
    if (this.attributes <= FLAGS_MASK) return;
    this.set(this.foreground, this.background, this.underlineColor, this.attributes & FLAGS_MASK);
  }

  private writeLink(link: number): void {
    this.output.ascii("\x1b]8;");
    this.output.text(link === 0 ? ";" : this.texts.textOf(link));
    this.output.ascii("\x1b\\");
  }

  private writeRendition(foreground: Color, background: Color, underlineColor: Color, flags: number): void {
    const { output } = this;
    const start = output.end;
    output.byte(ESCAPE);
    output.byte(BRACKET);
    if (this.isShorterFromScratch(foreground, background, underlineColor, flags)) {
      output.ascii(foreground | background | underlineColor | flags ? "0;" : ";");
      this.ttyForeground = this.ttyBackground = this.ttyUnderlineColor = this.ttyFlags = 0;
    }
    if (flags !== this.ttyFlags) this.writeFlags(flags);
    if (foreground !== this.ttyForeground) this.writeColor(FOREGROUND_CODES, foreground);
    if (background !== this.ttyBackground) this.writeColor(BACKGROUND_CODES, background);
    if (underlineColor !== this.ttyUnderlineColor) this.writeColor(UNDERLINE_CODES, underlineColor);
    // Each parameter ends in a semicolon, and the last one's becomes the final byte.
    if (output.end === start + 2) output.end = start;
    else output.bytes[output.end - 1] = LETTER_M;
    this.ttyForeground = foreground;
    this.ttyBackground = background;
    this.ttyUnderlineColor = underlineColor;
    this.ttyFlags = flags;
  }

  /** True if something has to be switched off, and nothing would have to be said again after a reset. */
  private isShorterFromScratch(foreground: Color, background: Color, underlineColor: Color, flags: number): boolean {
    const { ttyForeground, ttyBackground, ttyUnderlineColor, ttyFlags } = this;
    const losesSomething =
      (ttyFlags & ~flags) !== 0 ||
      (foreground === DEFAULT_COLOR && ttyForeground !== DEFAULT_COLOR) ||
      (background === DEFAULT_COLOR && ttyBackground !== DEFAULT_COLOR);
    return (
      losesSomething &&
      (ttyFlags & flags) === 0 &&
      (foreground === DEFAULT_COLOR || foreground !== ttyForeground) &&
      (background === DEFAULT_COLOR || background !== ttyBackground) &&
      (underlineColor === DEFAULT_COLOR || underlineColor !== ttyUnderlineColor)
    );
  }

  private writeFlags(flags: number): void {
    let current = this.ttyFlags;
    // Bold and dim can only be switched off together.
    if (current & ~flags & (BOLD | DIM)) {
      this.output.ascii("22;");
      current &= ~(BOLD | DIM);
    }
    const changed = current ^ flags;
    for (let index = 0; index < SWITCHES.length; index++) {
      const { flag, on, off } = SWITCHES[index]!;
      if (changed & flag) this.output.ascii(flags & flag ? on : off);
    }
    if (changed & UNDERLINE_MASK) this.output.ascii(UNDERLINES[(flags & UNDERLINE_MASK) >> UNDERLINE_SHIFT] ?? "4;");
  }

  private writeColor(codes: number, color: Color): void {
    const { output } = this;
    const kind = color & COLOR_KIND_MASK;
    const last = color & 0xff;
    if (color === DEFAULT_COLOR) output.decimal(codes + DEFAULT);
    else if (kind === ANSI_COLOR && codes !== UNDERLINE_CODES) {
      output.decimal(last < 8 ? codes + last : codes + BRIGHT + last - 8);
    } else {
      // Semicolons are understood most widely, but a terminal that lacks SGR 58 would take its parts for attributes.
      const separator = codes === UNDERLINE_CODES ? COLON : SEMICOLON;
      output.decimal(codes + EXTENDED);
      output.byte(separator);
      output.byte(kind === RGB_COLOR ? DIGIT_2 : DIGIT_5);
      output.byte(separator);
      if (kind === RGB_COLOR) {
        if (separator === COLON) output.byte(COLON);
        output.decimal((color >> 16) & 0xff);
        output.byte(separator);
        output.decimal((color >> 8) & 0xff);
        output.byte(separator);
      }
      output.decimal(last);
    }
    output.byte(SEMICOLON);
  }
}
