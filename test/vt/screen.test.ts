import { describe, expect, test } from "bun:test";
import { ansiColor, indexedColor, rgbColor } from "../../src/vt/color.ts";
import { BOLD, ITALIC, LINK_SHIFT, OVERLINE, UNDERLINE_SHIFT } from "../../src/vt/style.ts";
import { textWidth, truncateToWidth } from "../../src/vt/width.ts";
import { checkIntegrity, terminal } from "./harness.ts";

const GRID = "abcde\r\nfghij\r\nklmno\r\npqrst";
/** Rows 2-3 and columns 2-4, with the cursor in their first cell. */
const BOX = "\x1b[?69h\x1b[2;4s\x1b[2;3r\x1b[2;2H";

describe("editing", () => {
  test.each([
    ["printing wraps and scrolls between margins", `${BOX}1234567`, ["abcde", "f456j", "k7  o", "pqrst"]],
    ["IL stays between margins", `${BOX}\x1b[L`, ["abcde", "f   j", "kghio", "pqrst"]],
    ["DL stays between margins", `${BOX}\x1b[M`, ["abcde", "flmnj", "k   o", "pqrst"]],
    ["ICH stays between margins", `${BOX}\x1b[@`, ["abcde", "f ghj", "klmno", "pqrst"]],
    ["DCH stays between margins", `${BOX}\x1b[9P`, ["abcde", "f   j", "klmno", "pqrst"]],
    ["edits outside the margins do nothing", `${BOX}\x1b[2;5H\x1b[L\x1b[P`, ["abcde", "fghij", "klmno", "pqrst"]],
    ["DECIC inserts columns", `${BOX}\x1b['}`, ["abcde", "f ghj", "k lmo", "pqrst"]],
    ["DECDC deletes columns", `${BOX}\x1b['~`, ["abcde", "fhi j", "kmn o", "pqrst"]],
    ["DECBI scrolls at the left margin", `${BOX}\x1b6`, ["abcde", "f ghj", "k lmo", "pqrst"]],
    ["DECFI scrolls at the right margin", `${BOX}\x1b9\x1b9\x1b9`, ["abcde", "fhi j", "kmn o", "pqrst"]],
    ["DECCRA copies onto its own source", "\x1b[1;1;2;3;1;2;2;1$v", ["abcde", "fabcj", "kfgho", "pqrst"]],
    ["DECFRA fills, clipped to the screen", "\x1b[42;3;4;99;99$x", ["abcde", "fghij", "klm**", "pqr**"]],
    ["DECERA obeys origin mode", `${BOX}\x1b[?6h\x1b[1;2;9;9$z`, ["abcde", "fg  j", "kl  o", "pqrst"]],
    ["selective erasing spares protected cells", '\x1b[H\x1b[1"qAB\x1b["q\x1b[?2J', ["AB", "", "", ""]],
    ["DECSERA spares protected cells", '\x1b[H\x1b[1"qAB\x1b[1;1;3;4${', ["AB  e", "    j", "    o", "pqrst"]],
    ["plain erasing ignores DECSCA", '\x1b[H\x1b[1"qAB\x1b[2J', ["", "", "", ""]],
    ["plain erasing spares what SPA guards", "\x1b[H\x1bVAB\x1bW\x1b[2J", ["AB", "", "", ""]],
    ["a soft reset lifts margins and modes", `${BOX}\x1b[4h\x1b[!p12345`, ["abcde", "f1234", "5lmno", "pqrst"]],
    ["the column switch is ignored unless allowed", "\x1b[?3h", ["abcde", "fghij", "klmno", "pqrst"]],
    ["the column switch clears once allowed", "\x1b[?40;3hx", ["x", "", "", ""]],
  ])("%s", (_, output, expected) => {
    expect(terminal(5, 4, GRID + output).screen()).toEqual(expected);
  });

  test.each([
    ["a control acts inside a sequence", "abc\x1b[\b1Dx", "axc"],
    ["CAN aborts a sequence", "\x1b[3\x18Cx", "Cx"],
    ["unknown strings are consumed", "a\x1b_G\x07b\x1b\\\x1bPq#\x1b\\\x1b]999;x\x07\x1b^p\x1b\\c", "ac"],
    ["C1 controls are dropped", "a\u009b2Cb", "a2Cb"],
    ["line drawing follows shifts", "\x1b)0\x1b*A\x0elqk\x0fq\x1bN##", "┌─┐q£#"],
    ["REP repeats a wide character", "界\x1b[2b", "界界界"],
    ["overwriting the right half of a wide character blanks the left", "界界\x1b[2Gx", " x界"],
    ["overwriting the left half blanks the right", "界界\ry", "y 界"],
    ["deleting one half blanks the other", "a界b\x1b[2G\x1b[P", "a b"],
  ])("%s", (_, output, expected) => {
    const screen = terminal(10, 1, output);
    expect(screen.screen()).toEqual([expected]);
    checkIntegrity(screen);
  });
});

