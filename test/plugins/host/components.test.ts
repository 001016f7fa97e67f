import { expect, test } from "bun:test";
import fc from "fast-check";
import { ZELLIJ_THEME as theme } from "../../../src/config/themes/theme.ts";
import { drawOutput } from "../../../src/plugins/host/components/index.ts";
import { createInertScreen } from "../../../src/server/panes/inert-screen.ts";
import { WORDS_PER_CELL } from "../../../src/vt/cell.ts";
import { DEFAULT_COLOR } from "../../../src/vt/color.ts";
import { BOLD, DIM, ITALIC, WORDS_PER_STYLE } from "../../../src/vt/style.ts";

const bytes = (text: string) => Buffer.from(text).join(",");
const component = (...parameters: string[]) => `\x1bPz${parameters.join(";")}\x1b\\`;

function draw(output: string, { columns = 20, rows = 4, arrowFonts = true } = {}) {
  const screen = createInertScreen({ columns, rows });
  const { terminal } = screen;
  drawOutput(terminal, output, { theme, arrowFonts });
  /** Foreground, background and attributes. */
  const styleAt = (x: number, y = 0) => {
    const at = terminal.rowAt(terminal.screenTop + y).cells[x * WORDS_PER_CELL + 1]! * WORDS_PER_STYLE;
    const [foreground, background, , attributes] = terminal.styleWords.subarray(at);
    return [foreground, background, attributes];
  };
  const lines = screen.readLines(terminal.screenTop, terminal.screenTop + rows, {}).map((line) => line.trimEnd());
  return { terminal, styleAt, lines };
}

test("a line feed starts a row, a long line wraps, and too many lines scroll", () => {
  expect(draw("a\nb\ncdefghi\nj", { columns: 5 }).lines).toEqual(["b", "cdefg", "hi", "j"]);
});

test("a component starts at its coordinates, or else at the cursor", () => {
  const output = `ab${component("text", bytes("cd"))}${component("text", "3/2//", bytes("é中"))}`;
  expect(draw(output).lines).toEqual(["abcd", "", "   é中", ""]);
});

test("text is cut and padded to its width, and a wide character is not split", () => {
  const { lines, styleAt } = draw(component("text", "0/0/3/", bytes("ab中")) + component("text", "0/1/5/", "x65"));
  expect(lines.slice(0, 2)).toEqual(["ab", "A"]);
  expect(styleAt(4, 1)).toEqual([theme.text_selected.base, theme.text_selected.background, BOLD]);
  expect(styleAt(5, 1)).toEqual([DEFAULT_COLOR, DEFAULT_COLOR, 0]);
});

test("style levels count characters, and error beats success beats the higher emphasis", () => {
  const { styleAt } = draw(component("text", `0,1$$$1,2,3$4$5$3$2,3$${bytes("é😀cdefg")}`));
  const { base, emphasis } = theme.text_unselected;
  expect([0, 1, 3, 4, 5, 6, 7].map((x) => styleAt(x))).toEqual([
    [emphasis[0], DEFAULT_COLOR, BOLD],
    [emphasis[3], DEFAULT_COLOR, BOLD],
    [theme.exit_code_success.base, DEFAULT_COLOR, BOLD],
    [theme.exit_code_error.base, DEFAULT_COLOR, BOLD],
    [DEFAULT_COLOR, DEFAULT_COLOR, BOLD | DIM],
    [base, DEFAULT_COLOR, 0],
    [base, DEFAULT_COLOR, BOLD],
  ]);
});

test("disabled text is italic and loses its emphasis and its selected colours", () => {
  const { base, background } = theme.text_unselected;
  expect(draw(component("text", "dx0$65")).styleAt(0)).toEqual([base, background, ITALIC]);
});

