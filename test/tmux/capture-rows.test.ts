// The expected texts are what tmux 3.6a prints.

import { expect, test } from "bun:test";
import { type CaptureOptions, captureRows, chooseRows } from "../../src/tmux/capture/rows.ts";
import { TestTerminal } from "../vt/harness.ts";

/** The rows must read the same on the screen and once they are in history. */
function capture(lines: string[], options: CaptureOptions & { isStyled?: boolean }, rows = lines.length) {
  const terminal = new TestTerminal(40, 20).feed(lines.join("\r\n"));
  const linkOf = (id: number) => {
    const target = terminal.linkTarget(id);
    return target === undefined ? undefined : { target, name: terminal.linkName(id)! };
  };
  const read = () =>
    [...captureRows(terminal, [0, rows - 1], { ...options, linkOf: options.isStyled ? linkOf : undefined })].join("");
  const shown = read();
  terminal.feed(`\x1b[m${"\n".repeat(50)}`);
  expect(read()).toBe(shown);
  return shown;
}

test("trailing spaces are dropped, kept, or padded as tmux stores them", () => {
  const lines = ["abc  ", "", "x".repeat(10), "y".repeat(45)];
  const [full, rest] = ["y".repeat(40), "y".repeat(5)];
  expect(capture(lines, {}, 5)).toBe(`abc\n\nxxxxxxxxxx\n${full}\n${rest}\n`);
  expect(capture(lines, { keepsSpaces: true }, 5)).toBe(
    `abc       \n\n${"x".repeat(10).padEnd(20)}\n${full}\n${rest}     \n`,
  );
  expect(capture(lines, { keepsSpaces: true, skipsEmptyCells: true }, 5)).toBe(
    `abc  \n\nxxxxxxxxxx\n${full}\n${rest}\n`,
  );
  expect(capture(lines, { joins: true }, 5)).toBe(`abc  \n\nxxxxxxxxxx\n${full}${rest}\n`);
});

test("tabs, wide characters and backslashes", () => {
  const lines = ["a\tb\\c\t", `${"x".repeat(39)}日e\u0301`];
  expect(capture(lines, { joins: true, isQuoted: true }, 3)).toBe(`a\tb\\\\c\t\n${"x".repeat(39)}日e\u0301\n`);
});

test("a style says only what has changed", () => {
  const styled = (line: string, more: CaptureOptions = {}) =>
    capture(line.replaceAll("^", "\x1b[").split("\n"), { isStyled: true, ...more }).replaceAll("\x1b[", "^");
  expect(styled("^1;31ma^22mb^0mc^4:3;58;5;3md^4me^59;24mf^m")).toBe(
    "^1m^31ma^0m^31mb^39mc^4:3m^58;5;3md^0;4m^58;5;3me^0mf\n",
  );
  expect(styled("^38;5;1;48;2;1;2;3mg^91;101mh")).toBe("^38;5;1m^48;2;1;2;3mg^91m^101mh^39m^49m\n");
  expect(styled("^1;4;9;53mA\nB^m")).toBe("^1;4;9;5:3mA^0m\n^1;4;9;5:3mB^0m\n");
  expect(styled("^1mA\nB\n^mC", { joins: true })).toBe("^1mA\nB\n^0mC\n");
  expect(styled("^41mr^K\n^K^m\nq")).toBe("^41mr\n\n^49mq\n");
  expect(styled("^41mr^K^m", { keepsSpaces: true })).toBe(`^41m${"r".padEnd(40)}\n`);
  expect(styled("^1mA", { isQuoted: true })).toBe("\\033[1mA\\033[0m\n");
});

test("links keep their names and targets", () => {
  const link = (options: string, target: string) => `\x1b]8;${options};${target}\x1b\\`;
  const line = `${link("id=1", "https://a")}one${link("", "")} x${link("", "https://b")}two${link("", "")}`;
  expect(capture([line], { isStyled: true })).toBe(`${line}\n`);
});

test.each([
  [undefined, undefined, [100, 109]],
  ["-", "-", [40, 109]],
  ["2", "0", [100, 102]],
  ["-500", "-1", [40, 99]],
  ["50", undefined, [109, 109]],
  ["x", "40000", [100, 109]],
] as const)("-S %p -E %p", (start, end, rows) => {
  expect(chooseRows({ firstRow: 40, screenTop: 100, rows: 10 }, start, end)).toEqual([...rows]);
});
