import { expect, test } from "bun:test";
import fc from "fast-check";
import { SPACER } from "../../src/vt/cell.ts";
import { checkIntegrity, TestTerminal, terminal } from "./harness.ts";

const ON = "\x1b[?2027h";
const FAMILY = "👨\u200d👩\u200d👧";
const HEART = "❤\ufe0f";
const TEXT_WATCH = "⌚\ufe0e";

const CLUSTERS = [
  ["a family", FAMILY, 2],
  ["a flag", "🇩🇪", 2],
  ["a flag of tags", "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}", 2],
  ["a skin tone on a wide emoji", "👍🏽", 2],
  ["a skin tone on a narrow emoji", "☝🏽", 2],
  ["a symbol as an emoji", HEART, 2],
  ["an emoji as text", TEXT_WATCH, 1],
  ["a keycap", "1\ufe0f\u20e3", 2],
  ["a letter with a selector", "a\ufe0f", 1],
  ["an ideograph with a selector", "日\ufe0e", 2],
  ["a letter with accents", "e\u0301\u0323", 1],
  ["decomposed Hangul", "\u1100\u1100\u1161\u11a8", 2],
  ["an Indic conjunct", "क्षि", 2],
  ["a prefixed sign", "\u06001", 2],
] as const;

/** The text of each character, in history and on the screen. */
function cells(screen: TestTerminal) {
  const texts: string[] = [];
  for (let index = screen.firstRow; index < screen.screenTop + screen.rows; index++) {
    const row = screen.rowAt(index);
    for (let column = 0; column < row.used; column++) {
      const content = row.contentAt(column);
      if (content !== 0 && !(content & SPACER)) texts.push(row.textOf(content));
    }
  }
  return texts;
}

test.each(CLUSTERS)("%s is one cell, wherever its bytes are cut", (_, cluster, width) => {
  const bytes = Buffer.from(`x${cluster}yyyy`);
  for (let cut = 0; cut < bytes.length; cut++) {
    const first = terminal(10, 2, ON);
    first.write(bytes, 0, cut);
    const screen = TestTerminal.from(first.snapshot());
    screen.write(bytes, cut);
    expect([cells(screen), screen.position()]).toEqual([
      ["x", cluster, ..."yyyy"],
      [0, 5 + width],
    ]);
  }
});

test.each(CLUSTERS)("%s stays whole through history, reflow and a snapshot", (_, cluster, width) => {
  const written = terminal(7, 2, `${ON}${cluster}-${cluster}\r\n\n\n\x1b[?2027l`);
  for (const columns of [2, 1, 3, 9]) {
    written.resize(columns, 2);
    checkIntegrity(written);
    expect(cells(written)).toEqual([cluster, "-", cluster]);
  }
  const screen = TestTerminal.from(written.snapshot());
  expect(screen.lines()).toEqual([`${cluster}-${cluster}`]);
  expect(screen.rowAt(screen.firstRow).textEnd()).toBe(2 * width + 1);
});

test("with the mode off, each code point has the width that wcwidth gives it", () => {
  const columnAfter = (text: string) => terminal(10, 1, text).cursor.column;
  expect([FAMILY, HEART, TEXT_WATCH, "👍🏽"].map(columnAfter)).toEqual([6, 1, 2, 4]);
});

test("a cluster that grows in the last column wraps whole, in its own style", () => {
  const screen = terminal(4, 2, `${ON}\r\nabc\x1b[31m❤\x1b[m\ufe0fd`);
  expect(screen.screen()).toEqual(["abc", `${HEART}d`]);
  expect(screen.lines(true)).toEqual(["", `abc\x1b[0;31m${HEART}\x1b[0md`]);
});

test("a cluster that grows into the last column fills the row", () => {
  expect(terminal(4, 2, `${ON}ab🇩🇪c`).screen()).toEqual(["ab🇩🇪", "c"]);
});

test("a cluster that shrinks at the margin gives its column back", () => {
  expect(terminal(4, 2, `${ON}ab${TEXT_WATCH}cd`).screen()).toEqual([`ab${TEXT_WATCH}c`, "d"]);
});

test("without wrapping, a cluster that grows at the margin takes the column before it", () => {
  expect(terminal(4, 2, `${ON}\x1b[?7labc${HEART}`).screen()).toEqual([`ab${HEART}`, ""]);
});

test("a cluster wraps at a right margin", () => {
  const screen = terminal(6, 2, `${ON}\x1b[?69h\x1b[2;4s\x1b[1;2Hab${HEART}`);
  expect(screen.screen()).toEqual([" ab", ` ${HEART}`]);
});

test("in insert mode, text moves by a cluster's final width", () => {
  expect(terminal(9, 1, `${ON}abc\r\x1b[4h${HEART}${TEXT_WATCH}`).screen()).toEqual([`${HEART}${TEXT_WATCH}abc`]);
});

test("a cluster keeps its first 32 code points", () => {
  const screen = terminal(6, 1, `${ON}${"👩\u200d".repeat(500)}x`);
  expect(cells(screen)).toEqual(["👩\u200d".repeat(16), "x"]);
});

const PIECES = [..."a1é日🇩🇪👩👍🏽☝❤⌚\u200d\ufe0e\ufe0f\u0301\u1100\u1161\u11a8가각क्षि"];

test("cells are the clusters of UAX 29", () => {
  const segmenter = new Intl.Segmenter("en");
  const property = fc.property(
    fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }),
    fc.integer({ min: 1, max: 9 }),
    (pieces, columns) => {
      const text = `a${pieces.join("")}`;
      const expected: string[] = [];
      // What has no width stays with the cell before it, even where a new cluster begins.
      for (const { segment } of segmenter.segment(text)) {
        if (/^[\u1161\u11a8]/.test(segment)) expected.push(expected.pop() + segment);
        else expected.push(segment);
      }
      expect(cells(terminal(columns, 3, ON + text))).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 2027, numRuns: 1000 });
});

test("clusters among edits, repeats and resizes break no promise", () => {
  const edits = ["\r", "\n", "\b", "\x1b[4h", "\x1b[4l", "\x1b[?7l", "\x1b[?7h", "\x1b[40b", "\x1b[P", "\x1b[41m"];
  const step = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...PIECES, ...edits, "\u0600", "\x1b[?69h\x1b[2;3s", "\x1b[9C") },
    { weight: 1, arbitrary: fc.integer({ min: 1, max: 6 }) },
  );
  const property = fc.property(fc.array(step, { maxLength: 80, size: "max" }), (steps) => {
    const screen = terminal(4, 2, ON);
    for (const each of steps) {
      if (typeof each === "number") screen.resize(each, 2);
      else screen.feed(each);
    }
    expect(() => checkIntegrity(screen)).not.toThrow();
  });
  fc.assert(property, { seed: 2027, numRuns: 1000 });
});
