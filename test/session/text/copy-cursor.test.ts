import { expect, test } from "bun:test";
import fc from "fast-check";
import { copying, splitKeys } from "./support.ts";

const NUMBERS = Array.from({ length: 30 }, (_, index) => `n${index + 1}`).join("\n");

test.each([
  ["one two.three", "ggwve", "two"],
  ["one two.three", "gg3wve", "three"],
  ["one two.three", "vb", "three"],
  ["one two.three", "$v3b", "two.three"],
  ["one\n\n  two", "gg2wve", "two"],
  ["one\n\n  two", "02bv$", "one"],
  ["   indented line", "^v$", "indented line"],
  ["0123456789abc\nnext", "gg9lv99l", "9abc"],
  ["up\n0123456789abc", "$v99h", "0123456789abc"],
  ["日本語 e\u0301x", "gglv3l", "本語 e\u0301"],
  ["abcd\n日本", "gg3ljv", "本"],
  ["abcdef\nx\nabcdef", "gg4ljjv", "e"],
  ["ab\nabcdef", "gg$jv", "f"],
  ["up\n0123456789abcdefghijk\ndown", "ggjjV", "0123456789abcdefghijk"],
  ["abcd\nx\nefgh", "ggl<Ctrl v>jjl", "bc\n\nfg"],
  ["one two\nthree", "ggwvV", "one two"],
  ["one two\nthree", "ggvjv", "three"],
  [NUMBERS, "10k", "n20"],
  [NUMBERS, "12gg", "n12"],
  [NUMBERS, "12gggg", "n1"],
  [NUMBERS, "7G", "n7"],
  [NUMBERS, "2<PageUp>u", "n23"],
  [NUMBERS, "gg<PageDown>d", "n5"],
  [NUMBERS, "gg99999999999999999999j", "n30"],
  [NUMBERS, "ggVG", NUMBERS],
])("in %j the keys %s copy %j", (output, keys, expected) => {
  expect(copying(output).press(`${keys}<Enter>`)).toBe(expected);
});

test("scrolling drags the cursor along, and typing by another does not end copy mode", () => {
  const { screen, press } = copying(NUMBERS);
  screen.scrollTo(5);
  expect([screen.resume(), screen.viewTop, press("Y")]).toEqual([false, 5, "n9"]);
});

test("a view that was not scrolled follows the program again after copy mode", () => {
  const { terminal, screen } = copying(NUMBERS);
  screen.endCopying();
  terminal.feed("\r\n\r\n");
  expect([screen.scrolledTo, screen.isAnnotated]).toEqual([undefined, false]);
});

test("the cursor stays in view whatever is pressed, printed or resized", () => {
  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc
        .constantFrom(...splitKeys("hjklwbe0^$gG3vVud%{}HLzoOiap *#nN<Ctrl v><PageUp><PageDown>"))
        .map((key) => ({ key })),
    },
    fc.constantFrom("ab 日本語 c.d", "\r\n\r\n", "\x1b[3J", "\x1b[H\x1b[J", "\x1b[?1049h", "\x1b[?1049l"),
    fc.tuple(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 5 })),
  );
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    const { terminal, screen, press } = copying(NUMBERS, { history: 8 });
    for (const each of steps) {
      if (typeof each === "string") terminal.feed(each);
      else if (Array.isArray(each)) terminal.resize(...each);
      else press(each.key);
      expect(screen.viewTop).toBeWithin(terminal.firstRow, terminal.screenTop + 1);
      expect(screen.cursorAt!.row).toBeWithin(screen.viewTop, screen.viewTop + terminal.rows);
      expect(screen.cursorAt!.column).toBeWithin(0, terminal.columns);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
