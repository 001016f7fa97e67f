import { describe, expect, test } from "bun:test";
import { ansiColor } from "../../src/vt/color.ts";
import { readLines, readRange } from "../../src/vt/text.ts";
import { TestTerminal, terminal } from "./harness.ts";

const numbered = (count: number) => Array.from({ length: count }, (_, index) => `line ${index}`);

describe("history", () => {
  test("takes lines that leave a region at the top of the main screen", () => {
    const screen = terminal(10, 8, `\x1b[8;1Hinput\x1b[1;6r\x1b[6;1H${numbered(50).join("\r\n")}`);
    expect(screen.lines().filter(Boolean)).toEqual([...numbered(50), "input"]);
  });

  test.each([
    ["a region that starts lower", "\x1b[2;4r"],
    ["the alternate screen", "\x1b[?1049h"],
    ["a region with side margins", "\x1b[?69h\x1b[1;9s"],
  ])("takes nothing from %s", (_, setUp) => {
    expect(terminal(10, 4, `${setUp}${numbered(9).join("\r\n")}\x1b[?1049l`).history()).toEqual([]);
  });

  test("keeps the newest rows under their old numbers", () => {
    const screen = new TestTerminal(20, 1, 3000).feed(numbered(9000).join("\r\n"));
    expect(screen.lines()).toEqual(numbered(9000).slice(-3001));
    for (const row of [8000, 6000, 7999]) expect(readLines(screen, row, row + 1)).toEqual([`line ${row}`]);
    screen.setHistoryLimit(1);
    expect(screen.history()).toEqual(["line 8998"]);
  });

  test("trims one huge line like any other", () => {
    const screen = new TestTerminal(80, 5, 1000).feed(`${"abc界".repeat(300_000)}end`);
    screen.resize(33, 5);
    expect(screen.history()).toHaveLength(1000);
    expect(screen.lines()).toEqual([expect.stringMatching(/^a?b?c?界(abc界)+end$/)]);
  });

  test("does not join a half-scrolled line to what follows a clear", () => {
    expect(terminal(4, 1, "abcdef\x1b[H\x1b[2J$").lines()).toEqual(["abcdef", "$"]);
  });

  test.each(["\x1b[3J", "\x1bc"])("is emptied by %j", (sequence) => {
    expect(terminal(5, 1, `a\r\nb${sequence}`).history()).toEqual([]);
  });

  test("is emptied by a user's clear, which keeps the cursor's line", () => {
    const screen = terminal(4, 3, "1\r\n2\r\n3\r\n$ long");
    screen.clear();
    expect([screen.history(), screen.screen(), screen.position()]).toEqual([[], ["$ lo", "ng", ""], [1, 2]]);
  });
});

describe("resizing", () => {
  test("wraps lines again, and the cursor follows", () => {
    const screen = terminal(20, 3, "cedar juniper\x1b[2D");
    screen.resize(10, 3);
    expect([screen.screen(), screen.position()]).toEqual([
      ["cedar juni", "per", ""],
      [1, 1],
    ]);
    screen.resize(20, 3);
    expect([screen.screen(), screen.position()]).toEqual([
      ["cedar juniper", "", ""],
      [0, 11],
    ]);
  });

  test("loses no lines under a full-screen program", () => {
    const screen = terminal(20, 24, `${numbered(80).join("\r\n")}\r\n\x1b[?1049hpager`);
    screen.resize(5, 12);
    expect(screen.feed("\x1b[?1049l$").lines()).toEqual([...numbered(80), "$"]);
  });

  test("refills a full screen from history, and leaves a cleared one empty", () => {
    const full = terminal(5, 2, "1\r\n2\r\n3");
    const cleared = terminal(5, 2, "1\r\n2\r\n3\x1b[H\x1b[2J$");
    for (const screen of [full, cleared]) screen.resize(5, 3);
    expect([full.screen(), cleared.screen()]).toEqual([
      ["1", "2", "3"],
      ["$", "", ""],
    ]);
  });

  test("cuts the alternate screen and does not wrap it", () => {
    const screen = terminal(6, 3, "\x1b[?1049ha\r\nbc界d\r\nefghij");
    screen.resize(3, 2);
    expect(screen.screen()).toEqual(["bc", "efg"]);
  });

  test("makes no rows of a background that runs to the edge", () => {
    const screen = terminal(20, 3, "\x1b[44mab\x1b[K\x1b[m\r\nc");
    screen.resize(5, 3);
    expect([screen.screen(), screen.styleAt(0, 4)[1]]).toEqual([["ab", "c", ""], ansiColor(4)]);
  });

  test("keeps a long history of mixed text through any width", () => {
    const lines = numbered(1500).map((line, index) => `${line} ${"界e\u0301x".repeat(index % 23)}.`);
    const screen = new TestTerminal(40, 5, 200_000).feed(lines.join("\r\n"));
    for (const columns of [7, 1, 131, 40]) {
      screen.resize(columns, 5);
      expect(screen.lines()).toEqual(lines);
    }
  });

  test("moves an anchor whose text has gone to the oldest row", () => {
    const screen = new TestTerminal(10, 1, 2).feed("first");
    const anchor = screen.anchor(0, 3);
    screen.feed(`\r\n${numbered(5).join("\r\n")}`).resize(20, 1);
    expect([anchor.row, anchor.column]).toEqual([screen.firstRow, 0]);
  });
});

describe("reading", () => {
  test("joins wrapped rows exactly, across the edge of history", () => {
    const screen = terminal(4, 1, "ab    cd  ");
    expect(screen.lines()).toEqual(["ab    cd"]);
    expect(readLines(screen, -5, 99)).toEqual(["ab", "  cd", ""]);
  });

  test("writes styles for each line by itself, and none on blank rows", () => {
    const screen = terminal(9, 3, "a\x1b[1;31mb\r\n\x1b[44m  \x1b[K\r\nc\x1b[md");
    expect(screen.lines(true)).toEqual(["a\x1b[0;1;31mb\x1b[0m", "", "\x1b[0;1;31;44mc\x1b[0md"]);
  });

  test("gives a selection without padding, in either direction", () => {
    const screen = terminal(9, 3, "a界b\r\n\r\nsecond");
    const [start, end] = [
      { row: 0, column: 2 },
      { row: 2, column: 3 },
    ];
    expect([readRange(screen, start, end), readRange(screen, end, start)]).toEqual(["界b\n\nsec", "界b\n\nsec"]);
  });
});
