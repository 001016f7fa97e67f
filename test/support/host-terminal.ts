import { Unicode11Addon } from "@xterm/addon-unicode11";
import { type IModes, Terminal } from "@xterm/headless";
import type { Point } from "./keys.ts";

/** A palette index, "#rrggbb", or the terminal's own colour. */
export type CellColor = number | string;

export type ScreenCell = {
  text: string;
  width: number;
  foreground: CellColor;
  background: CellColor;
  bold: boolean;
  dim: boolean;
  italic: boolean;
  underline: boolean;
  inverse: boolean;
  strikethrough: boolean;
};

export type ScreenModes = IModes & { alternateScreen: boolean };

const CURSOR_VISIBLE_MODE = 25;

/** The user's terminal, played by an emulator that shares no code with girih's. */
export class HostTerminal {
  /** The window title last set. */
  title = "";
  protected readonly terminal: Terminal;
  #cursorVisible = true;

  constructor(columns: number, rows: number) {
    this.terminal = new Terminal({ cols: columns, rows, allowProposedApi: true, logLevel: "off" });
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.terminal.onTitleChange((title) => {
      this.title = title;
    });
    // The library does not say whether its cursor shows, so watch the mode go by.
    for (const final of ["h", "l"]) {
      this.terminal.parser.registerCsiHandler({ prefix: "?", final }, (parameters) => {
        if (parameters.includes(CURSOR_VISIBLE_MODE)) this.#cursorVisible = final === "h";
        return false;
      });
    }
  }

  get columns(): number {
    return this.terminal.cols;
  }

  get rows(): number {
    return this.terminal.rows;
  }

  get cursor(): Point & { visible: boolean } {
    const { cursorX, cursorY } = this.terminal.buffer.active;
    return { x: cursorX, y: cursorY, visible: this.#cursorVisible };
  }

  get modes(): ScreenModes {
    return { ...this.terminal.modes, alternateScreen: this.terminal.buffer.active.type === "alternate" };
  }

  /** The text of row `y` between two columns, with its trailing spaces. */
  slice(y: number, from = 0, to = this.columns): string {
    const buffer = this.terminal.buffer.active;
    return buffer.getLine(buffer.baseY + y)?.translateToString(false, from, to) ?? "";
  }

  /** Every row, without trailing spaces. */
  lines(): string[] {
    return Array.from({ length: this.rows }, (_, y) => this.slice(y).trimEnd());
  }

  text(): string {
    return this.lines().join("\n");
  }

  /** The cell at which `text` first appears, to click on or to read the colours of. */
  find(text: string): Point {
    const y = this.lines().findIndex((line) => line.includes(text));
    if (y < 0) throw new Error(`${JSON.stringify(text)} is not on the screen:\n${this.picture()}`);
    let x = 0;
    while (x < this.columns && (this.cell(x, y).width === 0 || !this.slice(y, x).startsWith(text))) x++;
    return { x, y };
  }

  cell(x: number, y: number): ScreenCell {
    const buffer = this.terminal.buffer.active;
    const cell = y < this.rows ? buffer.getLine(buffer.baseY + y)?.getCell(x) : undefined;
    if (!cell) throw new Error(`A ${this.columns}x${this.rows} screen has no cell at ${x}, ${y}.`);
    return {
      text: cell.getWidth() === 0 ? "" : cell.getChars() || " ",
      width: cell.getWidth(),
      foreground: cell.isFgDefault() ? "default" : color(cell.getFgColor(), cell.isFgRGB()),
      background: cell.isBgDefault() ? "default" : color(cell.getBgColor(), cell.isBgRGB()),
      bold: cell.isBold() !== 0,
      dim: cell.isDim() !== 0,
      italic: cell.isItalic() !== 0,
      underline: cell.isUnderline() !== 0,
      inverse: cell.isInverse() !== 0,
      strikethrough: cell.isStrikethrough() !== 0,
    };
  }

  /** The screen in a box, for failure messages. */
  picture(): string {
    return boxed(
      Array.from({ length: this.rows }, (_, y) => this.slice(y)),
      this.columns,
    );
  }
}

export function boxed(lines: readonly string[], columns: number): string {
  const edge = `+${"-".repeat(columns)}+`;
  const rows = lines.map((line) => `|${line}${" ".repeat(Math.max(0, columns - Bun.stringWidth(line)))}|`);
  return [edge, ...rows, edge].join("\n");
}

function color(value: number, isRgb: boolean): CellColor {
  return isRgb ? `#${value.toString(16).padStart(6, "0")}` : value;
}