describe("the cursor", () => {
  test.each([
    ["stays in the last column after printing there", "abcde", [0, 4]],
    ["backs up from the last column when a wrap is pending", "abcde\b", [0, 3]],
    ["stops at the left edge", "abcdef\b\b", [1, 0]],
    ["backs over a soft wrap in mode 45", "\x1b[?45habcdef\b\b", [0, 4]],
    ["does not back over a line's start in mode 45", "\x1b[?45hab\r\n\b", [1, 0]],
    ["backs from the top to the bottom in mode 1045", "\x1b[?1045h\x1b[7D", [1, 3]],
    ["is saved once for each screen", "ab\x1b7\x1b[?47h\x1b[3;1H\x1b7\x1b[?47l\x1b8", [0, 2]],
    ["tabs to the next row after a full one in mode 41", "\x1b[?41habcde\t", [1, 4]],
  ])("%s", (_, output, expected) => {
    expect(terminal(5, 3, output).position()).toEqual(expected);
  });
});

describe("text", () => {
  test("marks stay with their letter on screen, in history and after a resize", () => {
    const text = "n\u0303 น้ำ 語\u0301";
    const screen = terminal(20, 1, `${text}\r\n${text}`);
    expect(screen.position()).toEqual([0, 7]);
    screen.resize(2, 1);
    expect(screen.lines()).toEqual([text, text]);
  });

  test("a mark joins a letter in the last column", () => {
    expect(terminal(2, 2, "ae\u0301x").screen()).toEqual(["ae\u0301", "x"]);
  });

  test("a joined emoji keeps all its code points, and a full-width mark takes two cells", () => {
    expect(terminal(20, 1, "🧑\u200d🚀!").screen()).toEqual(["🧑\u200d🚀!"]);
    expect(terminal(20, 1, "？!").position()).toEqual([0, 3]);
  });

  test("a wide character wraps whole, and the gap it leaves is no space", () => {
    const screen = terminal(4, 2, "abc界");
    expect(screen.screen()).toEqual(["abc", "界"]);
    expect(screen.lines()).toEqual(["abc界"]);
  });

  test("widths agree with the C library's", () => {
    expect(["a", "界", "😀", "e\u0301", "\u00ad", "कि", "1\ufe0f\u20e3"].map(textWidth)).toEqual([1, 2, 2, 1, 1, 2, 1]);
    expect(truncateToWidth("e\u0301界界", 4)).toBe("e\u0301界");
  });
});

describe("styles", () => {
  test.each([
    ["1;3;53;91;44", [ansiColor(9), ansiColor(4), 0, BOLD | ITALIC | OVERLINE]],
    ["38;5;200;48;2;1;2;3;1", [indexedColor(200), rgbColor(1, 2, 3), 0, BOLD]],
    ["38:2::1:2:3;48:2:4:5:6;58:5:7", [rgbColor(1, 2, 3), rgbColor(4, 5, 6), indexedColor(7), 0]],
    ["4:3", [0, 0, 0, 3 << UNDERLINE_SHIFT]],
    ["21", [0, 0, 0, 2 << UNDERLINE_SHIFT]],
    ["1;2;4;31;58;5;1;22;24;39;59", [0, 0, 0, 0]],
    ["38;5;300;1;48;2;1", [0, 0, 0, BOLD]],
  ])("SGR %s holds on screen and in history", (codes, expected) => {
    const screen = terminal(5, 1, `\x1b[${codes}mx`);
    expect(screen.styleAt(0, 0)).toEqual(expected);
    expect(screen.feed("\n").styleAt(-1, 0)).toEqual(expected);
  });

  test("skipped cells keep the default background, and erased ones take the current", () => {
    const screen = terminal(12, 1, "\x1b[1;42m\x1b[7Cok\x1b[K");
    expect(screen.screen()).toEqual(["       ok"]);
    expect([6, 7, 11].map((column) => screen.styleAt(0, column))).toEqual([
      [0, 0, 0, 0],
      [0, ansiColor(2), 0, BOLD],
      [0, ansiColor(2), 0, 0],
    ]);
  });

  test("a hyperlink outlasts SGR 0 and scrolling", () => {
    const screen = terminal(5, 1, "\x1b]8;id=1;https://a.test/x;y\x1b\\\x1b[ma\x1b]8;;\x07b\n");
    const targets = [0, 1].map((column) => screen.linkTarget(screen.styleAt(-1, column)[3] >> LINK_SHIFT));
    expect(targets).toEqual(["https://a.test/x;y", undefined]);
  });
});

test("a row is stamped when it is written and not when it scrolls", () => {
  const screen = terminal(5, 2, "a\r\nb");
  screen.stamp = 2 ** 40;
  screen.feed("\r\nc");
  expect([0, 1, 2].map((row) => screen.rowAt(row).changedAt)).toEqual([1, 1, 2 ** 40 + 1]);
});
