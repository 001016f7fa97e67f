import { expect, test } from "bun:test";
import fc from "fast-check";
import { COLOR_KIND_MASK, COLOR_VALUE_MASK, DEFAULT_COLOR, RGB_COLOR } from "../../src/vt/color.ts";
import { BOLD, DIM, INVERSE, ITALIC, STRIKE, UNDERLINE_MASK } from "../../src/vt/style.ts";
import { HostTerminal, type ScreenCell } from "../support/host-terminal.ts";
import { TestTerminal } from "./harness.ts";

const [COLUMNS, ROWS] = [16, 6];

class Reference extends HostTerminal {
  async fed(text: string) {
    await new Promise<void>((done) => this.terminal.write(text, done));
    return this;
  }
}

function colorOf(color: number) {
  const value = color & COLOR_VALUE_MASK;
  if (color === DEFAULT_COLOR) return "default";
  return (color & COLOR_KIND_MASK) === RGB_COLOR ? `#${value.toString(16).padStart(6, "0")}` : value;
}

function cellOf(terminal: TestTerminal, x: number, y: number): ScreenCell {
  const row = terminal.rowAt(terminal.screenTop + y);
  const [foreground, background, , attributes] = terminal.styleAt(y, x);
  const has = (mask: number) => (attributes & mask) !== 0;
  return {
    text: row.textOf(row.contentAt(x)) || " ",
    width: 1,
    foreground: colorOf(foreground),
    background: colorOf(background),
    bold: has(BOLD),
    dim: has(DIM),
    italic: has(ITALIC),
    underline: has(UNDERLINE_MASK),
    inverse: has(INVERSE),
    strikethrough: has(STRIKE),
  };
}

/** Of a blank only the background counts: the two differ in what else an erase leaves there. */
function screenOf(cellAt: (x: number, y: number) => ScreenCell) {
  return Array.from({ length: ROWS * COLUMNS }, (_, at) => {
    const cell = cellAt(at % COLUMNS, Math.floor(at / COLUMNS));
    return cell.text === " " ? cell.background : cell;
  });
}

const byte = fc.nat(255);
const rendition = fc.oneof(
  fc.constantFrom(0, 1, 2, 3, 4, 7, 9, 22, 23, 24, 27, 29, 39, 49, "4:3", "4:0"),
  fc.tuple(fc.constantFrom(30, 40, 90, 100), fc.nat(7)).map(([base, color]) => base + color),
  fc.tuple(fc.constantFrom(38, 48), byte, fc.constantFrom(";", ":")).map(([to, color, by]) => [to, 5, color].join(by)),
  fc.tuple(fc.constantFrom(38, 48), byte, byte, byte).map(([to, ...color]) => [to, 2, ...color].join(";")),
);
// xterm.js keeps its cursor past the last column while a wrap is pending, so moves and edits start from a set column.
// That is never the last one, where it throws on erasing up to the bottom row.
const fromColumn = (sequences: fc.Arbitrary<string>) =>
  fc.tuple(fc.nat(COLUMNS - 1), sequences).map(([column, sequence]) => `\x1b[${column}G${sequence}`);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom("a", "word", "lorem ipsum dolor sit", "é", "n\u0303", "\r\n") },
  { weight: 3, arbitrary: fc.array(rendition, { maxLength: 3 }).map((all) => `\x1b[${all.join(";")}m`) },
  fc.tuple(fc.nat(ROWS + 1), fc.nat(COLUMNS + 1)).map(([row, column]) => `\x1b[${row};${column}H`),
  fromColumn(fc.tuple(fc.nat(5), fc.constantFrom(..."@ABCDEFLMPSXd")).map(([count, final]) => `\x1b[${count}${final}`)),
  fromColumn(fc.tuple(fc.nat(2), fc.constantFrom(..."JK")).map(([part, final]) => `\x1b[${part}${final}`)),
  fromColumn(fc.constantFrom("\n", "\b", "\t", "\x1bD", "\x1bM", "\x1bE")),
  fc.constantFrom("\x1b[2;5r", "\x1b[r", "\x1b[4h", "\x1b[4l", "\x1b(0", "\x1b(B"),
);

test("text, colours, attributes and the cursor agree with xterm.js", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 40, size: "max" }), async (steps) => {
    const ours = new TestTerminal(COLUMNS, ROWS).feed(steps.join(""));
    const theirs = await new Reference(COLUMNS, ROWS).fed(steps.join(""));
    expect(screenOf((x, y) => cellOf(ours, x, y))).toEqual(screenOf((x, y) => theirs.cell(x, y)));
    expect(ours.position()).toEqual([theirs.cursor.y, Math.min(theirs.cursor.x, COLUMNS - 1)]);
  });
  await fc.assert(property, { seed: 20_260_103, numRuns: 500 });
});
