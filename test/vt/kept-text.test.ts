import { describe, expect, test } from "bun:test";
import { PaneScreen } from "../../src/session/text/pane-screen.ts";
import type { SelectionShape } from "../../src/session/text/selection.ts";
import { readRange } from "../../src/vt/text.ts";
import { passageText } from "../support/work.ts";
import { checkIntegrity, TestTerminal, terminal } from "./harness.ts";

describe("clearing the screen", () => {
  test.each(["\x1b[H\x1b[2J", "\x1b[2J\x1b[H", "\x1b[H\x1b[J"])("with %j keeps its text in history", (clear) => {
    const screen = terminal(10, 5, `one\r\n\r\ntwo${clear}${clear}$`);
    expect([screen.history(), screen.screen()]).toEqual([
      ["one", "", "two"],
      ["$", "", "", "", ""],
    ]);
  });

  test.each([
    ["the history is erased too", "one\x1b[H\x1b[2J\x1b[3J"],
    ["it is the alternate screen", "\x1b[?1049hone\x1b[2J\x1b[?1049l"],
    ["a shell draws a prompt in the top row again", "\x1b[H\x1b[2Jtop\r\n> \r\x1b[A\x1b[J"],
  ])("keeps nothing if %s", (_, output) => {
    expect(terminal(10, 5, output).lines()).toEqual([]);
  });
});

describe("a tab", () => {
  const copied = (screen: TestTerminal) =>
    readRange(screen, { row: screen.firstRow, column: 0 }, { row: screen.screenTop + screen.rows, column: 0 }).replace(
      /\n+$/,
      "",
    );
  const LINES = ["a\tb\t\tc", "\tindented", "1234567\tx", "漢\té\t", "\x1b[31mred\x1b[m\t\x1b[44m\tx\x1b[m"];
  const TEXT = [...LINES, ...LINES].join("\n");
  const PLAIN = TEXT.replace(/\x1b\[\d*m/g, "");

  test.each([2, 20])("is copied from a screen of %d rows, after any reflow and a snapshot", (rows) => {
    const screen = terminal(40, rows, TEXT.replaceAll("\n", "\r\n"));
    expect(copied(screen)).toBe(PLAIN);
    for (const columns of [3, 7, 13, 40]) {
      screen.resize(columns, rows);
      checkIntegrity(screen);
      expect(copied(TestTerminal.from(screen.snapshot()))).toBe(PLAIN);
    }
  });

  test("reads as spaces for all but a copy", () => {
    expect(terminal(20, 2, "a\tb\t").screen()[0]).toBe("a       b");
  });

  test.each([
    ["a\tb\r\x1b[4CX", "a   X   b"],
    ["a\tb\rxy", "xy      b"],
    ["abcdefghij\r\tX", "abcdefghXj"],
    ["a\tb\ra\tc", "a\tc"],
  ])("that meets other text, as in %j, is copied as it looks", (output, expected) => {
    expect(copied(terminal(20, 2, output))).toBe(expected);
  });

  test.each<[SelectionShape, number, string]>([
    ["characters", 0, "a\tb\nc\td"],
    ["lines", 4, "a\tb\nc\td"],
    ["block", 0, "a\tb\nc\td"],
    ["block", 6, "  b\n  d"],
  ])("in a selection of %s from column %d", (shape, column, expected) => {
    const screen = new PaneScreen(terminal(20, 3, "a\tb\r\nc\td"));
    screen.select(shape, { row: 0, column }, { row: 1, column: 8 });
    expect(passageText(screen.terminal, screen.selection!.passage())).toBe(expected);
  });
});

describe("a marked prompt that is drawn again after a resize", () => {
  const [A, B, C] = ["A", "B", "C"].map((mark) => `\x1b]133;${mark}\x07`);
  const resized = (output: string, from: number, ...widths: number[]) => {
    const screen = terminal(from, 10, output);
    for (const columns of widths) screen.resize(columns, 10);
    return screen;
  };

  test("leaves no copy when zsh moves up by its old height", () => {
    const screen = resized(`out\r\n${A}TOP------\r\n> ${B}`, 10, 7, 4);
    expect(screen.feed("\r\r\x1b[A\x1b[JTOP\r\n> ").lines()).toEqual(["out", "TOP", ">"]);
  });

  test("erases nothing above it when bash clears rows that have been joined", () => {
    const screen = resized(`${A}top\r\n> ${B}abcdefgh\x1b[A`, 4, 20);
    const redraw = "\r\n\r\x1b[K\r\x1b[A\x1b[K\r\x1b[A\x1b[K\r> abcdefgh";
    expect(screen.feed(redraw).lines()).toEqual(["top", "> abcdefgh"]);
  });

  test("is left whole if the shell does not draw it", () => {
    const screen = resized(`${A}TOP------\r\n> ${B}ls`, 10, 4);
    expect(screen.feed(`\r\n${C}out`).lines()).toEqual(["TOP------", "> ls", "out"]);
  });

  test("does not change how a running command moves the cursor", () => {
    const screen = resized(`${A}> ${B}\r\n${C}abcdefgh\r\n`, 10, 4);
    expect(screen.feed("\x1b[AX").lines()).toEqual([">", "abcdXfgh"]);
  });
});