test("a ribbon has a space on each side, and arrows if the font has them", () => {
  const output = `${component("ribbon", "0/0/7/", `x${bytes("abcde")}`)}|`;
  const { lines, styleAt } = draw(output);
  const [around, { base, background }] = [theme.text_unselected.background, theme.ribbon_selected];
  expect(lines[0]).toBe("\ue0b0 abc \ue0b0|");
  expect([0, 1, 6].map((x) => styleAt(x))).toEqual([
    [around, background, BOLD],
    [base, background, BOLD],
    [background, around, BOLD],
  ]);
  expect(draw(output, { arrowFonts: false }).lines[0]).toBe(" abcde   |");
});

test("a table lines its columns up, and drops those and the rows that do not fit", () => {
  const cells = ["id", "name", "z", "100", "中", "y", "2", "b", "x"].map(bytes);
  const whole = draw(`${component("table", "3", "3", ...cells)}end`);
  expect(whole.lines).toEqual(["id  name z", "100 中   y", "2   b    x", "end"]);
  expect([whole.styleAt(0)[0], whole.styleAt(0, 1)[0]]).toEqual([
    theme.table_title.base,
    theme.table_cell_unselected.base,
  ]);
  expect(draw(component("table", "1/1/10/2", "3", "3", ...cells)).lines).toEqual(["", " id  name", " 100 中", ""]);
});

test("a nested list indents, alternates its bullets, and pads a selected item to the longest", () => {
  const { lines, styleAt } = draw(component("nested_list", `x${bytes("a")}`, `|${bytes("b")}`, `||${bytes("cc")}`));
  expect(lines).toEqual([" > a", "   - b", "     > cc", ""]);
  expect([0, 8, 9].map((x) => styleAt(x)[1])).toEqual([
    theme.list_selected.background,
    theme.list_selected.background,
    DEFAULT_COLOR,
  ]);
});

test("what cannot be read draws nothing, and an item's text stays text", () => {
  const broken = [["text", "256"], ["text", ""], ["chart", "65"], ["table", "0", "1", "65"], ["ribbon"]];
  const output = broken.map((parts) => component(...parts)).join("") + component("text", bytes("a\x1b[2J\n\u009bb"));
  expect(draw(output).lines).toEqual(["a[2Jb", "", "", ""]);
});

test("a plugin cannot change the screen's modes, set its title or show images", () => {
  const { terminal, lines } = draw("a\x1b[?1049h\x1b[?2026h\x1b]2;title\x07\x1bPq#0~~\x1b\\\x1b_Ga=T;AAAA\x1b\\\x1bcb");
  expect([lines[0], terminal.alternateScreen, terminal.synchronized, terminal.title]).toEqual(["ab", false, false, ""]);
});

test.each([
  ["text", "x"],
  ["line feeds", "\n"],
  ["repeats", "x\x1b[65535b"],
  ["erasures", "\x1b[2J"],
  ["huge components", component("text", "99999999999/0/99999999999/", "65")],
])("a flood of %s is cut short", (_, unit) => {
  expect(draw(`${unit.repeat((8 << 20) / unit.length)}\x1b[HEND`).lines[0]).not.toStartWith("END");
});

test("whatever was drawn before, the next drawing looks the same", () => {
  const parts = [
    "\x1b",
    "[",
    "Pz",
    "text;",
    "table;2;",
    "1/1/2/2;",
    "65",
    ";",
    "\\",
    "(0",
    "2;3r",
    "31m",
    "\x0e",
    "4h",
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts, "\x1b[", "\x1b\\"), { size: "medium" }), (before) => {
      const { terminal, styleAt } = draw(before.join(""));
      terminal.writeText("\x1b[H\x1b[2J");
      drawOutput(terminal, "\n\n\nq", { theme, arrowFonts: true });
      const row = terminal.rowAt(terminal.screenTop + 3);
      expect([row.textOf(row.contentAt(0)), styleAt(0, 3)]).toEqual(["q", [0, 0, 0]]);
    }),
    { seed: 7 },
  );
});
