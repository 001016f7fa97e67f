import { expect, test } from "bun:test";
import fc from "fast-check";
import { RE2JS } from "re2js";
import { PaneScreen } from "../../../src/session/text/pane-screen.ts";
import type { SearchOptions } from "../../../src/session/text/search.ts";
import { readRange } from "../../../src/vt/text.ts";
import { EagerSlicer, finish } from "../../support/work.ts";
import { TestTerminal } from "../../vt/harness.ts";

const REGEX = { regex: RE2JS };

function searching(output: string, text: string, options: Partial<SearchOptions> = {}, columns = 10, history = 1000) {
  const terminal = new TestTerminal(columns, 4, history).feed(output.replaceAll("\n", "\r\n"));
  const screen = new PaneScreen(terminal);
  const search = screen.startSearch({ slicer: new EagerSlicer(), counted: () => {} });
  search.change(text, options);
  const lit = () =>
    screen.highlights().map(({ row, start, end }) => readRange(terminal, { row, column: start }, { row, column: end }));
  const tally = () => screen.caption!.slice(`SEARCHING: ${search.text} `.length).replace(/^\[.*?\] /, "");
  return { terminal, screen, search, lit, tally };
}

test.each([
  ["across a soft wrap", "01234567needle", "needle", {}, ["ne", "edle"]],
  ["across a wide character that wrapped early", "012345678日本語", "8日本", {}, ["8", "日本"]],
  ["after wide and astral characters", "日😀x𐐀x", "x", {}, ["x", "x"]],
  ["an accent typed composed", "cafe\u0301 cafe", "caf\u00e9", {}, ["cafe\u0301"]],
  ["an accent typed apart", "caf\u00e9 cafe", "cafe\u0301", {}, ["caf\u00e9"]],
  ["the whole cell for a part of it", "q\u0301z", "q", {}, ["q\u0301"]],
  ["signs as they are", "a.c abc (", "a.c", {}, ["a.c"]],
  ["any case when asked", "Éa éA", "éa", { case: "ignore" }, ["Éa", "éA"]],
  ["any case for small letters", "Éa éA", "éa", {}, ["Éa", "éA"]],
  ["its own case for a capital", "Éa éa", "Éa", {}, ["Éa"]],
  ["any case for an expression whose only capital is an escape", "Ab ab", "a\\S", REGEX, ["Ab", "ab"]],
  ["whole words in any script", "éa a a_\nba-a-a", "a-a", { wholeWord: true }, ["a-a"]],
  ["an expression", "😀a12 b3", "\\d+", REGEX, ["12", "3"]],
  ["an anchor at the start of a line, not of a row", "aaaaaaaaaaaa", "^a", REGEX, ["a"]],
  ["nothing for the empty matches of an expression", "a😀xxb", "x*", REGEX, ["xx"]],
])("a search finds %s", (_, output, text, options, expected) => {
  expect(searching(output, text, options).lit()).toEqual(expected);
});

test("a count goes over many blocks of matches, and round the ends", () => {
  const { search } = searching("x\n".repeat(3000), "x", {}, 80, 5000);
  const rowOf = (way: 1 | -1, count: number) => finish(search.jump({ row: 10, column: 0 }, way, count))?.start.row;
  expect([rowOf(1, 2000), rowOf(-1, 11), rowOf(1, 900_005), rowOf(-1, 900_000)]).toEqual([2010, 2999, 15, 10]);
});

test("a search does not cross a newline", () => {
  expect(searching("ab\ncd", "bc").tally()).toBe("no match");
});

test("stepping goes on from the view when the user has scrolled away", () => {
  const { screen, search, tally } = searching("x\n".repeat(50), "x");
  screen.scrollTo(10);
  search.step("down");
  expect(tally()).toBe("11/50");
});

test("a bad expression says what is wrong, and one that would backtrack for ever is answered", () => {
  const tally = (text: string) => searching(`${"a".repeat(5000)}!`, text, REGEX).tally();
  expect(["(", "(a{30}){30}", "(a+)+$", "a*a*a*a*a*b"].map(tally)).toEqual([
    "invalid regex",
    "regex too large",
    "no match",
    "no match",
  ]);
});

test("an expression that needs too much work is given up until it is changed", () => {
  const { search, tally, lit } = searching("a".repeat(300_000), "(a|aa)*b|a", REGEX, 1000);
  expect([tally(), lit()]).toEqual(["regex too slow", []]);
  search.change("b");
  expect(tally()).toBe("no match");
});

test("a flood is left uncounted until the next key, while the view stays highlighted", () => {
  const { terminal, search, tally, lit } = searching("x\n", "x", {}, 80, 10_000);
  terminal.feed("x\r\n".repeat(5000));
  expect([tally(), lit().length]).toEqual([expect.stringMatching(/\+$/), 4]);
  search.step("down");
  expect(tally()).toBe("2/5001");
});

test("the count equals that of the pane's text through output, trimming, clearing and resizing", () => {
  const piece = fc.constantFrom("ab", "a", "b", "日", "        ", "\r\n", "\r\n\r\n", "\x1b[A", "\x1b[K", "\x1b[3J");
  const change = fc.oneof(
    { weight: 5, arbitrary: fc.array(piece, { maxLength: 20 }).map((pieces) => pieces.join("")) },
    fc.constantFrom("\x1b[?1049h", "\x1b[?1049l", "\x1b[2J", "\x1b[H\x1b[L"),
    fc.tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 5 })),
  );
  const property = fc.property(fc.array(change, { maxLength: 30, size: "max" }), (changes) => {
    const { terminal, search, tally, screen } = searching("", "ab", { wrap: true }, 5, 6);
    for (const each of changes) {
      if (typeof each === "string") terminal.feed(each);
      else terminal.resize(...each);
      const count = terminal.lines().join("\n").split("ab").length - 1;
      expect(tally().replace(/.*\//, "")).toBe(count > 0 ? `${count}` : "no match");
      search.step("up");
      expect(screen.highlights().some(({ kind }) => kind === "current-match")).toBe(count > 0);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 400 });
});

test("matches are counted and reached in order across blocks, trimming and a line that is searched in pieces", () => {
  const output = `${"x\n".repeat(3000)}${"x-".repeat(100_000)}\n${"-\n".repeat(3000)}x\n`;
  const { terminal, search, tally } = searching(output, "x", { wrap: true }, 100, 8000);
  const count = () => terminal.lines().join("").split("x").length - 1;
  expect(tally()).toBe(`${count()}/${count()}`);
  search.step("up");
  expect(tally()).toBe(`${count() - 1}/${count()}`);
  for (const rows of [1000, 2500, 700]) {
    terminal.feed("-\r\n".repeat(rows));
    search.change("x");
    expect(tally()).toBe(`${count() - 1}/${count()}`);
  }
  search.step("down");
  search.step("down");
  expect(tally()).toBe(`1/${count()}`);
});

test("a longer text is sought again wherever a shorter one matched", () => {
  const { search, tally } = searching(`ab\n${"-\n".repeat(900)}AB abc\n`, "ab", { wholeWord: true, case: "exact" });
  const after = (text: string, options: Partial<SearchOptions>) => {
    search.change(text, options);
    return tally();
  };
  expect([tally(), after("abc", {}), after("AB", { wholeWord: false }), after("AB", { case: "ignore" })]).toEqual([
    "1/1",
    "1/1",
    "1/1",
    "3/3",
  ]);
});
